/* The environment on the GPU, as environment.wgsl and environment_sampling.wgsl read it. */
#ifndef PEN_RENDER_ENVIRONMENT_H
#define PEN_RENDER_ENVIRONMENT_H

#include "device/device.h"
#include "render/visit.h"
#include "shaders/constants.h"

/* As in environment.wgsl. */
typedef struct pen_environment_uniform {
    float levels[ENVIRONMENT_LEVELS][4];
    float intensity, turn;
    uint32_t importance_levels;
    uint32_t unused;
} pen_environment_uniform;

/* Empty when zeroed. */
typedef struct pen_environment {
    pen_visit visit;
    uint64_t texture;                           /* the id of the one last looked at */
    uint64_t texture_content;                   /* a hash of it */
    uint64_t atlas_content, importance_content; /* of what the GPU holds; 0 for nothing */
    float unit;                                 /* the radiance that 1 in the atlas stands for */
    pen_environment_uniform uniform;
} pen_environment;

/* Filters the scene's environment, unless one with the same pixels was the last. With `sampled`, it
 * also makes what importance sampling needs. */
pen_result pen_environment_sync(pen_environment *environment, pen_device *gpu,
                                const pen_scene *scene, bool sampled);
/* Leaves it zeroed. */
void pen_environment_release(pen_environment *environment);

#endif
