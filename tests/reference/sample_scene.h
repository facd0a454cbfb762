/* A floor with things on it, in every core material, at any scale and place. It spans 12 units. */
#ifndef TESTING_SAMPLE_SCENE_H
#define TESTING_SAMPLE_SCENE_H

#include "scenes.h"

typedef struct sample_scene {
    pen_scene *scene;
    double scale;
    vector origin;
    pen_camera_desc camera;
} sample_scene;

/* Boxes are flat, so their shadows have one right answer. Curved things are smooth-shaded. */
typedef enum sample_scene_things { BOXES, CURVED } sample_scene_things;

sample_scene make_sample_scene_at(pen_scene *scene, sample_scene_things things, double scale,
                                  vector origin);
sample_scene make_sample_scene(pen_scene *scene, sample_scene_things things);

/* Points and spots of every falloff and cone, in random colours and places. Each has from half of
 * `range` to all of it, in the scene's units; or none, for PEN_RANGE_UNLIMITED. */
void scatter_lights(const sample_scene *place, uint64_t seed, size_t count, double range);

#endif
