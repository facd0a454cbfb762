#include "import/codecs/codecs.h"
#include "import/codecs/png_fast.h"

#include <spng.h>
#include <string.h>

static pen_result result_of(int error) {
    if (error == SPNG_EMEM)
        return pen_out_of_memory();
    if (error == SPNG_IO_EOF)
        return pen_truncated_image();
    return error ? pen_bad_image("%s", spng_strerror(error)) : PEN_OK;
}

pen_result pen_measure_png(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    struct spng_ihdr header = {0};
    spng_ctx *decoder = spng_ctx_new(0);
    int error = decoder ? spng_set_png_buffer(decoder, bytes, size) : SPNG_EMEM;
    if (!error)
        error = spng_get_ihdr(decoder, &header);
    spng_ctx_free(decoder);
    pixels->width = header.width;
    pixels->height = header.height;
    return result_of(error);
}

/* Row by row, so that it can be cancelled. */
static int decode_rows(spng_ctx *decoder, pen_pixels *pixels) {
    size_t row_bytes = (size_t)pixels->width * 4;
    int error = spng_decode_image(decoder, NULL, 0, SPNG_FMT_RGBA8,
                                  SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE);
    struct spng_row_info row;
    while (!error && !pen_is_cancelled() && !(error = spng_get_row_info(decoder, &row)))
        error =
            spng_decode_row(decoder, (uint8_t *)pixels->data + row.row_num * row_bytes, row_bytes);
    return error == SPNG_EOI ? 0 : error;
}

/* Leaves out text, profiles and all else that does not bear on the pixels, so that neither their
 * number nor their faults count. Returns the copy's size. */
static size_t copy_needed_chunks(const uint8_t *bytes, size_t size, uint8_t *copy) {
    enum { SIGNATURE_SIZE = 8, CHUNK_OVERHEAD = 12, ANCILLARY = 0x20 };
    uint8_t *out = mempcpy(copy, bytes, SIGNATURE_SIZE);
    for (size_t at = SIGNATURE_SIZE, length; size - at >= CHUNK_OVERHEAD; at += length) {
        const uint8_t *chunk = bytes + at;
        length = (size_t)chunk[0] << 24 | (size_t)(chunk[1] << 16 | chunk[2] << 8 | chunk[3]);
        length = PEN_MIN(length, size - at - CHUNK_OVERHEAD) + CHUNK_OVERHEAD;
        if (!(chunk[4] & ANCILLARY) || !memcmp(chunk + 4, "tRNS", 4))
            out = mempcpy(out, chunk, length);
    }
    return (size_t)(out - copy);
}

pen_result pen_decode_png(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    /* The fast decoder inflates all at once, which takes as much memory again and cannot stop. */
    if ((uint64_t)pixels->width * pixels->height <= 1 << 26 &&
        pen_try_common_png(bytes, size, pixels))
        return PEN_OK;
    spng_ctx *decoder = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    uint8_t *copy = malloc(size);
    int error = decoder && copy
                    ? spng_set_png_buffer(decoder, copy, copy_needed_chunks(bytes, size, copy))
                    : SPNG_EMEM;
    if (!error)
        error = decode_rows(decoder, pixels);
    spng_ctx_free(decoder);
    free(copy);
    return result_of(error);
}
