#include "render/renderer.h"

#include "base/desc.h"
#include "device/webgpu/backend.h"

static pen_result allocate(const pen_renderer_desc *given, pen_renderer_desc *desc,
                           pen_renderer **renderer) {
    if (!renderer)
        return pen_invalid("the place for the new renderer is NULL");
    *renderer = NULL;
    *desc = (pen_renderer_desc){0};
    if (given)
        PEN_TRY(PEN_DESC_READ(pen_renderer_desc, desc, given));
    if (desc->flags & ~(uint32_t)PEN_RENDERER_TIME_PASSES)
        return pen_invalid("pen_renderer_desc.flags has an unknown bit: %#x", desc->flags);
    *renderer = calloc(1, sizeof **renderer);
    if (!*renderer)
        return pen_out_of_memory();
    (*renderer)->device.logger = (pen_logger){desc->log, desc->user};
    (*renderer)->progress = desc->progress;
    (*renderer)->user = desc->user;
    return PEN_OK;
}

static pen_result keep_unless_failed(pen_result result, pen_renderer **renderer) {
    if (result) {
        pen_renderer_destroy(*renderer);
        *renderer = NULL;
    }
    return result;
}

pen_result pen_renderer_create_begin(const pen_renderer_desc *given, pen_renderer **renderer) {
    pen_renderer_desc desc;
    PEN_TRY(allocate(given, &desc, renderer));
    bool timed = desc.flags & PEN_RENDERER_TIME_PASSES;
    return keep_unless_failed(pen_device_open_begin(&(*renderer)->device, desc.adapter, timed),
                              renderer);
}

pen_result pen_renderer_create_poll(pen_renderer *renderer, int *ready) {
    if (!renderer || !ready)
        return pen_invalid("pen_renderer_create_poll: renderer or ready is NULL");
    pen_result result = pen_device_open_poll(&renderer->device);
    *ready = !result && renderer->device.ready;
    return result;
}

pen_result pen_renderer_create(const pen_renderer_desc *desc, pen_renderer **renderer) {
    if (!PEN_CAN_BLOCK)
        return pen_fail(PEN_ERROR_UNSUPPORTED, "a browser needs pen_renderer_create_begin()");
    PEN_TRY(pen_renderer_create_begin(desc, renderer));
    return keep_unless_failed(pen_device_open_poll(&(*renderer)->device), renderer);
}

pen_result pen_renderer_create_on_device(WGPUAdapter adapter, WGPUDevice device,
                                         const pen_renderer_desc *given, pen_renderer **renderer) {
    if (!adapter || !device)
        return pen_invalid("pen_renderer_create_on_device: adapter or device is NULL");
    pen_renderer_desc desc;
    PEN_TRY(allocate(given, &desc, renderer));
    bool timed = desc.flags & PEN_RENDERER_TIME_PASSES;
    return keep_unless_failed(pen_webgpu_adopt(&(*renderer)->device, adapter, device, timed),
                              renderer);
}

void pen_renderer_reset(pen_renderer *renderer) {
    pen_denoiser_stop(renderer->denoiser);
    pen_device_recover(&renderer->device);
    pen_device_scene_release(&renderer->scene);
    pen_raster_release(&renderer->raster);
    renderer->job = (pen_job){0};
    renderer->budget = (pen_budget){0};
    renderer->reuse = (pen_reuse){0};
    renderer->has_picture = false;
}

void pen_renderer_destroy(pen_renderer *renderer) {
    if (!renderer)
        return;
    pen_renderer_reset(renderer);
    pen_denoiser_destroy(renderer->denoiser);
    pen_unet_release(&renderer->unet);
    pen_device_close(&renderer->device);
    free(renderer->object_ids.items);
    free(renderer);
    pen_parallel_rest();
}

pen_result pen_renderer_check_ready(const pen_renderer *renderer) {
    if (!renderer)
        return pen_invalid("the renderer is NULL");
    if (!renderer->device.ready)
        return pen_invalid(
            "the renderer is not ready: call pen_renderer_create_poll() until it is");
    return PEN_OK;
}

pen_result pen_renderer_get_adapter(const pen_renderer *renderer, pen_adapter_info *info) {
    PEN_TRY(pen_renderer_check_ready(renderer));
    return PEN_DESC_WRITE(pen_adapter_info, info, &renderer->device.info);
}

pen_result pen_renderer_get_device(const pen_renderer *renderer, WGPUInstance *instance,
                                   WGPUAdapter *adapter, WGPUDevice *device) {
    PEN_TRY(pen_renderer_check_ready(renderer));
    pen_device *shared;
    PEN_TRY(pen_device_for_host((pen_device *)&renderer->device, &shared));
    const pen_webgpu_handles handles = pen_webgpu_handles_of(shared);
    if (instance)
        *instance = handles.instance;
    if (adapter)
        *adapter = handles.adapter;
    if (device)
        *device = handles.device;
    return PEN_OK;
}

pen_result pen_renderer_get_stats(const pen_renderer *renderer, pen_frame_stats *stats) {
    PEN_TRY(pen_renderer_check_ready(renderer));
    pen_frame_stats latest = renderer->stats;
    const pen_atlas *atlas = &renderer->scene.textures.atlas;
    latest.reduced_textures = renderer->scene.environment.reduced;
    for (size_t i = 0; i < atlas->count; i++)
        latest.reduced_textures += atlas->entries[i].first_level > 0;
    return PEN_DESC_WRITE(pen_frame_stats, stats, &latest);
}
