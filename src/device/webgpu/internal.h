/* What the files of this folder share. */
#ifndef PEN_DEVICE_INTERNAL_H
#define PEN_DEVICE_INTERNAL_H

#include "device/webgpu/backend.h"
#include "device/webgpu/platform.h"
#include "device/webgpu/shader_source.h"

/* Steps lie this far apart in their uniform buffer, as WebGPU's default alignment demands. */
enum { PEN_STEP_STRIDE = 256, PEN_MOST_STEPS = 1024 };

typedef struct pen_pipeline {
    char *kernel;
    pen_features features; /* only those that the source tests */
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
pen_pipeline *pen_compute_pipeline(pen_webgpu *gpu, const char *kernel, pen_features features);
pen_pipeline *pen_render_pipeline(pen_webgpu *gpu, const pen_draw *draw, WGPUTextureFormat color,
                                  WGPUTextureFormat depth);
void pen_pipelines_unbind(pen_webgpu *gpu);
void pen_pipelines_release(pen_webgpu *gpu);

/* True, and a failure, in a forked child, which must leave the handles alone. */
bool pen_webgpu_is_inherited(pen_webgpu *gpu);
/* Call before any WebGPU function that can fail. False after a failure. */
bool pen_webgpu_watch(pen_webgpu *gpu);
/* Learns of the errors so far. False if there was one. */
bool pen_webgpu_collect(pen_webgpu *gpu);

/* A new view. */
WGPUTextureView pen_webgpu_view(const pen_resource *resource, bool srgb);
void pen_webgpu_discard_commands(pen_webgpu *gpu);

/* The entries of its pen_backend. */
void pen_webgpu_make_buffer(pen_device *device, pen_resource *resource, pen_buffer_use use);
void pen_webgpu_make_texture(pen_device *device, pen_resource *resource);
void pen_webgpu_release(pen_device *device, pen_resource *resource);
void pen_webgpu_write(pen_device *device, const pen_resource *buffer, uint64_t offset,
                      const void *data, size_t bytes);
void pen_webgpu_write_texture(pen_device *device, const pen_resource *texture, uint32_t level,
                              pen_texel_place origin, uint32_t width, uint32_t height,
                              const void *texels);
void pen_webgpu_compile_begin(pen_device *device, const pen_kernel *kernels, size_t count);
void pen_webgpu_compile_end(pen_device *device);
void pen_webgpu_dispatch(pen_device *device, const pen_dispatch *dispatch);
void pen_webgpu_clear(pen_device *device, const pen_resource *buffer, uint64_t offset,
                      uint64_t bytes);
void pen_webgpu_submit(pen_device *device);
void pen_webgpu_read_reserve(pen_device *device, uint64_t bytes);
void pen_webgpu_read_copy(pen_device *device, const pen_resource *buffer, uint64_t at,
                          uint64_t bytes);
void pen_webgpu_read_begin(pen_device *device);
const unsigned char *pen_webgpu_read_poll(pen_device *device, bool block);
void pen_webgpu_read_end(pen_device *device, pen_frame_stats *stats);

#endif
