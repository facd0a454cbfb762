#include "device/backend.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void pen_device_fail(pen_device *device, pen_result code, const char *format, ...) {
    if (device->failure && code != PEN_ERROR_DEVICE_LOST)
        return;
    device->failure = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(device->failure_text, sizeof device->failure_text, format, arguments);
    va_end(arguments);
}

pen_result pen_device_check(const pen_device *device) {
    return device->failure ? pen_fail(device->failure, "%s", device->failure_text) : PEN_OK;
}

bool pen_device_usable(pen_device *device) {
    if (!device->failure && device->backend->usable)
        device->backend->usable(device);
    return !device->failure;
}

pen_result pen_device_open_poll(pen_device *device) {
    if (!device->ready && pen_device_usable(device))
        device->backend->open_poll(device);
    return pen_device_check(device);
}

void pen_device_recover(pen_device *device) {
    if (!device->backend)
        return;
    device->backend->recover(device);
    pen_device_drop_all(device);
    if (device->companion)
        pen_device_recover(device->companion);
    if (device->failure != PEN_ERROR_DEVICE_LOST)
        device->failure = PEN_OK;
}

void pen_device_close(pen_device *device) {
    if (!device->backend)
        return;
    pen_device_recover(device);
    device->backend->close(device);
    free(device->resources.items);
    if (device->companion)
        pen_device_close(device->companion);
    free(device->companion);
}

bool pen_device_is_old_lavapipe(const pen_device *device) {
    const char *driver = device->info.driver;
    return strstr(device->info.name, "llvmpipe") &&
           (strncmp(driver, "Mesa ", 5) != 0 || strtol(driver + 5, NULL, 10) < 26);
}

void pen_device_compile_begin(pen_device *device, const pen_kernel *kernels, size_t count) {
    if (device->backend->compile_begin && pen_device_usable(device))
        device->backend->compile_begin(device, kernels, count);
}

void pen_device_compile_end(pen_device *device) {
    if (device->backend->compile_end)
        device->backend->compile_end(device);
}

void pen_device_pass(pen_device *device, const char *name) {
    device->pass_name = name;
}

void pen_device_dispatch_3d(pen_device *device, const char *kernel, pen_features features,
                            const void *step, const uint32_t groups[3]) {
    if (pen_device_usable(device))
        device->backend->dispatch(
            device, &(pen_dispatch){kernel, features, step, groups[0], groups[1], groups[2], NULL});
}

void pen_device_dispatch(pen_device *device, const char *kernel, pen_features features,
                         const void *step, uint32_t groups_x, uint32_t groups_y) {
    pen_device_dispatch_3d(device, kernel, features, step, (uint32_t[]){groups_x, groups_y, 1});
}

void pen_device_dispatch_indirect(pen_device *device, const char *kernel, pen_features features,
                                  const void *step, const char *counts) {
    const pen_resource *buffer = pen_device_require(device, counts);
    if (buffer)
        device->backend->dispatch(device,
                                  &(pen_dispatch){kernel, features, step, .counts = buffer});
}

bool pen_device_can_draw(const pen_device *device) {
    return device->backend->draw;
}

void pen_device_draw(pen_device *device, const char *color, const char *depth,
                     const pen_draw *draws, size_t count, const void *step) {
    const pen_resource *colors = pen_device_require(device, color);
    const pen_resource *depths = pen_device_require(device, depth);
    if (colors && depths)
        device->backend->draw(device, colors, depths, draws, count, step);
}

void pen_device_clear(pen_device *device, const char *name, uint64_t offset, uint64_t bytes) {
    const pen_resource *buffer = pen_device_require(device, name);
    if (buffer && bytes)
        device->backend->clear(device, buffer, offset, bytes);
}

pen_result pen_device_submit(pen_device *device) {
    device->backend->submit(device);
    return pen_device_check(device);
}

void pen_device_read_reserve(pen_device *device, uint64_t bytes) {
    if (pen_device_usable(device))
        device->backend->read_reserve(device, bytes);
}

void pen_device_read_copy(pen_device *device, const char *name, uint64_t at, uint64_t bytes) {
    const pen_resource *buffer = pen_device_require(device, name);
    if (buffer)
        device->backend->read_copy(device, buffer, at, bytes);
}

pen_result pen_device_read_begin(pen_device *device) {
    if (!pen_device_usable(device))
        return pen_device_submit(device);
    device->backend->read_begin(device);
    return pen_device_check(device);
}

pen_result pen_device_read_poll(pen_device *device, bool block, const unsigned char **bytes) {
    *bytes = device->failure ? NULL : device->backend->read_poll(device, block);
    return pen_device_check(device);
}

bool pen_device_can_abandon(const pen_device *device) {
    return device->backend->can_abandon && device->backend->can_abandon(device);
}

void pen_device_abandon(pen_device *device) {
    device->backend->abandon(device);
}

void pen_device_read_end(pen_device *device, pen_frame_stats *stats) {
    device->backend->read_end(device, stats);
}

pen_result pen_device_read(pen_device *device, const char *name, void *data, size_t bytes) {
    pen_device_read_reserve(device, bytes);
    pen_device_read_copy(device, name, 0, bytes);
    PEN_TRY(pen_device_read_begin(device));
    const unsigned char *arrived = NULL;
    while (!arrived)
        PEN_TRY(pen_device_read_poll(device, true, &arrived));
    memcpy(data, arrived, bytes);
    pen_device_read_end(device, NULL);
    return PEN_OK;
}

void pen_stats_add_pass_time(pen_frame_stats *stats, const char *name, double ms) {
    uint32_t i = 0;
    while (i < stats->pass_count && strcmp(stats->pass_names[i], name) != 0)
        i++;
    if (i == PEN_MAX_TIMED_PASSES)
        return;
    if (i == stats->pass_count)
        snprintf(stats->pass_names[stats->pass_count++], sizeof *stats->pass_names, "%s", name);
    stats->pass_ms[i] += (float)ms;
}
