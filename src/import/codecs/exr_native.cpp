// C++ only to catch what tinyexr throws.
#include <cmath>
#include <cstdlib>
#include <exception>
#include <penumbra.h>
#include <tinyexr.h>

extern "C" {
#include "import/codecs/codecs.h"
}

namespace {

pen_result failure(int code, const char *cause) {
    bool unsupported =
        code == TINYEXR_ERROR_UNSUPPORTED_FORMAT || code == TINYEXR_ERROR_UNSUPPORTED_FEATURE;
    pen_set_error("%s", cause ? cause : "the data is damaged");
    FreeEXRErrorMessage(cause);
    return unsupported ? PEN_ERROR_UNSUPPORTED : PEN_ERROR_BAD_FILE;
}

uint32_t extent(int low, int high) {
    return static_cast<uint32_t>(PEN_MIN(PEN_MAX(int64_t{high} - low + 1, 0), INT32_MAX));
}

pen_result measure(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    EXRVersion version;
    if (ParseEXRVersionFromMemory(&version, bytes, size))
        return pen_bad_image("the header is damaged");
    if (version.multipart || version.non_image)
        return pen_fail(PEN_ERROR_UNSUPPORTED, "it is deep, or has several parts");
    EXRHeader header;
    InitEXRHeader(&header);
    const char *cause = nullptr;
    int code = ParseEXRHeaderFromMemory(&header, &version, bytes, size, &cause);
    pixels->width = extent(header.data_window.min_x, header.data_window.max_x);
    pixels->height = extent(header.data_window.min_y, header.data_window.max_y);
    FreeEXRHeader(&header);
    return code ? failure(code, cause) : pen_result{PEN_OK};
}

// A sun that overflowed half floats is infinite, and becomes the largest of them.
float made_finite(float value) {
    return std::isfinite(value) ? value : value > 0 ? 65504.0f : 0.0f;
}

pen_result decode(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    float *rgba = nullptr;
    int width, height;
    const char *cause = nullptr;
    if (int code = LoadEXRFromMemory(&rgba, &width, &height, bytes, size, &cause))
        return failure(code, cause);
    for (size_t i = 0; i < size_t{4} * pixels->width * pixels->height; i++)
        static_cast<float *>(pixels->data)[i] = made_finite(rgba[i]);
    free(rgba);
    return PEN_OK;
}

pen_result catching(pen_codec_step *step, const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    try {
        return step(bytes, size, pixels);
    } catch (const std::exception &) {
        return pen_bad_image("the data is damaged, or too large for the memory");
    }
}

} // namespace

pen_result pen_measure_exr(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    return catching(measure, bytes, size, pixels);
}

pen_result pen_decode_exr(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    return catching(decode, bytes, size, pixels);
}
