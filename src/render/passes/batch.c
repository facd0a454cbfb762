/* One submission, and the memory that it needs. */
#include "render/layout/radiance_cache.h"
#include "render/passes/passes.h"
#include "render/views.h"

static void reserve_picture(pen_device *device, const pen_plan *plan) {
    pen_texture_shape shape = {.format = PEN_TEXEL_RGBA8_UNORM,
                               .width = plan->keeps_picture ? plan->frame.picture_size[0] : 1,
                               .height = plan->keeps_picture ? plan->frame.picture_size[1] : 1,
                               .stored_to = true};
    pen_device_texture(device, "picture", shape);
    shape.format = PEN_TEXEL_R32_FLOAT;
    pen_device_texture(device, "picture_depth", shape);
}

void pen_reserve_frame(pen_device *device, const pen_plan *plan) {
    uint32_t size[2];
    pen_largest_region(plan, size);
    const uint64_t pixels = (uint64_t)size[0] * size[1], plane = pixels * sizeof(float[4]);
    reserve_picture(device, plan);
    pen_device_buffer(device, "status", sizeof(pen_status));
    const uint64_t height = plan->stack_height;
    pen_device_buffer(device, "hits", height * pixels * sizeof(pen_hit));
    pen_device_buffer(device, "film", height * plan->plane_count * plane);
    if (plan->features & FEATURE_SUMMED)
        pen_device_buffer(device, "sums", pen_summed_planes(plan) * plane);
    if (plan->features & FEATURE_ADAPTIVE)
        pen_device_texture(
            device, "urgencies",
            (pen_texture_shape){.format = PEN_TEXEL_R32_FLOAT,
                                .width = (uint32_t)pen_divide_up(size[0], TILE_SIZE),
                                .height = (uint32_t)pen_divide_up(size[1], TILE_SIZE),
                                .stored_to = true});
    if (plan->features & FEATURE_RADIANCE_CACHE)
        pen_device_buffer(device, "radiance_cache",
                          CACHE_FIRST_DEPOSIT * sizeof(float[4]) + height * plane);
    if (plan->features & FEATURE_DENOISED)
        pen_device_buffer(device, "denoised",
                          (plan->features & FEATURE_TRANSMISSION ? 4 : 3) *
                              pen_denoiser_plane_bytes(size));
    if (plan->features & FEATURE_LAYERS) {
        pen_device_buffer(device, "paths", height * pixels * sizeof(pen_sight_path));
        pen_device_buffer(device, "live_tiles", sizeof(pen_live_tiles));
    }
}

static uint64_t bytes_to_read(const pen_recorder *recorder) {
    uint64_t bytes = sizeof(pen_status);
    if (recorder->batch->hands_over)
        bytes += DENOISER_PLANES * pen_denoiser_plane_bytes(recorder->frame->size);
    for (size_t i = 0; recorder->batch->finishes && i < recorder->images->count; i++)
        bytes +=
            pen_frame_pixels(recorder->frame) * pen_format_bytes(recorder->images->items[i].format);
    return bytes;
}

static void record_report(const pen_recorder *recorder, pen_step step) {
    pen_device_pass(recorder->device, "adapt");
    pen_device_dispatch(recorder->device, "passes/adapt.wgsl", recorder->plan->features, &step,
                        (uint32_t)pen_divide_up(pen_tile_columns(recorder->frame), 8),
                        (uint32_t)pen_divide_up(pen_tile_rows(recorder->frame), 4));
}

void pen_record_batch(const pen_recorder *recorder, float metered_ev) {
    pen_device *device = recorder->device;
    const pen_batch *batch = recorder->batch;
    const pen_status status = {.samples_done = batch->first_sample, .exposure_ev = metered_ev};
    const uint64_t uploaded = device->uploaded_bytes;
    pen_device_write(device, "status", 0, &status, sizeof status);
    device->uploaded_bytes = uploaded; /* which counts scene data */
    pen_device_write_uniform(device, "frame", recorder->frame, sizeof *recorder->frame);
    pen_device_read_reserve(device, bytes_to_read(recorder));

    if (recorder->plan->is_lit)
        pen_record_samples(recorder);
    if (batch->probes)
        pen_record_probe(recorder);
    const pen_step last = {.sample = batch->first_sample + batch->sample_count - 1};
    if (batch->reuses)
        pen_record_reuse(recorder, last);
    if (batch->reports || batch->hands_over || batch->finishes)
        pen_record_metering(recorder, last);
    if (batch->reports)
        record_report(recorder, last);
    if (batch->hands_over)
        pen_record_handing_over(recorder, last);
    if (batch->finishes && !batch->meters_only)
        pen_record_finish(recorder, last);
    pen_device_read_copy(device, "status", 0, sizeof status);
}
