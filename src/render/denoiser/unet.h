/* Open Image Denoise's network, run by our own kernels, since the library as it is packaged uses
 * only the CPU, where it takes far longer than a GPU takes to trace the picture. It cleans the
 * plane DENOISER_LIGHT where it lies, a tile in each submission. */
#ifndef PEN_RENDER_DENOISER_UNET_H
#define PEN_RENDER_DENOISER_UNET_H

#include "device/device.h"
#include "render/denoiser/survey.h"
#include "render/denoiser/unet_weights.h"

/* It starts zeroed. */
typedef struct pen_unet {
    pen_unet_model model;
    bool is_loaded;
    pen_survey survey;
    uint32_t picture_size[2];
    uint32_t strides[2], counts[2], next; /* of the tiles */
} pen_unet;

/* Takes the weights from the library. Gives PEN_ERROR_UNSUPPORTED where it does not offer them. */
pen_result pen_unet_load(pen_unet *unet);
void pen_unet_release(pen_unet *unet);

/* `picture` is a copy of what the buffer "denoised" holds. The tiles take about `bytes`, and the
 * result does not depend on it. */
void pen_unet_begin(pen_unet *unet, pen_device *device, const pen_noisy_picture *picture,
                    uint64_t bytes);
/* Records the next tile, and returns whether more remain. Each needs a submission of its own. */
bool pen_unet_record_tile(pen_unet *unet, pen_device *device);

#endif
