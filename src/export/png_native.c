/* PNG through libdeflate with one fixed filter, which is several times faster than an encoder that
 * tries every filter through zlib, for files of nearly the same size. */
#include "base/array.h"
#include "export/encode.h"

#include <libdeflate.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { LEVEL = 2, FILTER_PAETH = 4, COLOR_GREY = 0, COLOR_RGB = 2, COLOR_RGBA = 6 };
enum { CHUNK_OVERHEAD = 12, HEADER_SIZE = 13, MOST_CHUNK_BYTES = 1 << 30 };
enum { OTHER_CHUNKS = 4, OTHER_BYTES = HEADER_SIZE + 1 + 4 }; /* IHDR, sRGB, gAMA and IEND */

static bool is_opaque(const uint8_t *rgba, size_t count) {
    uint8_t all = 255;
    for (size_t i = 0; i < count; i++)
        all &= rgba[4 * i + 3];
    return all == 255;
}

static uint8_t paeth(int16_t left, int16_t above, int16_t corner) {
    int16_t from_left = (int16_t)abs(above - corner), from_above = (int16_t)abs(left - corner);
    int16_t from_corner = (int16_t)abs(left + above - 2 * corner);
    int16_t other = (int16_t)(from_above <= from_corner ? above : corner);
    return (uint8_t)(from_left <= PEN_MIN(from_above, from_corner) ? left : other);
}

/* Both rows have a pixel of zeros before them. */
static void filter_row(uint8_t *restrict out, const uint8_t *row, const uint8_t *above, size_t size,
                       size_t pixel_size) {
    const uint8_t *left = row - pixel_size, *corner = above - pixel_size;
    for (size_t i = 0; i < size; i++)
        out[i] = (uint8_t)(row[i] - paeth(left[i], above[i], corner[i]));
}

/* Depth in millimetres, where 0 is no reading, as a depth camera has it; or an id. */
static uint32_t grey_level(const pen_image_desc *image, size_t pixel) {
    if (image->format == PEN_FORMAT_R32U)
        return ((const uint32_t *)image->pixels)[pixel];
    double millimetres = round(1000.0 * ((const float *)image->pixels)[pixel]);
    return millimetres >= 0 && millimetres <= UINT16_MAX ? (uint32_t)millimetres : 0;
}

static void pack_row(const pen_image_desc *image, size_t y, size_t pixel_size, uint8_t *row) {
    size_t first = y * image->width;
    const uint8_t *rgba = (const uint8_t *)image->pixels + 4 * first;
    if (image->format == PEN_FORMAT_RGBA8) {
        for (size_t x = 0; x < image->width; x++)
            memcpy(row + x * pixel_size, rgba + x * 4, 4); /* the next pixel overwrites an alpha */
        return;
    }
    for (size_t x = 0; x < image->width; x++) {
        uint32_t level = grey_level(image, first + x);
        row[2 * x] = (uint8_t)(level >> 8);
        row[2 * x + 1] = (uint8_t)level;
    }
}

static uint8_t *filter_image(const pen_image_desc *image, size_t pixel_size, size_t *size) {
    size_t width = image->width, row_size = width * pixel_size, padded = row_size + 2 * 4;
    *size = (row_size + 1) * image->height;
    uint8_t *filtered = malloc(*size + 2 * padded);
    if (!filtered)
        return NULL;
    uint8_t *two_rows = memset(filtered + *size, 0, 2 * padded);
    for (size_t y = 0; y < image->height; y++) {
        uint8_t *row = two_rows + y % 2 * padded + 4, *above = two_rows + (y + 1) % 2 * padded + 4;
        pack_row(image, y, pixel_size, row);
        uint8_t *out = filtered + y * (row_size + 1);
        out[0] = FILTER_PAETH;
        filter_row(out + 1, row, above, row_size, pixel_size);
    }
    return filtered;
}

static pen_result compress(const pen_image_desc *image, size_t pixel_size, pen_encoded *packed) {
    size_t size;
    uint8_t *filtered = filter_image(image, pixel_size, &size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    *packed = (pen_encoded){0};
    if (filtered && compressor) {
        size_t room = libdeflate_zlib_compress_bound(compressor, size);
        packed->data = malloc(room);
        if (packed->data)
            packed->size = libdeflate_zlib_compress(compressor, filtered, size, packed->data, room);
    }
    libdeflate_free_compressor(compressor);
    free(filtered);
    return packed->data ? PEN_OK : pen_out_of_memory();
}

static void put_big_endian(uint8_t *out, uint32_t value) {
    for (int i = 0; i < 4; i++)
        out[i] = (uint8_t)(value >> (24 - 8 * i));
}

static void append_chunk(pen_encoded *file, const char type[4], const void *data, size_t size) {
    uint8_t *chunk = file->data + file->size;
    put_big_endian(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    memcpy(chunk + 8, data, size);
    put_big_endian(chunk + 8 + size, libdeflate_crc32(0, chunk + 4, size + 4));
    file->size += size + CHUNK_OVERHEAD;
}

/* gAMA goes with sRGB too, for readers that know no other. */
static void append_encoding(pen_encoded *file, uint32_t encoding) {
    if (encoding == PEN_ENCODING_UNSTATED)
        return;
    uint8_t gamma[4];
    put_big_endian(gamma, encoding == PEN_ENCODING_LINEAR ? 100000 : 45455);
    if (encoding == PEN_ENCODING_SRGB)
        append_chunk(file, "sRGB", &(uint8_t){0 /* perceptual */}, 1);
    append_chunk(file, "gAMA", gamma, sizeof gamma);
}

static pen_result check_ids(const pen_image_desc *image, size_t count) {
    for (size_t i = 0; image->format == PEN_FORMAT_R32U && i < count; i++)
        if (grey_level(image, i) > UINT16_MAX)
            return pen_fail(PEN_ERROR_LIMIT,
                            "the id %u does not fit a 16-bit PNG: use .npy or .exr",
                            grey_level(image, i));
    return PEN_OK;
}

pen_result pen_encode_png(const pen_image_desc *image, pen_encoded *file) {
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    size_t count = (size_t)image->width * image->height;
    PEN_TRY(check_ids(image, count));
    bool grey = image->format != PEN_FORMAT_RGBA8,
         opaque = !grey && is_opaque(image->pixels, count);
    pen_encoded packed;
    PEN_TRY(compress(image, grey ? 2 : opaque ? 3 : 4, &packed));

    size_t chunks = OTHER_CHUNKS + pen_divide_up(packed.size, MOST_CHUNK_BYTES);
    file->data = malloc(sizeof signature + OTHER_BYTES + packed.size + chunks * CHUNK_OVERHEAD);
    if (file->data) {
        memcpy(file->data, signature, sizeof signature);
        file->size = sizeof signature;
        uint8_t header[HEADER_SIZE] = {[8] = grey ? 16 : 8 /* bits */};
        header[9] = grey ? COLOR_GREY : opaque ? COLOR_RGB : COLOR_RGBA;
        put_big_endian(header, image->width);
        put_big_endian(header + 4, image->height);
        append_chunk(file, "IHDR", header, sizeof header);
        append_encoding(file, grey ? PEN_ENCODING_UNSTATED : image->encoding);
        for (size_t at = 0; at < packed.size; at += MOST_CHUNK_BYTES)
            append_chunk(file, "IDAT", packed.data + at,
                         PEN_MIN(packed.size - at, MOST_CHUNK_BYTES));
        append_chunk(file, "IEND", "", 0);
    }
    free(packed.data);
    return file->data ? PEN_OK : pen_out_of_memory();
}
