#include "device/webgpu/internal.h"

#include <string.h>

static void end_compute(pen_webgpu *gpu) {
    if (!gpu->compute)
        return;
    wgpuComputePassEncoderEnd(gpu->compute);
    wgpuComputePassEncoderRelease(gpu->compute);
    gpu->compute = NULL;
}

WGPUCommandEncoder pen_webgpu_encoder(pen_device *device) {
    pen_webgpu *gpu = device->state;
    if (!pen_webgpu_watch(gpu))
        return NULL;
    end_compute(gpu);
    if (!gpu->encoder)
        gpu->encoder = wgpuDeviceCreateCommandEncoder(gpu->device, NULL);
    return gpu->encoder;
}

/* Takes two timestamps for a pass, and gives the index of the first. */
static bool take_timestamps(pen_webgpu *gpu, uint32_t *first) {
    if (!gpu->owner->timed || !gpu->owner->pass_name || gpu->timed_count == PEN_MOST_TIMED)
        return false;
    *first = 2 * gpu->timed_count;
    gpu->timed_names[gpu->timed_count++] = gpu->owner->pass_name;
    return true;
}

/* Returns the step's offset. It may submit, so it comes before a pass is begun. */
static uint32_t add_step(pen_webgpu *gpu, const void *step) {
    if (gpu->step_count == PEN_MOST_STEPS)
        pen_device_submit(gpu->owner);
    uint32_t offset = gpu->step_count++ * PEN_STEP_STRIDE;
    if (step)
        memcpy(gpu->steps + offset, step, PEN_DEVICE_STEP_SIZE);
    else
        memset(gpu->steps + offset, 0, PEN_DEVICE_STEP_SIZE);
    return offset;
}

static bool prepare_dispatch(pen_webgpu *gpu, const pen_pipeline *pipeline, const void *step) {
    uint32_t offset = add_step(gpu, step), first = 0;
    if (gpu->owner->timed && gpu->owner->pass_name != gpu->compute_name)
        end_compute(gpu);
    if (!gpu->compute) {
        gpu->compute_name = gpu->owner->pass_name;
        if (!pen_webgpu_encoder(gpu->owner))
            return false;
        bool timed = take_timestamps(gpu, &first);
        WGPUComputePassTimestampWrites times = {gpu->timestamps, first, first + 1};
        WGPUComputePassDescriptor desc = {.timestampWrites = timed ? &times : NULL};
        gpu->compute = wgpuCommandEncoderBeginComputePass(gpu->encoder, &desc);
    }
    wgpuComputePassEncoderSetPipeline(gpu->compute, pipeline->compute);
    wgpuComputePassEncoderSetBindGroup(gpu->compute, 0, pipeline->group, pipeline->has_step,
                                       &offset);
    return true;
}

void pen_webgpu_dispatch(pen_device *device, const pen_dispatch *dispatch) {
    pen_webgpu *gpu = device->state;
    const pen_pipeline *pipeline = pen_compute_pipeline(gpu, dispatch->kernel, dispatch->features);
    const bool empty = !dispatch->counts && !(dispatch->groups_x && dispatch->groups_y);
    if (!pipeline || empty || !prepare_dispatch(gpu, pipeline, dispatch->step))
        return;
    if (dispatch->counts)
        wgpuComputePassEncoderDispatchWorkgroupsIndirect(gpu->compute, dispatch->counts->handle, 0);
    else
        wgpuComputePassEncoderDispatchWorkgroups(gpu->compute, dispatch->groups_x,
                                                 dispatch->groups_y, dispatch->groups_z);
}

static WGPUTextureView first_level(WGPUTexture texture) {
    WGPUTextureViewDescriptor desc = {.format = wgpuTextureGetFormat(texture),
                                      .dimension = WGPUTextureViewDimension_2D,
                                      .mipLevelCount = 1,
                                      .arrayLayerCount = 1,
                                      .aspect = WGPUTextureAspect_All};
    return wgpuTextureCreateView(texture, &desc);
}

static WGPURenderPassEncoder begin_drawing(pen_webgpu *gpu, WGPUTexture colors,
                                           WGPUTexture depths) {
    uint32_t first = 0;
    bool timed = take_timestamps(gpu, &first);
    WGPURenderPassTimestampWrites times = {gpu->timestamps, first, first + 1};
    WGPURenderPassColorAttachment color = {.view = first_level(colors),
                                           .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                           .loadOp = WGPULoadOp_Clear,
                                           .storeOp = WGPUStoreOp_Store};
    WGPURenderPassDepthStencilAttachment depth = {.view = depths ? first_level(depths) : NULL,
                                                  .depthLoadOp = WGPULoadOp_Clear,
                                                  .depthStoreOp = WGPUStoreOp_Store};
    WGPURenderPassDescriptor desc = {.colorAttachmentCount = 1,
                                     .colorAttachments = &color,
                                     .depthStencilAttachment = depths ? &depth : NULL,
                                     .timestampWrites = timed ? &times : NULL};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(gpu->encoder, &desc);
    wgpuTextureViewRelease(color.view);
    if (depth.view)
        wgpuTextureViewRelease(depth.view);
    return pass;
}

void pen_webgpu_draw(pen_device *device, WGPUTexture color, WGPUTexture depth,
                     const pen_draw *draws, size_t count, const void *step) {
    pen_webgpu *gpu = device->state;
    uint32_t offset = add_step(gpu, step);
    if (!pen_webgpu_encoder(gpu->owner))
        return;
    WGPURenderPassEncoder pass = begin_drawing(gpu, color, depth);
    for (size_t i = 0; i < count; i++) {
        const pen_pipeline *pipeline =
            pen_render_pipeline(gpu, &draws[i], wgpuTextureGetFormat(color),
                                depth ? wgpuTextureGetFormat(depth) : WGPUTextureFormat_Undefined);
        if (!pipeline)
            break;
        wgpuRenderPassEncoderSetPipeline(pass, pipeline->render);
        wgpuRenderPassEncoderSetBindGroup(pass, 0, pipeline->group, pipeline->has_step, &offset);
        const pen_resource *counts =
            draws[i].indirect ? pen_device_require(gpu->owner, draws[i].indirect) : NULL;
        if (counts)
            wgpuRenderPassEncoderDrawIndirect(pass, counts->handle,
                                              draws[i].indirect_index * sizeof(uint32_t[4]));
        else
            wgpuRenderPassEncoderDraw(pass, draws[i].vertex_count, 1, 0, 0);
        gpu->owner->draw_calls++;
    }
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
}

void pen_webgpu_clear(pen_device *device, const pen_resource *buffer, uint64_t offset,
                      uint64_t bytes) {
    wgpuCommandEncoderClearBuffer(pen_webgpu_encoder(device), buffer->handle, offset, bytes);
}

void pen_webgpu_discard_commands(pen_webgpu *gpu) {
    if (gpu->compute)
        wgpuComputePassEncoderRelease(gpu->compute);
    if (gpu->encoder)
        wgpuCommandEncoderRelease(gpu->encoder);
    gpu->compute = NULL;
    gpu->encoder = NULL;
    gpu->step_count = 0;
}

/* wgpu-native would abort the process if commands were submitted after an error. */
void pen_webgpu_submit(pen_device *device) {
    pen_webgpu *gpu = device->state;
    WGPUCommandBuffer commands = NULL;
    if (pen_webgpu_encoder(gpu->owner)) {
        const pen_resource *steps = pen_device_find(gpu->owner, "current");
        if (steps && gpu->step_count)
            wgpuQueueWriteBuffer(gpu->queue, steps->handle, 0, gpu->steps,
                                 (size_t)gpu->step_count * PEN_STEP_STRIDE);
        commands = wgpuCommandEncoderFinish(gpu->encoder, NULL);
    }
    pen_webgpu_discard_commands(gpu);
    if (pen_webgpu_collect(gpu))
        wgpuQueueSubmit(gpu->queue, 1, &commands);
    if (commands)
        wgpuCommandBufferRelease(commands);
}
