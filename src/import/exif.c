#include "import/exif.h"

#include <stdlib.h>
#include <string.h>

enum { APP1 = 0xe1, START_OF_SCAN = 0xda, ORIENTATION_TAG = 0x112, ENTRY_BYTES = 12 };

typedef struct tiff {
    const uint8_t *bytes;
    size_t size;
} tiff;

/* 0 past the end. */
static uint32_t read_number(tiff in, uint64_t at, size_t length) {
    uint32_t value = 0;
    for (size_t i = 0; i < length && at + length <= in.size; i++)
        value = value << 8 | in.bytes[at + (*in.bytes == 'M' ? i : length - 1 - i)];
    return value;
}

static uint32_t find_in_tiff(tiff in) {
    const uint64_t directory = read_number(in, 4, 4);
    for (uint64_t i = 0; i < read_number(in, directory, 2); i++)
        if (read_number(in, directory + 2 + i * ENTRY_BYTES, 2) == ORIENTATION_TAG)
            return read_number(in, directory + 10 + i * ENTRY_BYTES, 2);
    return 0;
}

static uint32_t find_orientation(const uint8_t *file, size_t size) {
    if (size < 2 || file[0] != 0xff || file[1] != 0xd8)
        return 0;
    for (size_t at = 2; at + 4 <= size && file[at] == 0xff && file[at + 1] != START_OF_SCAN;) {
        const size_t length = (size_t)file[at + 2] << 8 | file[at + 3];
        if (length > size - at - 2)
            return 0;
        if (file[at + 1] == APP1 && length > 8 && !memcmp(file + at + 4, "Exif\0", 6))
            return find_in_tiff((tiff){file + at + 10, length - 8});
        at += 2 + length;
    }
    return 0;
}

pen_result pen_exif_turn_upright(const uint8_t *file, size_t size, pen_pixels *pixels) {
    const uint32_t orientation = find_orientation(file, size);
    if (orientation < 2 || orientation > 8)
        return PEN_OK;
    /* Whether the stored rows become columns, and which stored axes run backwards. */
    const bool swaps = orientation > 4;
    const bool flips_x = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool flips_y =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const size_t width = pixels->width, height = pixels->height;
    const uint32_t *stored = pixels->data;
    uint32_t *upright = malloc(width * height * sizeof *upright);
    if (!upright)
        return pen_out_of_memory();
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            upright[swaps ? x * height + y : y * width + x] =
                stored[(flips_y ? height - 1 - y : y) * width + (flips_x ? width - 1 - x : x)];
    free(pixels->data);
    pixels->data = upright;
    if (swaps)
        pixels->width = (uint32_t)height, pixels->height = (uint32_t)width;
    return PEN_OK;
}
