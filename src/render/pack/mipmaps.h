/* Makes the mip levels of RGBA8 pixels. Each is the mean of the area that it covers in the one
 * before, rounded to bytes; sRGB colours are averaged as light. */
#ifndef PEN_RENDER_MIPMAPS_H
#define PEN_RENDER_MIPMAPS_H

#include <stddef.h>
#include <stdint.h>

enum { PEN_LINEAR_STEPS = 1 << 14 };

typedef struct pen_srgb_tables {
    uint16_t linear[256]; /* 0 to 65,535 */
    uint8_t encoded[PEN_LINEAR_STEPS];
} pen_srgb_tables;

typedef struct pen_level {
    uint8_t *texels; /* tightly packed */
    size_t width, height;
} pen_level;

void pen_srgb_tables_fill(pen_srgb_tables *tables);
/* `to` is half the size of `from`, rounded down but at least 1. `srgb` is NULL for linear data. */
void pen_level_halve(const pen_level *from, const pen_level *to, const pen_srgb_tables *srgb);

#endif
