/* All that differs between wgpu-native and the browser. */
#ifndef PEN_DEVICE_PLATFORM_H
#define PEN_DEVICE_PLATFORM_H

#include "device/webgpu/state.h"

/* Starts to fill gpu->instance, ->adapter and ->device, asking for the adapter's own limits, and
 * for timestamps if gpu->owner->timed and it has them. Errors that come later go to
 * pen_device_fail(). */
pen_result pen_platform_open(pen_webgpu *gpu, const char *adapter);
/* After this, no callback touches `gpu`. Also for a host's device, which was never opened. */
void pen_platform_close(pen_webgpu *gpu);
/* Fills gpu->owner->info and gpu->owner->limits from the adapter and the device. */
void pen_platform_describe(pen_webgpu *gpu);

/* Errors between these two go to pen_device_fail(), natively at once, and not to the host. */
void pen_platform_watch_errors(pen_webgpu *gpu);
void pen_platform_collect_errors(pen_webgpu *gpu);

/* Maps a buffer for reading, and later sets gpu->readback to PEN_READ_ARRIVED or fails. */
void pen_platform_map(pen_webgpu *gpu, WGPUBuffer buffer, size_t bytes);
/* Lets callbacks run. */
void pen_platform_poll(pen_webgpu *gpu, bool block);
double pen_platform_nanoseconds_per_tick(const pen_webgpu *gpu);

#endif
