/* A Vulkan driver's threads and locks do not survive fork(): a child that calls it hangs. */
#ifndef PEN_DEVICE_WEBGPU_FORK_GUARD_H
#define PEN_DEVICE_WEBGPU_FORK_GUARD_H

#include "base/error.h"

#include <stdbool.h>

#define PEN_FORKED_MESSAGE                                                                         \
    "this process was forked from one that had started Vulkan, which does not survive that: fork " \
    "first, start a new program, or use the adapter \"cpu\""

/* Comes before WebGPU is started, and fails in such a child. */
pen_result pen_fork_guard_begin(void);
/* Comes once a device is open, and so its driver has registered its exit handlers. */
void pen_fork_guard_exit(void);
/* True in such a child. */
bool pen_fork_guard_tripped(void);

#endif
