/* TGA and BMP, through a private copy of stb_image that knows no other format. */
#include "import/codecs/codecs.h"

#include <string.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC(size) calloc(1, size)
#define STBI_REALLOC realloc
#define STBI_FREE free
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

/* stb_image makes up zeros past the end of a file, so it is fed by callbacks that notice. */
typedef struct source {
    const uint8_t *bytes;
    size_t left;
    bool overrun;
} source;

static int read_bytes(void *user, char *out, int wanted) {
    enum { READ_AHEAD = 128 }; /* a request of this size may be for more than is needed */
    source *from = user;
    size_t count = PEN_MIN((size_t)wanted, from->left);
    from->overrun |= count < (size_t)wanted && (!count || wanted != READ_AHEAD);
    memcpy(out, from->bytes, count);
    from->bytes += count;
    from->left -= count;
    return (int)count;
}

static void skip_bytes(void *user, int wanted) {
    source *from = user;
    size_t count = PEN_MIN((size_t)wanted, from->left);
    from->bytes += count;
    from->left -= count;
}

static int is_at_end(void *user) {
    return !((source *)user)->left;
}

static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};

static pen_result unreadable(void) {
    return pen_bad_image("it is damaged, or compressed in a way that is not supported");
}

pen_result pen_measure_bitmap(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    source from = {bytes, size, false};
    int width, height;
    if (!stbi_info_from_callbacks(&callbacks, &from, &width, &height, NULL))
        return unreadable();
    pixels->width = (uint32_t)width;
    pixels->height = (uint32_t)llabs(height); /* negative in a BMP whose top row is first */
    return PEN_OK;
}

/* Many programs write 32-bit TGA with an alpha of 0 throughout, meaning that there is none. */
static void ignore_blank_alpha(uint8_t *rgba, size_t size) {
    for (size_t i = 3; i < size; i += 4)
        if (rgba[i])
            return;
    for (size_t i = 3; i < size; i += 4)
        rgba[i] = 255;
}

static pen_result decode(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    source from = {bytes, size, false};
    int width = 0, height = 0;
    uint8_t *rgba = stbi_load_from_callbacks(&callbacks, &from, &width, &height, NULL, 4);
    bool whole = rgba && !from.overrun && (uint32_t)width == pixels->width &&
                 (uint32_t)height == pixels->height;
    if (whole) {
        size_t count = (size_t)pixels->width * pixels->height * 4;
        ignore_blank_alpha(memcpy(pixels->data, rgba, count), count);
    }
    free(rgba);
    return whole ? PEN_OK : from.overrun ? pen_truncated_image() : unreadable();
}

static uint32_t little_endian(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

enum { DATA_OFFSET_AT = 10, INFO_AT = 14, OS2_INFO_SIZE = 12, INFO_SIZE = 40, PALETTE_SIZE = 1024 };
enum { WIDTH_AT = 18, PLANES_AT = 26, BITS_AT = 28, OS2_PLANES_AT = 22 };

/* stb_image reads uninitialised memory for an index past the palette, and misses the last colours
 * of an OS/2 file. So it gets a copy with a Windows header and 256 colours, the spare ones black.
 */
static pen_result decode_with_full_palette(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    enum { PALETTE_AT = INFO_AT + INFO_SIZE, DATA_AT = PALETTE_AT + PALETTE_SIZE };
    size_t info_size = little_endian(bytes + INFO_AT, 4);
    size_t data_at = little_endian(bytes + DATA_OFFSET_AT, 4);
    bool is_os2 = info_size == OS2_INFO_SIZE;
    if (data_at > size)
        return pen_truncated_image();
    if (data_at < INFO_AT + (uint64_t)info_size || (!is_os2 && info_size < INFO_SIZE))
        return unreadable();
    uint8_t *copy = calloc(DATA_AT + size - data_at, 1);
    if (!copy)
        return pen_out_of_memory();
    memcpy(copy, bytes, is_os2 ? INFO_AT : PALETTE_AT);
    memcpy(copy + DATA_OFFSET_AT, (uint32_t[]){DATA_AT, INFO_SIZE}, 8);
    if (is_os2) {
        memcpy(copy + WIDTH_AT, (uint32_t[]){pixels->width, pixels->height}, 8);
        memcpy(copy + PLANES_AT, bytes + OS2_PLANES_AT, 4);
    }
    size_t entry_size = is_os2 ? 3 : 4, count = (data_at - INFO_AT - info_size) / entry_size;
    for (size_t i = 0; i < PEN_MIN(count, 256); i++)
        memcpy(copy + PALETTE_AT + 4 * i, bytes + INFO_AT + info_size + entry_size * i, 3);
    memcpy(copy + DATA_AT, bytes + data_at, size - data_at);
    pen_result result = decode(copy, DATA_AT + size - data_at, pixels);
    free(copy);
    return result;
}

pen_result pen_decode_bitmap(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    if (memcmp(bytes, "BM", 2) != 0)
        return decode(bytes, size, pixels);
    if (size < BITS_AT + 2)
        return pen_truncated_image();
    bool is_os2 = little_endian(bytes + INFO_AT, 4) == OS2_INFO_SIZE;
    bool has_palette = little_endian(bytes + (is_os2 ? OS2_PLANES_AT : PLANES_AT) + 2, 2) < 16;
    return (has_palette ? decode_with_full_palette : decode)(bytes, size, pixels);
}
