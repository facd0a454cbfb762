#include "render/pack/panorama.h"

#include "base/cancel.h"

#include <math.h>
#include <string.h>

static const float pi = 3.14159265f;

pen_result pen_panorama_create(uint32_t width, uint32_t height, pen_panorama *panorama) {
    *panorama = (pen_panorama){width, height, calloc((size_t)width * height, sizeof(pen_rgba))};
    return panorama->texels ? PEN_OK : pen_out_of_memory();
}

/* The source texels under one result texel, along one axis. */
typedef struct tent {
    int first, last;
    float center, slope;
} tent;

static tent tent_over(uint32_t index, uint32_t result_size, uint32_t source_size) {
    const float step = (float)source_size / (float)result_size, radius = PEN_MAX(step, 1);
    const float center = ((float)index + 0.5f) * step - 0.5f;
    return (tent){(int)floorf(center - radius) + 1, (int)ceilf(center + radius) - 1, center,
                  1 / radius};
}

static float tent_weight(tent filter, int index) {
    return 1 - fabsf((float)index - filter.center) * filter.slope;
}

static float not_negative(float value) {
    return value > 0 ? value : 0;
}

/* The fourth channel sums the weights. */
static void add_row(const pen_texture *source, const float *decoded, size_t row, float weight,
                    pen_rgba *sums) {
    if (source->format == PEN_FORMAT_RGBA32F) {
        const float *in = (const float *)source->pixels + 4 * row * source->width;
        for (size_t x = 0; x < source->width; x++, in += 4)
            sums[x] += weight *
                       (pen_rgba){not_negative(in[0]), not_negative(in[1]), not_negative(in[2]), 1};
    } else {
        const uint8_t *in = (const uint8_t *)source->pixels + 4 * row * source->width;
        for (size_t x = 0; x < source->width; x++, in += 4)
            sums[x] += weight * (pen_rgba){decoded[in[0]], decoded[in[1]], decoded[in[2]], 1};
    }
}

static void fill_decoding_table(bool srgb, float decoded[256]) {
    for (int i = 0; i < 256; i++) {
        const float value = (float)i / 255;
        decoded[i] = !srgb               ? value
                     : value <= 0.04045f ? value / 12.92f
                                         : powf((value + 0.055f) / 1.055f, 2.4f);
    }
}

static void resample_row(const pen_rgba *sums, int source_width, const tent *tents, uint32_t width,
                         pen_rgba *out) {
    for (uint32_t x = 0; x < width; x++) {
        pen_rgba sum = {0};
        for (int i = tents[x].first; i <= tents[x].last; i++) {
            int wrapped = i < 0 ? i + source_width : i >= source_width ? i - source_width : i;
            sum += sums[wrapped] * tent_weight(tents[x], i);
        }
        out[x] = sum / sum[3];
    }
}

pen_result pen_panorama_resample(const pen_texture *source, uint32_t width, uint32_t height,
                                 pen_panorama *result) {
    /* Small enough that a sum of the largest floats stays finite. */
    const float row_weight = 0x1p-24f;
    pen_rgba *sums = malloc(source->width * sizeof *sums);
    tent *columns = malloc(width * sizeof *columns);
    pen_result status =
        sums && columns ? pen_panorama_create(width, height, result) : pen_out_of_memory();
    float decoded[256];
    fill_decoding_table(source->flags & PEN_TEXTURE_SRGB, decoded);
    for (uint32_t x = 0; !status && x < width; x++)
        columns[x] = tent_over(x, width, source->width);
    for (uint32_t y = 0; !status && y < height && !pen_is_cancelled(); y++) {
        const tent rows = tent_over(y, height, source->height);
        memset(sums, 0, source->width * sizeof *sums);
        for (int i = PEN_MAX(rows.first, 0); i <= rows.last && i < (int)source->height; i++) {
            const float solid_angle = sinf(pi * ((float)i + 0.5f) / (float)source->height);
            const bool reducing = height < source->height;
            add_row(source, decoded, (size_t)i,
                    row_weight * tent_weight(rows, i) * (reducing ? solid_angle : 1), sums);
        }
        resample_row(sums, (int)source->width, columns, width, result->texels + (size_t)y * width);
    }
    free(sums);
    free(columns);
    return status;
}

pen_result pen_pyramid_build(const pen_texture *source, pen_pyramid *pyramid) {
    *pyramid = (pen_pyramid){0};
    pen_texture finer = *source;
    for (uint32_t i = 0, width = PEN_PYRAMID_WIDTH; i < PEN_PYRAMID_LEVELS; i++, width /= 2) {
        PEN_TRY(pen_panorama_resample(&finer, width, width / 2, &pyramid->levels[i]));
        finer = pen_panorama_as_texture(&pyramid->levels[i]);
    }
    return PEN_OK;
}

void pen_pyramid_release(pen_pyramid *pyramid) {
    for (int i = 0; i < PEN_PYRAMID_LEVELS; i++)
        free(pyramid->levels[i].texels);
}

/* One direction of a lobe around +Z, read from the level whose texels are about as large as its
 * share of the lobe (Krivanek and Colbert 2008). */
typedef struct lobe_tap {
    float direction[3];
    int level;
} lobe_tap;

static lobe_tap make_tap(float alpha, uint32_t index, uint32_t count, uint32_t width) {
    /* Only microfacets within 45 degrees reflect above the horizon. */
    const float a2 = alpha * alpha, reach = 1 / (1 + a2);
    const float share = reach * ((float)index + 0.5f) / (float)count;
    const float nh2 = (1 - share) / (1 + (a2 - 1) * share), spread = nh2 * (a2 - 1) + 1;
    const float nl = 2 * nh2 - 1, sine = sqrtf(1 - nl * nl), turn = 2.39996323f * (float)index;
    const float solid_angle = 4 * pi * spread * spread * reach / (a2 * (float)count);
    const float texels =
        PEN_MAX(sqrtf(solid_angle) / (2 * pi), 0.5f / (float)width) * PEN_PYRAMID_WIDTH;
    return (lobe_tap){{sine * cosf(turn), sine * sinf(turn), nl},
                      PEN_MIN((int)lroundf(log2f(texels)), PEN_PYRAMID_LEVELS - 1)};
}

/* Along a row the lobe only shifts, so a tap's rows and its offset are found once. */
static void add_tap(const pen_pyramid *pyramid, lobe_tap tap, float sine, float cosine,
                    uint32_t width, pen_rgba *out) {
    const pen_panorama *level = &pyramid->levels[tap.level];
    const float *d = tap.direction;
    const float outward = d[2] * sine + d[0] * cosine, up = d[2] * cosine - d[0] * sine;
    const float last_row = (float)level->height - 1;
    const float y = acosf(PEN_MAX(PEN_MIN(up, 1), -1)) / pi * (float)level->height - 0.5f;
    const float row = PEN_MAX(PEN_MIN(y, last_row - 1e-3f), 0), down = row - floorf(row);
    const pen_rgba *upper = level->texels + (size_t)row * level->width;
    const pen_rgba *lower = upper + level->width;
    const float step = (float)level->width / (float)width;
    const float start =
        (1 + atan2f(d[1], outward) / (2 * pi)) * (float)level->width + 0.5f * step - 0.5f;

    pen_rgba blended[PEN_PYRAMID_WIDTH + 1];
    for (uint32_t x = 0; x < level->width; x++)
        blended[x] = upper[x] * (d[2] - d[2] * down) + lower[x] * (d[2] * down);
    blended[level->width] = blended[0];
    for (int x = 0; x < (int)width; x++) {
        const float at = start + step * (float)x;
        const pen_rgba *pair = blended + ((int)at & (int)(level->width - 1));
        out[x] += pair[0] + (pair[1] - pair[0]) * (at - (float)(int)at);
    }
}

static void divide_by_weights(pen_panorama *sums) {
    for (size_t i = 0; i < (size_t)sums->width * sums->height; i++)
        sums->texels[i] /= sums->texels[i][3];
}

pen_result pen_pyramid_blur(const pen_pyramid *pyramid, float alpha, uint32_t width, uint32_t taps,
                            pen_panorama *result) {
    PEN_TRY(pen_panorama_create(width, width / 2, result));
    for (uint32_t i = 0; i < taps; i++) {
        const lobe_tap tap = make_tap(alpha, i, taps, width);
        for (uint32_t y = 0; y < result->height; y++) {
            const float polar = pi * ((float)y + 0.5f) / (float)result->height;
            add_tap(pyramid, tap, sinf(polar), cosf(polar), width,
                    result->texels + (size_t)y * width);
        }
    }
    divide_by_weights(result);
    return PEN_OK;
}

pen_result pen_pyramid_diffuse(const pen_pyramid *pyramid, pen_panorama *result) {
    enum { WIDTH = PEN_DIFFUSE_WIDTH, HEIGHT = WIDTH / 2 };
    const pen_panorama *source = &pyramid->levels[__builtin_ctz(PEN_PYRAMID_WIDTH / WIDTH)];
    PEN_TRY(pen_panorama_create(WIDTH, HEIGHT, result));
    float turn_cosines[WIDTH];
    for (int shift = 0; shift < WIDTH; shift++)
        turn_cosines[shift] = cosf(2 * pi * (float)shift / WIDTH);
    for (size_t pair = 0; pair < (size_t)HEIGHT * HEIGHT; pair++) {
        const size_t y = pair / HEIGHT, row = pair % HEIGHT;
        const float normal = pi * ((float)y + 0.5f) / HEIGHT;
        const float light = pi * ((float)row + 0.5f) / HEIGHT, solid_angle = sinf(light);
        const float upright = cosf(normal) * cosf(light), level = sinf(normal) * solid_angle;
        for (size_t shift = 0; shift < WIDTH; shift++) {
            const float weight = (upright + level * turn_cosines[shift]) * solid_angle;
            for (size_t x = 0; weight > 0 && x < WIDTH; x++)
                result->texels[y * WIDTH + x] +=
                    weight * source->texels[row * WIDTH + (x + shift) % WIDTH];
        }
    }
    divide_by_weights(result);
    return PEN_OK;
}
