/* What changes from one dispatch to the next. Shaders read it as `current`. */
#ifndef PEN_RENDER_LAYOUT_STEP_H
#define PEN_RENDER_LAYOUT_STEP_H

#include "render/layout/arguments.h"

typedef struct Step {
    wgsl_vec2f jitter; /* from the pixel's centre */
    uint32_t sample;
    uint32_t seed; /* the sample's number in the random sequences */
    uint32_t layer, layer_count;
    uint32_t round, round_count;
    uint32_t band_start, band_height; /* the rows of tiles being drawn; with no height, all */
    uint32_t least_urgency;           /* tiles below it have enough samples, and are passed over */
    uint32_t stack_height;            /* how many samples are drawn at once; 0 counts as 1 */
    pen_arguments args;               /* the kernel's own: no library reads them */
} pen_step;

#define MOST_BATCH_SAMPLES 64u

/* With FEATURE_STACKED, those of a batch's samples, each at its number modulo the most. */
typedef struct Jitters {
    wgsl_vec4f of_sample[MOST_BATCH_SAMPLES];
} pen_jitters;

#endif
