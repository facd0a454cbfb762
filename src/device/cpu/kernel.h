/* What translated kernels and the CPU back end agree on. Every kernel is compiled anew when this
 * changes, so it includes nothing of ours. */
#ifndef PEN_DEVICE_CPU_KERNEL_H
#define PEN_DEVICE_CPU_KERNEL_H

#include <stdbool.h>
#include <stdint.h>

enum {
    /* Memory has this much room on either side. A kernel clamps an index to `end` and then adds an
     * offset that is less than this, so no access leaves the allocation. */
    PEN_CPU_MARGIN_WORDS = 256,
    PEN_CPU_SLOTS = 128, /* for the resources of all kernels together */
    PEN_CPU_MOST_LANES = 16,
    PEN_CPU_MOST_LEVELS = 16,
    PEN_CPU_MOST_VARYINGS = 16
};

typedef enum pen_cpu_texel { PEN_CPU_WORDS, PEN_CPU_UNORM_BYTES, PEN_CPU_RGB9E5 } pen_cpu_texel;

typedef struct pen_cpu_resource {
    uint32_t *words; /* from the start of the margin */
    uint32_t end;    /* of the contents */
    uint32_t width, height, layers, levels, texel_words;
    pen_cpu_texel texel;
    const uint32_t *level_starts; /* among the words; each level holds its layers, row by row */
} pen_cpu_resource;

typedef struct pen_cpu_context {
    uint32_t features[2], groups[2];
    pen_cpu_resource resources[PEN_CPU_SLOTS];
} pen_cpu_context;

/* Runs a row of workgroups, from `first_x` up to `end_x`. */
typedef void pen_cpu_kernel(const pen_cpu_context *k, uint32_t first_x, uint32_t end_x,
                            uint32_t group_y);
/* Runs a vertex or fragment shader in the first `count` lanes. `in` and `out` hold a word for each
 * lane of the first scalar, then of the second, and so on, and are aligned to 64 bytes. */
typedef void pen_cpu_stage(const pen_cpu_context *k, uint32_t count, const void *in, void *out);

typedef struct pen_cpu_entry {
    const char *file, *name;
    pen_cpu_kernel *kernel;
    pen_cpu_stage *stage;
    uint32_t outputs; /* a vertex's start with its position; a fragment's end with "is kept" */
    uint32_t flat;    /* a bit for each output that is not interpolated */
    uint64_t lacks;   /* features; for those, a later entry has the same names */
} pen_cpu_entry;

typedef struct pen_cpu_program {
    uint32_t lanes;
    const pen_cpu_entry *entries;         /* end with a NULL file */
    const char *resources[PEN_CPU_SLOTS]; /* NULL where a slot is free */
} pen_cpu_program;

/* A name of the width that is being compiled. */
#define PEN_CPU_JOIN(width, name) pen_cpu_##width##_##name
#define PEN_CPU_NAME(width, name) PEN_CPU_JOIN(width, name)
#ifdef PEN_CPU_WIDTH
#define WIDE(name) PEN_CPU_NAME(PEN_CPU_WIDTH, name)
#endif

#endif
