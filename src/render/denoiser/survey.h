/* What the denoiser is to work on, wherever it runs. */
#ifndef PEN_RENDER_DENOISER_SURVEY_H
#define PEN_RENDER_DENOISER_SURVEY_H

#include <stdint.h>

typedef struct pen_noisy_picture {
    uint32_t width, height;
    /* The DENOISER_PLANES that denoiser_exchange.wgsl wrote, one after the other. */
    const void *planes;
    float exposure; /* as a factor */
} pen_noisy_picture;

typedef struct pen_survey {
    uint32_t start[2], end[2]; /* around the pixels that have light; the end is 0 if none has */
    float scale;               /* at which the network should see them */
} pen_survey;

pen_survey pen_survey_picture(const pen_noisy_picture *picture);

#endif
