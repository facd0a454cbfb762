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

static void on_log(void *user, uint32_t level, const char *message) {
    picture *pic = user;
    console_log(NULL, level, message);
    if (level == PEN_LOG_WARNING)
        snprintf(pic->warning, sizeof pic->warning, "Warning: %s", message);
}

bool picture_init(picture *pic, const char *adapter, app_error *error) {
    *pic = (picture){.adapter.struct_size = sizeof pic->adapter,
                     .stats.struct_size = sizeof pic->stats};
    pen_renderer_desc desc = {.struct_size = sizeof desc,
                              .flags = PEN_RENDERER_TIME_PASSES,
                              .adapter = adapter,
                              .log = on_log,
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
    free(pic->next_colors.items);
    lux_meter_free(&pic->lux);
}

static bool give_pixels(picture *pic, app_error *error) {
    pen_image_desc *frame = &pic->next_frame;
    frame->pixels_size = (size_t)frame->width * frame->height * 4;
    if (!app_reserve(&pic->next_colors.items, &pic->next_colors.capacity, frame->pixels_size, 1,
                     error))
        return false;
    frame->pixels = pic->next_colors.items;
    return true;
}

bool picture_begin(picture *pic, const pen_scene *scene, const pen_camera_desc *camera,
                   pen_render_desc desc, app_error *error) {
    pic->began = window_clock();
    resolution_begin_frame(&pic->resolution, pic->began, &desc);
    pic->at_rest = !resolution_is_moving(&pic->resolution, pic->began);
    pic->cancelled = pic->can_repeat = false;
    pic->next_is_interactive = desc.flags & PEN_RENDER_INTERACTIVE;
    pic->next_camera = *camera;
    pic->next_is_exposed = desc.view < PEN_VIEW_ALBEDO;
    pic->next_frame = (pen_image_desc){
        .struct_size = sizeof pic->next_frame, .width = desc.width, .height = desc.height};
    if (pic->screen->needs_pixels && !give_pixels(pic, error))
        return false;
    pen_image_desc images[2] = {pic->next_frame};
    size_t count = pic->screen->needs_pixels;
    if (!lux_meter_begin_frame(&pic->lux, &desc, images, &count, error))
        return false;
    pic->busy =
        app_check(pen_render_begin(pic->renderer, scene, camera, &desc, images, count), error);
    return pic->busy;
}

bool picture_begin_pick(picture *pic, const pen_scene *scene, const float point[2],
                        const float size[2], app_error *error) {
    if (!pic->shown)
        return true;
    pic->cancelled = pic->at_rest = pic->can_repeat = false;
    pic->began = window_clock();
    pic->busy = pic->picking =
        pick_begin(&pic->probe, pic->renderer, scene, &pic->camera, point, size, error);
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
    pic->still.encoding = options_encoding(desc, &pic->still);
    if (!pic->still.pixels)
        return app_fail(error, "out of memory");
    snprintf(pic->still_path, sizeof pic->still_path, "%s", path);
    pic->still_progress = 0;
    pen_render_desc wanted = *desc;
    /* A GPU takes a still's samples in other groups, and soon has them. */
    if (pic->can_repeat && pic->adapter.kind == PEN_ADAPTER_SOFTWARE &&
        rest_ends_in_the_still(desc))
        wanted.flags |= PEN_RENDER_INTERACTIVE;
    pic->cancelled = pic->at_rest = pic->can_repeat = false;
    pic->began = window_clock();
    pic->busy =
        app_check(pen_render_begin(pic->renderer, scene, camera, &wanted, &pic->still, 1), error);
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
    lux_meter_end_frame(&pic->lux);
    pic->size[0] = pic->next_frame.width;
    pic->size[1] = pic->next_frame.height;
    pic->camera = pic->next_camera;
    pic->seconds = now - pic->began;
    if (!app_check(pen_renderer_get_stats(pic->renderer, &pic->stats), error))
        return false;
    bool is_whole = pic->next_is_interactive && !resolution_is_reduced(&pic->resolution);
    pic->can_repeat = is_whole && pic->stats.converged;
    pic->stage = pic->can_repeat ? "Finished" : is_whole && pic->at_rest ? "Refining" : NULL;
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
