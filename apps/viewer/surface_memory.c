/* A surface that needs no graphics driver: the CPU draws it, and the X server copies it. */
#include "surface.h"
#include "ui/rasterizer.h"

#define GLFW_INCLUDE_NONE
#define GLFW_EXPOSE_NATIVE_X11
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>
#include <X11/Xutil.h>
#include <stdlib.h>
#include <string.h>

typedef struct memory_surface {
    surface methods;
    Display *display;
    Window window;
    XWindowAttributes attributes;
    APP_LIST(uint32_t) canvas;
    APP_LIST(uint8_t) frame;
    ui_bitmap picture;
} memory_surface;

static bool keep_frame(surface *any, const pen_image_desc *frame, void **texture,
                       app_error *error) {
    memory_surface *self = (memory_surface *)any;
    if (!app_reserve(&self->frame.items, &self->frame.capacity, frame->pixels_size, 1, error))
        return false;
    memcpy(self->frame.items, frame->pixels, frame->pixels_size);
    self->picture = (ui_bitmap){self->frame.items, (int)frame->width, (int)frame->height};
    *texture = &self->picture;
    return true;
}

static bool present(surface *any, int width, int height, bool *again, app_error *error) {
    memory_surface *self = (memory_surface *)any;
    *again = false;
    if (!app_reserve(&self->canvas.items, &self->canvas.capacity, (size_t)width * height,
                     sizeof *self->canvas.items, error))
        return false;
    rasterize_interface(&(ui_canvas){self->canvas.items, width, height});
    XImage *image = XCreateImage(self->display, self->attributes.visual, self->attributes.depth,
                                 ZPixmap, 0, (char *)self->canvas.items, width, height, 32, 0);
    if (!image)
        return app_fail(error, "out of memory");
    XPutImage(self->display, self->window, DefaultGCOfScreen(self->attributes.screen), image, 0, 0,
              0, 0, width, height);
    XFlush(self->display);
    image->data = NULL;
    XDestroyImage(image);
    return true;
}

static void destroy(surface *any) {
    memory_surface *self = (memory_surface *)any;
    free(self->canvas.items);
    free(self->frame.items);
    free(self);
}

surface *surface_create_in_memory(GLFWwindow *window, app_error *error) {
    memory_surface made = {.methods = {true, keep_frame, present, destroy},
                           .display = glfwGetX11Display(),
                           .window = glfwGetX11Window(window)};
    if (!XGetWindowAttributes(made.display, made.window, &made.attributes) ||
        made.attributes.visual->red_mask != 0xff0000) {
        app_set_error(error, "the CPU can draw only on a display of 24-bit colour");
        return NULL;
    }
    memory_surface *self = malloc(sizeof *self);
    if (!self) {
        app_set_error(error, "out of memory");
        return NULL;
    }
    *self = made;
    return &self->methods;
}
