/* Divides a planned frame into batches, and decides from each one's status what comes next. It
 * touches no device. */
#ifndef PEN_RENDER_SCHEDULE_H
#define PEN_RENDER_SCHEDULE_H

#include "render/adaptive.h"
#include "render/regions.h"

/* How many rounds of lights, and layers of see-through surfaces, a sample takes. */
typedef struct pen_depth {
    uint32_t rounds, layers;
} pen_depth;

/* How far a region's samples have come. A resting view keeps this from call to call. */
typedef struct pen_sampling {
    uint32_t done, total; /* the total falls once no tile needs more */
    pen_adaptive adaptive;
    bool host_has_denoised;
} pen_sampling;

/* One submission: whole stacks of a region's samples, or one band of a slow stack, or none. */
typedef struct pen_batch {
    uint32_t first_sample, sample_count;
    uint32_t band_start, band_height; /* in rows of tiles */
    uint32_t least_urgency;           /* of the tiles that it draws */
    pen_depth depth;                  /* a guess; see Status */
    bool meters_only;                 /* it is of the small copy */
    bool probes;                      /* it only counts the layers of a smaller one */
    bool is_retry;
    bool ends_samples; /* its band is the last */
    /* What follows the samples: */
    bool reports;    /* each tile's urgency */
    bool hands_over; /* the sampled light, to the host's denoiser */
    bool takes_back; /* that denoiser's result */
    bool reuses;     /* earlier calls' light, in place of a denoiser */
    bool finishes;   /* the region's images */
} pen_batch;

typedef struct pen_schedule {
    uint32_t region;
    pen_frame_uniform frame; /* of that region, or of the small copy */
    pen_sampling sampling;
    uint32_t last_sample;  /* this call draws the samples below it */
    pen_batch batch;       /* under way, or next once pen_schedule_next() has sized it */
    pen_depth needed;      /* the most that any batch has reported */
    uint32_t most_samples; /* in any finished region */
    float metered_ev;
    bool was_probed;
    struct {
        pen_frame_uniform frame;
        pen_batch batch;
    } paused; /* during the probe */
} pen_schedule;

/* `resumed` is NULL, or a resting view's. `guess` is what the last frame needed, or zeros. */
void pen_schedule_begin(pen_schedule *schedule, const pen_plan *plan, const pen_sampling *resumed,
                        pen_depth guess);
/* Sizes the next batch to hold about so many pixel samples. */
void pen_schedule_next(pen_schedule *schedule, const pen_plan *plan, double pixel_samples);
/* Gives PEN_ERROR_LIMIT if a batch's status shows that the picture would cost too much. */
pen_result pen_schedule_check(const pen_schedule *schedule, const pen_plan *plan,
                              const pen_status *status);
/* Moves past a batch whose status has no problems. */
void pen_schedule_accept(pen_schedule *schedule, const pen_plan *plan, const pen_status *status);
/* Prepares to draw the spoiled part of a batch again. Gives PEN_ERROR_LIMIT if that cannot help. */
pen_result pen_schedule_retry(pen_schedule *schedule, const pen_plan *plan,
                              const pen_status *status);
/* From 0 to 1. */
float pen_schedule_progress(const pen_schedule *schedule, const pen_plan *plan);

static inline bool pen_schedule_is_done(const pen_schedule *schedule, const pen_plan *plan) {
    return schedule->region == pen_region_count(plan);
}

static inline double pen_batch_pixel_samples(const pen_schedule *schedule) {
    const pen_batch *batch = &schedule->batch;
    return (1 - schedule->sampling.adaptive.idle_share) * batch->sample_count * batch->band_height *
           TILE_SIZE * schedule->frame.size[0];
}

/* Whether another call at rest would give the same picture. */
static inline bool pen_is_converged(const pen_sampling *sampling, const pen_plan *plan) {
    return sampling->done == sampling->total && sampling->host_has_denoised == plan->host_denoises;
}

#endif
