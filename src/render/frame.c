/* A frame, as a state machine that never has to block: plan it, submit a batch, wait for its
 * status, and then draw it again, go on, or hand over the pixels. */
#include "base/parallel.h"
#include "device/backend.h"
#include "render/darkness.h"
#include "render/kernels.h"
#include "render/renderer.h"
#include "render/views.h"
#include "scene/labels.h"

#include <math.h>
#include <string.h>

/* By then regions are as small as they get. */
enum { MOST_MEMORY_HALVINGS = 7 };

static pen_recorder recorder_of(pen_renderer *renderer) {
    const pen_job *job = &renderer->job;
    return (pen_recorder){.device = &renderer->device,
                          .plan = &job->plan,
                          .frame = &job->schedule.frame,
                          .batch = &job->schedule.batch,
                          .images = &job->images,
                          .raster = &renderer->raster,
                          .budget = &renderer->budget,
                          .reuse = &job->reuse};
}

static pen_result report_progress(pen_renderer *renderer, float fraction) {
    if (pen_cancel_report(&renderer->cancel, fraction))
        return pen_fail(PEN_ERROR_CANCELLED, "the picture was cancelled");
    return PEN_OK;
}

/* ---- Batches ---- */

static pen_result submit_batch(pen_renderer *renderer) {
    pen_job *job = &renderer->job;
    job->submitted_ms = pen_now_ms();
    pen_schedule_next(&job->schedule, &job->plan, renderer->pace.pixel_samples);
    const pen_recorder recorder = recorder_of(renderer);
    renderer->device.records_expendable = true;
    pen_record_batch(&recorder, job->schedule.metered_ev);
    renderer->device.records_expendable = false;
    const pen_result result = pen_device_read_begin(&renderer->device);
    job->stats.cpu_ms += (float)(pen_now_ms() - job->submitted_ms);
    return result;
}

static void deliver_images(const pen_renderer *renderer, const unsigned char *pixels) {
    const pen_job *job = &renderer->job;
    for (size_t i = 0; i < job->images.count; i++) {
        const pen_image_desc *image = &job->images.items[i];
        pen_region_deliver(&job->plan, job->schedule.region, image, pixels,
                           renderer->object_ids.items);
        pixels += pen_frame_pixels(&job->schedule.frame) * pen_format_bytes(image->format);
    }
}

static pen_result start_denoiser(pen_renderer *renderer, const pen_status *status,
                                 const unsigned char *planes) {
    pen_job *job = &renderer->job;
    const pen_frame_uniform *frame = &job->schedule.frame;
    const pen_noisy_picture picture = {.width = frame->size[0] + 2 * DENOISER_APRON,
                                       .height = frame->size[1] + 2 * DENOISER_APRON,
                                       .planes = planes,
                                       .exposure = exp2f(frame->exposure_ev + status->exposure_ev)};
    job->is_denoising = true;
    job->submitted_ms = pen_now_ms();
    if (!renderer->unet.is_loaded)
        return pen_denoiser_begin(renderer->denoiser, &picture);
    enum { SHARE_OF_MEMORY = 8 };
    const pen_device_traits device = pen_device_traits_of(&renderer->device);
    const uint64_t bytes = (device.memory_bytes >> renderer->memory_halvings) / SHARE_OF_MEMORY;
    pen_unet_begin(&renderer->unet, &renderer->device, &picture,
                   PEN_MIN(bytes, device.binding_bytes));
    return PEN_OK;
}

static pen_result accept_batch(pen_renderer *renderer, const pen_status *status,
                               const unsigned char *pixels) {
    pen_job *job = &renderer->job;
    const pen_batch *batch = &job->schedule.batch;
    if (batch->sample_count && job->plan.is_lit && !(job->plan.features & FEATURE_BUDGET))
        pen_pace_measure(&renderer->pace, pen_batch_pixel_samples(&job->schedule),
                         pen_now_ms() - job->submitted_ms, batch->ends_samples);
    if (batch->finishes && !batch->meters_only)
        deliver_images(renderer, pixels);
    if (batch->hands_over)
        PEN_TRY(start_denoiser(renderer, status, pixels));
    pen_schedule_accept(&job->schedule, &job->plan, status);
    return PEN_OK;
}

static void finish_job(pen_renderer *renderer) {
    pen_job *job = &renderer->job;
    const pen_device *device = &renderer->device;
    job->active = false;
    renderer->has_picture = true;
    renderer->can_resume = !job->plan.is_preview;
    if (job->schedule.batch.reuses)
        renderer->reuse = job->reuse;

    pen_frame_stats *stats = &renderer->stats;
    *stats = job->stats;
    stats->samples = job->schedule.most_samples;
    stats->converged = !job->plan.is_preview && !job->schedule.batch.reuses &&
                       pen_is_converged(&job->schedule.sampling, &job->plan);
    stats->exposure_ev = job->request.desc.exposure_ev + job->schedule.metered_ev;
    stats->uploaded_bytes = device->uploaded_bytes;
    stats->gpu_bytes = device->allocated_bytes;
    stats->bvh_bytes = renderer->scene.geometry.bvh_bytes;
    stats->pipelines_compiled = device->compilations;
    stats->gpu_allocations = device->allocations;
    stats->draw_calls = device->draw_calls;
}

/* A filtered frame is one batch, which takes a CPU seconds: too long for a viewer to wait. */
static pen_result offer_to_abandon(pen_renderer *renderer) {
    const pen_job *job = &renderer->job;
    if (!pen_device_can_abandon(&renderer->device))
        return PEN_OK;
    const pen_result result =
        report_progress(renderer, pen_schedule_progress(&job->schedule, &job->plan));
    if (result) {
        pen_device_abandon(&renderer->device);
        renderer->budget.scene_identity = 0; /* its history is half written */
    }
    return result;
}

/* Each of these two sets *came unless there is more to wait for. */
static pen_result poll_batch(pen_renderer *renderer, bool block, bool *came) {
    pen_job *job = &renderer->job;
    const unsigned char *bytes = NULL;
    PEN_TRY(pen_device_read_poll(&renderer->device, block, &bytes));
    if (!bytes)
        return offer_to_abandon(renderer);
    pen_status status;
    memcpy(&status, bytes, sizeof status);
    pen_result result = pen_schedule_check(&job->schedule, &job->plan, &status);
    if (!result)
        result = status.problems ? pen_schedule_retry(&job->schedule, &job->plan, &status)
                                 : accept_batch(renderer, &status, bytes + sizeof status);
    pen_device_read_end(&renderer->device, &job->stats);
    *came = !job->is_denoising;
    return result;
}

static pen_result poll_denoiser(pen_renderer *renderer, bool block, bool *came) {
    pen_job *job = &renderer->job;
    pen_device *device = &renderer->device;
    const void *clean = NULL;
    PEN_TRY(pen_denoiser_poll(renderer->denoiser, block, &clean));
    if (!clean)
        return report_progress(renderer, pen_schedule_progress(&job->schedule, &job->plan));
    const uint64_t bytes = pen_denoiser_plane_bytes(job->schedule.frame.size);
    const uint64_t uploaded = device->uploaded_bytes;
    pen_device_write(device, "denoised", DENOISER_LIGHT * bytes, clean, bytes);
    device->uploaded_bytes = uploaded; /* which counts scene data */
    if (device->timed)
        pen_stats_add_pass_time(&job->stats, "host denoise", pen_now_ms() - job->submitted_ms);
    job->is_denoising = false;
    *came = true;
    return PEN_OK;
}

/* Each tile but the last is waited for, so that the picture can be cancelled between them. */
static pen_result poll_unet(pen_renderer *renderer, bool block, bool *came) {
    pen_job *job = &renderer->job;
    pen_device *device = &renderer->device;
    if (job->awaits_tile) {
        const unsigned char *bytes = NULL;
        PEN_TRY(pen_device_read_poll(device, block, &bytes));
        if (!bytes)
            return PEN_OK;
        pen_device_read_end(device, &job->stats);
        job->awaits_tile = false;
        PEN_TRY(report_progress(renderer, pen_schedule_progress(&job->schedule, &job->plan)));
    }
    job->is_denoising = job->awaits_tile = pen_unet_record_tile(&renderer->unet, device);
    *came = !job->is_denoising;
    if (*came)
        return pen_device_submit(device);
    pen_device_read_reserve(device, sizeof(pen_status));
    pen_device_read_copy(device, "status", 0, sizeof(pen_status));
    return pen_device_read_begin(device);
}

static pen_result continue_job(pen_renderer *renderer, bool block) {
    pen_job *job = &renderer->job;
    bool came = false;
    if (job->is_denoising)
        PEN_TRY((renderer->unet.is_loaded ? poll_unet : poll_denoiser)(renderer, block, &came));
    else
        PEN_TRY(poll_batch(renderer, block, &came));
    if (!came)
        return PEN_OK;
    if (pen_schedule_is_done(&job->schedule, &job->plan)) {
        finish_job(renderer);
        return PEN_OK;
    }
    PEN_TRY(report_progress(renderer, pen_schedule_progress(&job->schedule, &job->plan)));
    return submit_batch(renderer);
}

/* ---- Before the first ---- */

static pen_result build_bvh(pen_renderer *renderer, const pen_scene *scene) {
    const double started = pen_now_ms();
    PEN_TRY(pen_geometry_sync_bvh(&renderer->scene.geometry, &renderer->device, scene,
                                  renderer->job.plan.traces));
    renderer->job.stats.bvh_build_ms = (float)(pen_now_ms() - started);
    return PEN_OK;
}

static pen_result upload_images_while_compiling(pen_renderer *renderer, const pen_scene *scene) {
    const pen_recorder recorder = recorder_of(renderer);
    pen_kernel_list kernels;
    pen_list_kernels(&recorder, &renderer->scene.lights, scene, &kernels);
    pen_device_compile_begin(&renderer->device, kernels.items, kernels.count);
    const pen_result result =
        pen_device_scene_sync_images(&renderer->scene, &renderer->device, scene, recorder.plan);
    pen_device_compile_end(&renderer->device);
    return result;
}

static pen_result prepare_device(pen_renderer *renderer, const pen_scene *scene) {
    pen_device *device = &renderer->device;
    pen_job *job = &renderer->job;
    const pen_plan *plan = &job->plan;
    PEN_TRY(build_bvh(renderer, scene));
    if (plan->features & FEATURE_RASTER)
        PEN_TRY(
            pen_raster_cull(&renderer->raster, device, &renderer->scene.geometry, &plan->frame));
    PEN_TRY(upload_images_while_compiling(renderer, scene));
    pen_light_tree_build(&renderer->scene.lights, device, scene);
    pen_reserve_frame(device, plan);
    if (plan->reuses)
        job->reuse = pen_reuse_begin(&renderer->reuse, device, plan, job->request.scene);
    if (plan->can_budget)
        pen_budget_begin(&renderer->budget, device, &job->schedule.frame, scene->identity,
                         plan->light_picks, plan->moving);
    return pen_device_check(device);
}

/* Now, since the scene may go before the pixels come. */
static pen_result number_objects(pen_renderer *renderer, const pen_scene *scene) {
    const pen_images *images = &renderer->job.images;
    for (size_t i = 0; i < images->count; i++) {
        if (images->items[i].content != PEN_CONTENT_OBJECT)
            continue;
        PEN_TRY(PEN_RESERVE(renderer->object_ids, scene->instances.count + 1));
        pen_scene_number_objects(scene, renderer->object_ids.items);
    }
    return PEN_OK;
}

/* An integrated GPU is hardly faster at the network than the library is on the cores beside it. */
static pen_result load_denoiser(pen_renderer *renderer) {
    if (renderer->denoiser)
        return PEN_OK;
    const bool on_device = renderer->device.info.kind == PEN_ADAPTER_DISCRETE;
    const pen_result result = on_device ? pen_unet_load(&renderer->unet) : PEN_ERROR_UNSUPPORTED;
    return result == PEN_ERROR_UNSUPPORTED ? pen_denoiser_create(&renderer->denoiser) : result;
}

/* Loads the host's denoiser for the first plan that wants it, and plans without it if it is
 * missing. */
static pen_result make_plan(pen_renderer *renderer, pen_plan_input input) {
    pen_plan *plan = &renderer->job.plan;
    input.device.host_can_denoise = PEN_CAN_BLOCK && !renderer->lacks_denoiser;
    PEN_TRY(pen_plan_make(&input, plan));
    const pen_result result = plan->host_denoises ? load_denoiser(renderer) : PEN_OK;
    if (result != PEN_ERROR_UNSUPPORTED)
        return result;
    pen_log(&renderer->device.logger, PEN_LOG_WARNING,
            "Open Image Denoise is missing, so traced pictures will be less clean: %s",
            pen_last_error());
    renderer->lacks_denoiser = true;
    input.device.host_can_denoise = false;
    return pen_plan_make(&input, plan);
}

static pen_result start_job(pen_renderer *renderer, const pen_scene *scene,
                            const pen_request *request, const pen_images *images) {
    const double started = pen_now_ms();
    pen_device *device = &renderer->device;
    pen_job *job = &renderer->job;
    pen_plan_input input = {.request = *request,
                            .at_rest = pen_request_equal(request, &job->request),
                            .device = pen_device_traits_of(device)};
    input.device.memory_bytes >>= renderer->memory_halvings;
    const pen_depth last_depth = job->schedule.needed;
    const pen_sampling last_sampling = job->schedule.sampling;
    *job = (pen_job){.active = true, .request = *request, .images = *images};
    renderer->has_picture = false;
    device->uploaded_bytes = device->draw_calls = 0;

    PEN_TRY(pen_device_check(device));
    PEN_TRY(pen_device_scene_sync(&renderer->scene, device, scene, request, &input.scene));
    PEN_TRY(number_objects(renderer, scene));
    PEN_TRY(make_plan(renderer, input));
    pen_warn_of_darkness(&device->logger, scene, &job->plan, &input.scene, &renderer->warned_dark);
    const bool resumes = job->plan.interactive && input.at_rest && renderer->can_resume;
    pen_schedule_begin(&job->schedule, &job->plan, resumes ? &last_sampling : NULL, last_depth);
    pen_pace_begin(&renderer->pace, &input, &job->plan);
    PEN_TRY(prepare_device(renderer, scene));
    job->stats.cpu_ms = (float)(pen_now_ms() - started);
    return submit_batch(renderer);
}

/* ---- The calls ---- */

static pen_result reset_if_failed(pen_renderer *renderer, pen_result result) {
    if (renderer->cancel.interrupted) {
        pen_renderer_reset(renderer);
        return pen_fail(PEN_ERROR_CANCELLED, "the picture was cancelled");
    }
    if (result == PEN_ERROR_CANCELLED) {
        /* What is on the device is sound, and a viewer cancels often; only the sums are spoiled. */
        renderer->job.active = false;
        renderer->can_resume = false;
        pen_denoiser_stop(renderer->denoiser);
    } else if (result) {
        pen_renderer_reset(renderer);
    }
    return result;
}

/* Starts a frame, and with `block` finishes it. One that runs out of memory starts again in smaller
 * regions, for as long as the scene is at hand. */
static pen_result draw(pen_renderer *renderer, const pen_scene *scene,
                       const pen_camera_desc *camera, const pen_render_desc *desc,
                       const pen_image_desc *given, size_t image_count, bool block) {
    if (renderer->job.active)
        return pen_fail(PEN_ERROR_IN_USE, "a frame is under way: poll it until it is done");
    pen_request request;
    pen_images images;
    PEN_TRY(pen_request_read(&request, scene, camera, desc));
    PEN_TRY(pen_images_read(&images, given, image_count, &request.desc));
    const pen_render_desc *last = &renderer->job.request.desc;
    if (request.desc.width != last->width || request.desc.height != last->height)
        renderer->memory_halvings = 0;
    for (;; renderer->memory_halvings++) {
        pen_result result = start_job(renderer, scene, &request, &images);
        while (block && !result && renderer->job.active && !renderer->cancel.interrupted)
            result = continue_job(renderer, true);
        const bool was_planned = pen_region_count(&renderer->job.plan) > 0;
        result = reset_if_failed(renderer, result);
        if (result != PEN_ERROR_OUT_OF_MEMORY || !was_planned ||
            renderer->memory_halvings == MOST_MEMORY_HALVINGS)
            return result;
    }
}

/* Stopping between batches keeps the device's copy of the scene, so the host is asked elsewhere
 * only when a step takes longer than a batch should. */
static pen_result draw_or_cancel(pen_renderer *renderer, const pen_scene *scene,
                                 const pen_camera_desc *camera, const pen_render_desc *desc,
                                 const pen_image_desc *images, size_t image_count, bool block) {
    PEN_TRY(pen_renderer_check_ready(renderer));
    renderer->cancel =
        (pen_cancel_scope){.progress = renderer->progress, .user = renderer->user, .quiet_ms = 400};
    pen_cancel_begin(&renderer->cancel);
    const pen_result result = draw(renderer, scene, camera, desc, images, image_count, block);
    pen_cancel_end(&renderer->cancel);
    return result;
}

pen_result pen_render_begin(pen_renderer *renderer, const pen_scene *scene,
                            const pen_camera_desc *camera, const pen_render_desc *desc,
                            const pen_image_desc *images, size_t image_count) {
    return draw_or_cancel(renderer, scene, camera, desc, images, image_count, false);
}

pen_result pen_render_poll(pen_renderer *renderer, int *done) {
    PEN_TRY(pen_renderer_check_ready(renderer));
    if (!done)
        return pen_invalid("pen_render_poll: done is NULL");
    pen_result result = renderer->job.active ? continue_job(renderer, false) : PEN_OK;
    *done = !result && !renderer->job.active;
    return reset_if_failed(renderer, result);
}

pen_result pen_render(pen_renderer *renderer, const pen_scene *scene, const pen_camera_desc *camera,
                      const pen_render_desc *desc, const pen_image_desc *images,
                      size_t image_count) {
    if (!PEN_CAN_BLOCK)
        return pen_fail(PEN_ERROR_UNSUPPORTED, "a browser needs pen_render_begin()");
    return draw_or_cancel(renderer, scene, camera, desc, images, image_count, true);
}
