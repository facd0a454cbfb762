/* Zstandard, through the page's Module.decoders. */
#include "import/ktx2/blocks.h"

#include <emscripten/em_js.h>

/* clang-format off */
EM_JS(bool, pen_web_zstd_expand, (const uint8_t *bytes, size_t size, uint8_t *out, size_t out_size), {
    return Module.decoders.zstd(HEAPU8.subarray(bytes, bytes + size),
                                HEAPU8.subarray(out, out + out_size));
})
/* clang-format on */

bool pen_zstd_expand(pen_span stream, uint8_t *out, size_t size) {
    return pen_web_zstd_expand(stream.bytes, stream.size, out, size);
}
