/* A device, its named resources, and the commands recorded for it.
 *
 * Shaders ask for resources by name (see shader_source.h), so a pass only sizes what it needs and
 * dispatches. The first failure sticks: later calls do nothing, and pen_device_submit() reports it.
 * Nothing is submitted after a failure, since wgpu-native would abort the process. */
#ifndef PEN_DEVICE_DEVICE_H
#define PEN_DEVICE_DEVICE_H

#include "base/array.h"
#include "base/parallel.h"
#include "device/webgpu/webgpu_bridge.h"

#include <stdbool.h>

enum { PEN_DEVICE_NAME_SIZE = 32, PEN_DEVICE_STEP_SIZE = 80, PEN_DEVICE_MOST_TIMED = 256 };

typedef struct pen_device_limits {
    uint64_t buffer_bytes, binding_bytes;
    uint32_t storage_buffers; /* in one shader */
    uint32_t texture_size, texture_layers;
} pen_device_limits;

typedef struct pen_texture_shape {
    WGPUTextureFormat format;
    uint32_t width, height;
    uint32_t layers; /* 0 for a plain 2D texture, else an array */
    uint32_t levels; /* 0 means 1 */
    uint32_t usage;  /* WGPUTextureUsage bits beside TextureBinding, CopySrc and CopyDst */
    bool srgb_view;  /* RGBA8Unorm only: shaders may also bind it as NAME:srgb */
} pen_texture_shape;

typedef struct pen_resource {
    char name[PEN_DEVICE_NAME_SIZE];
    uint64_t bytes;
    WGPUBuffer buffer;
    WGPUTexture texture;
    WGPUTextureView view;
    pen_texture_shape shape;
} pen_resource;

typedef enum pen_device_wait {
    PEN_DEVICE_IDLE,
    PEN_DEVICE_WAITING,
    PEN_DEVICE_ARRIVED
} pen_device_wait;

typedef struct pen_device {
    WGPUInstance instance; /* NULL on a host's device */
    WGPUAdapter adapter;
    WGPUDevice device;
    WGPUQueue queue;
    void *platform; /* the platform's own */
    pen_adapter_info info;
    pen_device_limits limits;
    pen_logger logger;
    bool ready, timed, watching_errors;

    pen_result failure;
    char failure_text[1024];

    PEN_ARRAY(pen_resource *) resources;
    PEN_ARRAY(struct pen_pipeline *) pipelines;
    size_t compiling; /* how many of the last pipelines are still under way */
    pen_task *compiler;
    WGPUSampler sampler; /* linear, clamped */

    WGPUCommandEncoder encoder;
    WGPUComputePassEncoder compute;
    unsigned char *steps; /* the values of `step` for the commands recorded so far */
    uint32_t step_count;
    pen_device_wait readback;
    size_t read_bytes;
    const unsigned char *mapped;

    WGPUQuerySet timestamps;
    const char *pass_name, *timed_names[PEN_DEVICE_MOST_TIMED];
    uint32_t timed_count;

    uint64_t uploaded_bytes, allocated_bytes;
    uint32_t allocations, compilations, draw_calls;
} pen_device;

/* ---- Device (device.c). `gpu` starts zeroed, and must not move. ---- */

pen_result pen_device_open_begin(pen_device *gpu, const char *adapter, bool timed);
/* Sets gpu->ready once the device is there; natively, the first call does. */
pen_result pen_device_open_poll(pen_device *gpu);
pen_result pen_device_adopt(pen_device *gpu, WGPUAdapter adapter, WGPUDevice device, bool timed);
void pen_device_close(pen_device *gpu);
/* It may cut long loops short, and compile a shader anew for each value of a uniform. Version 26 is
 * the first that is known to do neither. */
bool pen_device_is_old_lavapipe(const pen_device *gpu);

void pen_device_fail(pen_device *gpu, pen_result code, const char *format, ...) PEN_PRINTF(3);
/* The failure so far, with its message set for pen_last_error(). */
pen_result pen_device_check(const pen_device *gpu);
/* Drops recorded commands and all resources, and forgets any failure but a lost device. */
void pen_device_recover(pen_device *gpu);

/* ---- Resources (resources.c) ---- */

/* NULL if there is none of that name. */
pen_resource *pen_device_find(const pen_device *gpu, const char *name);
/* The same, but a missing one is a failure, and after any failure it gives NULL. */
const pen_resource *pen_device_require(pen_device *gpu, const char *name);
/* Makes sure that the storage buffer holds `bytes`. True if it is new, and so all zeros. It never
 * shrinks, and grows with an eighth to spare. */
bool pen_device_buffer(pen_device *gpu, const char *name, uint64_t bytes);
/* Makes sure that the texture has this shape. True if it is new. */
bool pen_device_texture(pen_device *gpu, const char *name, pen_texture_shape shape);
void pen_device_drop(pen_device *gpu, const char *name);
/* Writes take effect before all commands that are not yet submitted, whenever those were recorded.
 * Offsets and sizes are multiples of 4. */
void pen_device_write(pen_device *gpu, const char *name, uint64_t offset, const void *data,
                      size_t bytes);
void pen_device_write_uniform(pen_device *gpu, const char *name, const void *data, size_t bytes);
/* `origin.z` is the layer; rows are tightly packed. */
void pen_device_write_texture(pen_device *gpu, const char *name, uint32_t level,
                              WGPUOrigin3D origin, uint32_t width, uint32_t height,
                              const void *texels);

/* ---- Pipelines (pipelines.c) ---- */

typedef struct pen_kernel {
    const char *name; /* see pen_device_dispatch() */
    uint32_t features;
    bool needed;
} pen_kernel;

/* Starts to compile the needed kernels that are not there yet, in order, on other threads. */
void pen_device_compile_begin(pen_device *gpu, const pen_kernel *kernels, size_t count);
/* Waits for them. It must come before control returns to the host, or that would get their errors.
 */
void pen_device_compile_end(pen_device *gpu);

/* ---- Commands (commands.c) ---- */

/* Names the commands that follow, for the timings. `name` must last. */
void pen_device_pass(pen_device *gpu, const char *name);
/* `kernel` is "file.wgsl", whose entry point is main, or "file.wgsl:entry". It is compiled on first
 * use, once for each combination of the FEATURE_* bits that it tests. `step` is NULL or
 * PEN_DEVICE_STEP_SIZE bytes, which the shader reads as its uniform of the name `current`. */
void pen_device_dispatch(pen_device *gpu, const char *kernel, uint32_t features, const void *step,
                         uint32_t groups_x, uint32_t groups_y);
/* The same, with the counts of groups from the start of a buffer. */
void pen_device_dispatch_indirect(pen_device *gpu, const char *kernel, uint32_t features,
                                  const void *step, const char *counts);

/* A draw of a shader's `vertex` and `fragment` entry points, without vertex buffers. */
typedef struct pen_draw {
    const char *shader;
    uint32_t features;
    WGPUPrimitiveTopology topology;
    WGPUCullMode cull;
    WGPUCompareFunction depth_test;
    uint32_t vertex_count;
    const char *indirect; /* if set, the counts come from this entry of that buffer */
    uint32_t indirect_index;
} pen_draw;

typedef struct pen_draw_target {
    WGPUTextureView color, depth; /* both are cleared to 0; depth may be NULL */
    WGPUTextureFormat color_format, depth_format;
} pen_draw_target;

void pen_device_draw(pen_device *gpu, const pen_draw_target *target, const pen_draw *draws,
                     size_t count, const void *step);
/* For copies and clears; NULL after a failure. */
WGPUCommandEncoder pen_device_encoder(pen_device *gpu);
void pen_device_clear(pen_device *gpu, const char *name, uint64_t offset, uint64_t bytes);
pen_result pen_device_submit(pen_device *gpu);

/* ---- Reading back (readback.c): reserve, copy, begin, poll until the bytes come, end. ---- */

void pen_device_read_reserve(pen_device *gpu, uint64_t bytes);
/* Copies the start of a buffer to `at` in the bytes to come. */
void pen_device_read_copy(pen_device *gpu, const char *name, uint64_t at, uint64_t bytes);
/* Submits. */
pen_result pen_device_read_begin(pen_device *gpu);
/* *bytes stays NULL until they are there. Only a native caller may `block`. */
pen_result pen_device_read_poll(pen_device *gpu, bool block, const unsigned char **bytes);
/* Adds the times of the passes since the last read to `stats`, if that is not NULL. */
void pen_device_read_end(pen_device *gpu, pen_frame_stats *stats);
/* All of the above for the start of one buffer, blocking. */
pen_result pen_device_read(pen_device *gpu, const char *name, void *data, size_t bytes);

#endif
