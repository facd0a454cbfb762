/* The browser's WebGPU. Every answer comes from the page's event loop, after the call that asked
 * for it has returned, and perhaps after the renderer has gone. */
#include "device/webgpu/platform.h"

#include <emscripten/em_js.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What callbacks hold in place of the pen_webgpu, which they may outlive. */
typedef struct mailbox {
    pen_webgpu *gpu; /* NULL once it is closed */
    uint32_t references;
    uint32_t scopes_pending, maps_pending;
    bool map_answered, map_failed;
} mailbox;

/* Emscripten 4.0.9 reads this from the adapter itself, where browsers no longer have it. */
/* clang-format off */
EM_JS(bool, pen_web_adapter_is_software, (WGPUAdapter adapter), {
    return !!WebGPU.mgrAdapter.get(adapter).info.isFallbackAdapter;
})
/* clang-format on */

/* A reference for one callback, or NULL after a failure. */
static mailbox *hold(pen_webgpu *gpu) {
    mailbox *box = gpu->platform;
    if (!box) {
        box = gpu->platform = calloc(1, sizeof *box);
        if (!box) {
            pen_device_fail(gpu->owner, PEN_ERROR_OUT_OF_MEMORY, "out of memory");
            return NULL;
        }
        *box = (mailbox){.gpu = gpu, .references = 1};
    }
    box->references++;
    return box;
}

static void release(mailbox *box) {
    if (!--box->references)
        free(box);
}

static void on_lost(WGPUDeviceLostReason reason, const char *message, void *user) {
    (void)reason;
    mailbox *box = user;
    if (box->gpu)
        pen_device_fail(box->gpu->owner, PEN_ERROR_DEVICE_LOST, "the device was lost: %s", message);
    release(box);
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, const char *message,
                      void *user) {
    mailbox *box = user;
    if (status != WGPURequestDeviceStatus_Success) {
        if (box->gpu)
            pen_device_fail(box->gpu->owner, PEN_ERROR_GPU, "the browser refused a device: %s",
                            message);
        release(box);
    } else if (box->gpu) {
        box->gpu->device = device; /* the reference passes to on_lost() */
    } else {
        wgpuDeviceDestroy(device);
        wgpuDeviceRelease(device);
    }
}

static void request_device(mailbox *box) {
    WGPUAdapter adapter = box->gpu->adapter;
    WGPUSupportedLimits supported = {0};
    wgpuAdapterGetLimits(adapter, &supported);
    WGPURequiredLimits required = {.limits = supported.limits};
    /* Browsers have dropped this limit, and refuse a request that names it. */
    required.limits.maxInterStageShaderComponents = WGPU_LIMIT_U32_UNDEFINED;
    WGPUFeatureName timestamps = WGPUFeatureName_TimestampQuery;
    WGPUDeviceDescriptor desc = {
        .label = "Penumbra",
        .requiredFeatureCount =
            box->gpu->owner->timed && wgpuAdapterHasFeature(adapter, timestamps),
        .requiredFeatures = &timestamps,
        .requiredLimits = &required,
        .deviceLostCallback = on_lost,
        .deviceLostUserdata = box,
    };
    wgpuAdapterRequestDevice(adapter, &desc, on_device, box);
}

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, const char *message,
                       void *user) {
    mailbox *box = user;
    if (status != WGPURequestAdapterStatus_Success) {
        if (box->gpu)
            pen_device_fail(box->gpu->owner, PEN_ERROR_NO_ADAPTER, "%s", message);
    } else if (box->gpu) {
        box->gpu->adapter = adapter;
        request_device(box);
        return;
    } else {
        wgpuAdapterRelease(adapter);
    }
    release(box);
}

pen_result pen_platform_open(pen_webgpu *gpu, const char *adapter) {
    bool software = adapter && !strcmp(adapter, "software");
    if (adapter && !software && strcmp(adapter, "auto") != 0)
        return pen_fail(PEN_ERROR_NO_ADAPTER,
                        "a browser offers the adapters \"auto\" and \"software\", not \"%s\"",
                        adapter);
    mailbox *box = hold(gpu);
    if (box) {
        WGPURequestAdapterOptions options = {.powerPreference = WGPUPowerPreference_HighPerformance,
                                             .forceFallbackAdapter = software};
        gpu->instance = wgpuCreateInstance(NULL);
        wgpuInstanceRequestAdapter(gpu->instance, &options, on_adapter, box);
    }
    return pen_device_check(gpu->owner);
}

void pen_platform_close(pen_webgpu *gpu) {
    mailbox *box = gpu->platform;
    gpu->platform = NULL;
    if (box) {
        box->gpu = NULL;
        release(box);
    }
}

pen_result pen_list_adapters(pen_adapter_info *infos, size_t capacity, size_t *count) {
    (void)infos, (void)capacity, (void)count;
    return pen_fail(PEN_ERROR_UNSUPPORTED, "a browser does not list its adapters");
}

void pen_platform_describe(pen_webgpu *gpu) {
    WGPUAdapterInfo about = {0};
    wgpuAdapterGetInfo(gpu->adapter, &about);
    pen_adapter_info *info = &gpu->owner->info;
    /* Browsers do not tell a discrete GPU from an integrated one. */
    *info = (pen_adapter_info){.struct_size = sizeof *info,
                               .kind = pen_web_adapter_is_software(gpu->adapter)
                                           ? PEN_ADAPTER_SOFTWARE
                                           : PEN_ADAPTER_INTEGRATED,
                               .backend = "WebGPU"};
    snprintf(info->name, sizeof info->name, "%s %s", about.vendor, about.architecture);
    snprintf(info->driver, sizeof info->driver, "%s", about.description);
    wgpuAdapterInfoFreeMembers(about);

    WGPUSupportedLimits device = {0};
    wgpuDeviceGetLimits(gpu->device, &device);
    gpu->owner->limits =
        (pen_device_limits){.buffer_bytes = device.limits.maxBufferSize,
                            .binding_bytes = device.limits.maxStorageBufferBindingSize,
                            .storage_buffers = device.limits.maxStorageBuffersPerShaderStage,
                            .texture_size = device.limits.maxTextureDimension2D,
                            .texture_layers = device.limits.maxTextureArrayLayers};
}

/* Bytes count as arrived only once the commands that made them are known to have been valid. */
static void deliver_map(mailbox *box) {
    if (!box->map_answered || box->scopes_pending || box->maps_pending)
        return;
    box->map_answered = false;
    if (!box->gpu || box->gpu->readback != PEN_READ_WAITING)
        return;
    if (!box->map_failed)
        box->gpu->readback = PEN_READ_ARRIVED;
    else if (!box->gpu->owner->failure)
        pen_device_fail(box->gpu->owner, PEN_ERROR_DEVICE_LOST,
                        "the device was lost during a frame");
}

static void on_scope(WGPUErrorType type, const char *message, void *user) {
    mailbox *box = user;
    if (box->gpu && type == WGPUErrorType_OutOfMemory)
        pen_device_fail(box->gpu->owner, PEN_ERROR_OUT_OF_MEMORY, "the device is out of memory");
    else if (box->gpu && type == WGPUErrorType_Validation)
        pen_device_fail(box->gpu->owner, PEN_ERROR_GPU, "%s", message);
    box->scopes_pending--;
    deliver_map(box);
    release(box);
}

static const WGPUErrorFilter filters[] = {WGPUErrorFilter_Validation, WGPUErrorFilter_OutOfMemory};

void pen_platform_watch_errors(pen_webgpu *gpu) {
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++)
        wgpuDevicePushErrorScope(gpu->device, filters[i]);
}

void pen_platform_collect_errors(pen_webgpu *gpu) {
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        mailbox *box = hold(gpu);
        if (!box)
            return;
        box->scopes_pending++;
        wgpuDevicePopErrorScope(gpu->device, on_scope, box);
    }
}

static void on_mapped(WGPUBufferMapAsyncStatus status, void *user) {
    mailbox *box = user;
    box->maps_pending--;
    box->map_answered = true;
    box->map_failed = status != WGPUBufferMapAsyncStatus_Success;
    deliver_map(box);
    release(box);
}

void pen_platform_map(pen_webgpu *gpu, WGPUBuffer buffer, size_t bytes) {
    mailbox *box = hold(gpu);
    if (!box)
        return;
    box->maps_pending++;
    wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, bytes, on_mapped, box);
}

void pen_platform_poll(pen_webgpu *gpu, bool block) {
    (void)gpu, (void)block;
}

double pen_platform_nanoseconds_per_tick(const pen_webgpu *gpu) {
    (void)gpu;
    return 1;
}
