/* The environment on the GPU, as environment.wgsl and environment_sampling.wgsl read it. */
#ifndef PEN_RENDER_ENVIRONMENT_H
#define PEN_RENDER_ENVIRONMENT_H

#include "device/device.h"
#include "render/layout/environment.h"
#include "render/pack/scene_version.h"

/* Empty when zeroed. */
typedef struct pen_environment {
    pen_scene_version synced;
    uint64_t texture;                           /* the id of the one last looked at */
    uint64_t texture_content;                   /* a hash of it */
    uint64_t atlas_content, importance_content; /* of what the GPU holds; 0 for nothing */
    float unit;                                 /* the radiance that 1 in the atlas stands for */
    bool reduced;
    pen_environment_uniform uniform;
} pen_environment;

/* Filters the scene's environment, unless one with the same pixels was the last. With `sampled`, it
 * also makes what importance sampling needs. */
pen_result pen_environment_sync(pen_environment *environment, pen_device *gpu,
                                const pen_scene *scene, bool sampled);
/* Leaves it zeroed. */
void pen_environment_release(pen_environment *environment);

#endif
