/* The CPU back end, which runs the shaders that the build has translated to C: see docs/cpu.md. */
#ifndef PEN_DEVICE_CPU_BACKEND_H
#define PEN_DEVICE_CPU_BACKEND_H

#include "device/cpu/kernel.h"
#include "device/device.h"

/* An instruction set that the kernels are compiled for. */
typedef struct pen_cpu_width {
    const char *name, *title;
    const pen_cpu_program *program;
} pen_cpu_width;

/* The one of that name or, for NULL, the widest. NULL if this build or processor lacks it. */
const pen_cpu_width *pen_cpu_find_width(const char *name);
pen_adapter_info pen_cpu_describe(const pen_cpu_width *width);

/* Ready at once. */
pen_result pen_cpu_open(pen_device *device, const pen_cpu_width *width);

/* NULL for another back end. The functions below it need this one. */
const pen_cpu_width *pen_cpu_width_of(const pen_device *device);

/* The largest level of a texture, once all that is submitted has run. NULL after a failure. */
const void *pen_cpu_texels(pen_device *device, const char *name);

/* Tests dispatch kernels by their text, and must build those themselves. The program's first entry
 * is the kernel, and it must last; NULL is a failure. */
typedef const pen_cpu_program *pen_cpu_builder(const pen_cpu_width *width, const char *text);
void pen_cpu_set_builder(pen_device *device, pen_cpu_builder *builder);

#endif
