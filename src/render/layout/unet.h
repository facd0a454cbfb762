/* Open Image Denoise's network, as a GPU runs it. */
#ifndef PEN_RENDER_LAYOUT_UNET_H
#define PEN_RENDER_LAYOUT_UNET_H

#include "render/layout/types.h"

/* The network pools four times, so it sees a picture in cells of this many pixels a side. */
#define UNET_CELL 16u
/* A thread computes this many channels of 2x2 pixels. */
#define UNET_CHANNELS_A_THREAD 16u

/* The part of the picture that the network is working on. A tensor is a stack of planes of its
 * size, or of a half, a quarter and so on, with four channels in each. */
typedef struct UnetTile {
    wgsl_vec2u origin, size;         /* the size is whole cells */
    wgsl_vec2u end;                  /* from here on, the input is padding */
    wgsl_vec2u kept_start, kept_end; /* what is far enough from the other tiles' pixels */
    uint32_t picture_width, picture_height;
    float scale; /* of the light, on its way in */
} pen_unet_tile;

#endif
