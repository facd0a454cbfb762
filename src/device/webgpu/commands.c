#include "device/webgpu/internal.h"

#include <string.h>

static void end_compute(pen_device *gpu) {
    if (!gpu->compute)
        return;
    wgpuComputePassEncoderEnd(gpu->compute);
    wgpuComputePassEncoderRelease(gpu->compute);
    gpu->compute = NULL;
}

WGPUCommandEncoder pen_device_encoder(pen_device *gpu) {
    if (!pen_device_watch(gpu))
        return NULL;
    end_compute(gpu);
    if (!gpu->encoder)
        gpu->encoder = wgpuDeviceCreateCommandEncoder(gpu->device, NULL);
    return gpu->encoder;
}

void pen_device_pass(pen_device *gpu, const char *name) {
    if (gpu->timed && name != gpu->pass_name)
        end_compute(gpu);
    gpu->pass_name = name;
}

/* Takes two timestamps for a pass, and gives the index of the first. */
static bool take_timestamps(pen_device *gpu, uint32_t *first) {
    if (!gpu->timed || !gpu->pass_name || gpu->timed_count == PEN_DEVICE_MOST_TIMED)
        return false;
    *first = 2 * gpu->timed_count;
    gpu->timed_names[gpu->timed_count++] = gpu->pass_name;
    return true;
}

/* Returns the step's offset. It may submit, so it comes before a pass is begun. */
static uint32_t add_step(pen_device *gpu, const void *step) {
    if (gpu->step_count == PEN_MOST_STEPS)
        pen_device_submit(gpu);
    uint32_t offset = gpu->step_count++ * PEN_STEP_STRIDE;
    if (step)
        memcpy(gpu->steps + offset, step, PEN_DEVICE_STEP_SIZE);
    else
        memset(gpu->steps + offset, 0, PEN_DEVICE_STEP_SIZE);
    return offset;
}

static bool prepare_dispatch(pen_device *gpu, const pen_pipeline *pipeline, const void *step) {
    uint32_t offset = add_step(gpu, step), first = 0;
    if (!gpu->compute) {
        if (!pen_device_encoder(gpu))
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

void pen_device_dispatch(pen_device *gpu, const char *kernel, uint32_t features, const void *step,
                         uint32_t groups_x, uint32_t groups_y) {
    const pen_pipeline *pipeline = pen_compute_pipeline(gpu, kernel, features);
    if (pipeline && groups_x && groups_y && prepare_dispatch(gpu, pipeline, step))
        wgpuComputePassEncoderDispatchWorkgroups(gpu->compute, groups_x, groups_y, 1);
}

void pen_device_dispatch_indirect(pen_device *gpu, const char *kernel, uint32_t features,
                                  const void *step, const char *counts) {
    const pen_pipeline *pipeline = pen_compute_pipeline(gpu, kernel, features);
    const pen_resource *resource = pen_device_require(gpu, counts);
    if (pipeline && resource && prepare_dispatch(gpu, pipeline, step))
        wgpuComputePassEncoderDispatchWorkgroupsIndirect(gpu->compute, resource->buffer, 0);
}

static WGPURenderPassEncoder begin_drawing(pen_device *gpu, const pen_draw_target *target) {
    uint32_t first = 0;
    bool timed = take_timestamps(gpu, &first);
    WGPURenderPassTimestampWrites times = {gpu->timestamps, first, first + 1};
    WGPURenderPassColorAttachment color = {.view = target->color,
                                           .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                           .loadOp = WGPULoadOp_Clear,
                                           .storeOp = WGPUStoreOp_Store};
    WGPURenderPassDepthStencilAttachment depth = {
        .view = target->depth, .depthLoadOp = WGPULoadOp_Clear, .depthStoreOp = WGPUStoreOp_Store};
    WGPURenderPassDescriptor desc = {.colorAttachmentCount = 1,
                                     .colorAttachments = &color,
                                     .depthStencilAttachment = target->depth ? &depth : NULL,
                                     .timestampWrites = timed ? &times : NULL};
    return wgpuCommandEncoderBeginRenderPass(gpu->encoder, &desc);
}

void pen_device_draw(pen_device *gpu, const pen_draw_target *target, const pen_draw *draws,
                     size_t count, const void *step) {
    uint32_t offset = add_step(gpu, step);
    if (!pen_device_encoder(gpu))
        return;
    WGPURenderPassEncoder pass = begin_drawing(gpu, target);
    for (size_t i = 0; i < count; i++) {
        const pen_pipeline *pipeline = pen_render_pipeline(gpu, &draws[i], target);
        if (!pipeline)
            break;
        wgpuRenderPassEncoderSetPipeline(pass, pipeline->render);
        wgpuRenderPassEncoderSetBindGroup(pass, 0, pipeline->group, pipeline->has_step, &offset);
        const pen_resource *counts =
            draws[i].indirect ? pen_device_require(gpu, draws[i].indirect) : NULL;
        if (counts)
            wgpuRenderPassEncoderDrawIndirect(pass, counts->buffer,
                                              draws[i].indirect_index * sizeof(uint32_t[4]));
        else
            wgpuRenderPassEncoderDraw(pass, draws[i].vertex_count, 1, 0, 0);
        gpu->draw_calls++;
    }
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
}

void pen_device_clear(pen_device *gpu, const char *name, uint64_t offset, uint64_t bytes) {
    const pen_resource *resource = pen_device_require(gpu, name);
    if (resource && bytes)
        wgpuCommandEncoderClearBuffer(pen_device_encoder(gpu), resource->buffer, offset, bytes);
}

void pen_device_discard_commands(pen_device *gpu) {
    if (gpu->compute)
        wgpuComputePassEncoderRelease(gpu->compute);
    if (gpu->encoder)
        wgpuCommandEncoderRelease(gpu->encoder);
    gpu->compute = NULL;
    gpu->encoder = NULL;
    gpu->step_count = 0;
}

pen_result pen_device_submit(pen_device *gpu) {
    WGPUCommandBuffer commands = NULL;
    if (pen_device_encoder(gpu)) {
        const pen_resource *steps = pen_device_find(gpu, "current");
        if (steps && gpu->step_count)
            wgpuQueueWriteBuffer(gpu->queue, steps->buffer, 0, gpu->steps,
                                 (size_t)gpu->step_count * PEN_STEP_STRIDE);
        commands = wgpuCommandEncoderFinish(gpu->encoder, NULL);
    }
    pen_device_discard_commands(gpu);
    if (pen_device_collect(gpu))
        wgpuQueueSubmit(gpu->queue, 1, &commands);
    if (commands)
        wgpuCommandBufferRelease(commands);
    return pen_device_check(gpu);
}
