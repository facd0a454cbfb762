/* A model or the showcase, under a free camera. */
#include "adaptive_resolution.h"
#include "camera_control.h"
#include "contents.h"
#include "playback.h"
#include "showcase_stage.h"
#include "subject.h"

#include <emscripten/emscripten.h>
#include <math.h>
#include <string.h>

#define MOST_PIXEL_RATIO 2

static struct {
    stage *shown; /* NULL until something is open */
    render_options options;
    render_options choices; /* those made on the page, which outlast the model that is open */
    playback player;

    pen_camera_desc camera;
    bool camera_stale, camera_moved;

    /* Exposure is metered once and held, so that it does not swim as the camera moves. */
    bool needs_metering, metering;
    float metered_ev;

    adaptive_resolution resolution;
    bool changed, converged, still;
    uint32_t samples;
} viewer;

/* clang-format off */
EM_JS(void, web_warn, (const char *message), { Module.warn(UTF8ToString(message)); })
EM_JS(bool, web_decoders_are_busy, (void), { return Module.decoders.busy; })
/* clang-format on */

static void on_log(void *user, uint32_t level, const char *message) {
    (void)user;
    if (level == PEN_LOG_WARNING)
        web_warn(message);
}

/* A load that has had to do without a decoder will be made again, so it may as well stop. */
static int on_progress(void *user, float fraction) {
    (void)user, (void)fraction;
    return web_decoders_are_busy();
}

static double now(void) {
    return emscripten_get_now() / 1000;
}

static param_set bit(const char *name) {
    return params_bit(&option_params, name);
}

static void note_motion(void) {
    viewer.changed = true;
    resolution_note_motion(&viewer.resolution, now());
}

/* The user's choices are set directly, not as flags, so that a scene file's own options win. */
static bool load(stage *shown, const char *path, const char *scene, render_options *options) {
    setup wanted;
    setup_init(&wanted);
    param_set of_one_model = bit("camera") | bit("variant") | bit("animation") | bit("time");
    params_copy(&option_params, &wanted.options, &viewer.choices, ~of_one_model);
    bool ok = (!*scene || params_set(&option_params, &wanted.options, &wanted.given, "scene", scene,
                                     &page_error)) &&
              (!*path || setup_add_input(&wanted, path, &page_error)) &&
              stage_load(shown, &wanted, options, &page_error);
    setup_free(&wanted);
    return ok;
}

static void reset_camera(void) {
    viewer.camera_stale = viewer.changed = viewer.needs_metering = true;
    viewer.camera_moved = false;
}

bool web_viewer_open(const char *path, const char *scene) {
    pen_load_desc hooks = {.struct_size = sizeof hooks, .log = on_log, .progress = on_progress};
    stage *next = showcase_stage_create(&hooks, &page_error);
    render_options options;
    if (!next || !load(next, path, scene, &options) || web_decoders_are_busy()) {
        stage_destroy(next);
        return false;
    }
    stage_destroy(viewer.shown);
    viewer.shown = next;
    viewer.options = options;
    viewer.player.playing = false;
    playback_keep_in_clip(&viewer.options, stage_duration(next));
    reset_camera();
    return true;
}

static bool set(const char *name, const char *text) {
    render_options layer = viewer.options, options = viewer.options;
    param_set row = 0;
    if (!params_set(&option_params, &layer, &row, name, text, &page_error))
        return false;
    options_overlay(&options, &layer, row);
    if (viewer.shown && !stage_apply(viewer.shown, &options, &page_error))
        return false;
    viewer.options = options;
    if (viewer.shown)
        playback_keep_in_clip(&viewer.options, stage_duration(viewer.shown));
    params_copy(&option_params, &viewer.choices, &layer, row);
    if (row == bit("camera"))
        reset_camera();
    if (row & (bit("env") | bit("view") | bit("exposure")))
        viewer.needs_metering = true;
    note_motion();
    return true;
}

/* From here on the camera is the user's, and no longer the file's or the framing one. */
static bool take_camera(void) {
    if (!viewer.shown || viewer.camera_stale)
        return false;
    viewer.camera_moved = true;
    viewer.options.camera[0] = 0;
    note_motion();
    return true;
}

static void orbit(double dx, double dy, double view_height) {
    if (take_camera())
        camera_orbit(&viewer.camera, dx, dy, view_height);
}

void web_viewer_pan(double dx, double dy, double view_height) {
    if (take_camera())
        camera_pan(&viewer.camera, dx, dy, view_height);
}

static void zoom(double pixels) {
    if (take_camera())
        camera_zoom(&viewer.camera, pixels);
}

static float duration(void) {
    return viewer.shown ? stage_duration(viewer.shown) : 0;
}

void web_viewer_toggle_playing(void) {
    playback_toggle(&viewer.player, &viewer.options, duration());
    viewer.changed = true;
}

static void write_state(FILE *out) {
    fprintf(out, ",\"playing\":%s,\"duration\":%g,\"samples\":%u",
            viewer.player.playing ? "true" : "false", duration(), viewer.samples);
}

static void write_contents(FILE *out) {
    contents_write_json(viewer.shown, out);
}

const char *web_viewer_contents(void) {
    return capture_text(write_contents);
}

static void fit_view(web_view view) {
    double ratio = fmin(view.pixel_ratio, MOST_PIXEL_RATIO);
    uint32_t size[2] = {(uint32_t)fmax(view.width * ratio, 1),
                        (uint32_t)fmax(view.height * ratio, 1)};
    if (!memcmp(size, viewer.options.size, sizeof size))
        return;
    memcpy(viewer.options.size, size, sizeof size);
    viewer.camera_stale |= !viewer.camera_moved;
    note_motion();
}

static bool update_scene(void) {
    if (!stage_apply(viewer.shown, &viewer.options, &page_error))
        return false;
    /* A file's camera may be animated. */
    if ((viewer.camera_stale || viewer.options.camera[0]) &&
        !stage_get_camera(viewer.shown, &viewer.options, &viewer.camera, &page_error))
        return false;
    viewer.camera_stale = false;
    return true;
}

static void hold_exposure(pen_render_desc *desc) {
    if (!(desc->flags & PEN_RENDER_AUTO_EXPOSURE)) {
        viewer.metering = false;
        return;
    }
    viewer.metering = viewer.options.exposure_auto && viewer.needs_metering;
    viewer.needs_metering = false;
    if (viewer.metering) {
        viewer.metered_ev = -desc->exposure_ev;
    } else if (viewer.options.exposure_auto) {
        desc->flags &= ~(uint32_t)PEN_RENDER_AUTO_EXPOSURE;
        desc->exposure_ev += viewer.metered_ev;
    }
}

static web_status prepare_frame(double seconds, web_view view, lab_frame *frame) {
    if (!viewer.shown)
        return WEB_NOT_YET;
    fit_view(view);
    if (playback_advance(&viewer.player, &viewer.options, duration(), seconds))
        note_motion();
    if (!view.wants_still && !viewer.changed && viewer.converged &&
        !resolution_is_reduced(&viewer.resolution))
        return WEB_NOT_YET;
    viewer.changed = false;
    if (!update_scene())
        return WEB_FAILED;
    *frame = (lab_frame){.scene = stage_scene(viewer.shown),
                         .camera = viewer.camera,
                         .desc = stage_render_desc(viewer.shown, &viewer.options)};
    hold_exposure(&frame->desc);
    viewer.still = view.wants_still;
    if (viewer.still)
        return WEB_DONE;
    frame->desc.flags |= PEN_RENDER_INTERACTIVE;
    resolution_begin_frame(&viewer.resolution, now(), &frame->desc);
    return WEB_DONE;
}

static void frame_finished(const pen_frame_stats *stats) {
    if (!viewer.still)
        resolution_end_frame(&viewer.resolution, now(), stats);
    viewer.converged = stats->converged;
    viewer.samples = stats->samples;
    if (viewer.metering)
        viewer.metered_ev += stats->exposure_ev;
}

bool viewer_subject_create(void) {
    options_init(&viewer.options);
    options_init(&viewer.choices);
    viewer.player = (playback)PLAYBACK_INIT;
    subject = (web_subject){.params = &option_params,
                            .values = &viewer.options,
                            .set = set,
                            .orbit = orbit,
                            .zoom = zoom,
                            .reset = reset_camera,
                            .write_state = write_state,
                            .prepare_frame = prepare_frame,
                            .frame_finished = frame_finished};
    return true;
}
