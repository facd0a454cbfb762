/* A browser has one back end. */
#include "device/webgpu/backend.h"

pen_result pen_device_open_begin(pen_device *device, const char *adapter, bool timed) {
    device->timed = timed;
    return pen_webgpu_open(device, adapter, NULL, NULL);
}

pen_result pen_device_for_host(pen_device *device, pen_device **webgpu) {
    *webgpu = device;
    return PEN_OK;
}

void pen_device_share_texture(pen_device *device, const char *name) {
    (void)device, (void)name;
}
