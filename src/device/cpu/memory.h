/* Buffers and textures, in the process's own memory. */
#ifndef PEN_DEVICE_CPU_MEMORY_H
#define PEN_DEVICE_CPU_MEMORY_H

#include "device/cpu/kernel.h"
#include "device/device.h"

/* One block with its contents: release it with free(). */
typedef struct pen_cpu_memory {
    pen_cpu_resource view;
    uint32_t level_starts[PEN_CPU_MOST_LEVELS];
} pen_cpu_memory;

/* Both read as zeros, and are NULL if memory ran out. A buffer also serves as one blank texel. */
pen_cpu_memory *pen_cpu_new_buffer(uint64_t bytes);
pen_cpu_memory *pen_cpu_new_texture(const pen_texture_shape *shape);

static inline void *pen_cpu_contents(const pen_cpu_memory *memory) {
    return memory->view.words + PEN_CPU_MARGIN_WORDS;
}

/* False if the rectangle is not within the level. */
bool pen_cpu_write_texels(const pen_cpu_memory *texture, uint32_t level, pen_texel_place origin,
                          uint32_t width, uint32_t height, const void *texels);

#endif
