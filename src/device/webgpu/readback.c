/* One mappable buffer brings back the passes' timestamps and then the caller's bytes. */
#include "device/webgpu/internal.h"

#include <stdio.h>
#include <string.h>

enum { TIMESTAMP_BYTES = sizeof(uint64_t) * 2 * PEN_DEVICE_MOST_TIMED };

void pen_device_read_reserve(pen_device *gpu, uint64_t bytes) {
    pen_device_buffer_for(gpu, "readback", TIMESTAMP_BYTES + bytes,
                          WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
    gpu->read_bytes = TIMESTAMP_BYTES + (size_t)bytes;
}

static void copy_to(pen_device *gpu, const char *name, uint64_t at, uint64_t bytes) {
    const pen_resource *from = pen_device_require(gpu, name),
                       *to = pen_device_require(gpu, "readback");
    if (from && to)
        wgpuCommandEncoderCopyBufferToBuffer(pen_device_encoder(gpu), from->buffer, 0, to->buffer,
                                             at, bytes);
}

void pen_device_read_copy(pen_device *gpu, const char *name, uint64_t at, uint64_t bytes) {
    copy_to(gpu, name, TIMESTAMP_BYTES + at, bytes);
}

static void copy_timestamps(pen_device *gpu) {
    pen_device_buffer_for(gpu, "timestamps", TIMESTAMP_BYTES,
                          WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc);
    const pen_resource *resolved = pen_device_require(gpu, "timestamps");
    if (resolved)
        wgpuCommandEncoderResolveQuerySet(pen_device_encoder(gpu), gpu->timestamps, 0,
                                          2 * gpu->timed_count, resolved->buffer, 0);
    copy_to(gpu, "timestamps", 0, TIMESTAMP_BYTES);
}

pen_result pen_device_read_begin(pen_device *gpu) {
    if (gpu->timed_count)
        copy_timestamps(gpu);
    PEN_TRY(pen_device_submit(gpu));
    gpu->readback = PEN_DEVICE_WAITING;
    pen_platform_map(gpu, pen_device_find(gpu, "readback")->buffer, gpu->read_bytes);
    return pen_device_check(gpu);
}

pen_result pen_device_read_poll(pen_device *gpu, bool block, const unsigned char **bytes) {
    *bytes = NULL;
    if (gpu->readback == PEN_DEVICE_WAITING && !gpu->failure)
        pen_platform_poll(gpu, block);
    PEN_TRY(pen_device_check(gpu));
    if (gpu->readback == PEN_DEVICE_ARRIVED) {
        WGPUBuffer buffer = pen_device_find(gpu, "readback")->buffer;
        gpu->mapped = wgpuBufferGetConstMappedRange(buffer, 0, gpu->read_bytes);
        *bytes = gpu->mapped + TIMESTAMP_BYTES;
    }
    return PEN_OK;
}

static void add_pass_time(pen_frame_stats *stats, const char *name, double ms) {
    uint32_t i = 0;
    while (i < stats->pass_count && strcmp(stats->pass_names[i], name) != 0)
        i++;
    if (i == PEN_MAX_TIMED_PASSES)
        return;
    if (i == stats->pass_count)
        snprintf(stats->pass_names[stats->pass_count++], sizeof *stats->pass_names, "%s", name);
    stats->pass_ms[i] += (float)ms;
}

void pen_device_read_end(pen_device *gpu, pen_frame_stats *stats) {
    for (size_t i = 0; stats && i < gpu->timed_count; i++) {
        uint64_t ticks[2];
        memcpy(ticks, gpu->mapped + i * sizeof ticks, sizeof ticks);
        double elapsed = ticks[1] > ticks[0] ? (double)(ticks[1] - ticks[0]) : 0;
        add_pass_time(stats, gpu->timed_names[i],
                      elapsed * pen_platform_nanoseconds_per_tick(gpu) * 1e-6);
    }
    wgpuBufferUnmap(pen_device_find(gpu, "readback")->buffer);
    gpu->timed_count = 0;
    gpu->readback = PEN_DEVICE_IDLE;
}

pen_result pen_device_read(pen_device *gpu, const char *name, void *data, size_t bytes) {
    pen_device_read_reserve(gpu, bytes);
    pen_device_read_copy(gpu, name, 0, bytes);
    PEN_TRY(pen_device_read_begin(gpu));
    const unsigned char *arrived = NULL;
    while (!arrived)
        PEN_TRY(pen_device_read_poll(gpu, true, &arrived));
    memcpy(data, arrived, bytes);
    pen_device_read_end(gpu, NULL);
    return PEN_OK;
}
