#include "render/schedule.h"

#include "render/layout/step.h"

enum { MOST_LAYERS = 1024, LAYERS_FOR_GLASS = 12, FEWEST_LIGHTS_PER_ROUND = 8 };
enum { METERING_SIDE = 256, PROBE_SIDE = 64 };

static void start_region(pen_schedule *schedule, const pen_plan *plan, pen_sampling sampling,
                         pen_batch batch) {
    if (batch.meters_only && plan->features & FEATURE_ADAPTIVE)
        sampling.total = FEWEST_SAMPLES;
    schedule->frame = batch.meters_only ? pen_small_frame(plan, METERING_SIDE)
                                        : pen_region_frame(plan, schedule->region);
    schedule->sampling = sampling;
    schedule->last_sample = plan->interactive
                                ? PEN_MIN(pen_stack_end(plan, sampling.done), sampling.total)
                                : sampling.total;
    schedule->batch = batch;
}

/* Rays from each layer cross the others, so the cost of a deep pile grows with the square of its
 * depth. That is measured first, on a small copy and with no light. */
static void probe_if_deep(pen_schedule *schedule, const pen_plan *plan) {
    if (plan->most_crossings == 0 || schedule->was_probed ||
        schedule->batch.depth.layers <= PEN_SHALLOW_LAYERS)
        return;
    schedule->was_probed = true;
    schedule->paused.frame = schedule->frame;
    schedule->paused.batch = schedule->batch;
    schedule->frame = pen_small_frame(plan, PROBE_SIDE);
    schedule->batch = (pen_batch){.band_height = pen_tile_rows(&schedule->frame),
                                  .depth = schedule->batch.depth,
                                  .probes = true};
}

static void end_probe(pen_schedule *schedule, const pen_status *status) {
    schedule->frame = schedule->paused.frame;
    schedule->batch = schedule->paused.batch;
    schedule->batch.band_start = 0; /* the probe has used the film */
    pen_depth *depth = &schedule->batch.depth;
    depth->layers = PEN_MAX(depth->layers, status->layers_needed);
}

pen_result pen_schedule_check(const pen_schedule *schedule, const pen_plan *plan,
                              const pen_status *status) {
    if (!schedule->batch.probes ||
        status->crossings <= plan->most_crossings * (double)pen_frame_pixels(&schedule->frame))
        return PEN_OK;
    return pen_fail(PEN_ERROR_LIMIT,
                    "%u or more see-through surfaces lie behind one another, too many to trace in "
                    "a picture of this size; draw it smaller, with fewer samples, or with no "
                    "shadows",
                    status->layers_needed - 1);
}

void pen_schedule_begin(pen_schedule *schedule, const pen_plan *plan, const pen_sampling *resumed,
                        pen_depth guess) {
    guess.layers = plan->features & FEATURE_LAYERS ? PEN_MAX(guess.layers, 2) : 1;
    /* Glass mostly needs many, and a guess that falls short costs a whole sample. */
    if (plan->features & FEATURE_TRANSMISSION && !plan->interactive)
        guess.layers = PEN_MAX(guess.layers, LAYERS_FOR_GLASS);
    const bool meters_first = plan->is_metered && pen_region_count(plan) > 1;
    *schedule = (pen_schedule){.needed.layers = 1};
    start_region(schedule, plan, resumed ? *resumed : (pen_sampling){.total = plan->sample_count},
                 (pen_batch){.depth = guess, .meters_only = meters_first});
    probe_if_deep(schedule, plan);
}

/* Brute force lists nothing, so its rounds are known. */
static uint32_t rounds_to_try(const pen_schedule *schedule, const pen_plan *plan) {
    uint64_t rounds = schedule->batch.depth.rounds;
    if (plan->features & FEATURE_BRUTE_FORCE)
        rounds = pen_divide_up(plan->listed_lights, schedule->frame.lights_per_round);
    return (uint32_t)PEN_MAX(rounds, 1);
}

static void size_batch(pen_schedule *schedule, const pen_plan *plan, double pixel_samples,
                       uint32_t end) {
    pen_batch *batch = &schedule->batch;
    const double drawn_share = PEN_MAX(1 - schedule->sampling.adaptive.idle_share, 1e-9);
    const double row_pixels = drawn_share * schedule->frame.size[0] * TILE_SIZE;
    const uint32_t rows = pen_tile_rows(&schedule->frame);
    const double samples = batch->band_start ? 1 : pixel_samples / (row_pixels * rows);
    const uint32_t first = batch->first_sample;
    const uint32_t most = first + (uint32_t)PEN_MIN(samples, MOST_BATCH_SAMPLES);
    /* Whole stacks, and at least one. */
    uint32_t reached = PEN_MIN(pen_stack_end(plan, first), end);
    const uint32_t height = reached - first;
    while (reached < end && PEN_MIN(pen_stack_end(plan, reached), end) <= most)
        reached = PEN_MIN(pen_stack_end(plan, reached), end);
    batch->sample_count = reached - first;
    batch->band_height = rows - batch->band_start;
    /* The budget's filter reads across bands, and a data view has no samples to divide. */
    if (!(plan->features & FEATURE_BUDGET) && plan->is_lit && batch->sample_count)
        batch->band_height =
            (uint32_t)PEN_MIN(pixel_samples / (row_pixels * height) + 1, batch->band_height);
    batch->ends_samples = batch->band_start + batch->band_height == rows;
}

void pen_schedule_next(pen_schedule *schedule, const pen_plan *plan, double pixel_samples) {
    pen_batch *batch = &schedule->batch;
    const pen_sampling *sampling = &schedule->sampling;
    if (batch->probes)
        return;
    const uint32_t report =
        plan->features & FEATURE_ADAPTIVE ? pen_next_report(sampling->done) : sampling->total;
    batch->first_sample = sampling->done;
    batch->least_urgency = sampling->adaptive.least_urgency;
    batch->depth.rounds = rounds_to_try(schedule, plan);
    size_batch(schedule, plan, pixel_samples, PEN_MIN(schedule->last_sample, report));

    const uint32_t reached = batch->ends_samples ? batch->first_sample + batch->sample_count : 0;
    const bool by_host = plan->host_denoises && reached == sampling->total && !batch->meters_only;
    batch->reports = reached == report && report < sampling->total;
    batch->hands_over = by_host && !sampling->host_has_denoised;
    batch->takes_back = by_host && sampling->host_has_denoised;
    batch->finishes = reached == schedule->last_sample && !batch->hands_over;
    batch->reuses = batch->finishes && plan->reuses && (plan->moving || reached < sampling->total);
}

static void end_region(pen_schedule *schedule, const pen_plan *plan) {
    if (!schedule->batch.meters_only) {
        schedule->most_samples = PEN_MAX(schedule->most_samples, schedule->sampling.done);
        schedule->region++;
    }
    if (!pen_schedule_is_done(schedule, plan))
        start_region(schedule, plan, (pen_sampling){.total = plan->sample_count},
                     (pen_batch){.depth = schedule->batch.depth});
}

void pen_schedule_accept(pen_schedule *schedule, const pen_plan *plan, const pen_status *status) {
    pen_batch *batch = &schedule->batch;
    pen_sampling *sampling = &schedule->sampling;
    pen_depth *needed = &schedule->needed;
    if (batch->probes) {
        end_probe(schedule, status);
        return;
    }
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
    sampling->done += batch->sample_count;
    sampling->host_has_denoised |= batch->hands_over;
    const uint64_t tiles =
        (uint64_t)pen_tile_columns(&schedule->frame) * pen_tile_rows(&schedule->frame);
    if (batch->reports &&
        !pen_adapt(&sampling->adaptive, tiles, sampling->done, status->urgent_tiles))
        sampling->total = schedule->last_sample = sampling->done;
    if (batch->finishes)
        end_region(schedule, plan);
}

pen_result pen_schedule_retry(pen_schedule *schedule, const pen_plan *plan,
                              const pen_status *status) {
    pen_batch *batch = &schedule->batch;
    pen_depth *depth = &batch->depth;
    batch->is_retry = true;
    if (!batch->probes)
        schedule->sampling.done = status->samples_done;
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
    probe_if_deep(schedule, plan);
    return PEN_OK;
}

float pen_schedule_progress(const pen_schedule *schedule, const pen_plan *plan) {
    const pen_batch *batch = &schedule->batch;
    const float in_sample = (float)batch->band_start / (float)pen_tile_rows(&schedule->frame);
    const float samples = batch->meters_only ? 0 : (float)schedule->sampling.done + in_sample;
    /* Nobody knows how many an adaptive picture will take. */
    const float in_all = plan->features & FEATURE_ADAPTIVE ? samples + (float)plan->pattern_samples
                                                           : (float)schedule->last_sample;
    return ((float)schedule->region + samples / in_all) / (float)pen_region_count(plan);
}
