/* What the WebGPU back end keeps for a device. */
#ifndef PEN_DEVICE_WEBGPU_STATE_H
#define PEN_DEVICE_WEBGPU_STATE_H

#include "device/backend.h"
#include "device/webgpu/webgpu_bridge.h"

enum { PEN_MOST_TIMED = 256 };

typedef enum pen_read_state { PEN_READ_IDLE, PEN_READ_WAITING, PEN_READ_ARRIVED } pen_read_state;

typedef struct pen_webgpu {
    pen_device *owner;
    WGPUInstance instance; /* NULL on a host's device */
    WGPUAdapter adapter;
    WGPUDevice device;
    WGPUQueue queue;
    void *platform; /* the platform's own */
    bool watching_errors;

    PEN_ARRAY(struct pen_pipeline *) pipelines;
    size_t compiling; /* how many of the last pipelines are still under way */
    pen_task *compiler;
    WGPUSampler sampler; /* linear, clamped */

    WGPUCommandEncoder encoder;
    WGPUComputePassEncoder compute;
    const char *compute_name; /* the pass that `compute` was begun for */
    unsigned char *steps;     /* the values of `step` for the commands recorded so far */
    uint32_t step_count;
    pen_read_state readback;
    size_t read_bytes;
    const unsigned char *mapped;

    WGPUQuerySet timestamps;
    const char *timed_names[PEN_MOST_TIMED];
    uint32_t timed_count;
} pen_webgpu;

#endif
