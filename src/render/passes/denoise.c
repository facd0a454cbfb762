/* Fills the planes DENOISED_*: by our own filter, or by way of the host's denoiser. */
#include "render/passes/passes.h"

/* An even number of passes, so that the last does not read the plane that it writes. */
enum { WIDEST_STRIDE = 8 };

static void run_stage(const pen_recorder *recorder, pen_step step, pen_denoise_args args) {
    pen_record_pixels(recorder, "denoise", "passes/denoise.wgsl", PEN_WITH_ARGS(step, args));
}

static void smooth_plane(const pen_recorder *recorder, pen_step *step, uint32_t plane,
                         uint32_t result) {
    pen_denoise_args args = {.stage = DENOISE_DIVIDE, .plane = plane};
    run_stage(recorder, *step, args);
    /* Rough glass is often all that is noisy: like a layer, the rest keeps to its rectangle. */
    if (recorder->plan->features & FEATURE_LAYERS && !step->layer) {
        pen_device_dispatch(recorder->device, "passes/next_layer.wgsl", 0, step, 1, 1);
        step->layer = 1;
    }
    args.stage = DENOISE_ESTIMATE;
    run_stage(recorder, *step, args);
    args.stage = DENOISE_BLUR;
    for (args.stride = 1; args.stride <= WIDEST_STRIDE; args.stride *= 2) {
        args.result = args.stride == WIDEST_STRIDE ? result : 0;
        run_stage(recorder, *step, args);
    }
}

static void smooth_beyond(const pen_recorder *recorder, pen_step *step) {
    if (recorder->plan->features & FEATURE_TRANSMISSION)
        smooth_plane(recorder, step, PLANE_BEYOND, DENOISED_BEYOND);
}

static void exchange(const pen_recorder *recorder, pen_step step, bool takes_back) {
    pen_frame_uniform widened = *recorder->frame;
    widened.size[0] += 2 * DENOISER_APRON;
    widened.size[1] += 2 * DENOISER_APRON;
    pen_device_pass(recorder->device, "denoise");
    pen_dispatch_pixels(recorder->device, "passes/denoiser_exchange.wgsl", recorder->plan->features,
                        &widened,
                        PEN_WITH_ARGS(step, (pen_exchange_args){.takes_back = takes_back}));
}

void pen_record_smoothing_beyond(const pen_recorder *recorder, pen_step step) {
    smooth_beyond(recorder, &step);
}

void pen_record_handing_over(const pen_recorder *recorder, pen_step step) {
    pen_record_smoothing_beyond(recorder, step);
    exchange(recorder, step, false);
    pen_device_read_copy(recorder->device, "denoised", sizeof(pen_status),
                         DENOISER_PLANES * pen_denoiser_plane_bytes(recorder->frame->size));
}

void pen_record_denoising(const pen_recorder *recorder, pen_step step) {
    if (recorder->batch->takes_back) {
        exchange(recorder, step, true);
        return;
    }
    smooth_beyond(recorder, &step);
    smooth_plane(recorder, &step, PLANE_NOISY, DENOISED_LIGHT);
}
