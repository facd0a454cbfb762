/* The passes of one sample: for each layer of surfaces, find them, and light them in rounds. */
#include "render/layout/radiance_cache.h"
#include "render/pack/lights.h"
#include "render/passes/passes.h"

/* The first two dimensions of Sobol's sequence: any leading run is spread evenly over the pixel. */
static void sobol_point(uint32_t index, uint32_t bits[2]) {
    uint32_t directions[2] = {1u << 31, 1u << 31};
    bits[0] = bits[1] = 0;
    for (; index; index >>= 1) {
        bits[0] ^= index & 1 ? directions[0] : 0;
        bits[1] ^= index & 1 ? directions[1] : 0;
        directions[0] >>= 1;
        directions[1] ^= directions[1] >> 1;
    }
}

/* A known number of samples are centred in their cells, so a single one lies in the middle. The
 * first two change places, since a moving frame and pen_present()'s depth have only the first,
 * which should lie near the middle. A run that may end at any power of two is shifted by a third,
 * which is near the centre of cells of every size. Lux is measured at the pixel's centre. */
static void place_sample(const pen_plan *plan, uint32_t sample, float jitter[2]) {
    uint32_t bits[2], shift = 0x55555555, index = sample;
    if (!(plan->features & FEATURE_ADAPTIVE)) {
        uint32_t cells = 1;
        while (cells < plan->pattern_samples)
            cells *= 2;
        shift = (1u << 31) / cells;
        index = (sample ^ (sample < 2)) % cells;
    }
    sobol_point(index, bits);
    for (int axis = 0; axis < 2; axis++)
        jitter[axis] = plan->features & FEATURE_ILLUMINANCE
                           ? 0
                           : (float)(bits[axis] ^ shift) * 0x1p-32f - 0.5f;
}

static void clear_band(const pen_recorder *recorder) {
    const uint64_t row_bytes = recorder->frame->size[0] * sizeof(float[4]);
    const uint64_t height = recorder->frame->size[1];
    const uint64_t top = (uint64_t)recorder->batch->band_start * TILE_SIZE;
    const uint64_t rows = PEN_MIN((uint64_t)recorder->batch->band_height * TILE_SIZE, height - top);
    for (uint32_t plane = 0; plane < recorder->plan->plane_count; plane++)
        pen_device_clear(recorder->device, "film", (plane * height + top) * row_bytes,
                         rows * row_bytes);
}

void pen_record_first_hits(const pen_recorder *recorder, pen_step step) {
    const pen_plan *plan = recorder->plan;
    const bool rasterises = plan->features & FEATURE_RASTER;
    /* Bands share one raster, but a spoiled last band leaves that of the data images behind. */
    if (rasterises && (step.band_start == 0 || recorder->batch->is_retry))
        pen_raster_draw(recorder->raster, recorder->device, recorder->frame, step, plan->features);
    const pen_intersect_args args = {.keeps_depth = plan->keeps_picture &&
                                                    !recorder->batch->meters_only &&
                                                    !recorder->batch->probes && step.sample == 0,
                                     .planes_to_clear = step.layer_count ? plan->plane_count : 0};
    pen_record_pixels(recorder, rasterises ? "intersect" : "visibility", "passes/intersect.wgsl",
                      PEN_WITH_ARGS(step, args));
}

static void light_directly(const pen_recorder *recorder, pen_step step) {
    const pen_plan *plan = recorder->plan;
    pen_device *device = recorder->device;
    const pen_shade_args args = {.light_picks = plan->light_picks,
                                 .lights_are_noiseless = plan->lights_are_noiseless,
                                 .denoises_penumbras = plan->denoises_penumbras};
    if (plan->features & FEATURE_BUDGET)
        pen_budget_clear(device, recorder->frame);
    for (; step.round < step.round_count; step.round++) {
        if (!(plan->features & FEATURE_BRUTE_FORCE))
            pen_lights_assign(device, plan->features, recorder->frame, &step, plan->listed_lights);
        pen_record_pixels(recorder, "shade", "passes/shade.wgsl", PEN_WITH_ARGS(step, args));
        if (plan->features & FEATURE_GROUND)
            pen_record_pixels(recorder, "ground", "passes/ground.wgsl", PEN_WITH_ARGS(step, args));
        if ((step.round + 1) % PEN_ROUNDS_PER_SUBMISSION == 0)
            pen_device_submit(device);
    }
    if (plan->features & FEATURE_BUDGET)
        pen_budget_filter(recorder->budget, device, plan->features, recorder->frame, step);
}

static void trace_paths(const pen_recorder *recorder, pen_step step) {
    const pen_path_args args = {.run = step.layer ? 1 : recorder->plan->path_run,
                                .uses_cache = pen_uses_cache(recorder->plan)};
    pen_frame_uniform narrowed = *recorder->frame;
    const size_t unit = narrowed.groups_paths ? GROUPED_TILES * TILE_SIZE : 1;
    narrowed.size[0] = (uint32_t)(pen_divide_up(narrowed.size[0], unit * args.run) * unit);
    pen_device_pass(recorder->device, "paths");
    pen_dispatch_pixels(recorder->device, "passes/path_trace.wgsl", recorder->plan->features,
                        &narrowed, PEN_WITH_ARGS(step, args));
}

static void pass_layer(const pen_recorder *recorder, pen_step step) {
    const pen_transmit_args args = {.counts_crossings = recorder->batch->probes};
    pen_record_pixels(recorder, "layers", "passes/transmit.wgsl", PEN_WITH_ARGS(step, args));
    pen_device_dispatch(recorder->device, "passes/next_layer.wgsl", 0, &step, 1, 1);
}

void pen_record_probe(const pen_recorder *recorder) {
    pen_step step = {.layer_count = recorder->batch->depth.layers};
    pen_record_first_hits(recorder, step);
    pass_layer(recorder, step);
    while (++step.layer < step.layer_count) {
        pen_record_pixels(recorder, "layers", "passes/intersect.wgsl", &step);
        pass_layer(recorder, step);
    }
}

static void draw_layer(const pen_recorder *recorder, pen_step step) {
    const pen_features features = recorder->plan->features;
    if (step.layer)
        pen_record_pixels(recorder, "layers", "passes/intersect.wgsl", &step);
    else
        pen_record_first_hits(recorder, step);
    if (features & FEATURE_VISIBLE_LIGHTS)
        pen_record_pixels(recorder, "shade", "passes/light_sources.wgsl", &step);
    light_directly(recorder, step);
    if (features & PEN_PATH_FEATURES)
        trace_paths(recorder, step);
    if (features & FEATURE_LAYERS && !(features & FEATURE_ILLUMINANCE))
        pass_layer(recorder, step);
}

static void accumulate(const pen_recorder *recorder, uint32_t sample, uint32_t count) {
    const pen_step step = {.sample = sample, .least_urgency = recorder->batch->least_urgency};
    const pen_accumulate_args args = {.plane_count = recorder->plan->plane_count,
                                      .sample_count = count};
    pen_record_pixels(recorder, "resolve", "passes/accumulate.wgsl", PEN_WITH_ARGS(step, args));
}

static void update_cache(const pen_recorder *recorder, uint32_t sample, uint32_t height) {
    const pen_step step = {
        .sample = sample, .least_urgency = recorder->batch->least_urgency, .stack_height = height};
    for (pen_cache_args args = {0}; args.adds <= 1; args.adds++)
        pen_record_pixels(recorder, "paths", "passes/cache_update.wgsl", PEN_WITH_ARGS(step, args));
}

static void draw_stack(const pen_recorder *recorder, uint32_t sample, uint32_t height) {
    const pen_plan *plan = recorder->plan;
    const pen_batch *batch = recorder->batch;
    pen_step step = {.sample = sample,
                     .seed = !plan->moving  ? sample
                             : plan->reuses ? recorder->reuse->number
                                            : recorder->budget->frames,
                     .layer_count = batch->depth.layers,
                     .round_count = batch->depth.rounds,
                     .band_start = batch->band_start,
                     .band_height = batch->band_height,
                     .least_urgency = batch->least_urgency,
                     .stack_height = height};
    /* Lux is measured where the other data is: on the first surface. */
    if (plan->features & FEATURE_ILLUMINANCE)
        step.layer_count = 1;
    place_sample(plan, sample, step.jitter);
    if (!(plan->features & (FEATURE_ADAPTIVE | FEATURE_STACKED)))
        clear_band(recorder);
    if (pen_uses_cache(plan) && sample == 0 && batch->band_start == 0)
        pen_device_clear(recorder->device, "radiance_cache", 0,
                         CACHE_FIRST_DEPOSIT * sizeof(float[4]) +
                             plan->stack_height * pen_plane_bytes(recorder->frame));
    for (; step.layer < step.layer_count; step.layer++) {
        draw_layer(recorder, step);
        /* Many layers take long to record, and the GPU can start meanwhile. */
        if (plan->features & FEATURE_STACKED && step.layer % 4 == 1)
            pen_device_submit(recorder->device);
    }
    if (pen_uses_cache(plan) && batch->ends_samples)
        update_cache(recorder, sample, height);
    if (plan->features & FEATURE_SUMMED && batch->ends_samples)
        accumulate(recorder, sample, height);
}

void pen_record_samples(const pen_recorder *recorder) {
    const pen_plan *plan = recorder->plan;
    const uint32_t first = recorder->batch->first_sample,
                   end = first + recorder->batch->sample_count;
    if (plan->features & FEATURE_STACKED) {
        pen_jitters jitters = {0};
        for (uint32_t sample = first; sample < end; sample++)
            place_sample(plan, sample, jitters.of_sample[sample % MOST_BATCH_SAMPLES]);
        pen_device_write_uniform(recorder->device, "jitters", &jitters, sizeof jitters);
    }
    for (uint32_t sample = first, next; sample < end; sample = next) {
        next = PEN_MIN(pen_stack_end(plan, sample), end);
        draw_stack(recorder, sample, next - sample);
    }
}
