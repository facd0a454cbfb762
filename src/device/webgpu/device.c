#include "device/webgpu/internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void pen_device_fail(pen_device *gpu, pen_result code, const char *format, ...) {
    if (gpu->failure && code != PEN_ERROR_DEVICE_LOST)
        return;
    gpu->failure = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(gpu->failure_text, sizeof gpu->failure_text, format, arguments);
    va_end(arguments);
}

pen_result pen_device_check(const pen_device *gpu) {
    return gpu->failure ? pen_fail(gpu->failure, "%s", gpu->failure_text) : PEN_OK;
}

bool pen_device_watch(pen_device *gpu) {
    if (!gpu->failure && !gpu->watching_errors) {
        pen_platform_watch_errors(gpu);
        gpu->watching_errors = true;
    }
    return !gpu->failure;
}

bool pen_device_collect(pen_device *gpu) {
    if (gpu->watching_errors)
        pen_platform_collect_errors(gpu);
    gpu->watching_errors = false;
    return !gpu->failure;
}

static pen_result finish_opening(pen_device *gpu) {
    gpu->steps = calloc(PEN_MOST_STEPS, PEN_STEP_STRIDE);
    if (!gpu->steps)
        return pen_out_of_memory();
    pen_platform_describe(gpu);
    pen_device_watch(gpu);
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
                                          .count = 2 * PEN_DEVICE_MOST_TIMED};
        gpu->timestamps = wgpuDeviceCreateQuerySet(gpu->device, &queries);
    }
    gpu->ready = pen_device_collect(gpu);
    return pen_device_check(gpu);
}

pen_result pen_device_open_begin(pen_device *gpu, const char *adapter, bool timed) {
    gpu->timed = timed;
    return pen_platform_open(gpu, adapter);
}

pen_result pen_device_open_poll(pen_device *gpu) {
    PEN_TRY(pen_device_check(gpu));
    return gpu->device && !gpu->queue ? finish_opening(gpu) : PEN_OK;
}

pen_result pen_device_adopt(pen_device *gpu, WGPUAdapter adapter, WGPUDevice device, bool timed) {
    wgpuAdapterAddRef(adapter);
    wgpuDeviceAddRef(device);
    gpu->adapter = adapter;
    gpu->device = device;
    gpu->timed = timed;
    return finish_opening(gpu);
}

void pen_device_recover(pen_device *gpu) {
    pen_device_discard_commands(gpu);
    /* A mapping's callback must not outlive what it points to. */
    if (gpu->readback == PEN_DEVICE_WAITING)
        pen_platform_poll(gpu, PEN_CAN_BLOCK);
    gpu->readback = PEN_DEVICE_IDLE;
    gpu->timed_count = 0;
    pen_device_drop_all(gpu);
    pen_device_collect(gpu);
    if (gpu->failure != PEN_ERROR_DEVICE_LOST)
        gpu->failure = PEN_OK;
}

void pen_device_close(pen_device *gpu) {
    pen_device_recover(gpu);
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

bool pen_device_is_old_lavapipe(const pen_device *gpu) {
    const char *driver = gpu->info.driver;
    return strstr(gpu->info.name, "llvmpipe") &&
           (strncmp(driver, "Mesa ", 5) != 0 || strtol(driver + 5, NULL, 10) < 26);
}
