/* Light from all around. */
#ifndef PEN_RENDER_LAYOUT_ENVIRONMENT_H
#define PEN_RENDER_LAYOUT_ENVIRONMENT_H

#include "render/layout/types.h"

#define ENVIRONMENT_LEVELS 8u /* the picture, then ever more blurred */

typedef struct Environment {
    /* Where each level lies in the atlas: its corner and its size, as texture coordinates. Level 0
     * is the picture; level k is that, blurred by GGX with alpha 2^(k + 1 - LEVELS). */
    wgsl_vec4f levels[ENVIRONMENT_LEVELS];
    float intensity;
    float turn;                 /* the rotation, in whole turns */
    uint32_t importance_levels; /* 0 if the light is too even to be worth aiming at */
    uint32_t z_up;              /* see y_up() */
    /* Daylight's sun is a light, and only the background shows it. The radius is 0 without one. */
    wgsl_vec3f sun_direction;
    float sun_radius;
    wgsl_vec3f sun_irradiance;
} pen_environment_uniform;

#endif
