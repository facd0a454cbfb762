/* meshopt's own WebAssembly decoder, through the page's Module.decoders. */
#include "import/gltf/meshopt.h"

#include <emscripten/em_js.h>

/* clang-format off */
EM_JS(bool, pen_web_meshopt_decode, (const uint8_t *bytes, size_t size, size_t count, size_t stride,
                                     const char *mode, const char *filter, uint8_t *out), {
    return Module.decoders.meshopt(HEAPU8.subarray(out, out + count * stride), count, stride,
                                   HEAPU8.subarray(bytes, bytes + size), UTF8ToString(mode),
                                   UTF8ToString(filter));
})
/* clang-format on */

bool pen_meshopt_decode(const pen_meshopt_stream *stream, uint8_t *out) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL",
                                          "COLOR"};
    return pen_web_meshopt_decode(stream->bytes, stream->size, stream->count, stream->stride,
                                  modes[stream->mode], filters[stream->filter], out);
}
