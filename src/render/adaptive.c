#include "render/adaptive.h"

#include "base/array.h"

uint32_t pen_next_report(uint32_t samples) {
    uint32_t next = FEWEST_SAMPLES;
    while (next <= samples)
        next *= 2;
    return next;
}

/* What the tiles from this urgency up would still take, if each went on until it fell below it. */
static uint64_t samples_to_come(const uint32_t counts[URGENCY_LEVELS], uint32_t least,
                                uint32_t samples) {
    uint64_t sum = 0;
    for (uint32_t urgency = least; urgency < URGENCY_LEVELS; urgency++) {
        const uint64_t last = (uint64_t)samples << ((urgency - least) / URGENCY_PER_DOUBLING + 1);
        sum += counts[urgency] * ((last < PEN_MOST_SAMPLES ? last : PEN_MOST_SAMPLES) - samples);
    }
    return sum;
}

bool pen_adapt(pen_adaptive *adaptive, uint64_t tiles, uint32_t samples,
               const uint32_t counts[URGENCY_LEVELS]) {
    if (samples == FEWEST_SAMPLES) {
        uint64_t noisy = 0;
        for (uint32_t urgency = 1; urgency < URGENCY_LEVELS; urgency++)
            noisy += counts[urgency];
        adaptive->left = PEN_MIN(tiles * (PEN_MEAN_SAMPLES - samples),
                                 noisy * (PEN_MEAN_NOISY_SAMPLES - samples));
    }
    uint32_t least = 1;
    while (least < URGENCY_LEVELS && samples_to_come(counts, least, samples) > adaptive->left)
        least++;
    uint64_t going_on = 0;
    for (uint32_t urgency = least; urgency < URGENCY_LEVELS; urgency++)
        going_on += counts[urgency];
    adaptive->least_urgency = least;
    adaptive->idle_share = 1 - (double)going_on / (double)tiles;
    adaptive->left -= going_on * samples;
    return going_on > 0;
}
