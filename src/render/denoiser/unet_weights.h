/* Lays out the layers of Open Image Denoise's network for unet_layer.wgsl. */
#ifndef PEN_RENDER_DENOISER_UNET_WEIGHTS_H
#define PEN_RENDER_DENOISER_UNET_WEIGHTS_H

#include "base/array.h"
#include "render/layout/arguments.h"

enum { PEN_UNET_LAYERS = 16 };

/* Release with free(weights.items). */
typedef struct pen_unet_model {
    pen_unet_layer_args layers[PEN_UNET_LAYERS];
    uint32_t blocks[PEN_UNET_LAYERS]; /* of UNET_CHANNELS_A_THREAD, in each layer's result */
    uint32_t cell_rows;               /* all the tensors of a tile of one cell, in vec4f */
    PEN_ARRAY(float) weights;
} pen_unet_model;

/* Reads a tensor archive (TZA, version 2) from inside that library, which is trusted to be whole.
 * Gives PEN_ERROR_UNSUPPORTED if it holds another network. `model` starts zeroed. */
pen_result pen_unet_model_read(pen_unet_model *model, const unsigned char *archive);

#endif
