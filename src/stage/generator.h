/* A model that a program makes in code, such as the showcase. A stage that has a generator draws it
 * when it is given no input, and wherever a scene file says "showcase": true. */
#ifndef APP_GENERATOR_H
#define APP_GENERATOR_H

#include <penumbra.h>

/* Failures are Penumbra's own results, and leave their message in pen_last_error(). */
typedef struct generator {
    const char *name; /* for messages */
    uint32_t usual_light_count;
    float seconds;     /* of its animation */
    float half_extent; /* of the place around the origin that added lights aim at */
    /* Adds it to the scene. The environment that it sets is the option env's "sky". */
    pen_result (*create)(pen_scene *scene, uint32_t light_count, void **made);
    void (*destroy)(void *made);
    /* Replaces all of its lights. */
    pen_result (*set_light_count)(void *made, uint32_t light_count);
    pen_result (*set_time)(void *made, float seconds);
    /* These two take the place of framing and of the options' defaults. */
    pen_camera_desc (*camera)(void);
    pen_render_desc (*look)(void);
} generator;

#endif
