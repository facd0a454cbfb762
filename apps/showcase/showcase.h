/* A festival at dusk, generated in code: thousands of caged lanterns around a temple, each with its
 * own shadows. Failures are Penumbra's own results, and leave their message in pen_last_error(). */
#ifndef SHOWCASE_H
#define SHOWCASE_H

#include <penumbra.h>

#define SHOWCASE_DEFAULT_LIGHTS 4096

typedef struct showcase showcase;

/* Adds everything to `scene`, at time 0, and sets its environment to an evening sky. After a
 * failure the scene may hold a part of it. */
pen_result showcase_create(pen_scene *scene, uint32_t light_count, showcase **made);
/* Leaves the scene as it is. Accepts NULL. */
void showcase_destroy(showcase *show);

/* Any count from 0 up: the festival spreads or shrinks. Every light gets a new id. */
pen_result showcase_set_light_count(showcase *show, uint32_t light_count);
/* Flames sway and sky lanterns rise. Lights that you have removed are passed over. The same time
 * again changes nothing, so that a paused view converges. */
pen_result showcase_set_time(showcase *show, float seconds);

pen_camera_desc showcase_camera(void);
/* How it is best drawn: all but the size. */
pen_render_desc showcase_look(void);

#endif
