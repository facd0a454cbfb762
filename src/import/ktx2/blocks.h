/* What the two Basis Universal formats share: streams of bits, and blocks of 4x4 texels. */
#ifndef PEN_IMPORT_KTX2_BLOCKS_H
#define PEN_IMPORT_KTX2_BLOCKS_H

#include "import/codecs/codecs.h"

#include <string.h>

typedef struct pen_span {
    const uint8_t *bytes;
    size_t size;
} pen_span;

/* Read from each byte's lowest bit up. Zeros follow the end. */
typedef struct pen_bits {
    pen_span data;
    uint64_t position;
} pen_bits;

/* At most 25 bits. */
static inline uint32_t pen_bits_peek(const pen_bits *in, unsigned count) {
    uint64_t byte = in->position / 8;
    uint32_t word = 0;
    if (byte + sizeof word <= in->data.size)
        memcpy(&word, in->data.bytes + byte, sizeof word);
    else if (byte < in->data.size)
        memcpy(&word, in->data.bytes + byte, (size_t)(in->data.size - byte));
    return word >> in->position % 8 & ((1u << count) - 1);
}

static inline uint32_t pen_bits_take(pen_bits *in, unsigned count) {
    uint32_t value = pen_bits_peek(in, count);
    in->position += count;
    return value;
}

static inline bool pen_bits_overran(const pen_bits *in) {
    return in->position > 8 * (uint64_t)in->data.size;
}

enum { PEN_BLOCK_SIDE = 4, PEN_BLOCK_TEXELS = 16, PEN_UASTC_BLOCK_BYTES = 16 };

static inline size_t pen_blocks_along(uint32_t pixels) {
    return pen_divide_up(pixels, PEN_BLOCK_SIDE);
}

/* The part of a block that lies inside the image. */
typedef struct pen_block_window {
    uint8_t *first;
    size_t width, height, row_bytes;
} pen_block_window;

static inline pen_block_window pen_block_at(const pen_pixels *pixels, size_t column, size_t row) {
    size_t x = column * PEN_BLOCK_SIDE, y = row * PEN_BLOCK_SIDE;
    return (pen_block_window){(uint8_t *)pixels->data + 4 * (y * pixels->width + x),
                              PEN_MIN(pixels->width - x, PEN_BLOCK_SIDE),
                              PEN_MIN(pixels->height - y, PEN_BLOCK_SIDE),
                              4 * (size_t)pixels->width};
}

/* `blocks` holds all of the image's, in rows. */
pen_result pen_uastc_decode(const uint8_t *blocks, pen_pixels *pixels);

/* Decodes the first of the `image_count` images that BasisLZ's global data describes. */
pen_result pen_etc1s_decode(pen_span global, uint64_t image_count, pen_span level,
                            pen_pixels *pixels);

/* Whether the stream expands to exactly that size. Each platform has its own. */
bool pen_zstd_expand(pen_span stream, uint8_t *out, size_t size);

#endif
