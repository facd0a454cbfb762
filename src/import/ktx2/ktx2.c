/* The KTX 2.0 container. Its largest level is decoded; the renderer makes its own mipmaps. */
#include "import/ktx2/blocks.h"

#include <math.h>

/* The file's first bytes, up to the entry of its largest level. */
typedef struct header {
    uint8_t identifier[12];
    uint32_t vulkan_format, type_size;
    uint32_t width, height, depth, layer_count, face_count, level_count;
    uint32_t supercompression;
    uint32_t descriptor_offset, descriptor_size, metadata_offset, metadata_size;
    uint64_t global_offset, global_size;
    uint64_t level_offset, level_size, level_expanded_size;
} header;

enum { UNCOMPRESSED = 0, BASIS_LZ = 1, ZSTANDARD = 2 };
enum { R8G8B8_UNORM = 23, R8G8B8_SRGB = 29, R8G8B8A8_UNORM = 37, R8G8B8A8_SRGB = 43 };
enum { MOST_LEVELS = 17 };

/* In the data format descriptor. */
enum { MODEL_AT = 12, FLAGS_AT = 15, SAMPLES_AT = 28, SAMPLE_SIZE = 16, CHANNEL_IN_SAMPLE = 3 };
enum { MODEL_ETC1S = 163, MODEL_UASTC = 166, FLAG_PREMULTIPLIED = 1 };
enum { ETC1S_GGG = 4, UASTC_RRRG = 5, UASTC_RG = 6 };

typedef enum encoding { ETC1S, UASTC, RGB8, RGBA8 } encoding;

typedef struct texture {
    header header;
    encoding encoding;
    pen_span global, level;
    int green_at; /* the decoded channel that holds the second of two, or 0 */
    bool is_premultiplied;
} texture;

static bool cut(pen_span file, uint64_t offset, uint64_t size, pen_span *part) {
    if (offset > file.size || size > file.size - offset)
        return false;
    *part = (pen_span){file.bytes + offset, (size_t)size};
    return true;
}

static int channel_of(pen_span descriptor, size_t sample) {
    size_t at = SAMPLES_AT + sample * SAMPLE_SIZE + CHANNEL_IN_SAMPLE;
    return at < descriptor.size ? descriptor.bytes[at] & 15 : 0;
}

static pen_result read_descriptor(texture *t, pen_span descriptor) {
    if (descriptor.size < SAMPLES_AT + SAMPLE_SIZE)
        return pen_bad_image("its format descriptor is too short");
    uint32_t format = t->header.vulkan_format, model = descriptor.bytes[MODEL_AT];
    t->is_premultiplied = descriptor.bytes[FLAGS_AT] & FLAG_PREMULTIPLIED;
    if (!format && model == MODEL_ETC1S) {
        t->encoding = ETC1S;
        t->green_at = channel_of(descriptor, 1) == ETC1S_GGG ? 3 : 0;
    } else if (!format && model == MODEL_UASTC) {
        int channels = channel_of(descriptor, 0);
        t->encoding = UASTC;
        t->green_at = channels == UASTC_RRRG ? 3 : channels == UASTC_RG ? 1 : 0;
    } else if (format == R8G8B8_UNORM || format == R8G8B8_SRGB) {
        t->encoding = RGB8;
    } else if (format == R8G8B8A8_UNORM || format == R8G8B8A8_SRGB) {
        t->encoding = RGBA8;
    } else {
        return pen_fail(PEN_ERROR_UNSUPPORTED,
                        "it is not ETC1S, UASTC or 8-bit colour (format %u, model %u): convert it "
                        "to PNG with `ktx extract`",
                        format, model);
    }
    return PEN_OK;
}

/* Of a level that is not ETC1S. The sides are within the limits. */
static uint64_t expanded_size(const texture *t) {
    const header *h = &t->header;
    if (t->encoding == UASTC)
        return (uint64_t)pen_blocks_along(h->width) * pen_blocks_along(h->height) *
               PEN_UASTC_BLOCK_BYTES;
    return (uint64_t)h->width * h->height * (t->encoding == RGB8 ? 3 : 4);
}

static pen_result open_texture(pen_span file, texture *t) {
    *t = (texture){0};
    const header *h = &t->header;
    if (file.size < sizeof *h)
        return pen_truncated_image();
    memcpy(&t->header, file.bytes, sizeof *h);
    if (h->depth || h->layer_count > 1 || h->face_count > 1)
        return pen_fail(PEN_ERROR_UNSUPPORTED, "it is a volume, an array or a cube map");
    if (h->level_count > MOST_LEVELS)
        return pen_bad_image("it claims %u levels", h->level_count);
    pen_span descriptor;
    if (!cut(file, h->descriptor_offset, h->descriptor_size, &descriptor) ||
        !cut(file, h->global_offset, h->global_size, &t->global) ||
        !cut(file, h->level_offset, h->level_size, &t->level))
        return pen_truncated_image();
    PEN_TRY(read_descriptor(t, descriptor));
    if (h->supercompression > ZSTANDARD)
        return pen_fail(PEN_ERROR_UNSUPPORTED,
                        "its supercompression (%u) is not BasisLZ or Zstandard",
                        h->supercompression);
    if ((t->encoding == ETC1S) != (h->supercompression == BASIS_LZ))
        return pen_bad_image("ETC1S and BasisLZ go together, and it has one alone");
    return PEN_OK;
}

pen_result pen_measure_ktx2(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    texture t;
    PEN_TRY(open_texture((pen_span){bytes, size}, &t));
    pixels->width = t.header.width;
    pixels->height = t.header.height;
    return PEN_OK;
}

static pen_result decode_level(const texture *t, const uint8_t *level, pen_pixels *pixels) {
    if (t->encoding == UASTC)
        return pen_uastc_decode(level, pixels);
    size_t count = (size_t)pixels->width * pixels->height, channels = t->encoding == RGB8 ? 3 : 4;
    uint8_t *out = memset(pixels->data, 255, 4 * count);
    for (size_t i = 0; i < count; i++)
        memcpy(out + 4 * i, level + channels * i, channels);
    return PEN_OK;
}

static pen_result expand_and_decode(const texture *t, pen_pixels *pixels) {
    uint64_t size = expanded_size(t);
    bool is_packed = t->header.supercompression == ZSTANDARD;
    if ((is_packed ? t->header.level_expanded_size : t->level.size) != size)
        return pen_bad_image("its data is not the size of %ux%u pixels", pixels->width,
                             pixels->height);
    if (!is_packed)
        return decode_level(t, t->level.bytes, pixels);
    uint8_t *level = malloc((size_t)size);
    if (!level)
        return pen_out_of_memory();
    pen_result result = pen_zstd_expand(t->level, level, (size_t)size)
                            ? decode_level(t, level, pixels)
                            : pen_bad_image("its Zstandard data is damaged");
    free(level);
    return result;
}

/* Only a normal map reads the blue of a texture with two channels, so it gets the normal's Z. */
static void spread_two_channels(uint8_t *texel, size_t count, int green_at) {
    for (; count--; texel += 4) {
        texel[1] = texel[green_at];
        float x = (float)texel[0] / 127.5f - 1, y = (float)texel[1] / 127.5f - 1;
        texel[2] = (uint8_t)(128 + 127.5f * sqrtf(fmaxf(1 - x * x - y * y, 0)));
        texel[3] = 255;
    }
}

static void divide_by_alpha(uint8_t *texel, size_t count) {
    for (; count--; texel += 4)
        for (int c = 0; c < 3 && texel[3]; c++)
            texel[c] = (uint8_t)PEN_MIN((255 * texel[c] + texel[3] / 2) / texel[3], 255);
}

pen_result pen_decode_ktx2(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    texture t;
    PEN_TRY(open_texture((pen_span){bytes, size}, &t));
    PEN_TRY(t.encoding == ETC1S
                ? pen_etc1s_decode(t.global, PEN_MAX(t.header.level_count, 1), t.level, pixels)
                : expand_and_decode(&t, pixels));
    size_t count = (size_t)pixels->width * pixels->height;
    if (t.green_at)
        spread_two_channels(pixels->data, count, t.green_at);
    else if (t.is_premultiplied)
        divide_by_alpha(pixels->data, count);
    return PEN_OK;
}
