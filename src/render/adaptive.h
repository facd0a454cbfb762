/* Adaptive sampling. Each time a region's samples have doubled, every tile that is still being
 * drawn reports its urgency: the error that one more sample would take away (see
 * passes/adapt.wgsl). The most urgent go on, as many as the budget allows. */
#ifndef PEN_RENDER_ADAPTIVE_H
#define PEN_RENDER_ADAPTIVE_H

#include "render/layout/frame.h"

#include <stdbool.h>

enum {
    PEN_MOST_SAMPLES = 128,
    /* The budget: a mean over all of a region's tiles, and one over those that need more than the
     * fewest, so that a small object does not get all that its background leaves. */
    PEN_MEAN_SAMPLES = 20,
    PEN_MEAN_NOISY_SAMPLES = 48,
};

typedef struct pen_adaptive {
    uint32_t least_urgency; /* that a tile needs to go on; 0 until the first report */
    double idle_share;      /* of the tiles, those that have enough */
    uint64_t left;          /* of the budget after the next report, in samples of a tile */
} pen_adaptive;

/* How many samples there are at the first report after `samples`. */
uint32_t pen_next_report(uint32_t samples);
/* Takes the report after `samples`: how many tiles have each urgency. False if none goes on. */
bool pen_adapt(pen_adaptive *adaptive, uint64_t tiles, uint32_t samples,
               const uint32_t counts[URGENCY_LEVELS]);

#endif
