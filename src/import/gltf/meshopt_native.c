#include "import/gltf/meshopt.h"

#include <meshoptimizer.h>

bool pen_meshopt_decode(const pen_meshopt_stream *stream, uint8_t *out) {
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *,
                                   size_t) = {[PEN_MESHOPT_ATTRIBUTES] = meshopt_decodeVertexBuffer,
                                              [PEN_MESHOPT_TRIANGLES] = meshopt_decodeIndexBuffer,
                                              [PEN_MESHOPT_INDICES] = meshopt_decodeIndexSequence};
    static void (*const filters[])(void *, size_t,
                                   size_t) = {[PEN_MESHOPT_OCTAHEDRAL] = meshopt_decodeFilterOct,
                                              [PEN_MESHOPT_QUATERNION] = meshopt_decodeFilterQuat,
                                              [PEN_MESHOPT_EXPONENTIAL] = meshopt_decodeFilterExp,
                                              [PEN_MESHOPT_COLOR] = meshopt_decodeFilterColor};
    if (decoders[stream->mode](out, stream->count, stream->stride, stream->bytes, stream->size))
        return false;
    if (stream->mode == PEN_MESHOPT_ATTRIBUTES && filters[stream->filter])
        filters[stream->filter](out, stream->count, stream->stride);
    return true;
}
