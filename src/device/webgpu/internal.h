/* What the files of this folder share. */
#ifndef PEN_DEVICE_INTERNAL_H
#define PEN_DEVICE_INTERNAL_H

#include "device/webgpu/platform.h"
#include "device/webgpu/shader_source.h"

/* Steps lie this far apart in their uniform buffer, as WebGPU's default alignment demands. */
enum { PEN_STEP_STRIDE = 256, PEN_MOST_STEPS = 1024 };

/* Old lavapipe reads uniforms as storage. */
#define PEN_UNIFORM_USAGE                                                                          \
    (WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst)

typedef struct pen_pipeline {
    char *kernel;
    uint32_t features; /* only those that the source tests */
    pen_shader_source source;
    pen_draw draw; /* its state, if it is a render pipeline */
    WGPUTextureFormat color_format, depth_format;
    WGPUBindGroupLayout layout;
    WGPUBindGroup group; /* NULL until it is used, and again after any resource changed */
    WGPUComputePipeline compute;
    WGPURenderPipeline render;
    bool has_step;
} pen_pipeline;

/* Each returns a pipeline with its bind group, or NULL after a failure. */
pen_pipeline *pen_compute_pipeline(pen_device *gpu, const char *kernel, uint32_t features);
pen_pipeline *pen_render_pipeline(pen_device *gpu, const pen_draw *draw,
                                  const pen_draw_target *target);
void pen_pipelines_unbind(pen_device *gpu);
void pen_pipelines_release(pen_device *gpu);

/* Call before any WebGPU function that can fail. False after a failure. */
bool pen_device_watch(pen_device *gpu);
/* Learns of the errors so far. False if there was one. */
bool pen_device_collect(pen_device *gpu);

bool pen_device_buffer_for(pen_device *gpu, const char *name, uint64_t bytes, uint32_t usage);
/* A new view; `which` is as pen_binding.view. */
WGPUTextureView pen_device_view(const pen_resource *resource, int which);
void pen_device_drop_all(pen_device *gpu);
void pen_device_discard_commands(pen_device *gpu);

#endif
