#include "device/webgpu/platform.h"

#include "device/webgpu/adapters_native.h"

#include <string.h>
#include <wgpu.h>

static int length_of(WGPUStringView text) {
    return !text.data ? 0 : (int)(text.length == WGPU_STRLEN ? strlen(text.data) : text.length);
}

static void report(pen_webgpu *gpu, WGPUErrorType type, WGPUStringView message) {
    /* wgpu-native reports work on a lost device as a validation error. */
    static const char lost[] = "device is lost";
    if (message.data && memmem(message.data, (size_t)length_of(message), lost, strlen(lost)))
        pen_device_fail(gpu->owner, PEN_ERROR_DEVICE_LOST, "%s was lost", gpu->owner->info.name);
    else if (type == WGPUErrorType_OutOfMemory)
        pen_device_fail(gpu->owner, PEN_ERROR_OUT_OF_MEMORY, "%s is out of memory",
                        gpu->owner->info.name);
    else if (type != WGPUErrorType_NoError)
        pen_device_fail(gpu->owner, PEN_ERROR_GPU, "WebGPU: %.*s", length_of(message),
                        message.data);
}

/* Errors of ours are caught in scopes, so these two only keep wgpu-native from aborting. They take
 * no pointer to the renderer, since a host may keep the device after the renderer has gone. */
static void on_stray_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message,
                           void *unused, void *also_unused) {
    (void)device, (void)type, (void)unused, (void)also_unused;
    pen_log(&(pen_logger){0}, PEN_LOG_WARNING, "WebGPU: %.*s", length_of(message), message.data);
}

static void on_lost(const WGPUDevice *device, WGPUDeviceLostReason reason, WGPUStringView message,
                    void *unused, void *also_unused) {
    (void)device, (void)reason, (void)message, (void)unused, (void)also_unused;
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                      void *context, void *unused) {
    (void)unused;
    pen_webgpu *gpu = context;
    if (status == WGPURequestDeviceStatus_Success)
        gpu->device = device;
    else
        pen_device_fail(gpu->owner, PEN_ERROR_GPU, "the adapter gave no device: %.*s",
                        length_of(message), message.data);
}

pen_result pen_platform_open(pen_webgpu *gpu, const char *adapter) {
    (void)adapter; /* it is chosen already */
    wgpuInstanceAddRef(gpu->instance);
    wgpuAdapterAddRef(gpu->adapter);
    WGPULimits limits = {0};
    wgpuAdapterGetLimits(gpu->adapter, &limits);
    const WGPUFeatureName timestamps = WGPUFeatureName_TimestampQuery;
    WGPUDeviceDescriptor desc = {
        .requiredFeatureCount =
            gpu->owner->timed && wgpuAdapterHasFeature(gpu->adapter, timestamps),
        .requiredFeatures = &timestamps,
        .requiredLimits = &limits,
        .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_lost},
        .uncapturedErrorCallbackInfo = {.callback = on_stray_error},
    };
    wgpuAdapterRequestDevice(gpu->adapter, &desc,
                             (WGPURequestDeviceCallbackInfo){
                                 .mode = WGPUCallbackMode_AllowSpontaneous,
                                 .callback = on_device,
                                 .userdata1 = gpu,
                             });
    return pen_device_check(gpu->owner);
}

void pen_platform_close(pen_webgpu *gpu) {
    (void)gpu; /* no native callback outlives the call that waits for it */
}

void pen_platform_describe(pen_webgpu *gpu) {
    gpu->owner->info = pen_adapter_describe(gpu->adapter);
    WGPULimits limits = {0};
    wgpuDeviceGetLimits(gpu->device, &limits);
    gpu->owner->limits = (pen_device_limits){
        .buffer_bytes = limits.maxBufferSize,
        .binding_bytes = limits.maxStorageBufferBindingSize,
        .storage_buffers = limits.maxStorageBuffersPerShaderStage,
        .texture_size = limits.maxTextureDimension2D,
        .texture_layers = limits.maxTextureArrayLayers,
    };
}

void pen_platform_watch_errors(pen_webgpu *gpu) {
    wgpuDevicePushErrorScope(gpu->device, WGPUErrorFilter_Validation);
    wgpuDevicePushErrorScope(gpu->device, WGPUErrorFilter_OutOfMemory);
}

static void on_scope(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message,
                     void *gpu, void *unused) {
    (void)status, (void)unused;
    report(gpu, type, message);
}

void pen_platform_collect_errors(pen_webgpu *gpu) {
    WGPUPopErrorScopeCallbackInfo callback = {
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_scope, .userdata1 = gpu};
    wgpuDevicePopErrorScope(gpu->device, callback);
    wgpuDevicePopErrorScope(gpu->device, callback);
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *context,
                      void *unused) {
    (void)unused;
    pen_webgpu *gpu = context;
    gpu->readback = status == WGPUMapAsyncStatus_Success ? PEN_READ_ARRIVED : PEN_READ_IDLE;
    if (status != WGPUMapAsyncStatus_Success)
        pen_device_fail(gpu->owner, PEN_ERROR_DEVICE_LOST, "%s was lost: %.*s",
                        gpu->owner->info.name, length_of(message), message.data);
}

void pen_platform_map(pen_webgpu *gpu, WGPUBuffer buffer, size_t bytes) {
    wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, bytes,
                       (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                   .callback = on_mapped,
                                                   .userdata1 = gpu});
}

void pen_platform_poll(pen_webgpu *gpu, bool block) {
    wgpuDevicePoll(gpu->device, block, NULL);
}

double pen_platform_nanoseconds_per_tick(const pen_webgpu *gpu) {
    return wgpuQueueGetTimestampPeriod(gpu->queue);
}
