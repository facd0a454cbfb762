#include "import/codecs/png_fast.h"

#ifndef __SSE2__

bool pen_try_common_png(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    (void)bytes, (void)size, (void)pixels;
    return false;
}

#else

#include <emmintrin.h>
#include <libdeflate.h>
#include <string.h>

enum { BIT_DEPTH_AT = 24, COLOR_TYPE_AT = 25, INTERLACE_AT = 28, HEADER_END = 33 };
enum { COLOR_RGB = 2, COLOR_RGBA = 6, CHUNK_OVERHEAD = 12 };
enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

/* Joins the IDAT chunks. Their zlib checksum makes their CRCs redundant. */
static size_t join_data(const uint8_t *bytes, size_t size, uint8_t *joined) {
    size_t total = 0;
    for (size_t at = HEADER_END; size - at >= CHUNK_OVERHEAD;) {
        const uint8_t *chunk = bytes + at;
        size_t length =
            (size_t)chunk[0] << 24 | (size_t)(chunk[1] << 16 | chunk[2] << 8 | chunk[3]);
        if (length > size - at - CHUNK_OVERHEAD || !memcmp(chunk + 4, "tRNS", 4))
            return 0;
        if (!memcmp(chunk + 4, "IDAT", 4)) {
            memcpy(joined + total, chunk + 8, length);
            total += length;
        }
        at += length + CHUNK_OVERHEAD;
    }
    return total;
}

static bool inflate_data(const uint8_t *bytes, size_t size, uint8_t *out, size_t out_size) {
    uint8_t *joined = malloc(size);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool whole = joined && inflater &&
                 !libdeflate_zlib_decompress(inflater, joined, join_data(bytes, size, joined), out,
                                             out_size, NULL);
    libdeflate_free_decompressor(inflater);
    free(joined);
    return whole;
}

/* A pixel, with a 16-bit lane for each channel. */
static __m128i load_pixel(const uint8_t *bytes) {
    int32_t word;
    memcpy(&word, bytes, sizeof word);
    return _mm_unpacklo_epi8(_mm_cvtsi32_si128(word), _mm_setzero_si128());
}

static __m128i magnitude(__m128i value) {
    return _mm_max_epi16(value, _mm_sub_epi16(_mm_setzero_si128(), value));
}

static __m128i choose(__m128i condition, __m128i if_so, __m128i otherwise) {
    return _mm_or_si128(_mm_and_si128(condition, if_so), _mm_andnot_si128(condition, otherwise));
}

static inline __m128i predict(int filter, __m128i left, __m128i above, __m128i corner) {
    if (filter != FILTER_PAETH)
        return filter == FILTER_SUB       ? left
               : filter == FILTER_UP      ? above
               : filter == FILTER_AVERAGE ? _mm_srli_epi16(_mm_add_epi16(left, above), 1)
                                          : _mm_setzero_si128();
    __m128i across = _mm_sub_epi16(above, corner), down = _mm_sub_epi16(left, corner);
    __m128i from_left = magnitude(across), from_above = magnitude(down);
    __m128i from_corner = magnitude(_mm_add_epi16(across, down));
    return choose(_mm_cmpgt_epi16(from_left, _mm_min_epi16(from_above, from_corner)),
                  choose(_mm_cmpgt_epi16(from_above, from_corner), corner, above), left);
}

/* Always reads four bytes a pixel; for RGB the fourth lane holds nothing of use. */
static void unfilter_row(int filter, const uint8_t *in, size_t channels, const uint8_t *row_above,
                         uint8_t *out, size_t width) {
    uint32_t opaque = channels == 3 ? 0xff000000u : 0;
    __m128i left = _mm_setzero_si128(), corner = left;
    for (size_t x = 0; x < width; x++) {
        __m128i above = load_pixel(row_above + 4 * x);
        left = _mm_add_epi8(load_pixel(in + channels * x), predict(filter, left, above, corner));
        corner = above;
        uint32_t rgba = (uint32_t)_mm_cvtsi128_si32(_mm_packus_epi16(left, left)) | opaque;
        memcpy(out + 4 * x, &rgba, sizeof rgba);
    }
}

bool pen_try_common_png(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    if (size < HEADER_END || bytes[BIT_DEPTH_AT] != 8 || bytes[INTERLACE_AT] ||
        (bytes[COLOR_TYPE_AT] != COLOR_RGB && bytes[COLOR_TYPE_AT] != COLOR_RGBA))
        return false;
    size_t channels = bytes[COLOR_TYPE_AT] == COLOR_RGB ? 3 : 4, width = pixels->width;
    size_t stride = 1 + width * channels, filtered_size = stride * pixels->height;
    uint8_t *filtered = pen_calloc_dense(filtered_size + 4 * width, 1);
    if (!filtered)
        return false;
    const uint8_t *above = memset(filtered + filtered_size, 0, 4 * width);
    bool valid = inflate_data(bytes, size, filtered, filtered_size);
    for (size_t y = 0; y < pixels->height && valid; y++) {
        const uint8_t *in = filtered + y * stride;
        uint8_t *out = (uint8_t *)pixels->data + 4 * y * width;
        valid = in[0] <= FILTER_PAETH && !pen_is_cancelled();
        unfilter_row(in[0], in + 1, channels, above, out, width);
        above = out;
    }
    free(filtered);
    return valid;
}

#endif
