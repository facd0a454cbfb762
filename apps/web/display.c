/* The renderer, and the canvas that shows its pictures. */
#include "lux_meter.h"
#include "subject.h"

static struct {
    pen_renderer *renderer;
    WGPUSurface surface;
    WGPUSurfaceConfiguration canvas;
    lab_size picture; /* of the frame that is under way */
    lux_meter lux;
} display;

pen_renderer *display_renderer(void) {
    return display.renderer;
}

static web_status status_of(pen_result result, int done) {
    return !app_check(result, &page_error) ? WEB_FAILED : done ? WEB_DONE : WEB_NOT_YET;
}

static pen_result attach_canvas(void) {
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice device;
    pen_result result = pen_renderer_get_device(display.renderer, &instance, &adapter, &device);
    if (result)
        return result;
    WGPUSurfaceDescriptorFromCanvasHTMLSelector canvas = {
        .chain.sType = WGPUSType_SurfaceDescriptorFromCanvasHTMLSelector, .selector = "#picture"};
    display.surface =
        wgpuInstanceCreateSurface(instance, &(WGPUSurfaceDescriptor){.nextInChain = &canvas.chain});
    display.canvas = (WGPUSurfaceConfiguration){
        .device = device,
        .format = wgpuSurfaceGetPreferredFormat(display.surface, adapter),
        .usage = WGPUTextureUsage_RenderAttachment,
        .alphaMode = WGPUCompositeAlphaMode_Opaque,
        .presentMode = WGPUPresentMode_Fifo};
    return PEN_OK;
}

static int on_progress(void *user, float fraction) {
    (void)user, (void)fraction;
    return page_subject.frame_is_stale && page_subject.frame_is_stale();
}

web_status web_connect(void) {
    static const pen_renderer_desc desc = {
        .struct_size = sizeof desc, .log = page_log, .progress = on_progress};
    int ready = 0;
    pen_result result = display.renderer ? pen_renderer_create_poll(display.renderer, &ready)
                                         : pen_renderer_create_begin(&desc, &display.renderer);
    if (!result && ready)
        result = attach_canvas();
    return status_of(result, ready);
}

WGPUDevice web_device(void) {
    return display.canvas.device;
}

static void write_adapter_name(FILE *out) {
    pen_adapter_info info = {.struct_size = sizeof info};
    if (!pen_renderer_get_adapter(display.renderer, &info))
        fprintf(out, "%s%s", info.name, info.kind == PEN_ADAPTER_SOFTWARE ? " (software)" : "");
}

const char *web_adapter_name(void) {
    return capture_text(write_adapter_name);
}

web_status web_begin_frame(double seconds, double view_width, double view_height,
                           double pixel_ratio, bool still) {
    lab_frame frame;
    web_status status = page_subject.prepare_frame(
        seconds, (web_view){view_width, view_height, pixel_ratio, still}, &frame);
    if (status != WEB_DONE)
        return status;
    display.picture = (lab_size){frame.desc.width, frame.desc.height};
    pen_image_desc lux;
    size_t count = 0;
    if (!lux_meter_begin_frame(&display.lux, &frame.desc, &lux, &count, &page_error))
        return WEB_FAILED;
    return status_of(
        pen_render_begin(display.renderer, frame.scene, &frame.camera, &frame.desc, &lux, count),
        true);
}

/* The canvas takes the picture's size, and the browser stretches it. Resizing clears a canvas, so
 * that waits until there is a picture to put on it. */
static pen_result present(void) {
    if (display.canvas.width != display.picture.width ||
        display.canvas.height != display.picture.height) {
        display.canvas.width = display.picture.width;
        display.canvas.height = display.picture.height;
        wgpuSurfaceConfigure(display.surface, &display.canvas);
    }
    WGPUSurfaceTexture target = {0};
    wgpuSurfaceGetCurrentTexture(display.surface, &target);
    pen_result result = pen_present(display.renderer, target.texture, NULL);
    if (target.texture)
        wgpuTextureRelease(target.texture);
    return result;
}

web_status web_finish_frame(void) {
    int done = 0;
    pen_frame_stats stats = {.struct_size = sizeof stats};
    pen_result result = pen_render_poll(display.renderer, &done);
    if (result == PEN_ERROR_CANCELLED)
        return WEB_DONE;
    if (result || !done)
        return status_of(result, done);
    lux_meter_end_frame(&display.lux);
    result = pen_renderer_get_stats(display.renderer, &stats);
    if (!result && page_subject.frame_finished)
        page_subject.frame_finished(&stats);
    return status_of(result ? result : present(), done);
}

const char *web_lux(double u, double v) {
    static char reading[LUX_READING_MAX];
    return lux_meter_read(&display.lux, u, v, reading);
}
