/* All that differs between wgpu-native and the browser. */
#ifndef PEN_DEVICE_PLATFORM_H
#define PEN_DEVICE_PLATFORM_H

#include "device/device.h"

#ifdef __EMSCRIPTEN__
#define PEN_CAN_BLOCK false
#else
#define PEN_CAN_BLOCK true
#endif

/* Starts to fill gpu->instance, ->adapter and ->device, asking for the adapter's own limits, and
 * for timestamps if gpu->timed and it has them. Errors that come later go to pen_device_fail(). */
pen_result pen_platform_open(pen_device *gpu, const char *adapter);
/* After this, no callback touches `gpu`. Also for a host's device, which was never opened. */
void pen_platform_close(pen_device *gpu);
/* Fills gpu->info and gpu->limits from the adapter and the device. */
void pen_platform_describe(pen_device *gpu);

/* Errors between these two go to pen_device_fail(), natively at once, and not to the host. */
void pen_platform_watch_errors(pen_device *gpu);
void pen_platform_collect_errors(pen_device *gpu);

/* Maps a buffer for reading, and later sets gpu->readback to PEN_DEVICE_ARRIVED or fails. */
void pen_platform_map(pen_device *gpu, WGPUBuffer buffer, size_t bytes);
/* Lets callbacks run. */
void pen_platform_poll(pen_device *gpu, bool block);
double pen_platform_nanoseconds_per_tick(const pen_device *gpu);

#endif
