/* Smooths the film's sampled light into the buffer "denoised"; see denoise.wgsl. */
#ifndef PEN_RENDER_DENOISE_H
#define PEN_RENDER_DENOISE_H

#include "render/passes/dispatch.h"

void pen_record_denoising(pen_device *gpu, pen_features features, const pen_frame_uniform *frame,
                          uint32_t sample_count);

#endif
