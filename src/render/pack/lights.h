/* The scene's lights on the GPU, sorted and under a tree, and each screen tile's list of them. */
#ifndef PEN_RENDER_LIGHTS_H
#define PEN_RENDER_LIGHTS_H

#include "render/layout/lights.h"
#include "render/pack/scene_version.h"
#include "render/passes/dispatch.h"

typedef struct pen_light_counts {
    uint32_t shining, unlimited, shadowed, soft, spots; /* the others are among the first */
} pen_light_counts;

/* Empty when zeroed. */
typedef struct pen_lights {
    pen_scene_version synced;
    float anchor[3];
    bool tree_is_stale;
    pen_light_counts counts;
    PEN_ARRAY(pen_light_counts) block_counts;
    struct pen_packed_light *staging; /* room for one block */
} pen_lights;

/* Uploads the lights that changed. */
pen_result pen_lights_sync(pen_lights *lights, pen_device *gpu, const pen_scene *scene,
                           const float anchor[3]);
void pen_lights_release(pen_lights *lights);

/* Lists the current round's share of the first `count` sorted lights, for the current hits. */
void pen_lights_assign(pen_device *gpu, pen_features features, const pen_frame_uniform *frame,
                       const pen_step *step, uint32_t count);

/* light_tree.c: records the passes that sort the uploaded lights and bound them, if any changed. */
void pen_light_tree_build(pen_lights *lights, pen_device *gpu, const pen_scene *scene);

#endif
