/* The passes of one sample: for each layer of surfaces, find them, and light them in rounds. */
#include "render/renderer.h"

enum { ROUNDS_PER_SUBMISSION = 4 };

/* The first two dimensions of Sobol's sequence, centred in their cells: any leading run is spread
 * evenly over the pixel, and a single sample lies in the middle. The first two change places, since
 * a moving frame and pen_present()'s depth have only the first, which should lie near the middle.
 */
static void place_sample(uint32_t index, uint32_t count, float jitter[2]) {
    uint32_t bits[2] = {0, 0}, directions[2] = {1u << 31, 1u << 31};
    float half_cell = 0.5f;
    index ^= index < 2;
    for (uint32_t bit = 1; bit < count; bit *= 2) {
        if (index & bit) {
            bits[0] ^= directions[0];
            bits[1] ^= directions[1];
        }
        directions[0] >>= 1;
        directions[1] ^= directions[1] >> 1;
        half_cell /= 2;
    }
    for (int axis = 0; axis < 2; axis++)
        jitter[axis] = (float)bits[axis] * 0x1p-32f + half_cell - 0.5f;
}

static uint64_t region_pixels(const pen_job *job) {
    return (uint64_t)job->frame.size[0] * job->frame.size[1];
}

static uint64_t film_bytes(const pen_job *job) {
    return region_pixels(job) * job->plan.plane_count * sizeof(float[4]);
}

static void clear_band(pen_device *gpu, const pen_job *job) {
    const uint64_t row_bytes = job->frame.size[0] * sizeof(float[4]), height = job->frame.size[1];
    const uint64_t top = job->band_start * TILE_SIZE;
    const uint64_t rows = PEN_MIN(job->band_height * TILE_SIZE, height - top);
    pen_device_buffer(gpu, "film", film_bytes(job));
    for (uint32_t plane = 0; plane < job->plan.plane_count; plane++)
        pen_device_clear(gpu, "film", (plane * height + top) * row_bytes, rows * row_bytes);
}

static void dispatch(pen_renderer *renderer, const char *pass, const char *kernel,
                     const pen_step *step) {
    pen_device_pass(&renderer->gpu, pass);
    pen_dispatch_pixels(&renderer->gpu, kernel, renderer->job.plan.features, &renderer->job.frame,
                        step);
}

void pen_record_first_hits(pen_renderer *renderer, pen_step step) {
    const pen_job *job = &renderer->job;
    pen_device *gpu = &renderer->gpu;
    const pen_features features = job->plan.features;
    pen_device_buffer(gpu, "hits", region_pixels(job) * sizeof(pen_hit));
    pen_device_buffer(gpu, "film", film_bytes(job));
    if (features & FEATURE_LAYERS) {
        pen_device_buffer(gpu, "paths", region_pixels(job) * sizeof(pen_sight_path));
        pen_device_buffer(gpu, "live_tiles", sizeof(pen_live_tiles));
    }
    /* Bands share one raster, but a spoiled last band leaves that of the data images behind. */
    if (features & FEATURE_RASTER && (step.band_start == 0 || job->retries))
        pen_raster_draw(&renderer->raster, gpu, &job->frame, step, features);
    const pen_intersect_args args = {.keeps_depth = job->plan.keeps_picture && !job->metering &&
                                                    step.sample == 0};
    dispatch(renderer, features & FEATURE_RASTER ? "intersect" : "visibility",
             "passes/intersect.wgsl", PEN_WITH_ARGS(step, args));
}

static void light_layer(pen_renderer *renderer, pen_step step) {
    const pen_job *job = &renderer->job;
    const pen_plan *plan = &job->plan;
    const pen_shade_args args = {.light_picks = plan->light_picks,
                                 .lights_are_noiseless = !(plan->features & FEATURE_BUDGET) &&
                                                         !renderer->lights.counts.soft};
    if (plan->features & FEATURE_BUDGET)
        pen_budget_clear(&renderer->gpu, &job->frame);
    for (; step.round < step.round_count; step.round++) {
        if (!(plan->features & FEATURE_BRUTE_FORCE))
            pen_lights_assign(&renderer->gpu, plan->features, &job->frame, &step,
                              plan->listed_lights);
        dispatch(renderer, "shade", "passes/shade.wgsl", PEN_WITH_ARGS(step, args));
        if (plan->features & FEATURE_GROUND)
            dispatch(renderer, "ground", "passes/ground.wgsl", PEN_WITH_ARGS(step, args));
        /* Some drivers time a whole submission, not each dispatch. */
        if ((step.round + 1) % ROUNDS_PER_SUBMISSION == 0)
            pen_device_submit(&renderer->gpu);
    }
    if (plan->features & FEATURE_BUDGET)
        pen_budget_filter(&renderer->budget, &renderer->gpu, plan->features, &job->frame, step);
}

void pen_record_sample(pen_renderer *renderer, uint32_t sample) {
    const pen_job *job = &renderer->job;
    const pen_plan *plan = &job->plan;
    pen_device *gpu = &renderer->gpu;
    clear_band(gpu, job);

    pen_step step = {.sample = sample,
                     .seed = sample,
                     .layer_count = job->layers,
                     .round_count = job->rounds,
                     .band_start = job->band_start,
                     .band_height = job->band_height};
    if (plan->features & FEATURE_BUDGET && !job->unchanged)
        step.seed = renderer->budget.frames;
    place_sample(sample, plan->pattern_samples, step.jitter);
    pen_record_first_hits(renderer, step);
    for (; step.layer < step.layer_count; step.layer++) {
        if (step.layer)
            dispatch(renderer, "layers", "passes/intersect.wgsl", &step);
        if (plan->features & FEATURE_VISIBLE_LIGHTS)
            dispatch(renderer, "shade", "passes/light_sources.wgsl", &step);
        light_layer(renderer, step);
        if (plan->features & PEN_INDIRECT_FEATURES)
            dispatch(renderer, "indirect", "passes/path_trace.wgsl", &step);
        if (plan->features & FEATURE_LAYERS) {
            dispatch(renderer, "layers", "passes/transmit.wgsl", &step);
            pen_device_dispatch(gpu, "passes/next_layer.wgsl", 0, &step, 1, 1);
        }
    }
    step.layer = step.band_start = step.band_height = 0;
    if (plan->features & FEATURE_SUMMED && pen_is_last_band(job)) {
        pen_device_buffer(gpu, "sums", film_bytes(job));
        dispatch(renderer, "resolve", "passes/accumulate.wgsl",
                 PEN_WITH_ARGS(step, (pen_accumulate_args){.plane_count = plan->plane_count}));
    }
}
