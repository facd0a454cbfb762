#include "import/obj/pixels.h"

#include <math.h>
#include <string.h>

static size_t count_of(const pen_pixels *pixels) {
    return (size_t)pixels->width * pixels->height;
}

static int value_at(const pen_pixels *pixels, size_t x, size_t y, int channel) {
    const uint8_t *rgba = (const uint8_t *)pixels->data + 4 * (y * pixels->width + x);
    if (channel == PEN_CHANNEL_LUMINANCE)
        return (54 * rgba[0] + 183 * rgba[1] + 19 * rgba[2] + 128) >> 8;
    return rgba[channel];
}

pen_result pen_pixels_create(pen_pixels *pixels, uint32_t width, uint32_t height) {
    *pixels = (pen_pixels){width, height, PEN_FORMAT_RGBA8, malloc((size_t)width * height * 4)};
    if (!pixels->data)
        return pen_out_of_memory();
    memset(pixels->data, 255, count_of(pixels) * 4);
    return PEN_OK;
}

/* The two source pixels around a target pixel's centre, and the weight of the second. */
typedef struct neighbours {
    size_t first, second;
    float weight;
} neighbours;

static neighbours neighbours_of(size_t at, uint32_t to_size, uint32_t from_size) {
    double place = fmax(((double)at + 0.5) * from_size / to_size - 0.5, 0);
    size_t first = (size_t)place;
    return (neighbours){first, PEN_MIN(first + 1, from_size - 1), (float)(place - (double)first)};
}

static float blend_row(const pen_pixels *from, neighbours x, size_t y, int channel) {
    float first = (float)value_at(from, x.first, y, channel);
    return first + x.weight * ((float)value_at(from, x.second, y, channel) - first);
}

void pen_pixels_copy_channel(pen_pixels *to, int to_channel, const pen_pixels *from,
                             int from_channel) {
    bool same_size = to->width == from->width && to->height == from->height;
    for (size_t y = 0; y < to->height; y++) {
        uint8_t *row = (uint8_t *)to->data + 4 * y * to->width + to_channel;
        neighbours rows = neighbours_of(y, to->height, from->height);
        for (size_t x = 0; x < to->width; x++) {
            if (same_size) {
                row[4 * x] = (uint8_t)value_at(from, x, y, from_channel);
                continue;
            }
            neighbours columns = neighbours_of(x, to->width, from->width);
            float upper = blend_row(from, columns, rows.first, from_channel);
            float lower = blend_row(from, columns, rows.second, from_channel);
            row[4 * x] = (uint8_t)lrintf(upper + rows.weight * (lower - upper));
        }
    }
}

void pen_pixels_derive_normals(pen_pixels *normals, const pen_pixels *heights, int channel,
                               float relief) {
    size_t width = heights->width, height = heights->height;
    float slope_per_level = relief * (float)width / (2 * 255);
    uint8_t *out = normals->data;
    for (size_t y = 0; y < height; y++) {
        size_t above = (y ? y : height) - 1, below = y + 1 < height ? y + 1 : 0;
        for (size_t x = 0; x < width; x++, out += 4) {
            size_t left = (x ? x : width) - 1, right = x + 1 < width ? x + 1 : 0;
            int rightwards =
                value_at(heights, right, y, channel) - value_at(heights, left, y, channel);
            int upwards =
                value_at(heights, x, above, channel) - value_at(heights, x, below, channel);
            float normal[3] = {-slope_per_level * (float)rightwards,
                               -slope_per_level * (float)upwards, 1};
            float scale = 127.5f / sqrtf(normal[0] * normal[0] + normal[1] * normal[1] + 1);
            for (int c = 0; c < 3; c++)
                out[c] = (uint8_t)(128 + scale * normal[c]);
        }
    }
}

uint32_t pen_pixels_alpha_mode(const pen_pixels *pixels) {
    const uint8_t *rgba = pixels->data;
    uint32_t mode = PEN_ALPHA_OPAQUE;
    for (size_t i = 0; i < count_of(pixels) && mode != PEN_ALPHA_BLEND; i++)
        if (rgba[4 * i + 3] != 255)
            mode = rgba[4 * i + 3] ? PEN_ALPHA_BLEND : PEN_ALPHA_MASK;
    return mode;
}

bool pen_pixels_are_normals(const pen_pixels *pixels) {
    size_t normals = 0, others = 0, step = count_of(pixels) / 4096 | 1;
    for (size_t i = 0; i < count_of(pixels); i += step) {
        const uint8_t *rgb = (const uint8_t *)pixels->data + 4 * i;
        int x = rgb[0] - 128, y = rgb[1] - 128, z = rgb[2] - 128, square = x * x + y * y + z * z;
        if (z > 32 && square > 100 * 100 && square < 160 * 160 &&
            rgb[2] > PEN_MIN(rgb[0], rgb[1]) + 16)
            normals++;
        else if (rgb[0] | rgb[1] | rgb[2]) /* black fills what a bake left unused */
            others++;
    }
    return normals > others;
}
