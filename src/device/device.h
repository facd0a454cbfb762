/* A device, its named resources, and the commands recorded for it, whichever back end runs them.
 *
 * Shaders ask for resources by name (see shader_join.h), so a pass only sizes what it needs and
 * dispatches. The first failure sticks: later calls do nothing, and pen_device_submit() reports it.
 * Nothing is submitted after a failure. */
#ifndef PEN_DEVICE_DEVICE_H
#define PEN_DEVICE_DEVICE_H

#include "base/array.h"
#include "base/parallel.h"
#include "device/features.h"

#include <stdbool.h>

#ifdef __EMSCRIPTEN__
#define PEN_CAN_BLOCK false
#else
#define PEN_CAN_BLOCK true
#endif

enum { PEN_DEVICE_NAME_SIZE = 32, PEN_DEVICE_STEP_SIZE = 80 };

typedef struct pen_device_limits {
    uint64_t buffer_bytes, binding_bytes;
    uint32_t storage_buffers; /* in one shader */
    uint32_t texture_size, texture_layers;
    uint32_t lanes; /* of the CPU back end's vectors; 0 on a GPU */
} pen_device_limits;

typedef enum pen_texel_format {
    PEN_TEXEL_NONE, /* of a buffer */
    PEN_TEXEL_RGBA8_UNORM,
    PEN_TEXEL_RGB9E5,
    PEN_TEXEL_R32_FLOAT,
    PEN_TEXEL_RGBA32_FLOAT,
    PEN_TEXEL_RG32_UINT,
    PEN_TEXEL_RGBA32_UINT,
    PEN_TEXEL_DEPTH32,
} pen_texel_format;

typedef struct pen_texture_shape {
    pen_texel_format format;
    uint32_t width, height;
    uint32_t layers; /* 0 for a plain 2D texture, else an array */
    uint32_t levels; /* 0 means 1 */
    bool stored_to;  /* by kernels */
    bool drawn_to;   /* by pen_device_draw() */
    bool srgb_view;  /* RGBA8 only: shaders may also bind it as NAME:srgb */
} pen_texture_shape;

typedef struct pen_texel_place {
    uint32_t x, y, layer;
} pen_texel_place;

typedef struct pen_resource {
    char name[PEN_DEVICE_NAME_SIZE];
    uint64_t bytes;
    pen_texture_shape shape;
    void *handle; /* the back end's */
} pen_resource;

typedef struct pen_device {
    const struct pen_backend *backend; /* NULL until it is opened */
    void *state;                       /* the back end's */
    struct pen_device *companion;      /* see pen_device_for_host() */
    pen_adapter_info info;
    pen_device_limits limits;
    pen_logger logger;
    bool ready, timed;

    pen_result failure;
    char failure_text[1024];

    PEN_ARRAY(pen_resource *) resources;
    const char *pass_name;
    bool records_expendable; /* commands that make one picture, and nothing that later ones need */

    uint64_t uploaded_bytes, allocated_bytes;
    uint32_t allocations, compilations, draw_calls;
} pen_device;

/* ---- Device. It starts zeroed, and must not move. ---- */

/* `adapter` is as pen_renderer_desc.adapter. */
pen_result pen_device_open_begin(pen_device *device, const char *adapter, bool timed);
/* Sets device->ready once it is there; natively, the first call does. */
pen_result pen_device_open_poll(pen_device *device);
void pen_device_close(pen_device *device);
/* The WebGPU device that a host shares: this one or, for the CPU back end, a companion that is
 * opened on first use. */
pen_result pen_device_for_host(pen_device *device, pen_device **webgpu);
/* Copies a texture to the companion, if there is one. */
void pen_device_share_texture(pen_device *device, const char *name);
/* It may cut long loops short, and compile a shader anew for each value of a uniform. Version 26 is
 * the first that is known to do neither. */
bool pen_device_is_old_lavapipe(const pen_device *device);

void pen_device_fail(pen_device *device, pen_result code, const char *format, ...) PEN_PRINTF(3);
/* The failure so far, with its message set for pen_last_error(). */
pen_result pen_device_check(const pen_device *device);
/* Drops recorded commands and all resources, and forgets any failure but a lost device. */
void pen_device_recover(pen_device *device);

/* ---- Resources ---- */

/* NULL if there is none of that name. */
pen_resource *pen_device_find(const pen_device *device, const char *name);
/* The same, but a missing one is a failure, and after any failure it gives NULL. */
const pen_resource *pen_device_require(pen_device *device, const char *name);
/* Makes sure that the storage buffer holds `bytes`. True if it is new, and so all zeros. It never
 * shrinks, and grows with an eighth to spare. */
bool pen_device_buffer(pen_device *device, const char *name, uint64_t bytes);
/* Makes sure that the texture has this shape. True if it is new. */
bool pen_device_texture(pen_device *device, const char *name, pen_texture_shape shape);
/* Commands that are already recorded keep what they use. */
void pen_device_drop(pen_device *device, const char *name);
/* Writes take effect before all commands that are not yet submitted, whenever those were recorded.
 * Offsets and sizes are multiples of 4. */
void pen_device_write(pen_device *device, const char *name, uint64_t offset, const void *data,
                      size_t bytes);
void pen_device_write_uniform(pen_device *device, const char *name, const void *data, size_t bytes);
/* Rows are tightly packed. */
void pen_device_write_texture(pen_device *device, const char *name, uint32_t level,
                              pen_texel_place origin, uint32_t width, uint32_t height,
                              const void *texels);
/* A buffer that is larger than one binding is read through pages of this size. */
uint64_t pen_device_page_bytes(const pen_device *device);
uint32_t pen_device_page_count(const pen_device *device, const char *name);

/* ---- Kernels ---- */

typedef struct pen_kernel {
    const char *name; /* see pen_device_dispatch() */
    pen_features features;
    bool needed;
} pen_kernel;

/* Starts to compile the needed kernels that are not there yet, on other threads. */
void pen_device_compile_begin(pen_device *device, const pen_kernel *kernels, size_t count);
/* Waits for them. It must come before control returns to the host, which would get their errors. */
void pen_device_compile_end(pen_device *device);

/* ---- Commands ---- */

/* Names the commands that follow, for the timings. `name` must last. */
void pen_device_pass(pen_device *device, const char *name);
/* `kernel` is "file.wgsl", whose entry point is main, or "file.wgsl:entry". It is compiled on first
 * use, once for each combination of the FEATURE_* bits that it tests. `step` is NULL or
 * PEN_DEVICE_STEP_SIZE bytes, which the shader reads as its uniform of the name `current`. */
void pen_device_dispatch(pen_device *device, const char *kernel, pen_features features,
                         const void *step, uint32_t groups_x, uint32_t groups_y);
/* The same in three dimensions. On the CPU the third must be 1. */
void pen_device_dispatch_3d(pen_device *device, const char *kernel, pen_features features,
                            const void *step, const uint32_t groups[3]);
/* The same, with the counts of groups from the start of a buffer. */
void pen_device_dispatch_indirect(pen_device *device, const char *kernel, pen_features features,
                                  const void *step, const char *counts);

typedef enum pen_depth_test {
    PEN_DEPTH_ALWAYS,
    PEN_DEPTH_GREATER,
    PEN_DEPTH_GREATER_OR_EQUAL
} pen_depth_test;

/* A draw of a shader's `vertex` and `fragment` entry points, without vertex buffers. */
typedef struct pen_draw {
    const char *shader;
    pen_features features;
    uint32_t topology; /* PEN_TOPOLOGY_* */
    bool culls_back;
    pen_depth_test depth_test;
    uint32_t vertex_count;
    const char *indirect; /* if set, the counts come from this entry of that buffer */
    uint32_t indirect_index;
} pen_draw;

bool pen_device_can_draw(const pen_device *device);
/* Clears the two named textures to 0, and draws into them. */
void pen_device_draw(pen_device *device, const char *color, const char *depth,
                     const pen_draw *draws, size_t count, const void *step);
void pen_device_clear(pen_device *device, const char *name, uint64_t offset, uint64_t bytes);
pen_result pen_device_submit(pen_device *device);

/* ---- Reading back: reserve, copy, begin, poll until the bytes come, end. ---- */

void pen_device_read_reserve(pen_device *device, uint64_t bytes);
/* Copies the start of a buffer to `at` in the bytes to come. */
void pen_device_read_copy(pen_device *device, const char *name, uint64_t at, uint64_t bytes);
/* Submits. */
pen_result pen_device_read_begin(pen_device *device);
/* *bytes stays NULL until they are there. Only a native caller may `block`. */
pen_result pen_device_read_poll(pen_device *device, bool block, const unsigned char **bytes);
/* Whether all that the read still waits for is expendable, and the back end can stop it. */
bool pen_device_can_abandon(const pen_device *device);
/* If so, this ends the read in place of pen_device_read_end(), and leaves that work half done. */
void pen_device_abandon(pen_device *device);
/* Adds the times of the passes since the last read to `stats`, if that is not NULL. */
void pen_device_read_end(pen_device *device, pen_frame_stats *stats);
/* All of the above for the start of one buffer, blocking. */
pen_result pen_device_read(pen_device *device, const char *name, void *data, size_t bytes);

#endif
