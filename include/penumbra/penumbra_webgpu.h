/* For hosts that use WebGPU themselves. The conventions of penumbra.h apply. */
#ifndef PENUMBRA_WEBGPU_H
#define PENUMBRA_WEBGPU_H

#include "penumbra.h"

#ifdef __EMSCRIPTEN__
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a renderer on your device, ready at once; it keeps a reference to both handles. The
 * device's limits bound scenes and tiles, so ask for the adapter's own when you create it.
 * `desc` may be NULL, and its `adapter` is unused. */
PEN_API pen_result pen_renderer_create_on_device(WGPUAdapter adapter, WGPUDevice device,
                                                 const pen_renderer_desc *desc,
                                                 pen_renderer **renderer);

/* Lends a ready renderer's handles; any output may be NULL. The instance is NULL for a renderer on
 * your own device. A renderer on the CPU opens a WebGPU device for this, or to present. */
PEN_API pen_result pen_renderer_get_device(const pen_renderer *renderer, WGPUInstance *instance,
                                           WGPUAdapter *adapter, WGPUDevice *device);

/* Adds a texture of yours for materials: 2D, RGBA8Unorm or RGBA8UnormSrgb, with CopySrc usage. The
 * scene keeps a reference, and can then be drawn only by renderers on `device`. Its content and its
 * own mip levels are copied when it is first drawn; add it anew to show a change. */
PEN_API pen_result pen_scene_add_device_texture(pen_scene *scene, WGPUDevice device,
                                                WGPUTexture texture, pen_texture_id *id);

/* Submits a pass that stretches the last finished picture over `color`, a 2D texture with
 * RenderAttachment usage in RGBA8Unorm, BGRA8Unorm or their sRGB forms. Its bytes become those of
 * an RGBA8 image. If `depth` is given (Depth32Float or Depth24Plus, of the same size), it receives
 * the first surface's depth under pen_camera_get_matrices(), and 0 where there is none: draw your
 * own things against it with WGPUCompareFunction_Greater.
 * The next frame draws over that picture, so present it first: this gives PEN_ERROR_IN_USE while a
 * frame is under way, and PEN_ERROR_INVALID_ARGUMENT after one that failed or was cancelled.
 * PEN_ERROR_LIMIT if that picture is larger than the device's textures, or 2^26 pixels. */
PEN_API pen_result pen_present(pen_renderer *renderer, WGPUTexture color, WGPUTexture depth);

#ifdef __cplusplus
}
#endif

#endif
