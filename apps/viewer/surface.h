/* Puts the interface, and the picture in it, on a window: through the renderer's WebGPU device, or
 * where it has none, from memory. */
#ifndef VIEWER_SURFACE_H
#define VIEWER_SURFACE_H

#include "app.h"

#include <penumbra.h>

struct GLFWwindow;
typedef struct surface surface;

struct surface {
    /* Whether keep_frame() needs the frame's RGBA8 pixels, or takes it from the device. */
    bool needs_pixels;
    /* Copies the frame that has just finished. `texture` is then what ui_picture() takes. */
    bool (*keep_frame)(surface *self, const pen_image_desc *frame, void **texture,
                       app_error *error);
    /* Shows the last frame of the interface. Sets `again` if that has to be repeated. */
    bool (*present)(surface *self, int width, int height, bool *again, app_error *error);
    void (*destroy)(surface *self);
};

/* After ui_start(). NULL on failure. */
surface *surface_create_on_device(struct GLFWwindow *window, pen_renderer *renderer,
                                  app_error *error);
surface *surface_create_in_memory(struct GLFWwindow *window, app_error *error);

#endif
