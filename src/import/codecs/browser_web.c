/* The browser decodes PNG, JPEG and WebP, through the page's Module.decoders.
 *
 * It does so asynchronously, and a load cannot wait. So decoders.image() starts work on an image
 * that it has not seen and reports a failure; the page loads again once that work is done. */
#include "import/codecs/codecs.h"

#include <emscripten/em_js.h>

/* Sets the size, and copies the pixels too if `rgba` is given. */
/* clang-format off */
EM_JS(bool, pen_web_get_image,
      (const uint8_t *bytes, size_t size, uint32_t *width, uint32_t *height, void *rgba), {
    const image = Module.decoders.image(HEAPU8.subarray(bytes, bytes + size));
    if (!image)
        return false;
    HEAPU32[width >>> 2] = image.width;
    HEAPU32[height >>> 2] = image.height;
    if (rgba)
        HEAPU8.set(image.pixels, rgba);
    return true;
})
/* clang-format on */

static pen_result get_image(const uint8_t *bytes, size_t size, pen_pixels *pixels, void *rgba) {
    if (!pen_web_get_image(bytes, size, &pixels->width, &pixels->height, rgba))
        return pen_bad_image("the browser finds it damaged, or too large");
    return PEN_OK;
}

#define DECODED_BY_BROWSER(format)                                                                 \
    pen_result pen_measure_##format(const uint8_t *bytes, size_t size, pen_pixels *pixels) {       \
        return get_image(bytes, size, pixels, NULL);                                               \
    }                                                                                              \
    pen_result pen_decode_##format(const uint8_t *bytes, size_t size, pen_pixels *pixels) {        \
        return get_image(bytes, size, pixels, pixels->data);                                       \
    }

DECODED_BY_BROWSER(png)
DECODED_BY_BROWSER(jpeg)
DECODED_BY_BROWSER(webp)

pen_result pen_measure_exr(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    (void)bytes, (void)size, (void)pixels;
    return pen_fail(PEN_ERROR_UNSUPPORTED, "browsers have no decoder: convert it to Radiance .hdr");
}

pen_result pen_decode_exr(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    return pen_measure_exr(bytes, size, pixels);
}
