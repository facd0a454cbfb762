#include "render/schedule.h"

enum { MOST_LAYERS = 1024, LAYERS_FOR_GLASS = 12, MOST_IN_BATCH = 64, FEWEST_LIGHTS_PER_ROUND = 8 };

void pen_schedule_begin(pen_schedule *schedule, const pen_plan *plan, uint32_t summed,
                        pen_depth guess) {
    guess.layers = plan->features & FEATURE_LAYERS ? PEN_MAX(guess.layers, 2) : 1;
    /* Glass mostly needs many, and a guess that falls short costs a whole sample. */
    if (plan->features & FEATURE_TRANSMISSION && !plan->interactive)
        guess.layers = PEN_MAX(guess.layers, LAYERS_FOR_GLASS);
    const bool meters_first = plan->is_metered && pen_region_count(plan) > 1;
    *schedule = (pen_schedule){
        .frame = meters_first ? pen_metering_frame(plan) : pen_region_frame(plan, 0),
        .last_sample =
            plan->interactive ? PEN_MIN(summed + 1, plan->sample_count) : plan->sample_count,
        .batch = {.first_sample = summed, .depth = guess, .meters_only = meters_first},
        .needed.layers = 1,
    };
}

/* Brute force lists nothing, so its rounds are known. */
static uint32_t rounds_to_try(const pen_schedule *schedule, const pen_plan *plan) {
    uint64_t rounds = schedule->batch.depth.rounds;
    if (plan->features & FEATURE_BRUTE_FORCE)
        rounds = pen_divide_up(plan->listed_lights, schedule->frame.lights_per_round);
    return (uint32_t)PEN_MAX(rounds, 1);
}

void pen_schedule_next(pen_schedule *schedule, const pen_plan *plan, double pixel_samples) {
    pen_batch *batch = &schedule->batch;
    const double row_pixels = (double)schedule->frame.size[0] * TILE_SIZE;
    const uint32_t rows = pen_tile_rows(&schedule->frame);
    const double samples = batch->band_start ? 1 : pixel_samples / (row_pixels * rows);
    batch->sample_count = PEN_MIN((uint32_t)PEN_MAX(PEN_MIN(samples, MOST_IN_BATCH), 1),
                                  schedule->last_sample - batch->first_sample);
    batch->band_height = rows - batch->band_start;
    /* The budget's filter reads across bands, and a data view has no samples to divide. */
    if (!(plan->features & FEATURE_BUDGET) && plan->is_lit && batch->sample_count)
        batch->band_height = (uint32_t)PEN_MIN(pixel_samples / row_pixels + 1, batch->band_height);
    batch->depth.rounds = rounds_to_try(schedule, plan);
    batch->ends_samples = batch->band_start + batch->band_height == rows;
    batch->finishes =
        batch->ends_samples && batch->first_sample + batch->sample_count == schedule->last_sample;
}

static void start_next_region(pen_schedule *schedule, const pen_plan *plan) {
    schedule->region += !schedule->batch.meters_only;
    schedule->batch = (pen_batch){.depth = schedule->batch.depth};
    if (!pen_schedule_is_done(schedule, plan))
        schedule->frame = pen_region_frame(plan, schedule->region);
}

void pen_schedule_accept(pen_schedule *schedule, const pen_plan *plan, const pen_status *status) {
    pen_batch *batch = &schedule->batch;
    pen_depth *needed = &schedule->needed;
    schedule->metered_ev = status->exposure_ev;
    needed->rounds = PEN_MAX(needed->rounds, status->rounds_needed);
    needed->layers = PEN_MAX(needed->layers, status->layers_needed);
    batch->is_retry = false;
    if (!batch->ends_samples) {
        batch->band_start += batch->band_height;
        return;
    }
    batch->band_start = 0;
    batch->depth = (pen_depth){needed->rounds, PEN_MIN(batch->depth.layers, needed->layers + 1)};
    batch->first_sample += batch->sample_count;
    if (batch->finishes)
        start_next_region(schedule, plan);
}

pen_result pen_schedule_retry(pen_schedule *schedule, const pen_status *status) {
    pen_batch *batch = &schedule->batch;
    pen_depth *depth = &batch->depth;
    batch->is_retry = true;
    batch->first_sample = status->samples_done;
    /* A tile looks only so far ahead, so what it asks for may be far too few. */
    if (status->problems & PROBLEM_ROUNDS)
        depth->rounds = PEN_MAX(status->rounds_needed, 2 * depth->rounds);
    if (status->problems & PROBLEM_LAYERS) {
        if (depth->layers > MOST_LAYERS)
            return pen_fail(PEN_ERROR_LIMIT, "more than %d see-through surfaces overlap",
                            MOST_LAYERS);
        /* One more, for what lies behind them all. */
        depth->layers = 2 * depth->layers < MOST_LAYERS ? 2 * depth->layers : MOST_LAYERS + 1;
    }
    if (status->problems & PROBLEM_LOOP_CUT) {
        if (schedule->frame.lights_per_round <= FEWEST_LIGHTS_PER_ROUND)
            return pen_fail(PEN_ERROR_LIMIT, "the driver cuts a shader's loops short in this "
                                             "scene: use a newer driver, or the CPU back end");
        schedule->frame.lights_per_round /= 2;
        depth->rounds *= 2;
        batch->band_start = 0; /* so that the sums do not depend on where the bands fell */
    }
    return PEN_OK;
}

float pen_schedule_progress(const pen_schedule *schedule, const pen_plan *plan) {
    const pen_batch *batch = &schedule->batch;
    const float in_sample = (float)batch->band_start / (float)pen_tile_rows(&schedule->frame);
    const float samples = batch->meters_only ? 0 : (float)batch->first_sample + in_sample;
    return ((float)schedule->region + samples / (float)schedule->last_sample) /
           (float)pen_region_count(plan);
}
