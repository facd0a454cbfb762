/* The host's side of frame.wgsl, step.wgsl and status.wgsl, where the fields are explained. */
#ifndef PEN_RENDER_UNIFORMS_H
#define PEN_RENDER_UNIFORMS_H

#include "device/device.h"
#include "shaders/constants.h"

typedef struct pen_frame_uniform {
    float eye[3];
    uint32_t orthographic;
    float right[3], z_near;
    float up[3], z_far;
    float forward[3], pixel_size;
    float ambient[3], footprint_scale;
    float background_color[3];
    uint32_t background;
    float scene_center[3], scene_radius;
    uint32_t size[2], origin[2];
    uint32_t picture_size[2], view, sample_count;
    uint32_t tonemap, transfer, flags;
    float exposure_ev;
    uint32_t bounces, ray_budget;
    float ground_height;
    uint32_t lights_per_round;
    uint32_t planes[12];
} pen_frame_uniform;

typedef struct pen_step {
    float jitter[2];
    uint32_t sample, seed;
    uint32_t layer, layer_count, round, round_count;
    uint32_t numbers[4];
    float values[4];
    uint32_t band_start, band_height, unused[2];
} pen_step;

_Static_assert(sizeof(pen_step) == PEN_DEVICE_STEP_SIZE, "a step fills its uniform");

enum { PEN_HIT_BYTES = 32, PEN_PATH_BYTES = 64 };

typedef struct pen_status {
    uint32_t problems, rounds_needed, layers_needed, samples_done;
    float exposure_ev;
    uint32_t live[4], unused[3];
} pen_status;

/* Runs a kernel with @workgroup_size(TILE_SIZE, TILE_SIZE) over the region or band being drawn or,
 * beyond the first layer, over what live_tiles.wgsl describes. */
static inline void pen_dispatch_pixels(pen_device *gpu, const char *kernel, uint32_t features,
                                       const pen_frame_uniform *frame, const pen_step *step) {
    const uint32_t columns = (uint32_t)pen_divide_up(frame->size[0], TILE_SIZE);
    const uint32_t rows = (uint32_t)pen_divide_up(frame->size[1], TILE_SIZE);
    if (step->layer)
        pen_device_dispatch_indirect(gpu, kernel, features, step, "live_tiles");
    else
        pen_device_dispatch(gpu, kernel, features, step, columns,
                            step->band_height ? step->band_height : rows);
}

#endif
