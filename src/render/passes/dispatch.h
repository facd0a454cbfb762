/* How passes run their kernels. */
#ifndef PEN_RENDER_DISPATCH_H
#define PEN_RENDER_DISPATCH_H

#include "device/device.h"
#include "render/layout/features.h"
#include "render/layout/frame.h"
#include "render/layout/step.h"

#include <string.h>

_Static_assert(sizeof(pen_step) == PEN_DEVICE_STEP_SIZE, "a step fills its uniform");

static inline const pen_step *pen_copy_with_arguments(pen_step *copy, pen_step step,
                                                      const void *arguments, size_t size) {
    *copy = step;
    memcpy(&copy->args, arguments, size);
    return copy;
}

/* The address of a copy of `step` that carries a struct of layout/arguments.h. It lasts as long as
 * the enclosing block, so no pass ever sees another's arguments. */
#define PEN_WITH_ARGS(step, ...)                                                                   \
    pen_copy_with_arguments(                                                                       \
        &(pen_step){0}, step, &(__VA_ARGS__),                                                      \
        sizeof(                                                                                    \
            char[sizeof(__VA_ARGS__) <= sizeof(pen_arguments) ? (int)sizeof(__VA_ARGS__) : -1]))

/* Runs a kernel with @workgroup_size(TILE_SIZE, TILE_SIZE) over the region or band being drawn or,
 * beyond the first layer, over what live_tiles.wgsl describes. */
static inline void pen_dispatch_pixels(pen_device *gpu, const char *kernel, pen_features features,
                                       const pen_frame_uniform *frame, const pen_step *step) {
    const uint32_t columns = (uint32_t)pen_divide_up(frame->size[0], TILE_SIZE);
    const uint32_t rows = (uint32_t)pen_divide_up(frame->size[1], TILE_SIZE);
    if (step->layer)
        pen_device_dispatch_indirect(gpu, kernel, features, step, "live_tiles");
    else
        pen_device_dispatch_3d(gpu, kernel, features, step,
                               (uint32_t[]){columns, step->band_height ? step->band_height : rows,
                                            PEN_MAX(step->stack_height, 1)});
}

#endif
