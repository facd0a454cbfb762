/* A frame, as a state machine that never has to block: submit a batch of samples, wait for its
 * status, and then draw it again, go on, or hand over the pixels. */
#include "base/parallel.h"
#include "device/webgpu/platform.h"
#include "render/renderer.h"

#include <string.h>

enum { MOST_LAYERS = 1024, LAYERS_FOR_GLASS = 12, MOST_IN_BATCH = 64, FEWEST_LIGHTS_PER_ROUND = 8 };

/* Short enough for a progress bar, long enough that waiting costs little. */
static const double BATCH_MS = 250;

static uint64_t image_bytes(const pen_job *job, size_t image) {
    return (uint64_t)job->frame.size[0] * job->frame.size[1] *
           pen_format_bytes(job->images[image].format);
}

/* Brute force lists nothing, so its rounds are known. */
static uint32_t rounds_to_try(const pen_renderer *renderer) {
    const pen_job *job = &renderer->job;
    const uint32_t per_round = job->frame.lights_per_round;
    if (job->plan.features & FEATURE_BRUTE_FORCE)
        return (uint32_t)PEN_MAX(pen_divide_up(job->plan.listed_lights, per_round), 1);
    return PEN_MAX(job->rounds, 1);
}

static void size_batch(pen_job *job) {
    const double row_pixels = (double)job->frame.size[0] * TILE_SIZE;
    const uint32_t rows = (uint32_t)pen_divide_up(job->frame.size[1], TILE_SIZE);
    const double samples = job->band_start ? 1 : job->pace / (row_pixels * rows);
    job->batch = (uint32_t)PEN_MAX(PEN_MIN(samples, MOST_IN_BATCH), 1);
    job->batch = PEN_MIN(job->batch, job->last_sample - job->samples_done);
    job->band_height = rows - job->band_start;
    /* The budget's filter reads across bands, and a data view has no samples to divide. */
    if (!(job->plan.features & FEATURE_BUDGET) && job->frame.view < PEN_VIEW_ALBEDO && job->batch)
        job->band_height = (uint32_t)PEN_MIN(job->pace / row_pixels + 1, job->band_height);
}

/* It at most doubles, since an empty stretch of the picture says little about the next. */
static void adjust_pace(pen_job *job) {
    const double drawn = (double)job->batch * job->band_height * TILE_SIZE * job->frame.size[0];
    const double elapsed = PEN_MAX(pen_now_ms() - job->batch_submitted_ms, 0.01);
    const double pace = drawn * BATCH_MS / elapsed;
    if (elapsed > BATCH_MS)
        job->pace = PEN_MAX(pace, job->pace / 2);
    else if (pace > job->pace)
        job->pace = PEN_MIN(pace, 2 * job->pace);
}

static pen_result submit_batch(pen_renderer *renderer) {
    pen_job *job = &renderer->job;
    pen_device *gpu = &renderer->gpu;
    const double started = pen_now_ms();
    size_batch(job);
    job->rounds = rounds_to_try(renderer);
    const bool finishes =
        job->samples_done + job->batch == job->last_sample && pen_is_last_band(job);

    const uint64_t uploaded = gpu->uploaded_bytes;
    pen_status status = {.samples_done = job->samples_done, .exposure_ev = job->metered_ev};
    pen_device_buffer(gpu, "status", sizeof status);
    pen_device_write(gpu, "status", 0, &status, sizeof status);
    gpu->uploaded_bytes = uploaded; /* which counts scene data */
    pen_device_write_uniform(gpu, "frame", &job->frame, sizeof job->frame);

    uint64_t bytes = sizeof status;
    for (size_t i = 0; finishes && i < job->image_count; i++)
        bytes += image_bytes(job, i);
    pen_device_read_reserve(gpu, bytes);
    for (uint32_t i = 0; i < job->batch && job->frame.view < PEN_VIEW_ALBEDO; i++)
        pen_record_sample(renderer, job->samples_done + i);
    if (finishes)
        pen_record_finish(renderer, sizeof status);
    pen_device_read_copy(gpu, "status", 0, sizeof status);
    pen_result result = pen_device_read_begin(gpu);
    job->batch_submitted_ms = pen_now_ms();
    job->stats.cpu_ms += (float)(job->batch_submitted_ms - started);
    return result;
}

static void start_region(pen_renderer *renderer, uint32_t first_sample) {
    pen_job *job = &renderer->job;
    pen_region_select(job);
    job->samples_done = first_sample;
}

static pen_result plan_retry(pen_renderer *renderer, const pen_status *status) {
    pen_job *job = &renderer->job;
    job->samples_done = status->samples_done;
    /* A tile looks only so far ahead, so what it asks for may be far too few. */
    if (status->problems & PROBLEM_ROUNDS)
        job->rounds = PEN_MAX(status->rounds_needed, 2 * job->rounds);
    if (status->problems & PROBLEM_LAYERS) {
        if (job->layers > MOST_LAYERS)
            return pen_fail(PEN_ERROR_LIMIT, "more than %d see-through surfaces overlap",
                            MOST_LAYERS);
        /* One more, for what lies behind them all. */
        job->layers = 2 * job->layers < MOST_LAYERS ? 2 * job->layers : MOST_LAYERS + 1;
    }
    if (status->problems & PROBLEM_LOOP_CUT) {
        if (job->frame.lights_per_round <= FEWEST_LIGHTS_PER_ROUND)
            return pen_fail(PEN_ERROR_LIMIT,
                            "%s (%s) cuts a shader's loops short in this scene: use a newer driver",
                            renderer->gpu.info.name, renderer->gpu.info.driver);
        job->frame.lights_per_round /= 2;
        job->rounds *= 2;
        job->band_start = 0; /* so that the sums do not depend on where the bands fell */
    }
    return PEN_OK;
}

static void finish_job(pen_renderer *renderer) {
    pen_job *job = &renderer->job;
    const pen_device *gpu = &renderer->gpu;
    job->active = false;
    job->rounds = job->rounds_needed;
    job->layers = job->layers_needed;
    renderer->stats = job->stats;
    pen_frame_stats *stats = &renderer->stats;
    stats->samples = job->last_sample;
    /* A budgeted frame of listed lights is only a preview: the exact samples start afresh. */
    bool preview = job->plan.features & FEATURE_BUDGET && !job->plan.light_picks;
    renderer->summed = preview ? 0 : job->last_sample;
    stats->converged = renderer->summed == job->plan.sample_count;
    stats->exposure_ev = job->request.desc.exposure_ev + job->metered_ev;
    stats->uploaded_bytes = gpu->uploaded_bytes;
    stats->gpu_bytes = gpu->allocated_bytes;
    stats->bvh_bytes = renderer->geometry.bvh_bytes;
    stats->pipelines_compiled = gpu->compilations;
    stats->gpu_allocations = gpu->allocations;
    stats->draw_calls = gpu->draw_calls;
    renderer->has_picture = true;
}

static void finish_region(pen_renderer *renderer, const unsigned char *pixels) {
    pen_job *job = &renderer->job;
    for (size_t i = 0; i < job->image_count && !job->metering; i++) {
        pen_region_deliver(job, &job->images[i], pixels);
        pixels += image_bytes(job, i);
    }
    job->region += !job->metering;
    job->metering = false;
    if (job->region < pen_region_count(&job->plan))
        start_region(renderer, 0);
}

static void accept_batch(pen_renderer *renderer, const pen_status *status,
                         const unsigned char *pixels) {
    pen_job *job = &renderer->job;
    job->metered_ev = status->exposure_ev;
    job->rounds_needed = PEN_MAX(job->rounds_needed, status->rounds_needed);
    job->layers_needed = PEN_MAX(job->layers_needed, status->layers_needed);
    if (!(job->plan.features & FEATURE_BUDGET))
        adjust_pace(job);
    if (!pen_is_last_band(job)) {
        job->band_start += job->band_height;
        return;
    }
    job->band_start = 0;
    job->rounds = job->rounds_needed;
    job->layers = PEN_MIN(job->layers, job->layers_needed + 1);
    job->samples_done += job->batch;
    if (job->samples_done == job->last_sample)
        finish_region(renderer, pixels);
}

static pen_result report_progress(const pen_renderer *renderer) {
    const pen_job *job = &renderer->job;
    float in_sample = (float)(job->band_start * TILE_SIZE) / (float)job->frame.size[1];
    float in_region =
        job->metering ? 0 : ((float)job->samples_done + in_sample) / (float)job->last_sample;
    float fraction = ((float)job->region + in_region) / (float)pen_region_count(&job->plan);
    if (renderer->progress && renderer->progress(renderer->user, fraction))
        return pen_fail(PEN_ERROR_CANCELLED, "the picture was cancelled");
    return PEN_OK;
}

static pen_result continue_frame(pen_renderer *renderer, bool block) {
    pen_job *job = &renderer->job;
    const unsigned char *bytes = NULL;
    PEN_TRY(pen_device_read_poll(&renderer->gpu, block, &bytes));
    if (!bytes)
        return PEN_OK;
    pen_status status;
    memcpy(&status, bytes, sizeof status);
    job->retries = status.problems;
    if (!status.problems)
        accept_batch(renderer, &status, bytes + sizeof status);
    pen_device_read_end(&renderer->gpu, &job->stats);
    if (status.problems)
        PEN_TRY(plan_retry(renderer, &status));
    if (job->region == pen_region_count(&job->plan)) {
        finish_job(renderer);
        return PEN_OK;
    }
    PEN_TRY(report_progress(renderer));
    return submit_batch(renderer);
}

static void size_picture(pen_device *gpu, const pen_plan *plan) {
    pen_texture_shape shape = {.format = PEN_TEXEL_RGBA8_UNORM,
                               .width = plan->keeps_picture ? plan->frame.picture_size[0] : 1,
                               .height = plan->keeps_picture ? plan->frame.picture_size[1] : 1,
                               .stored_to = true};
    pen_device_texture(gpu, "picture", shape);
    shape.format = PEN_TEXEL_R32_FLOAT;
    pen_device_texture(gpu, "picture_depth", shape);
}

static pen_result start_job(pen_renderer *renderer, const pen_scene *scene) {
    pen_job *job = &renderer->job;
    const double started = pen_now_ms();
    renderer->gpu.uploaded_bytes = renderer->gpu.draw_calls = 0;
    PEN_TRY(pen_plan_frame(renderer, scene));
    size_picture(&renderer->gpu, &job->plan);

    const pen_plan *plan = &job->plan;
    const uint32_t first_sample = plan->interactive && job->unchanged ? renderer->summed : 0;
    job->last_sample =
        plan->interactive ? PEN_MIN(first_sample + 1, plan->sample_count) : plan->sample_count;
    job->layers = job->plan.features & FEATURE_LAYERS ? PEN_MAX(job->layers, 2) : 1;
    /* Glass mostly needs many, and a guess that falls short costs a whole sample. */
    if (plan->features & FEATURE_TRANSMISSION && !plan->interactive)
        job->layers = PEN_MAX(job->layers, LAYERS_FOR_GLASS);
    if (job->pace == 0)
        job->pace = renderer->gpu.info.kind == PEN_ADAPTER_SOFTWARE ? 1 << 16 : 1 << 23;
    job->metering = pen_is_metered(job) && pen_region_count(&job->plan) > 1;
    start_region(renderer, first_sample);
    if (plan->can_budget)
        pen_budget_begin(&renderer->budget, &renderer->gpu, &job->frame, scene->identity,
                         plan->light_picks, plan->features & FEATURE_BUDGET && !job->unchanged);
    job->stats.cpu_ms = (float)(pen_now_ms() - started);
    return submit_batch(renderer);
}

static pen_result reset_if_failed(pen_renderer *renderer, pen_result result) {
    if (result == PEN_ERROR_CANCELLED) {
        /* What is on the device is sound, and a viewer cancels often; only the sums are spoiled. */
        renderer->job.active = false;
        renderer->summed = 0;
    } else if (result) {
        pen_renderer_reset(renderer);
    }
    return result;
}

pen_result pen_render_begin(pen_renderer *renderer, const pen_scene *scene,
                            const pen_camera_desc *camera, const pen_render_desc *desc,
                            const pen_image_desc *images, size_t image_count) {
    PEN_TRY(pen_renderer_check_ready(renderer));
    const pen_job *last = &renderer->job;
    if (last->active)
        return pen_fail(PEN_ERROR_IN_USE, "a frame is under way: poll it until it is done");
    pen_job job = {.active = true,
                   .image_count = image_count,
                   .rounds = last->rounds,
                   .layers = last->layers,
                   .layers_needed = 1,
                   .pace = last->pace};
    PEN_TRY(pen_request_read(&job.request, scene, camera, desc));
    PEN_TRY(pen_images_read(job.images, images, image_count, &job.request.desc));
    job.unchanged = pen_request_equal(&job.request, &last->request);
    renderer->job = job;
    renderer->has_picture = false;
    pen_result result = pen_device_check(&renderer->gpu);
    return reset_if_failed(renderer, result ? result : start_job(renderer, scene));
}

pen_result pen_render_poll(pen_renderer *renderer, int *done) {
    PEN_TRY(pen_renderer_check_ready(renderer));
    if (!done)
        return pen_invalid("pen_render_poll: done is NULL");
    pen_result result = renderer->job.active ? continue_frame(renderer, false) : PEN_OK;
    *done = !result && !renderer->job.active;
    return reset_if_failed(renderer, result);
}

pen_result pen_render(pen_renderer *renderer, const pen_scene *scene, const pen_camera_desc *camera,
                      const pen_render_desc *desc, const pen_image_desc *images,
                      size_t image_count) {
    if (!PEN_CAN_BLOCK)
        return pen_fail(PEN_ERROR_UNSUPPORTED, "a browser needs pen_render_begin()");
    PEN_TRY(pen_render_begin(renderer, scene, camera, desc, images, image_count));
    while (renderer->job.active)
        PEN_TRY(reset_if_failed(renderer, continue_frame(renderer, true)));
    return PEN_OK;
}
