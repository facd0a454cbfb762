/* One mappable buffer brings back the passes' timestamps and then the caller's bytes. */
#include "device/webgpu/internal.h"

#include <string.h>

enum { TIMESTAMP_BYTES = sizeof(uint64_t) * 2 * PEN_MOST_TIMED };

void pen_webgpu_read_reserve(pen_device *device, uint64_t bytes) {
    pen_webgpu *gpu = device->state;
    pen_device_buffer_for(device, "readback", TIMESTAMP_BYTES + bytes, PEN_BUFFER_READBACK);
    gpu->read_bytes = TIMESTAMP_BYTES + (size_t)bytes;
}

static void copy_to(pen_device *device, const pen_resource *from, uint64_t at, uint64_t bytes) {
    const pen_resource *to = pen_device_require(device, "readback");
    if (to)
        wgpuCommandEncoderCopyBufferToBuffer(pen_webgpu_encoder(device), from->handle, 0,
                                             to->handle, at, bytes);
}

void pen_webgpu_read_copy(pen_device *device, const pen_resource *buffer, uint64_t at,
                          uint64_t bytes) {
    copy_to(device, buffer, TIMESTAMP_BYTES + at, bytes);
}

static void copy_timestamps(pen_device *device) {
    const pen_webgpu *gpu = device->state;
    pen_device_buffer_for(device, "timestamps", TIMESTAMP_BYTES, PEN_BUFFER_TIMESTAMPS);
    const pen_resource *resolved = pen_device_require(device, "timestamps");
    if (!resolved)
        return;
    wgpuCommandEncoderResolveQuerySet(pen_webgpu_encoder(device), gpu->timestamps, 0,
                                      2 * gpu->timed_count, resolved->handle, 0);
    copy_to(device, resolved, 0, TIMESTAMP_BYTES);
}

void pen_webgpu_read_begin(pen_device *device) {
    pen_webgpu *gpu = device->state;
    if (gpu->timed_count)
        copy_timestamps(device);
    pen_webgpu_submit(device);
    if (device->failure)
        return;
    gpu->readback = PEN_READ_WAITING;
    pen_platform_map(gpu, pen_device_find(device, "readback")->handle, gpu->read_bytes);
}

const unsigned char *pen_webgpu_read_poll(pen_device *device, bool block) {
    pen_webgpu *gpu = device->state;
    if (!pen_webgpu_is_inherited(gpu) && gpu->readback == PEN_READ_WAITING)
        pen_platform_poll(gpu, block);
    if (device->failure || gpu->readback != PEN_READ_ARRIVED)
        return NULL;
    WGPUBuffer buffer = pen_device_find(device, "readback")->handle;
    gpu->mapped = wgpuBufferGetConstMappedRange(buffer, 0, gpu->read_bytes);
    return gpu->mapped + TIMESTAMP_BYTES;
}

void pen_webgpu_read_end(pen_device *device, pen_frame_stats *stats) {
    pen_webgpu *gpu = device->state;
    for (size_t i = 0; stats && i < gpu->timed_count; i++) {
        uint64_t ticks[2];
        memcpy(ticks, gpu->mapped + i * sizeof ticks, sizeof ticks);
        double elapsed = ticks[1] > ticks[0] ? (double)(ticks[1] - ticks[0]) : 0;
        pen_stats_add_pass_time(stats, gpu->timed_names[i],
                                elapsed * pen_platform_nanoseconds_per_tick(gpu) * 1e-6);
    }
    wgpuBufferUnmap(pen_device_find(gpu->owner, "readback")->handle);
    gpu->timed_count = 0;
    gpu->readback = PEN_READ_IDLE;
}
