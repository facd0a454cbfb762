/* What a back end gives device.h, and what it may use in turn. */
#ifndef PEN_DEVICE_BACKEND_H
#define PEN_DEVICE_BACKEND_H

#include "device/device.h"

typedef enum pen_buffer_use {
    PEN_BUFFER_STORAGE,
    PEN_BUFFER_UNIFORM,
    PEN_BUFFER_READBACK,
    PEN_BUFFER_TIMESTAMPS
} pen_buffer_use;

typedef struct pen_dispatch {
    const char *kernel;
    pen_features features;
    const void *step;
    uint32_t groups_x, groups_y, groups_z;
    const pen_resource *counts; /* if set, it holds the counts of groups */
} pen_dispatch;

/* Each does what its namesake in device.h says, and reports trouble to pen_device_fail(). After a
 * failure only usable, release, compile_end, submit, recover and close are called. */
typedef struct pen_backend {
    /* Optional. Comes before new work, and fails the device if it can take none. */
    void (*usable)(pen_device *device);
    /* Only for one that is not ready at once. */
    void (*open_poll)(pen_device *device);
    /* Drops recorded commands, and any read that is under way. */
    void (*recover)(pen_device *device);
    void (*close)(pen_device *device);

    /* These two set the handle, to memory that reads as zeros. */
    void (*make_buffer)(pen_device *device, pen_resource *resource, pen_buffer_use use);
    void (*make_texture)(pen_device *device, pen_resource *resource);
    void (*release)(pen_device *device, pen_resource *resource);
    void (*write)(pen_device *device, const pen_resource *buffer, uint64_t offset, const void *data,
                  size_t bytes);
    void (*write_texture)(pen_device *device, const pen_resource *texture, uint32_t level,
                          pen_texel_place origin, uint32_t width, uint32_t height,
                          const void *texels);

    /* Optional, as a pair. */
    void (*compile_begin)(pen_device *device, const pen_kernel *kernels, size_t count);
    void (*compile_end)(pen_device *device);

    void (*dispatch)(pen_device *device, const pen_dispatch *dispatch);
    /* NULL with no rasteriser. */
    void (*draw)(pen_device *device, const pen_resource *color, const pen_resource *depth,
                 const pen_draw *draws, size_t count, const void *step);
    void (*clear)(pen_device *device, const pen_resource *buffer, uint64_t offset, uint64_t bytes);
    /* After a failure, it drops the commands. */
    void (*submit)(pen_device *device);

    void (*read_reserve)(pen_device *device, uint64_t bytes);
    void (*read_copy)(pen_device *device, const pen_resource *buffer, uint64_t at, uint64_t bytes);
    void (*read_begin)(pen_device *device);
    /* NULL until the bytes are there. */
    const unsigned char *(*read_poll)(pen_device *device, bool block);
    void (*read_end)(pen_device *device, pen_frame_stats *stats);
    /* Optional, as a pair. */
    bool (*can_abandon)(const pen_device *device);
    void (*abandon)(pen_device *device);
} pen_backend;

/* False after a failure. */
bool pen_device_usable(pen_device *device);
/* As pen_device_buffer(). */
bool pen_device_buffer_for(pen_device *device, const char *name, uint64_t bytes,
                           pen_buffer_use use);
void pen_device_drop_all(pen_device *device);
uint32_t pen_texel_bytes(pen_texel_format format);
void pen_stats_add_pass_time(pen_frame_stats *stats, const char *name, double ms);

#endif
