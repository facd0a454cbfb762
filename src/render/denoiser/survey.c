#include "render/denoiser/survey.h"

#include "base/array.h"
#include "base/parallel.h"
#include "render/layout/frame.h"
#include "render/layout/unet.h"

#include <math.h>

enum { BANDS = 16 };
/* How far the exposure may lie from a middle grey, as a factor, and still set the scale. */
static const float MOST_MISEXPOSURE = 8;

typedef struct band {
    const pen_noisy_picture *picture;
    uint32_t start[2], end[2];
    double sum, count; /* of the fourth roots of its lit pixels */
} band;

static void enclose(band *all, const uint32_t start[2], const uint32_t end[2]) {
    for (int axis = 0; axis < 2; axis++) {
        all->start[axis] = PEN_MIN(all->start[axis], start[axis]);
        all->end[axis] = PEN_MAX(all->end[axis], end[axis]);
    }
}

static void survey_band(void *bands, size_t index) {
    band lit = ((band *)bands)[index];
    const size_t width = lit.picture->width, height = lit.picture->height;
    const float(*light)[4] =
        (const float(*)[4])lit.picture->planes + DENOISER_LIGHT * width * height;
    for (uint32_t y = (uint32_t)(index * height / BANDS); y < (index + 1) * height / BANDS; y++)
        for (uint32_t x = 0; x < width; x++) {
            const float *pixel = light[y * width + x];
            const float brightness = (pixel[0] + pixel[1] + pixel[2]) / 3;
            if (!(brightness > 0))
                continue;
            enclose(&lit, (uint32_t[]){x, y}, (uint32_t[]){x + 1, y + 1});
            lit.sum += sqrtf(sqrtf(brightness));
            lit.count++;
        }
    ((band *)bands)[index] = lit;
}

pen_survey pen_survey_picture(const pen_noisy_picture *picture) {
    band all = {picture, .start = {UINT32_MAX, UINT32_MAX}}, bands[BANDS];
    for (size_t i = 0; i < BANDS; i++)
        bands[i] = all;
    pen_parallel_for(BANDS, survey_band, bands);
    for (size_t i = 0; i < BANDS; i++) {
        enclose(&all, bands[i].start, bands[i].end);
        all.sum += bands[i].sum;
        all.count += bands[i].count;
    }
    pen_survey survey = {0};
    if (all.count == 0)
        return survey;
    /* A crop of whole cells gives the same pixels wherever it starts. */
    const uint32_t size[2] = {picture->width, picture->height}, cell = UNET_CELL;
    for (int axis = 0; axis < 2; axis++) {
        survey.start[axis] = (PEN_MAX(all.start[axis], cell / 2) - cell / 2) / cell * cell;
        survey.end[axis] = PEN_MIN((all.end[axis] + 3 * cell / 2) / cell * cell, size[axis]);
    }
    /* The scale follows the exposure where that is sane, so a sequence's frames share it. */
    const float to_grey = (float)PEN_MIN(0.18 / pow(all.sum / all.count, 4), 1e30);
    survey.scale =
        fminf(fmaxf(picture->exposure, to_grey / MOST_MISEXPOSURE), to_grey * MOST_MISEXPOSURE);
    return survey;
}
