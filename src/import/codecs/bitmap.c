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

pen_result pen_decode_bitmap(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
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
