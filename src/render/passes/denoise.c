/* Our own filter, on the device. */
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

void pen_record_denoising(const pen_recorder *recorder, pen_step step) {
    if (recorder->plan->features & FEATURE_TRANSMISSION)
        smooth_plane(recorder, &step, PLANE_BEYOND, DENOISED_BEYOND);
    smooth_plane(recorder, &step, PLANE_NOISY, DENOISED_LIGHT);
}
