/* Records a frame's passes. This code is the one description of a frame: the kernels to compile
 * ahead are found by running it. So it changes nothing but the device that it is given. */
#ifndef PEN_RENDER_PASSES_H
#define PEN_RENDER_PASSES_H

#include "render/passes/budget.h"
#include "render/passes/raster.h"
#include "render/schedule.h"

/* An interactive frame that adds to the history of sampled light. Empty when zeroed. */
typedef struct pen_reuse {
    pen_frame_uniform frame;
    pen_scene_version scene;
    pen_features lighting;
    uint32_t number;         /* seeds the rays, and tells the two halves of the history apart */
    uint32_t settled_frames; /* since the scene last changed */
    bool has_penumbras;      /* among its direct light: the ray budget filters them by itself */
    bool has_history, has_direct_history;
} pen_reuse;

/* Describes the frame that follows `last`, the latest to have been finished, and makes its room. */
pen_reuse pen_reuse_begin(const pen_reuse *last, pen_device *device, const pen_plan *plan,
                          pen_scene_version scene);

typedef struct pen_recorder {
    pen_device *device;
    const pen_plan *plan;
    const pen_frame_uniform *frame; /* of the region being drawn */
    const pen_batch *batch;
    const pen_images *images;
    const pen_raster *raster;
    const pen_budget *budget;
    const pen_reuse *reuse;
} pen_recorder;

/* Runs a kernel at each pixel, with the plan's features. `pass` names it in the timings. */
static inline void pen_record_pixels(const pen_recorder *recorder, const char *pass,
                                     const char *kernel, const pen_step *step) {
    pen_device_pass(recorder->device, pass);
    pen_dispatch_pixels(recorder->device, kernel, recorder->plan->features, recorder->frame, step);
}

/* batch.c: makes the buffers and textures of the plan's largest region, so that a lack of memory
 * shows before the frame is under way. */
void pen_reserve_frame(pen_device *device, const pen_plan *plan);
/* Records a batch, and the copies of what the host reads back: a Status, and then the planes
 * that it hands over or the pixels of each image that it finishes. */
void pen_record_batch(const pen_recorder *recorder, float metered_ev);

/* sample.c */
void pen_record_samples(const pen_recorder *recorder);
/* Follows the lines of sight through the layers, and lights nothing. */
void pen_record_probe(const pen_recorder *recorder);
void pen_record_first_hits(const pen_recorder *recorder, pen_step step);

/* denoise.c, reuse.c and finish.c. `step.sample` is the region's last. */
void pen_record_metering(const pen_recorder *recorder, pen_step step);
void pen_record_smoothing_beyond(const pen_recorder *recorder, pen_step step);
void pen_record_handing_over(const pen_recorder *recorder, pen_step step);
void pen_record_denoising(const pen_recorder *recorder, pen_step step);
void pen_record_reuse(const pen_recorder *recorder, pen_step step);
void pen_record_finish(const pen_recorder *recorder, pen_step step);

#endif
