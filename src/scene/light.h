/* What follows from a light's description: its shape, its frame and its strength. */
#ifndef PEN_SCENE_LIGHT_H
#define PEN_SCENE_LIGHT_H

#include "scene/scene.h"

static inline bool pen_light_is_flat(const pen_light_desc *light) {
    return light->type == PEN_LIGHT_RECT || light->type == PEN_LIGHT_DISC;
}

static inline bool pen_light_has_direction(const pen_light_desc *light) {
    return light->type != PEN_LIGHT_POINT || light->profile.value;
}

/* Unit vectors, for a light that has a direction. `right` is forward x up. */
void pen_light_frame(const pen_light_desc *light, double forward[3], double right[3]);
/* Of its outline, seen along its normal; 0 for a light with no size. */
double pen_light_projected_area(const pen_light_desc *light);
/* Its greatest intensity in candelas, whatever its unit; the lux of a directional one. */
double pen_light_candelas(const pen_scene *scene, const pen_light_desc *light);

/* light.c: checks a caller's description, and copies it at the current size. */
pen_result pen_light_read(const pen_scene *scene, const void *given, pen_light_desc *light);

#endif
