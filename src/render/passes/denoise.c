#include "render/passes/denoise.h"

/* An even number of passes, so that the last does not read the plane that it writes. */
enum { WIDEST_STRIDE = 8 };

static void smooth_plane(pen_device *gpu, pen_features features, const pen_frame_uniform *frame,
                         pen_step *step, uint32_t plane, uint32_t result) {
    pen_denoise_args args = {.stage = DENOISE_DIVIDE, .plane = plane};
    pen_dispatch_pixels(gpu, "passes/denoise.wgsl", features, frame, PEN_WITH_ARGS(*step, args));
    /* Rough glass is often all that is noisy: like a layer, the rest keeps to its rectangle. */
    if (features & FEATURE_LAYERS && !step->layer) {
        pen_device_dispatch(gpu, "passes/next_layer.wgsl", 0, step, 1, 1);
        step->layer = 1;
    }
    args.stage = DENOISE_ESTIMATE;
    pen_dispatch_pixels(gpu, "passes/denoise.wgsl", features, frame, PEN_WITH_ARGS(*step, args));
    args.stage = DENOISE_BLUR;
    for (uint32_t stride = 1; stride <= WIDEST_STRIDE; stride *= 2) {
        args.stride = stride;
        args.result = stride == WIDEST_STRIDE ? result : 0;
        pen_dispatch_pixels(gpu, "passes/denoise.wgsl", features, frame,
                            PEN_WITH_ARGS(*step, args));
    }
}

void pen_record_denoising(pen_device *gpu, pen_features features, const pen_frame_uniform *frame,
                          uint32_t sample_count) {
    const bool glass = features & FEATURE_TRANSMISSION;
    const uint64_t pixels = (uint64_t)frame->size[0] * frame->size[1];
    pen_step step = {.sample = sample_count - 1};
    pen_device_buffer(gpu, "denoised", (glass ? 4 : 3) * pixels * sizeof(float[4]));
    pen_device_pass(gpu, "denoise");
    if (glass)
        smooth_plane(gpu, features, frame, &step, PLANE_BEYOND, DENOISED_BEYOND);
    smooth_plane(gpu, features, frame, &step, PLANE_NOISY, DENOISED_LIGHT);
}
