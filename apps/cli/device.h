/* The renderer, started in the background so that files can load meanwhile. */
#ifndef CLI_DEVICE_H
#define CLI_DEVICE_H

#include "options.h"

/* Zero all but the callbacks, which may be NULL. */
typedef struct device {
    pen_task *starting;
    pen_log_fn log;
    pen_progress_fn progress;
    void *user;
    char adapter[OPTION_NAME_MAX];
    bool asked, announced;
    pen_renderer *renderer;
    app_error error;
} device;

/* Does nothing if it is on this adapter already. */
void device_start(device *gpu, const char *adapter);
/* Starts it if need be, waits, and says once which adapter it is. NULL on failure. */
pen_renderer *device_get(device *gpu, const char *adapter, app_error *error);
/* It may be started again. */
void device_close(device *gpu);

const char *adapter_kind_name(const pen_adapter_info *info);

#endif
