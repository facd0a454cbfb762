/* A joined shader, with its bindings as WebGPU describes them. */
#ifndef PEN_DEVICE_SHADER_SOURCE_H
#define PEN_DEVICE_SHADER_SOURCE_H

#include "device/device.h"
#include "device/shader_join.h"
#include "device/webgpu/webgpu_bridge.h"

typedef struct pen_binding {
    char resource[PEN_DEVICE_NAME_SIZE];
    WGPUBindGroupLayoutEntry layout;
    bool is_srgb;
    uint32_t page;  /* which one this is */
    uint32_t pages; /* 0 unless the buffer is paged */
} pen_binding;

typedef struct pen_shader_source {
    PEN_ARRAY(char) text; /* ends with a NUL; the caller frees it */
    pen_features tested_features;
    pen_binding bindings[PEN_MOST_BINDINGS];
    uint32_t binding_count;
} pen_shader_source;

/* A `file` that holds a line break is taken as the text itself, which is how tests bring theirs. */
pen_result pen_shader_assemble(const pen_device *gpu, const char *file, pen_features features,
                               pen_shader_source *source);

#endif
