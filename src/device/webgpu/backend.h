/* The WebGPU back end: how to open it, and what penumbra_webgpu.h needs of it. */
#ifndef PEN_DEVICE_WEBGPU_BACKEND_H
#define PEN_DEVICE_WEBGPU_BACKEND_H

#include "device/device.h"
#include "device/webgpu/webgpu_bridge.h"

/* As pen_device_open_begin(). A browser goes by `wanted`; natively, the handles are the choice. */
pen_result pen_webgpu_open(pen_device *device, const char *wanted, WGPUInstance instance,
                           WGPUAdapter adapter);
/* Opens it on a host's device, ready at once. */
pen_result pen_webgpu_adopt(pen_device *device, WGPUAdapter adapter, WGPUDevice handle, bool timed);

typedef struct pen_webgpu_handles {
    WGPUInstance instance; /* NULL on a host's device */
    WGPUAdapter adapter;
    WGPUDevice device;
} pen_webgpu_handles;

/* All NULL for another back end. The functions below it need this one. */
pen_webgpu_handles pen_webgpu_handles_of(const pen_device *device);

/* For copies; NULL after a failure. A texture resource's handle is its WGPUTexture. */
WGPUCommandEncoder pen_webgpu_encoder(pen_device *device);
/* As pen_device_draw(), into the first level of any textures. `depth` may be NULL. */
void pen_webgpu_draw(pen_device *device, WGPUTexture color, WGPUTexture depth,
                     const pen_draw *draws, size_t count, const void *step);

#endif
