/* Recorded commands, and how they run on the pool's threads. */
#ifndef PEN_DEVICE_CPU_COMMANDS_H
#define PEN_DEVICE_CPU_COMMANDS_H

#include "device/cpu/kernel.h"
#include "device/device.h"

#include <stdatomic.h>

typedef enum pen_cpu_action { PEN_CPU_DISPATCH, PEN_CPU_DRAW, PEN_CPU_COPY } pen_cpu_action;

typedef struct pen_cpu_command {
    pen_cpu_action action;
    const char *pass;
    double ms; /* that it took */

    /* Of a dispatch or a draw. Commands share a context, and fill in their part as they run. */
    pen_cpu_context *context;
    uint32_t lanes;
    pen_features features;
    unsigned char step[PEN_DEVICE_STEP_SIZE];
    void *current;            /* where the shader reads the step */
    uint32_t counts[4];       /* of groups; or vertices, instances and the first vertex */
    const uint32_t *indirect; /* if set, they are read from here */
    union {
        pen_cpu_kernel *kernel;
        struct {
            const pen_cpu_entry *vertex, *fragment;
            const pen_cpu_resource *color, *depth;
            pen_draw state;
        } draw;
        struct {
            char *to;
            const char *from; /* NULL for zeros */
            size_t bytes;
        } copy;
    };
} pen_cpu_command;

/* Returns early once `cancelled` is set. False if memory ran out. */
bool pen_cpu_run(pen_cpu_command *command, const atomic_bool *cancelled);

/* raster.c: the same for a draw whose context is filled in. */
bool pen_cpu_rasterise(const pen_cpu_command *command, const atomic_bool *cancelled);

/* Kernels flush tiny floats to zero, as GPUs do, whatever the host's thread is set to. */
unsigned pen_cpu_enter_float_mode(void);
void pen_cpu_restore_float_mode(unsigned mode);

#endif
