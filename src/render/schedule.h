/* Divides a planned frame into batches, and decides from each one's status what comes next. It
 * touches no device. */
#ifndef PEN_RENDER_SCHEDULE_H
#define PEN_RENDER_SCHEDULE_H

#include "render/regions.h"

/* How many rounds of lights, and layers of see-through surfaces, a sample takes. */
typedef struct pen_depth {
    uint32_t rounds, layers;
} pen_depth;

/* One submission: whole samples of a region, or one band of a slow sample. */
typedef struct pen_batch {
    uint32_t first_sample, sample_count;
    uint32_t band_start, band_height; /* in rows of tiles */
    pen_depth depth;                  /* a guess; see Status */
    bool ends_samples;                /* its band is the last */
    bool finishes;                    /* the region's images follow it */
    bool meters_only;                 /* it is of the small copy */
    bool is_retry;
} pen_batch;

typedef struct pen_schedule {
    uint32_t region;
    pen_frame_uniform frame; /* of that region, or of the small copy */
    uint32_t last_sample;    /* this call draws the samples below it */
    pen_batch batch;         /* under way, or next once pen_schedule_next() has sized it */
    pen_depth needed;        /* the most that any batch has reported */
    float metered_ev;
} pen_schedule;

/* `summed` samples are in the sums already. `guess` is what the last frame needed, or zeros. */
void pen_schedule_begin(pen_schedule *schedule, const pen_plan *plan, uint32_t summed,
                        pen_depth guess);
/* Sizes the next batch to hold about so many pixel samples. */
void pen_schedule_next(pen_schedule *schedule, const pen_plan *plan, double pixel_samples);
/* Moves past a batch whose status has no problems. */
void pen_schedule_accept(pen_schedule *schedule, const pen_plan *plan, const pen_status *status);
/* Prepares to draw the spoiled part of a batch again. Gives PEN_ERROR_LIMIT if that cannot help. */
pen_result pen_schedule_retry(pen_schedule *schedule, const pen_status *status);
/* From 0 to 1. */
float pen_schedule_progress(const pen_schedule *schedule, const pen_plan *plan);

static inline bool pen_schedule_is_done(const pen_schedule *schedule, const pen_plan *plan) {
    return schedule->region == pen_region_count(plan);
}

static inline double pen_batch_pixel_samples(const pen_schedule *schedule) {
    const pen_batch *batch = &schedule->batch;
    return (double)batch->sample_count * batch->band_height * TILE_SIZE * schedule->frame.size[0];
}

#endif
