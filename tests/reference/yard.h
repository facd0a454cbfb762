/* A floor with things on it, in every core material, at any scale and place. It spans 12 units. */
#ifndef TESTING_YARD_H
#define TESTING_YARD_H

#include "scenes.h"

typedef struct yard {
    pen_scene *scene;
    double scale;
    vector origin;
    pen_camera_desc camera;
} yard;

/* Boxes are flat, so their shadows have one right answer. Curved things are smooth-shaded. */
typedef enum yard_things { BOXES, CURVED } yard_things;

yard make_yard_at(pen_scene *scene, yard_things things, double scale, vector origin);
yard make_yard(pen_scene *scene, yard_things things);

/* Points and spots of every falloff and cone, in random colours and places. Each has from half of
 * `range` to all of it, in the yard's units; or none, for PEN_RANGE_UNLIMITED. */
void scatter_lights(const yard *place, uint64_t seed, size_t count, double range);

#endif
