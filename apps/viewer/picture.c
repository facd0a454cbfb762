#include "picture.h"

#include "console.h"
#include "options.h"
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

static void release_still(picture *pic) {
    free(pic->still.pixels);
    pic->still.pixels = NULL;
}

void picture_free(picture *pic) {
    pen_renderer_destroy(pic->renderer);
    release_still(pic);
    free(pic->next_colors.bytes.items);
    free(pic->next_lux.bytes.items);
    free(pic->lux.bytes.items);
}

/* Makes room for a picture in this PEN_FORMAT_*, RGBA8 or RGBA32F. */
static bool make_room(frame_copy *copy, uint32_t format, pen_image_desc *image, app_error *error) {
    size_t size = (size_t)image->width * image->height * (format == PEN_FORMAT_RGBA8 ? 4 : 16);
    if (!app_reserve(&copy->bytes.items, &copy->bytes.capacity, size, 1, error))
        return false;
    copy->size[0] = image->width;
    copy->size[1] = image->height;
    image->format = format;
    image->pixels = copy->bytes.items;
    image->pixels_size = copy->bytes.count = size;
    return true;
}

bool picture_begin(picture *pic, const pen_scene *scene, const pen_camera_desc *camera,
                   pen_render_desc desc, app_error *error) {
    pic->began = window_clock();
    resolution_begin_frame(&pic->resolution, pic->began, &desc);
    pic->at_rest = !resolution_is_moving(&pic->resolution, pic->began);
    pic->cancelled = false;
    pic->next_camera = *camera;
    pic->next_is_exposed = desc.view < PEN_VIEW_ALBEDO;
    pic->next_lux.bytes.count = 0;
    pen_image_desc blank = {
        .struct_size = sizeof blank, .width = desc.width, .height = desc.height};
    pen_image_desc images[] = {blank, blank};
    size_t count = 0;
    if (pic->screen->needs_pixels &&
        !make_room(&pic->next_colors, PEN_FORMAT_RGBA8, &images[count++], error))
        return false;
    pic->next_frame = images[0];
    if (desc.view > PEN_VIEW_LIGHT_COUNT &&
        !make_room(&pic->next_lux, PEN_FORMAT_RGBA32F, &images[count++], error))
        return false;
    pic->busy =
        app_check(pen_render_begin(pic->renderer, scene, camera, &desc, images, count), error);
    return pic->busy;
}

bool picture_begin_pick(picture *pic, const pen_scene *scene, const float point[2],
                        const float size[2], app_error *error) {
    if (!pic->shown)
        return true;
    pic->cancelled = pic->at_rest = false;
    pic->began = window_clock();
    pic->busy = pic->picking =
        pick_begin(&pic->probe, pic->renderer, scene, &pic->camera, point, size, error);
    return pic->busy;
}

bool picture_get_lux(const picture *pic, float u, float v, float *lux) {
    const uint32_t *size = pic->lux.size;
    if (!pic->lux.bytes.count || !(u >= 0 && u < 1 && v >= 0 && v < 1))
        return false;
    size_t pixel = (size_t)((double)v * size[1]) * size[0] + (size_t)((double)u * size[0]);
    memcpy(lux, pic->lux.bytes.items + 4 * sizeof *lux * pixel, sizeof *lux);
    return true;
}

bool picture_begin_screenshot(picture *pic, const pen_scene *scene, const pen_camera_desc *camera,
                              const pen_render_desc *desc, const char *path, app_error *error) {
    size_t bytes = (size_t)desc->width * desc->height * 4;
    pic->still = (pen_image_desc){.struct_size = sizeof pic->still,
                                  .width = desc->width,
                                  .height = desc->height,
                                  .pixels = malloc(bytes),
                                  .pixels_size = bytes};
    pic->still.encoding = options_encoding(desc, &pic->still);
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

static bool keep_frame(picture *pic, app_error *error) {
    double now = window_clock();
    frame_copy spare = pic->lux;
    pic->lux = pic->next_lux;
    pic->next_lux = spare;
    pic->size[0] = pic->next_frame.width;
    pic->size[1] = pic->next_frame.height;
    pic->camera = pic->next_camera;
    pic->seconds = now - pic->began;
    if (!app_check(pen_renderer_get_stats(pic->renderer, &pic->stats), error))
        return false;
    if (pic->next_is_exposed)
        pic->exposure_ev = pic->stats.exposure_ev;
    resolution_end_frame(&pic->resolution, now, &pic->stats);
    return pic->screen->keep_frame(pic->screen, &pic->next_frame, &pic->shown, error);
}

static picture_news finish(picture *pic, pen_result result, app_error *error) {
    if (result == PEN_ERROR_CANCELLED || (pic->still.pixels && pic->cancelled))
        return PICTURE_CANCELLED;
    if (!result && pic->still.pixels)
        result = pen_image_save(&pic->still, pic->still_path);
    if (!app_check(result, error))
        return PICTURE_FAILED;
    if (pic->still.pixels || pic->picking)
        return pic->picking ? PICTURE_PICKED : PICTURE_SAVED;
    return keep_frame(pic, error) ? PICTURE_DRAWN : PICTURE_FAILED;
}

picture_news picture_poll(picture *pic, app_error *error) {
    int done = 0;
    pen_result result = pic->busy ? pen_render_poll(pic->renderer, &done) : PEN_OK;
    if (!result && !done)
        return PICTURE_NO_NEWS;
    picture_news news = finish(pic, result, error);
    pic->busy = pic->picking = false;
    release_still(pic);
    return news;
}
