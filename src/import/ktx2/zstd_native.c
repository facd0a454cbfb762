#include "import/ktx2/blocks.h"

#include <zstd.h>

bool pen_zstd_expand(pen_span stream, uint8_t *out, size_t size) {
    return ZSTD_decompress(out, size, stream.bytes, stream.size) == size;
}
