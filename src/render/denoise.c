#include "render/denoise.h"

/* An even number of passes, which leaves the result where resolve.wgsl looks. */
enum { WIDEST_STRIDE = 8, SCRATCH_PLANES = 3 };

void pen_record_denoising(pen_gpu *gpu, uint32_t features, const pen_frame_uniform *frame,
                          uint32_t sample_count) {
    const uint64_t pixels = (uint64_t)frame->size[0] * frame->size[1];
    pen_gpu_buffer(gpu, "denoised", SCRATCH_PLANES * pixels * sizeof(float[4]));
    pen_gpu_pass(gpu, "denoise");
    pen_step step = {.sample = sample_count - 1};
    pen_dispatch_pixels(gpu, "denoise.wgsl:divide", features, frame, &step);
    pen_dispatch_pixels(gpu, "denoise.wgsl:estimate_noise", features, frame, &step);
    for (uint32_t stride = 1; stride <= WIDEST_STRIDE; stride *= 2) {
        step.numbers[0] = stride;
        step.numbers[1] = stride == WIDEST_STRIDE;
        pen_dispatch_pixels(gpu, "denoise.wgsl:blur", features, frame, &step);
    }
}
