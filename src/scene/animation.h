/* Keyframe animation of a model's nodes, morph weights, materials, lights and cameras. */
#ifndef PEN_SCENE_ANIMATION_H
#define PEN_SCENE_ANIMATION_H

#include "scene/model.h"

/* What `index` counts, and the struct that `offset` is in. */
typedef enum pen_target_kind {
    PEN_TARGET_NODE,     /* pen_model.nodes; pen_node_pose */
    PEN_TARGET_WEIGHTS,  /* pen_rig.weights, which is an array of floats itself */
    PEN_TARGET_MATERIAL, /* pen_model.materials; pen_material_desc */
    PEN_TARGET_MAP,      /* pen_model.materials; the pen_map_desc in `slot` */
    PEN_TARGET_EMISSION, /* pen_model.materials; pen_emission */
    PEN_TARGET_LIGHT,    /* pen_model.lights; pen_light_desc */
    PEN_TARGET_CAMERA    /* pen_model.cameras; pen_camera_desc */
} pen_target_kind;

/* The two factors of a material's emissive colour, which can be animated apart. */
typedef struct pen_emission {
    float color[3], strength;
} pen_emission;

/* A run of floats that an animation can write. */
typedef struct pen_target {
    pen_target_kind kind;
    uint32_t index, slot;
    uint32_t offset, width; /* in bytes and in floats */
    uint32_t copies;        /* of a light or a camera: those from `index` on change alike */
    float least, most;
    bool is_rotation;
} pen_target;

typedef enum pen_interpolation {
    PEN_INTERPOLATION_STEP,
    PEN_INTERPOLATION_LINEAR,
    PEN_INTERPOLATION_CUBIC /* Hermite: each key has an in-tangent, a value and an out-tangent */
} pen_interpolation;

typedef struct pen_curve {
    pen_interpolation interpolation;
    uint32_t key_count;          /* at least 1 */
    const float *times, *values; /* finite; times never fall */
    float scale, bias;           /* the target gets scale * value + bias */
} pen_curve;

typedef struct pen_timeline pen_timeline;
void pen_timeline_free(pen_timeline *timeline);

/* Channels go to the latest animation. */
pen_result pen_model_add_animation(pen_model *model, const char *name, float seconds);
pen_result pen_model_add_channel(pen_model *model, const pen_target *target,
                                 const pen_curve *curve);
/* Takes over a malloc'ed array for curves to point into, on failure too. */
pen_result pen_model_adopt_keys(pen_model *model, float *keys);
/* Must come before any channel that animates this material's emission. */
pen_result pen_model_set_emission(pen_model *model, uint32_t material, pen_emission emission);
/* Once, after the last channel: takes the targets' present values as their rest pose. */
pen_result pen_model_finish_animations(pen_model *model);

/* Gives a copy of the model its animations. The two share the keyframes. */
pen_result pen_model_copy_animations(pen_model *copy, const pen_model *model);

/* Writes the `width` floats that the curve has at a time, before scale and bias. */
void pen_curve_sample(const pen_curve *curve, uint32_t width, bool is_rotation, float seconds,
                      float *out);

#endif
