/* MTL keeps each quantity in an image of its own, where Penumbra packs several into a texture. */
#ifndef PEN_IMPORT_OBJ_PIXELS_H
#define PEN_IMPORT_OBJ_PIXELS_H

#include "import/image.h"

/* Channels 0 to 3 are R, G, B and A. All images here are RGBA8. */
enum { PEN_CHANNEL_ALPHA = 3, PEN_CHANNEL_LUMINANCE = 4 };

/* Opaque white. */
pen_result pen_pixels_create(pen_pixels *pixels, uint32_t width, uint32_t height);
/* Stretches `from` over `to`. */
void pen_pixels_copy_channel(pen_pixels *to, int to_channel, const pen_pixels *from,
                             int from_channel);
/* Fills an image of the same size with the normals of a tiling height field whose full range is
 * `relief` times its width. */
void pen_pixels_derive_normals(pen_pixels *normals, const pen_pixels *heights, int channel,
                               float relief);

/* The least PEN_ALPHA_* mode that shows the image's alpha. */
uint32_t pen_pixels_alpha_mode(const pen_pixels *pixels);
/* Whether it is mostly of the bluish unit vectors of a tangent-space normal map. */
bool pen_pixels_are_normals(const pen_pixels *pixels);

#endif
