#include "render/denoise.h"

/* An even number of passes, so that the last does not read the plane that it writes. */
enum { WIDEST_STRIDE = 8 };

static void smooth_plane(pen_device *gpu, uint32_t features, const pen_frame_uniform *frame,
                         pen_step *step, uint32_t plane, uint32_t result) {
    step->numbers[0] = plane;
    step->numbers[3] = DENOISE_DIVIDE;
    pen_dispatch_pixels(gpu, "denoise.wgsl", features, frame, step);
    /* Rough glass is often all that is noisy: like a layer, the rest keeps to its rectangle. */
    if (features & FEATURE_LAYERS && !step->layer) {
        pen_device_dispatch(gpu, "next_layer.wgsl", 0, step, 1, 1);
        step->layer = 1;
    }
    step->numbers[3] = DENOISE_ESTIMATE;
    pen_dispatch_pixels(gpu, "denoise.wgsl", features, frame, step);
    step->numbers[3] = DENOISE_BLUR;
    for (uint32_t stride = 1; stride <= WIDEST_STRIDE; stride *= 2) {
        step->numbers[1] = stride;
        step->numbers[2] = stride == WIDEST_STRIDE ? result : 0;
        pen_dispatch_pixels(gpu, "denoise.wgsl", features, frame, step);
    }
}

void pen_record_denoising(pen_device *gpu, uint32_t features, const pen_frame_uniform *frame,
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
