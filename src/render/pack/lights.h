/* The scene's lights on the GPU, sorted and under a tree, and each screen tile's list of them. */
#ifndef PEN_RENDER_LIGHTS_H
#define PEN_RENDER_LIGHTS_H

#include "render/layout/lights.h"
#include "render/pack/emitters.h"
#include "render/pack/light_tables.h"
#include "render/passes/dispatch.h"

typedef struct pen_light_counts {
    uint32_t shining, unlimited, shadowed, soft, spots; /* the others are among the first */
    float culled; /* how many of the unlimited ones a pixel is likely to lie outside the cone of */
    uint32_t flags; /* the LIGHT_* bits that any of them has */
} pen_light_counts;

/* Empty when zeroed. */
typedef struct pen_lights {
    pen_scene_version synced;
    float anchor[3];
    bool tree_is_stale;
    uint32_t count;        /* of the scene's lights, and daylight's sun after them */
    pen_features features; /* that they, and the emitters if the frame is traced, need */
    pen_light_counts counts;
    PEN_ARRAY(pen_light_counts) block_counts;
    pen_light_record *staging; /* room for one block */
    pen_light_tables tables;
    pen_emitters emitters;
    /* What the end of the "lights" buffer holds. */
    struct {
        uint64_t tables_version, emitters_version;
        uint32_t tables_start;
    } written;
} pen_lights;

/* Uploads the lights that changed. A frame that is `traced` has the emissive triangles too. */
pen_result pen_lights_sync(pen_lights *lights, pen_device *gpu, const pen_scene *scene,
                           const float anchor[3], bool traced);
void pen_lights_release(pen_lights *lights);

/* ---- passes/light_tree.c ---- */

/* Lists the current round's share of the first `count` sorted lights, for the current hits. */
void pen_lights_assign(pen_device *gpu, pen_features features, const pen_frame_uniform *frame,
                       const pen_step *step, uint32_t count);

/* Records the passes that sort the uploaded lights and bound them, if any changed. */
void pen_light_tree_build(pen_lights *lights, pen_device *gpu, const pen_scene *scene);

#endif
