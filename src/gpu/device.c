#include "gpu/internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void pen_gpu_fail(pen_gpu *gpu, pen_result code, const char *format, ...) {
    if (gpu->failure && code != PEN_ERROR_DEVICE_LOST)
        return;
    gpu->failure = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(gpu->failure_text, sizeof gpu->failure_text, format, arguments);
    va_end(arguments);
}

pen_result pen_gpu_check(const pen_gpu *gpu) {
    return gpu->failure ? pen_fail(gpu->failure, "%s", gpu->failure_text) : PEN_OK;
}

bool pen_gpu_watch(pen_gpu *gpu) {
    if (!gpu->failure && !gpu->watching_errors) {
        pen_platform_watch_errors(gpu);
        gpu->watching_errors = true;
    }
    return !gpu->failure;
}

bool pen_gpu_collect(pen_gpu *gpu) {
    if (gpu->watching_errors)
        pen_platform_collect_errors(gpu);
    gpu->watching_errors = false;
    return !gpu->failure;
}

static pen_result finish_opening(pen_gpu *gpu) {
    gpu->steps = calloc(PEN_MOST_STEPS, PEN_STEP_STRIDE);
    if (!gpu->steps)
        return pen_out_of_memory();
    pen_platform_describe(gpu);
    pen_gpu_watch(gpu);
    gpu->queue = wgpuDeviceGetQueue(gpu->device);
    WGPUSamplerDescriptor sampler = {
        .addressModeU = WGPUAddressMode_ClampToEdge,
        .addressModeV = WGPUAddressMode_ClampToEdge,
        .addressModeW = WGPUAddressMode_ClampToEdge,
        .magFilter = WGPUFilterMode_Linear,
        .minFilter = WGPUFilterMode_Linear,
        .mipmapFilter = WGPUMipmapFilterMode_Linear,
        .lodMaxClamp = 32,
        .maxAnisotropy = 1,
    };
    gpu->sampler = wgpuDeviceCreateSampler(gpu->device, &sampler);
    gpu->timed = gpu->timed && wgpuDeviceHasFeature(gpu->device, WGPUFeatureName_TimestampQuery);
    if (gpu->timed) {
        WGPUQuerySetDescriptor queries = {.type = WGPUQueryType_Timestamp,
                                          .count = 2 * PEN_GPU_MOST_TIMED};
        gpu->timestamps = wgpuDeviceCreateQuerySet(gpu->device, &queries);
    }
    gpu->ready = pen_gpu_collect(gpu);
    return pen_gpu_check(gpu);
}

pen_result pen_gpu_open_begin(pen_gpu *gpu, const char *adapter, bool timed) {
    gpu->timed = timed;
    return pen_platform_open(gpu, adapter);
}

pen_result pen_gpu_open_poll(pen_gpu *gpu) {
    PEN_TRY(pen_gpu_check(gpu));
    return gpu->device && !gpu->queue ? finish_opening(gpu) : PEN_OK;
}

pen_result pen_gpu_adopt(pen_gpu *gpu, WGPUAdapter adapter, WGPUDevice device, bool timed) {
    wgpuAdapterAddRef(adapter);
    wgpuDeviceAddRef(device);
    gpu->adapter = adapter;
    gpu->device = device;
    gpu->timed = timed;
    return finish_opening(gpu);
}

void pen_gpu_recover(pen_gpu *gpu) {
    pen_gpu_discard_commands(gpu);
    /* A mapping's callback must not outlive what it points to. */
    if (gpu->readback == PEN_GPU_WAITING)
        pen_platform_poll(gpu, PEN_CAN_BLOCK);
    gpu->readback = PEN_GPU_IDLE;
    gpu->timed_count = 0;
    pen_gpu_drop_all(gpu);
    pen_gpu_collect(gpu);
    if (gpu->failure != PEN_ERROR_DEVICE_LOST)
        gpu->failure = PEN_OK;
}

void pen_gpu_close(pen_gpu *gpu) {
    pen_gpu_recover(gpu);
    pen_pipelines_release(gpu);
    free(gpu->resources.items);
    free(gpu->steps);
    if (gpu->timestamps)
        wgpuQuerySetRelease(gpu->timestamps);
    if (gpu->sampler)
        wgpuSamplerRelease(gpu->sampler);
    if (gpu->queue)
        wgpuQueueRelease(gpu->queue);
    pen_platform_close(gpu);
    if (gpu->device)
        wgpuDeviceRelease(gpu->device);
    if (gpu->adapter)
        wgpuAdapterRelease(gpu->adapter);
    if (gpu->instance)
        wgpuInstanceRelease(gpu->instance);
}

bool pen_gpu_is_old_lavapipe(const pen_gpu *gpu) {
    const char *driver = gpu->info.driver;
    return strstr(gpu->info.name, "llvmpipe") &&
           (strncmp(driver, "Mesa ", 5) != 0 || strtol(driver + 5, NULL, 10) < 26);
}
