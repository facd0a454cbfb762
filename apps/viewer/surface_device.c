/* A surface that the renderer's WebGPU device draws. */
#include "surface.h"
#include "ui/painter.h"

#define GLFW_INCLUDE_NONE
#define GLFW_EXPOSE_NATIVE_X11
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>
#include <stdlib.h>

typedef struct device_surface {
    surface methods;
    pen_renderer *renderer;
    WGPUSurface target;
    WGPUSurfaceConfiguration configuration;
    painter paint;
    WGPUTexture picture;
    WGPUBindGroup picture_binding;
} device_surface;

static void release_picture(device_surface *self) {
    if (!self->picture)
        return;
    wgpuBindGroupRelease(self->picture_binding);
    wgpuTextureRelease(self->picture);
}

static bool keep_frame(surface *any, const pen_image_desc *frame, void **texture,
                       app_error *error) {
    device_surface *self = (device_surface *)any;
    if (!self->picture || wgpuTextureGetWidth(self->picture) != frame->width ||
        wgpuTextureGetHeight(self->picture) != frame->height) {
        release_picture(self);
        self->picture = painter_create_texture(&self->paint, frame->width, frame->height,
                                               WGPUTextureUsage_RenderAttachment);
        self->picture_binding = painter_bind_texture(&self->paint, self->picture);
    }
    *texture = self->picture_binding;
    return app_check(pen_present(self->renderer, self->picture, NULL), error);
}

static bool present(surface *any, int width, int height, bool *again, app_error *error) {
    device_surface *self = (device_surface *)any;
    WGPUSurfaceConfiguration *wanted = &self->configuration;
    if (wanted->width != (uint32_t)width || wanted->height != (uint32_t)height) {
        wanted->width = width;
        wanted->height = height;
        wgpuSurfaceConfigure(self->target, wanted);
    }
    WGPUSurfaceTexture next = {0};
    wgpuSurfaceGetCurrentTexture(self->target, &next);
    *again = next.status > WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal;
    if (*again) {
        wanted->width = 0; /* the size changed under us: configure it anew */
    } else {
        painter_draw(&self->paint, next.texture);
        wgpuSurfacePresent(self->target);
    }
    if (next.texture)
        wgpuTextureRelease(next.texture);
    return next.status <= WGPUSurfaceGetCurrentTextureStatus_Lost ||
           app_fail(error, "the window can no longer be drawn to: the device is lost or full");
}

static void destroy(surface *any) {
    device_surface *self = (device_surface *)any;
    release_picture(self);
    painter_free(&self->paint);
    if (self->target)
        wgpuSurfaceRelease(self->target);
    free(self);
}

static bool attach(device_surface *self, GLFWwindow *window, app_error *error) {
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice device;
    if (!app_check(pen_renderer_get_device(self->renderer, &instance, &adapter, &device), error))
        return false;
    WGPUSurfaceSourceXlibWindow source = {.chain.sType = WGPUSType_SurfaceSourceXlibWindow,
                                          .display = glfwGetX11Display(),
                                          .window = glfwGetX11Window(window)};
    self->target =
        wgpuInstanceCreateSurface(instance, &(WGPUSurfaceDescriptor){.nextInChain = &source.chain});
    self->configuration = (WGPUSurfaceConfiguration){.device = device,
                                                     .usage = WGPUTextureUsage_RenderAttachment,
                                                     .presentMode = WGPUPresentMode_Fifo};
    WGPUSurfaceCapabilities offered = {0};
    if (self->target)
        wgpuSurfaceGetCapabilities(self->target, adapter, &offered);
    for (size_t i = 0; i < offered.formatCount; i++)
        if (offered.formats[i] == WGPUTextureFormat_BGRA8Unorm ||
            offered.formats[i] == WGPUTextureFormat_RGBA8Unorm)
            self->configuration.format = offered.formats[i];
    wgpuSurfaceCapabilitiesFreeMembers(offered);
    if (!self->configuration.format)
        return app_fail(error, "the adapter cannot draw on this display");
    painter_init(&self->paint, device, self->configuration.format);
    return true;
}

surface *surface_create_on_device(GLFWwindow *window, pen_renderer *renderer, app_error *error) {
    device_surface *self = malloc(sizeof *self);
    if (!self) {
        app_set_error(error, "out of memory");
        return NULL;
    }
    *self =
        (device_surface){.methods = {false, keep_frame, present, destroy}, .renderer = renderer};
    if (attach(self, window, error))
        return &self->methods;
    destroy(&self->methods);
    return NULL;
}
