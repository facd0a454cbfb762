/* Chooses the back end. */
#include "device/webgpu/backend.h"

pen_result pen_device_open_begin(pen_device *device, const char *adapter, bool timed) {
    device->timed = timed;
    return pen_webgpu_open(device, adapter);
}
