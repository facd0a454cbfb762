#include "picture.h"
#include "console.h"
#include "window.h"

#include <stdlib.h>
#include <string.h>

static int on_progress(void *user, float fraction) {
    picture *pic = user;
    pic->still_progress = fraction;
    return pic->cancelled;
}

bool picture_init(picture *pic, const char *adapter, app_error *error) {
    *pic = (picture){.adapter.struct_size = sizeof pic->adapter,
                     .stats.struct_size = sizeof pic->stats};
    pen_renderer_desc desc = {.struct_size = sizeof desc,
                              .flags = PEN_RENDERER_TIME_PASSES,
                              .adapter = adapter,
                              .log = console_log,
                              .progress = on_progress,
                              .user = pic};
    if (!app_check(pen_renderer_create(&desc, &pic->renderer), error) ||
        !app_check(pen_renderer_get_adapter(pic->renderer, &pic->adapter), error))
        return false;
    if (pic->adapter.kind == PEN_ADAPTER_SOFTWARE)
        pic->resolution.moving_level = 4; /* until a frame has been timed */
    return true;
}

static void release_texture(picture *pic) {
    if (!pic->texture)
        return;
    wgpuBindGroupRelease(pic->shown);
    wgpuTextureRelease(pic->texture);
}

static void release_still(picture *pic) {
    free(pic->still.pixels);
    pic->still.pixels = NULL;
}

void picture_free(picture *pic) {
    release_texture(pic);
    pen_renderer_destroy(pic->renderer);
    release_still(pic);
}

bool picture_begin(picture *pic, const pen_scene *scene, const pen_camera_desc *camera,
                   pen_render_desc desc, app_error *error) {
    pic->began = window_clock();
    resolution_begin_frame(&pic->resolution, pic->began, &desc);
    pic->at_rest = !resolution_is_moving(&pic->resolution, pic->began);
    pic->cancelled = false;
    pic->next_camera = *camera;
    pic->next_size[0] = desc.width;
    pic->next_size[1] = desc.height;
    pic->busy = app_check(pen_render_begin(pic->renderer, scene, camera, &desc, NULL, 0), error);
    return pic->busy;
}

bool picture_begin_screenshot(picture *pic, const pen_scene *scene, const pen_camera_desc *camera,
                              const pen_render_desc *desc, const char *path, app_error *error) {
    size_t bytes = (size_t)desc->width * desc->height * 4;
    pic->still = (pen_image_desc){.struct_size = sizeof pic->still,
                                  .width = desc->width,
                                  .height = desc->height,
                                  .pixels = malloc(bytes),
                                  .pixels_size = bytes};
    if (!pic->still.pixels)
        return app_fail(error, "out of memory");
    snprintf(pic->still_path, sizeof pic->still_path, "%s", path);
    pic->still_progress = 0;
    pic->cancelled = pic->at_rest = false;
    pic->began = window_clock();
    pic->busy =
        app_check(pen_render_begin(pic->renderer, scene, camera, desc, &pic->still, 1), error);
    if (!pic->busy)
        release_still(pic);
    return pic->busy;
}

void picture_note_motion(picture *pic) {
    resolution_note_motion(&pic->resolution, window_clock());
    pic->cancelled |= pic->at_rest;
}

static pen_result keep_frame(picture *pic, const painter *paint) {
    if (memcmp(pic->size, pic->next_size, sizeof pic->size) != 0) {
        release_texture(pic);
        memcpy(pic->size, pic->next_size, sizeof pic->size);
        pic->texture = painter_create_texture(paint, pic->size[0], pic->size[1],
                                              WGPUTextureUsage_RenderAttachment);
        pic->shown = painter_bind_texture(paint, pic->texture);
    }
    double now = window_clock();
    pic->camera = pic->next_camera;
    pic->seconds = now - pic->began;
    pen_result err = pen_renderer_get_stats(pic->renderer, &pic->stats);
    resolution_end_frame(&pic->resolution, now, &pic->stats);
    return err ? err : pen_present(pic->renderer, pic->texture, NULL);
}

picture_news picture_poll(picture *pic, const painter *paint, app_error *error) {
    int done = 0;
    pen_result err = pic->busy ? pen_render_poll(pic->renderer, &done) : PEN_OK;
    if (!err && !done)
        return PICTURE_NO_NEWS;
    pic->busy = false;
    bool screenshot = pic->still.pixels;
    if (screenshot && pic->cancelled)
        err = PEN_ERROR_CANCELLED;
    if (!err)
        err = screenshot ? pen_image_save(&pic->still, pic->still_path) : keep_frame(pic, paint);
    release_still(pic);
    if (err == PEN_ERROR_CANCELLED)
        return PICTURE_CANCELLED;
    if (!app_check(err, error))
        return PICTURE_FAILED;
    return screenshot ? PICTURE_SAVED : PICTURE_DRAWN;
}
