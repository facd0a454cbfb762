#include "device.h"

#include "console.h"

#include <string.h>

const char *adapter_kind_name(const pen_adapter_info *info) {
    return info->kind == PEN_ADAPTER_SOFTWARE     ? "software"
           : info->kind == PEN_ADAPTER_INTEGRATED ? "integrated"
                                                  : "discrete";
}

static void create_renderer(void *user) {
    device *gpu = user;
    pen_renderer_desc desc = {.struct_size = sizeof desc,
                              .adapter = gpu->adapter,
                              .log = gpu->log ? gpu->log : console_log,
                              .progress = gpu->progress,
                              .user = gpu->user};
    if (!app_check(pen_renderer_create(&desc, &gpu->renderer), &gpu->error))
        gpu->renderer = NULL;
}

void device_start(device *gpu, const char *adapter) {
    if (gpu->asked && !strcmp(gpu->adapter, adapter))
        return;
    device_close(gpu);
    snprintf(gpu->adapter, sizeof gpu->adapter, "%s", adapter);
    gpu->asked = true;
    if (pen_task_start(create_renderer, gpu, &gpu->starting))
        create_renderer(gpu);
}

static void await_start(device *gpu) {
    pen_task_finish(gpu->starting);
    gpu->starting = NULL;
}

pen_renderer *device_get(device *gpu, const char *adapter, app_error *error) {
    device_start(gpu, adapter);
    await_start(gpu);
    pen_adapter_info info = {.struct_size = sizeof info};
    if (!gpu->renderer)
        *error = gpu->error;
    else if (!gpu->announced && !pen_renderer_get_adapter(gpu->renderer, &info))
        console_note("drawing on %s (%s adapter, %s)", info.name, adapter_kind_name(&info),
                     info.backend);
    gpu->announced = true;
    return gpu->renderer;
}

void device_close(device *gpu) {
    await_start(gpu);
    pen_renderer_destroy(gpu->renderer);
    gpu->renderer = NULL;
    gpu->asked = gpu->announced = false;
}
