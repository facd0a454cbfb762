#include "import/codecs/codecs.h"

#include <webp/decode.h>

pen_result pen_measure_webp(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    WebPBitstreamFeatures features;
    VP8StatusCode status = WebPGetFeatures(bytes, size, &features);
    if (status == VP8_STATUS_NOT_ENOUGH_DATA)
        return pen_truncated_image();
    if (status != VP8_STATUS_OK)
        return pen_bad_image("the header is damaged");
    if (features.has_animation)
        return pen_fail(PEN_ERROR_UNSUPPORTED, "it is animated");
    pixels->width = (uint32_t)features.width;
    pixels->height = (uint32_t)features.height;
    return PEN_OK;
}

pen_result pen_decode_webp(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    size_t row_bytes = (size_t)pixels->width * 4;
    if (!WebPDecodeRGBAInto(bytes, size, pixels->data, row_bytes * pixels->height, (int)row_bytes))
        return pen_bad_image("the data is damaged, or ends too soon");
    return PEN_OK;
}
