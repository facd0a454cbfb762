/* Hands the picture and its depth to a host's textures. */
#include "device/webgpu/backend.h"
#include "render/renderer.h"

static bool is_srgb(WGPUTextureFormat format) {
    return format == WGPUTextureFormat_RGBA8UnormSrgb || format == WGPUTextureFormat_BGRA8UnormSrgb;
}

static bool is_target(WGPUTexture texture) {
    return wgpuTextureGetUsage(texture) & WGPUTextureUsage_RenderAttachment &&
           wgpuTextureGetDimension(texture) == WGPUTextureDimension_2D &&
           wgpuTextureGetSampleCount(texture) == 1;
}

static pen_result check_targets(WGPUTexture color, WGPUTexture depth) {
    WGPUTextureFormat format = color ? wgpuTextureGetFormat(color) : WGPUTextureFormat_Undefined;
    if ((!is_srgb(format) && format != WGPUTextureFormat_RGBA8Unorm &&
         format != WGPUTextureFormat_BGRA8Unorm) ||
        !is_target(color))
        return pen_invalid("pen_present: color must be a single-sampled 2D texture with "
                           "RenderAttachment usage, in RGBA8Unorm, BGRA8Unorm or their sRGB forms");
    if (!depth)
        return PEN_OK;
    format = wgpuTextureGetFormat(depth);
    if ((format != WGPUTextureFormat_Depth32Float && format != WGPUTextureFormat_Depth24Plus) ||
        !is_target(depth) || wgpuTextureGetWidth(depth) != wgpuTextureGetWidth(color) ||
        wgpuTextureGetHeight(depth) != wgpuTextureGetHeight(color))
        return pen_invalid("pen_present: depth must be a Depth32Float or Depth24Plus texture of "
                           "color's size, with RenderAttachment usage");
    return PEN_OK;
}

static void draw_picture(const pen_renderer *renderer, pen_device *shared, WGPUTexture color,
                         WGPUTexture depth) {
    pen_draw draw = {.shader = depth ? "passes/present_depth.wgsl" : "passes/present.wgsl",
                     .vertex_count = 3};
    const float *clip = renderer->job.plan.clip_from_view;
    const pen_present_args args = {
        .target_size = {wgpuTextureGetWidth(color), wgpuTextureGetHeight(color)},
        .clip_per_depth = {-clip[10], -clip[11]},
        .clip_at_eye = {clip[14], clip[15]},
        .target_is_srgb = is_srgb(wgpuTextureGetFormat(color))};
    pen_device_pass(shared, NULL);
    pen_webgpu_draw(shared, color, depth, &draw, 1, PEN_WITH_ARGS((pen_step){0}, args));
}

pen_result pen_present(pen_renderer *renderer, WGPUTexture color, WGPUTexture depth) {
    PEN_TRY(pen_renderer_check_ready(renderer));
    PEN_TRY(check_targets(color, depth));
    PEN_TRY(pen_device_check(&renderer->device));
    if (renderer->job.active)
        return pen_fail(PEN_ERROR_IN_USE,
                        "pen_present: a frame is under way: poll it until it is done");
    if (!renderer->has_picture)
        return pen_invalid("pen_present: no frame has been drawn, or the last one did not finish");
    if (!renderer->job.plan.keeps_picture)
        return pen_fail(PEN_ERROR_LIMIT, "pen_present: the picture is too large for a texture");
    pen_device *shared;
    PEN_TRY(pen_device_for_host(&renderer->device, &shared));
    pen_device_share_texture(&renderer->device, "picture");
    if (depth)
        pen_device_share_texture(&renderer->device, "picture_depth");
    if (pen_webgpu_encoder(shared))
        draw_picture(renderer, shared, color, depth);
    pen_result result = pen_device_submit(shared);
    if (result)
        pen_renderer_reset(renderer);
    return result;
}
