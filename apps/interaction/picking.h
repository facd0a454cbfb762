/* Finds the surface under the pointer, by drawing that one pixel's id and depth. */
#ifndef PICKING_H
#define PICKING_H

#include "app.h"

#include <penumbra.h>

/* It must stay where it is while its frame is under way. */
typedef struct pick {
    pen_camera_desc camera;
    uint32_t id;
    float depth;
} pick;

/* Begins a frame, for pen_render_poll(). The point is from the top left of a view of this size. */
bool pick_begin(pick *probe, pen_renderer *renderer, const pen_scene *scene,
                const pen_camera_desc *camera, const float point[2], const float size[2],
                app_error *error);

/* Once that frame has finished, with no instance added since: the one that was hit, and where. The
 * id is null if there is none. */
pen_instance_id pick_result(const pick *probe, const pen_scene *scene, float position[3]);

#endif
