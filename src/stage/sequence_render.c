/* Draws a sequence's frames: with one exposure for all, not from behind a one-sided sheet, and not
 * in the dark of a closed room. */
#include "sequence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { METERED_FRAMES = 6, METERED_SIDE = 128 };

/* Whether it is a still, seen from a direction that the user did not choose. */
static bool can_turn_round(const sequence *frames) {
    return frames->count == 1 && frames->options.orbit_auto &&
           stage_frames_scene(frames->shown, &frames->options);
}

static bool turn_round(sequence *frames, pen_camera_desc *camera, app_error *error) {
    render_options *options = &frames->options;
    subject framed;
    if (!stage_get_subject(frames->shown, options, &framed, error))
        return false;
    stage_choose_orbit(&framed, options, options->orbit);
    options->orbit[0] += (float)M_PI;
    options->orbit[1] = -options->orbit[1];
    options->orbit_auto = 0;
    return stage_get_camera(frames->shown, options, camera, error);
}

/* Traced, a closed room with no lamp is black. Direct light lets the studio through its walls. */
static bool light_closed_room(sequence *frames, pen_renderer *renderer, app_error *error) {
    enum { SIDE = 24 };
    /* Of the studio's radiance. */
    static const double DARK_SHARE = 1e-4;
    const bool was_probed = frames->is_probed;
    frames->is_probed = true;
    if (was_probed || !frames->desc.bounces || frames->desc.view != PEN_VIEW_COMBINED ||
        !stage_may_be_dark(frames->shown, &frames->options))
        return true;
    float pixels[SIDE * SIDE][4];
    const pen_image_desc image = {.struct_size = sizeof image,
                                  .format = PEN_FORMAT_RGBA32F,
                                  .width = SIDE,
                                  .height = SIDE,
                                  .pixels = pixels,
                                  .pixels_size = sizeof pixels};
    pen_render_desc probe = frames->desc;
    probe.width = probe.height = SIDE;
    probe.samples = 8;
    probe.flags |= PEN_RENDER_NO_DENOISE;
    probe.background = PEN_BACKGROUND_ENVIRONMENT;
    pen_camera_desc camera;
    pen_environment_desc studio = PEN_ENVIRONMENT_DESC_INIT;
    const pen_scene *scene = stage_scene(frames->shown);
    if (!sequence_pose(frames, 0, &camera, error) ||
        !app_check(pen_render(renderer, scene, &camera, &probe, &image, 1), error))
        return false;
    pen_scene_get_environment(scene, &studio);
    double mean = 0;
    size_t lit = 0;
    for (size_t i = 0; i < APP_COUNT_OF(pixels); i++) {
        const float sum = pixels[i][0] + pixels[i][1] + pixels[i][2];
        mean += sum / (3.0 * SIDE * SIDE);
        lit += sum > 0;
    }
    /* Light that the user chose is drawn as it is. */
    if (studio.source != PEN_ENVIRONMENT_STUDIO) {
        if (lit < APP_COUNT_OF(pixels) / 100)
            stage_warn(frames->shown, "the camera is in a closed room that the environment cannot "
                                      "light. Add a light inside, or --hide a wall or a pane");
        return true;
    }
    if (mean >= DARK_SHARE * studio.intensity)
        return true;
    frames->desc.shadows = PEN_SHADOWS_LIGHTS;
    frames->desc.bounces = 0;
    stage_warn(frames->shown,
               "the camera is in a closed room with no light, so it is drawn as with "
               "--shadows lights. Add a light inside to trace it");
    return true;
}

/* The brightest of the metered frames sets the exposure, so that none burns out. */
static bool meter(sequence *frames, pen_renderer *renderer, app_error *error) {
    if (frames->count == 1 || !(frames->desc.flags & PEN_RENDER_AUTO_EXPOSURE))
        return true;
    pen_render_desc small = frames->desc;
    double shrink = fmin(1, METERED_SIDE / sqrt((double)small.width * small.height));
    small.width = (uint32_t)ceil(small.width * shrink);
    small.height = (uint32_t)ceil(small.height * shrink);
    small.samples = small.shadows == PEN_SHADOWS_ALL || small.bounces ? 4 : 1;
    small.flags |= PEN_RENDER_NO_DENOISE;
    uint32_t samples = frames->count < METERED_FRAMES ? frames->count : METERED_FRAMES;
    float exposure = INFINITY;
    for (uint32_t i = 0; i < samples; i++) {
        pen_camera_desc camera;
        pen_frame_stats stats = {.struct_size = sizeof stats};
        if (!sequence_pose(frames, (uint32_t)((uint64_t)i * frames->count / samples), &camera,
                           error) ||
            !app_check(pen_render(renderer, stage_scene(frames->shown), &camera, &small, NULL, 0),
                       error) ||
            !app_check(pen_renderer_get_stats(renderer, &stats), error))
            return false;
        exposure = fminf(exposure, stats.exposure_ev);
    }
    frames->desc.exposure_ev = exposure;
    frames->desc.flags &= ~(uint32_t)PEN_RENDER_AUTO_EXPOSURE;
    return true;
}

static bool is_uniform(const pen_image_desc *image) {
    size_t pixel_size = image->format == PEN_FORMAT_RGBA32F ? 16 : 4;
    size_t row_size = pixel_size * image->width;
    const char *first = image->pixels;
    for (size_t y = 1; y < image->height; y++)
        if (memcmp(first, first + y * (image->row_stride ? image->row_stride : row_size),
                   row_size) != 0)
            return false;
    return !memcmp(first, first + pixel_size, row_size - pixel_size);
}

bool sequence_draw_ids(const sequence *frames, pen_renderer *renderer,
                       const pen_camera_desc *camera, uint32_t content, pen_image_desc *ids,
                       app_error *error) {
    pen_render_desc quick = frames->desc;
    quick.view = PEN_VIEW_ID;
    *ids = (pen_image_desc){.struct_size = sizeof *ids,
                            .content = content,
                            .format = PEN_FORMAT_R32U,
                            .width = quick.width,
                            .height = quick.height,
                            .pixels_size = sizeof(uint32_t) * quick.width * quick.height};
    if (!(ids->pixels = malloc(ids->pixels_size)))
        return app_out_of_memory(error);
    return app_check(pen_render(renderer, stage_scene(frames->shown), camera, &quick, ids, 1),
                     error);
}

static bool is_blank(const sequence *frames, pen_renderer *renderer, const pen_camera_desc *camera,
                     const pen_image_desc *image) {
    if (!is_uniform(image))
        return false;
    pen_image_desc ids;
    app_error unused;
    bool blank = sequence_draw_ids(frames, renderer, camera, PEN_CONTENT_ID, &ids, &unused) &&
                 !*(const uint32_t *)ids.pixels && is_uniform(&ids);
    free(ids.pixels);
    return blank;
}

/* Illuminance is a picture of its own, so beside another view it is drawn first. */
static pen_result draw(const sequence *frames, pen_renderer *renderer,
                       const pen_camera_desc *camera, const pen_image_desc *images, size_t count) {
    const pen_scene *scene = stage_scene(frames->shown);
    pen_render_desc measuring = frames->desc;
    measuring.view = PEN_VIEW_ILLUMINANCE;
    pen_image_desc others[SEQUENCE_MOST_IMAGES];
    size_t other_count = 0;
    for (size_t i = 0; i < count; i++) {
        pen_result result = PEN_OK;
        if (images[i].content == PEN_CONTENT_ILLUMINANCE && frames->desc.view != measuring.view)
            result = pen_render(renderer, scene, camera, &measuring, &images[i], 1);
        else
            others[other_count++] = images[i];
        if (result)
            return result;
    }
    if (count && !other_count)
        return PEN_OK;
    return pen_render(renderer, scene, camera, &frames->desc, others, other_count);
}

static const char *why_blank(const sequence *frames) {
    const pen_scene *scene = stage_scene(frames->shown);
    for (size_t i = 0; i < stage_model_count(frames->shown); i++) {
        pen_model_info info = PEN_MODEL_INFO_INIT;
        pen_model_id model = stage_model_id(frames->shown, i);
        if (model.value && !pen_scene_get_model_info(scene, model, &info) && info.animation_count)
            return "An animated model may be hidden in this pose: choose another with --time "
                   "SECONDS. Or the scene is outside the picture, or seen from behind";
    }
    return "The scene is empty, outside the picture, or single-sided and seen from behind";
}

bool sequence_render(sequence *frames, pen_renderer *renderer, uint32_t frame,
                     pen_image_desc *images, size_t image_count, pen_camera_desc *camera,
                     app_error *error) {
    if (!light_closed_room(frames, renderer, error) || !meter(frames, renderer, error) ||
        !sequence_pose(frames, frame, camera, error))
        return false;
    for (size_t i = 0; i < image_count; i++)
        images[i].encoding = options_encoding(&frames->desc, &images[i]);
    for (;;) {
        if (!app_check(draw(frames, renderer, camera, images, image_count), error))
            return false;
        frames->stats = (pen_frame_stats)PEN_FRAME_STATS_INIT;
        pen_renderer_get_stats(renderer, &frames->stats);
        if (frames->options.strict && frames->stats.reduced_textures)
            return app_fail_with(error, PEN_ERROR_LIMIT,
                                 "strict: a texture was reduced to fit the adapter");
        if (frame || !image_count || !is_blank(frames, renderer, camera, images))
            return true;
        if (!can_turn_round(frames))
            break;
        if (!turn_round(frames, camera, error))
            return false;
    }
    stage_warn(frames->shown, "%s%snothing is in view. %s", frames->name ? frames->name : "",
               frames->name ? ": " : "", why_blank(frames));
    return true;
}
