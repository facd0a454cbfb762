#include "render/passes/budget.h"
#include "render/layout/lights.h"

enum {
    /* A resting view's later samples go unfiltered, so that the blur fades from their mean. */
    FILTERED_SAMPLES = 16,
};

static uint64_t pixels_of(const pen_frame_uniform *frame) {
    return (uint64_t)frame->size[0] * frame->size[1];
}

void pen_budget_begin(pen_budget *budget, pen_device *gpu, const pen_frame_uniform *frame,
                      uint64_t scene_identity, uint32_t light_picks, bool moving) {
    pen_device_buffer(gpu, "estimates", pixels_of(frame) * sizeof(pen_estimate));
    bool fresh = pen_device_buffer(gpu, "history", 2 * pixels_of(frame) * sizeof(float[4]));
    pen_device_write_uniform(gpu, "last_frame", &budget->last_frame, sizeof budget->last_frame);
    *budget = (pen_budget){
        .last_frame = *frame,
        .scene_identity = moving ? scene_identity : 0,
        .light_picks = light_picks,
        .frames = budget->frames + 1,
        .has_history = moving && !fresh && budget->scene_identity == scene_identity &&
                       budget->light_picks == light_picks,
    };
}

void pen_budget_clear(pen_device *gpu, const pen_frame_uniform *frame) {
    pen_device_clear(gpu, "estimates", 0, pixels_of(frame) * sizeof(pen_estimate));
}

void pen_budget_filter(const pen_budget *budget, pen_device *gpu, pen_features features,
                       const pen_frame_uniform *frame, pen_step step) {
    const pen_resource *history = pen_device_require(gpu, "history");
    if (!history)
        return;
    const uint32_t half = (uint32_t)(history->bytes / sizeof(float[4]) / 2);
    const bool filtered = step.sample < FILTERED_SAMPLES && !(frame->flags & PEN_RENDER_NO_DENOISE);
    /* Sampled light is noisier than shadows alone, so it is spread wider and kept longer. */
    pen_estimate_filter_args args = {.reach = budget->light_picks ? 5 : 2,
                                     .light_picks = budget->light_picks,
                                     .last_history = (budget->frames + 1) % 2 * half,
                                     .next_history = budget->frames % 2 * half};
    if (!filtered)
        args.reach = 0;
    else if (budget->has_history && step.layer == 0)
        args.history_share = budget->light_picks ? 0.75f : 0.5f;
    pen_device_pass(gpu, "filter");
    pen_dispatch_pixels(gpu, "passes/estimate_filter.wgsl", features, frame,
                        PEN_WITH_ARGS(step, args));
}
