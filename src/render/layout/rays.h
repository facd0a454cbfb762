/* What the shaders and the CPU's traversal, render/cpu/traversal.c, pass each other. The structs
 * have no gaps, since there each word stands for a vector of lanes. */
#ifndef PEN_RENDER_LAYOUT_RAYS_H
#define PEN_RENDER_LAYOUT_RAYS_H

#include "render/layout/types.h"

/* A ray's options. Culling passes over the back faces of one-sided instances. */
#define TRACE_CULL_SURFACES 1u
#define TRACE_CULL_SOLIDS 2u
#define TRACE_SEE_THROUGH_ONLY 4u
#define TRACE_SHADOW 8u         /* it ends at any opaque hit; the same in all lanes */
#define TRACE_SPARES_SOURCE 16u /* it passes through the instance that it leaves */

/* Opaque surfaces this close, for their distance, are coplanar: rounding must not choose between
 * them. */
#define TRACE_COPLANAR 4e-6f

/* What see-through surfaces take from a shadow ray is counted in parts of a stop. Integers add up
 * the same in any order, so a refitted hierarchy gives the very picture of a new one. */
#define TRACE_PER_STOP 16777216u
#define TRACE_MOST_DIMMING (100u * TRACE_PER_STOP)

typedef struct RayQuery {
    wgsl_vec3f origin;
    float t_max;
    wgsl_vec3f direction;
    uint32_t options;
    wgsl_vec3f lift; /* of the origin, for the source alone */
    uint32_t source; /* the instance that a shadow ray leaves, or NO_HIT */
    float after_t;
    uint32_t after_instance, after_primitive;
    float decal; /* trace_decal() */
} pen_ray_query;

typedef struct RayResult {
    wgsl_vec3u dimming;
    float t;
    /* What solids absorb: each adds its coefficients times t where the ray leaves it, and takes
     * them off where the ray enters. The terms are rounded, so that their order does not matter. */
    wgsl_vec3f absorbed;
    uint32_t instance;  /* or NO_HIT */
    wgsl_vec3f entered; /* the coefficients of the solids that the ray ends in */
    uint32_t primitive;
    wgsl_vec2f barycentrics;
} pen_ray_result;

/* A hit that its material has a say in. */
typedef struct RayCandidate {
    wgsl_vec2f barycentrics;
    float t, facing; /* the second is positive on a back face */
    uint32_t instance, primitive, flags, options;
} pen_ray_candidate;

#endif
