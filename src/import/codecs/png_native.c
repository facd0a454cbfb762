#include "import/codecs/codecs.h"
#include "import/codecs/png_fast.h"

#include <spng.h>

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

pen_result pen_decode_png(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    if (pen_try_common_png(bytes, size, pixels))
        return PEN_OK;
    spng_ctx *decoder = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    int error = decoder ? spng_set_png_buffer(decoder, bytes, size) : SPNG_EMEM;
    if (!error)
        error = spng_decode_image(decoder, pixels->data, (size_t)pixels->width * pixels->height * 4,
                                  SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    spng_ctx_free(decoder);
    return result_of(error);
}
