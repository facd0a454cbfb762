/* Finds the kernels of a frame by recording it on a device that only takes notes. */
#ifndef PEN_RENDER_KERNELS_H
#define PEN_RENDER_KERNELS_H

#include "render/pack/lights.h"
#include "render/passes/passes.h"

enum { PEN_MOST_KERNELS = 48 };

typedef struct pen_kernel_list {
    pen_kernel items[PEN_MOST_KERNELS];
    size_t count;
} pen_kernel_list;

/* The recorder's device gives only its limits, and its frame and batch are not read. A kernel that
 * does not fit the list still compiles when it is first dispatched. */
void pen_list_kernels(const pen_recorder *recorder, const pen_lights *lights,
                      const pen_scene *scene, pen_kernel_list *list);

#endif
