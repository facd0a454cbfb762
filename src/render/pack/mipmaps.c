#include "render/pack/mipmaps.h"

#include "base/array.h"
#include "base/cancel.h"
#include "base/parallel.h"

#include <math.h>
#include <string.h>

enum { LINEAR_PER_STEP = 65536 / PEN_LINEAR_STEPS, TEXELS_PER_JOB = 1 << 17 };

static double decode(double byte) {
    double value = byte / 255;
    return 65535 * (value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}

void pen_srgb_tables_fill(pen_srgb_tables *tables) {
    size_t step = 0;
    for (int byte = 0; byte < 256; byte++) {
        tables->linear[byte] = (uint16_t)lround(decode(byte));
        size_t end =
            byte == 255 ? PEN_LINEAR_STEPS : (size_t)lround(decode(byte + 0.5) / LINEAR_PER_STEP);
        memset(tables->encoded + step, byte, end - step);
        step = end;
    }
}

static void halve_linear_row(const uint8_t *restrict upper, const uint8_t *restrict lower,
                             uint8_t *restrict out, size_t width) {
    for (size_t x = 0; x < width; x++)
        for (size_t c = 0, at = 8 * x; c < 4; c++, at++)
            out[4 * x + c] =
                (uint8_t)((upper[at] + upper[at + 4] + lower[at] + lower[at + 4] + 2) / 4);
}

static void halve_srgb_row(const uint8_t *restrict upper, const uint8_t *restrict lower,
                           uint8_t *restrict out, size_t width, const pen_srgb_tables *srgb) {
    const uint16_t *linear = srgb->linear;
    for (size_t x = 0; x < width; x++, upper += 8, lower += 8, out += 4) {
        for (size_t c = 0; c < 3; c++) {
            uint32_t sum = (uint32_t)linear[upper[c]] + linear[upper[c + 4]] + linear[lower[c]] +
                           linear[lower[c + 4]];
            out[c] = srgb->encoded[sum / (4 * LINEAR_PER_STEP)];
        }
        out[3] = (uint8_t)((upper[3] + upper[7] + lower[3] + lower[7] + 2) / 4);
    }
}

/* The texels, from 2 * index on, that one of the next level covers along an axis. */
typedef struct taps {
    size_t count;
    float weights[3];
} taps;

static taps taps_at(size_t index, size_t size) {
    if (size == 1)
        return (taps){1, {1}};
    if (size % 2 == 0)
        return (taps){2, {0.5f, 0.5f}};
    size_t half = size / 2;
    float share = 1 / (float)size;
    return (taps){3,
                  {(float)(half - index) * share, (float)half * share, (float)(index + 1) * share}};
}

static void halve_odd_row(const pen_level *from, const pen_level *to, size_t y,
                          const pen_srgb_tables *srgb) {
    taps down = taps_at(y, from->height);
    uint8_t *out = to->texels + 4 * y * to->width;
    for (size_t x = 0; x < to->width; x++) {
        taps across = taps_at(x, from->width);
        float sum[4] = {0.5f, 0.5f, 0.5f, 0.5f}; /* so that truncating rounds */
        for (size_t j = 0; j < down.count; j++) {
            const uint8_t *texel = from->texels + 4 * (2 * y + j) * from->width + 8 * x;
            for (size_t i = 0; i < across.count; i++, texel += 4)
                for (size_t c = 0; c < 4; c++)
                    sum[c] += down.weights[j] * across.weights[i] *
                              (float)(srgb && c < 3 ? srgb->linear[texel[c]] : texel[c]);
        }
        for (size_t c = 0; c < 4; c++)
            *out++ =
                srgb && c < 3 ? srgb->encoded[(uint32_t)sum[c] / LINEAR_PER_STEP] : (uint8_t)sum[c];
    }
}

typedef struct halving {
    const pen_level *from, *to;
    const pen_srgb_tables *srgb;
    size_t rows_per_job;
} halving;

static void halve_rows(void *context, size_t job) {
    const halving *work = context;
    if (pen_is_cancelled())
        return;
    const pen_level *from = work->from, *to = work->to;
    size_t end = PEN_MIN((job + 1) * work->rows_per_job, to->height);
    for (size_t y = job * work->rows_per_job; y < end; y++) {
        const uint8_t *upper = from->texels + 8 * y * from->width, *lower = upper + 4 * from->width;
        uint8_t *out = to->texels + 4 * y * to->width;
        if (from->width % 2 || from->height % 2)
            halve_odd_row(from, to, y, work->srgb);
        else if (work->srgb)
            halve_srgb_row(upper, lower, out, to->width, work->srgb);
        else
            halve_linear_row(upper, lower, out, to->width);
    }
}

void pen_level_halve(const pen_level *from, const pen_level *to, const pen_srgb_tables *srgb) {
    halving work = {from, to, srgb, pen_divide_up(TEXELS_PER_JOB, to->width)};
    pen_parallel_for(pen_divide_up(to->height, work.rows_per_job), halve_rows, &work);
}
