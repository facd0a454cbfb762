/* Finds wgpu-native's adapters. */
#ifndef PEN_DEVICE_ADAPTERS_NATIVE_H
#define PEN_DEVICE_ADAPTERS_NATIVE_H

#include "base/error.h"
#include "device/webgpu/webgpu_bridge.h"

enum { PEN_MOST_ADAPTERS = 64 };

typedef struct pen_adapter_entry {
    WGPUAdapter handle;
    pen_adapter_info info;
} pen_adapter_entry;

typedef struct pen_adapter_list {
    WGPUInstance instance;
    size_t count;
    pen_adapter_entry entries[PEN_MOST_ADAPTERS + 1]; /* with room for the CPU's */
} pen_adapter_list;

/* Best first. The list is empty after a failure; release it either way. */
pen_result pen_webgpu_list_adapters(pen_adapter_list *list);
void pen_webgpu_release_adapters(pen_adapter_list *list);
pen_adapter_info pen_adapter_describe(WGPUAdapter adapter);

#endif
