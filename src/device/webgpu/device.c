#include "device/webgpu/internal.h"

#include "device/webgpu/fork_guard.h"

bool pen_webgpu_is_inherited(pen_webgpu *gpu) {
    if (pen_fork_guard_tripped())
        pen_device_fail(gpu->owner, PEN_ERROR_DEVICE_LOST, PEN_FORKED_MESSAGE);
    return pen_fork_guard_tripped();
}

bool pen_webgpu_watch(pen_webgpu *gpu) {
    if (pen_webgpu_is_inherited(gpu))
        return false;
    if (!gpu->owner->failure && !gpu->watching_errors) {
        pen_platform_watch_errors(gpu);
        gpu->watching_errors = true;
    }
    return !gpu->owner->failure;
}

bool pen_webgpu_collect(pen_webgpu *gpu) {
    if (gpu->watching_errors)
        pen_platform_collect_errors(gpu);
    gpu->watching_errors = false;
    return !gpu->owner->failure;
}

static void usable(pen_device *device) {
    if (device->ready)
        pen_webgpu_watch(device->state);
}

static void open_poll(pen_device *device) {
    pen_webgpu *gpu = device->state;
    if (!gpu->device || gpu->queue)
        return;
    pen_fork_guard_exit();
    pen_platform_describe(gpu);
    pen_webgpu_watch(gpu);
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
    gpu->owner->timed =
        gpu->owner->timed && wgpuDeviceHasFeature(gpu->device, WGPUFeatureName_TimestampQuery);
    if (gpu->owner->timed) {
        WGPUQuerySetDescriptor queries = {.type = WGPUQueryType_Timestamp,
                                          .count = 2 * PEN_MOST_TIMED};
        gpu->timestamps = wgpuDeviceCreateQuerySet(gpu->device, &queries);
    }
    gpu->owner->ready = pen_webgpu_collect(gpu);
}

static void recover(pen_device *device) {
    pen_webgpu *gpu = device->state;
    if (pen_webgpu_is_inherited(gpu))
        return;
    pen_webgpu_discard_commands(gpu);
    /* A mapping's callback must not outlive what it points to. */
    if (gpu->readback == PEN_READ_WAITING)
        pen_platform_poll(gpu, PEN_CAN_BLOCK);
    gpu->readback = PEN_READ_IDLE;
    gpu->timed_count = 0;
    pen_webgpu_collect(gpu);
}

static void close_device(pen_device *device) {
    pen_webgpu *gpu = device->state;
    if (pen_webgpu_is_inherited(gpu))
        return;
    pen_pipelines_release(gpu);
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
    free(gpu);
}

static void draw(pen_device *device, const pen_resource *color, const pen_resource *depth,
                 const pen_draw *draws, size_t count, const void *step) {
    pen_webgpu_draw(device, color->handle, depth->handle, draws, count, step);
}

static const pen_backend backend = {
    .usable = usable,
    .open_poll = open_poll,
    .recover = recover,
    .close = close_device,
    .make_buffer = pen_webgpu_make_buffer,
    .make_texture = pen_webgpu_make_texture,
    .release = pen_webgpu_release,
    .write = pen_webgpu_write,
    .write_texture = pen_webgpu_write_texture,
    .compile_begin = pen_webgpu_compile_begin,
    .compile_end = pen_webgpu_compile_end,
    .dispatch = pen_webgpu_dispatch,
    .draw = draw,
    .clear = pen_webgpu_clear,
    .submit = pen_webgpu_submit,
    .read_reserve = pen_webgpu_read_reserve,
    .read_copy = pen_webgpu_read_copy,
    .read_begin = pen_webgpu_read_begin,
    .read_poll = pen_webgpu_read_poll,
    .read_end = pen_webgpu_read_end,
};

static pen_result attach(pen_device *device) {
    pen_webgpu *gpu = calloc(1, sizeof *gpu + (size_t)PEN_MOST_STEPS * PEN_STEP_STRIDE);
    if (!gpu)
        return pen_out_of_memory();
    gpu->owner = device;
    gpu->steps = (unsigned char *)(gpu + 1);
    device->backend = &backend;
    device->state = gpu;
    return PEN_OK;
}

pen_result pen_webgpu_open(pen_device *device, const char *wanted, WGPUInstance instance,
                           WGPUAdapter adapter) {
    PEN_TRY(attach(device));
    pen_webgpu *gpu = device->state;
    gpu->instance = instance;
    gpu->adapter = adapter;
    return pen_platform_open(gpu, wanted);
}

pen_result pen_webgpu_adopt(pen_device *device, WGPUAdapter adapter, WGPUDevice handle,
                            bool timed) {
    PEN_TRY(pen_fork_guard_begin());
    PEN_TRY(attach(device));
    pen_webgpu *gpu = device->state;
    wgpuAdapterAddRef(adapter);
    wgpuDeviceAddRef(handle);
    gpu->adapter = adapter;
    gpu->device = handle;
    device->timed = timed;
    return pen_device_open_poll(device);
}

pen_webgpu_handles pen_webgpu_handles_of(const pen_device *device) {
    if (device->backend != &backend)
        return (pen_webgpu_handles){0};
    const pen_webgpu *gpu = device->state;
    return (pen_webgpu_handles){gpu->instance, gpu->adapter, gpu->device};
}
