/* Finds and chooses among wgpu-native's adapters. */
#ifndef PEN_DEVICE_ADAPTERS_NATIVE_H
#define PEN_DEVICE_ADAPTERS_NATIVE_H

#include "device/webgpu/state.h"

/* Fills gpu->instance and gpu->adapter; `wanted` is as pen_renderer_desc.adapter. */
pen_result pen_adapter_choose(pen_webgpu *gpu, const char *wanted);
pen_adapter_info pen_adapter_describe(WGPUAdapter adapter);

#endif
