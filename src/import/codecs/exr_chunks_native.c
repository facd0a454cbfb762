/* Where a chunk unpacks to less than its pixels, OpenEXR 3.1 gives the heap's bytes for the rest.
 */
#include "base/cancel.h"
#include "base/parallel.h"
#include "import/codecs/codecs.h"

#include <libdeflate.h>
#include <openexr.h>
#include <stdatomic.h>

typedef struct check {
    const uint8_t *bytes;
    size_t size;
    exr_context_t file;
    exr_attr_box2i_t window;
    int32_t chunk_width, chunk_height; /* no width for scan lines */
    size_t columns;
    atomic_bool is_short, lacks_memory;
} check;

static int64_t read_bytes(exr_const_context_t file, void *user, void *out, uint64_t count,
                          uint64_t at, exr_stream_error_func_ptr_t report) {
    (void)file, (void)report;
    const check *in = user;
    at = PEN_MIN(at, in->size);
    count = PEN_MIN(count, in->size - at);
    memcpy(out, in->bytes + at, count);
    return (int64_t)count;
}

static int64_t tell_size(exr_const_context_t file, void *user) {
    (void)file;
    return (int64_t)((const check *)user)->size;
}

static void keep_quiet(exr_const_context_t file, exr_result_t code, const char *message) {
    (void)file, (void)code, (void)message;
}

static uint64_t length_of_runs(const uint8_t *packed, size_t size) {
    uint64_t length = 0;
    for (size_t at = 0; at < size; at += packed[at] < 128 ? 2u : 257u - packed[at])
        length += packed[at] < 128 ? packed[at] + 1u : 256u - packed[at];
    return length;
}

static bool inflates_to(check *in, const uint8_t *packed, size_t size, size_t length) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    void *out = malloc(length);
    if (!inflater || !out)
        in->lacks_memory = true;
    const bool fits =
        inflater && out && !libdeflate_zlib_decompress(inflater, packed, size, out, length, NULL);
    libdeflate_free_decompressor(inflater);
    free(out);
    return fits;
}

/* The other compressions count their own output. */
static bool is_whole(check *in, const exr_chunk_info_t *chunk) {
    if (chunk->data_offset > in->size || chunk->packed_size > in->size - chunk->data_offset)
        return false;
    if (chunk->packed_size >= chunk->unpacked_size)
        return true;
    const uint8_t *packed = in->bytes + chunk->data_offset;
    if (chunk->compression == EXR_COMPRESSION_RLE)
        return length_of_runs(packed, chunk->packed_size) == chunk->unpacked_size;
    if (chunk->compression == EXR_COMPRESSION_ZIP || chunk->compression == EXR_COMPRESSION_ZIPS)
        return inflates_to(in, packed, chunk->packed_size, chunk->unpacked_size);
    return chunk->compression != EXR_COMPRESSION_NONE && chunk->packed_size;
}

static void check_chunk(void *context, size_t index) {
    check *in = context;
    if (in->is_short || pen_is_cancelled())
        return;
    const int column = (int)(index % in->columns), row = (int)(index / in->columns);
    exr_chunk_info_t chunk;
    const exr_result_t failure =
        in->chunk_width ? exr_read_tile_chunk_info(in->file, 0, column, row, 0, 0, &chunk)
                        : exr_read_scanline_chunk_info(
                              in->file, 0, in->window.min.y + row * in->chunk_height, &chunk);
    if (failure || !is_whole(in, &chunk))
        in->is_short = true;
}

static exr_result_t open_file(check *in) {
    exr_context_initializer_t hooks = EXR_DEFAULT_CONTEXT_INITIALIZER;
    hooks.user_data = in;
    hooks.read_fn = read_bytes;
    hooks.size_fn = tell_size;
    hooks.error_handler_fn = keep_quiet;
    exr_result_t failure = exr_start_read(&in->file, "-", &hooks);
    if (!failure)
        failure = exr_get_data_window(in->file, 0, &in->window);
    if (!failure && exr_get_scanlines_per_chunk(in->file, 0, &in->chunk_height))
        failure = exr_get_tile_sizes(in->file, 0, 0, 0, &in->chunk_width, &in->chunk_height);
    return failure;
}

pen_result pen_check_exr_chunks(const uint8_t *bytes, size_t size, const pen_pixels *pixels) {
    check in = {.bytes = bytes, .size = size};
    const bool is_open = !open_file(&in) && in.chunk_height > 0;
    if (is_open) {
        in.columns = in.chunk_width ? pen_divide_up(pixels->width, (size_t)in.chunk_width) : 1;
        pen_parallel_for(in.columns * pen_divide_up(pixels->height, (size_t)in.chunk_height),
                         check_chunk, &in);
    }
    exr_finish(&in.file);
    if (in.lacks_memory)
        return pen_out_of_memory();
    if (!is_open)
        return pen_bad_image("its header is damaged");
    return in.is_short ? pen_bad_image("some pixels are damaged, or the file ends too soon")
                       : PEN_OK;
}
