/* A renderer in double precision, written from the API's definitions and glTF's formulas. It takes
 * one sample at each pixel's centre, and knows punctual lights with hard shadows, the ambient term,
 * the core materials and their alpha modes, and no environment, ground or glTF extension. */
#ifndef TESTING_REFERENCE_H
#define TESTING_REFERENCE_H

#include "vector.h"

#include <penumbra.h>

typedef struct reference_pixel {
    vector color; /* scene-linear, with straight alpha */
    double alpha;
    /* Of the first surface; zeros where there is none. */
    vector albedo, normal;
    double depth;
    uint32_t id, light_count;
} reference_pixel;

/* Top row first; free() it. */
reference_pixel *reference_render(const pen_scene *scene, const pen_camera_desc *camera,
                                  const pen_render_desc *desc);

#endif
