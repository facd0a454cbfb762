/* A model or the showcase, under a free camera. */
#include "viewer_subject.h"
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
    editor edit;            /* it has options, but no stage, until something is open */
    render_options choices; /* those made on the page, which outlast the model that is open */
    playback player;
    bool camera_moved;

    /* Exposure is metered once and held, so that it does not swim as the camera moves. */
    bool needs_metering, metering;
    float metered_ev, shown_ev;

    adaptive_resolution resolution;
    bool converged, still, has_picture;
    uint32_t samples;
    web_view view;
    pen_camera_desc next_camera, shown_camera;
} viewer;

/* clang-format off */
EM_JS(bool, web_decoders_are_busy, (void), { return Module.decoders.busy; })
/* clang-format on */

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

editor *viewer_editor(void) {
    return viewer.edit.shown ? &viewer.edit : NULL;
}

gizmo_view viewer_view(void) {
    return (gizmo_view){viewer.has_picture ? &viewer.shown_camera : NULL, (float)viewer.view.width,
                        (float)viewer.view.height};
}

float viewer_exposure(void) {
    return viewer.shown_ev;
}

/* The user's choices are set directly, not as flags, so that a scene file's own options win. */
static bool load(stage *shown, const char *path, const char *scene, render_options *options) {
    setup wanted;
    setup_init(&wanted);
    param_set of_one_model = bit("camera") | bit("variant") | bit("animation") | bit("time");
    params_copy(&option_params, &wanted.options, &viewer.choices, ~of_one_model);
    /* All that the user has brought is in the working folder. */
    bool ok = params_set(&option_params, &wanted.options, &wanted.given, "asset-root", ".",
                         &page_error) &&
              (!*scene || params_set(&option_params, &wanted.options, &wanted.given, "scene", scene,
                                     &page_error)) &&
              (!*path || setup_add_input(&wanted, path, &page_error)) &&
              stage_load(shown, &wanted, options, &page_error);
    setup_free(&wanted);
    return ok;
}

static void reset_camera(void) {
    viewer.needs_metering = true;
    viewer.camera_moved = false;
    if (viewer.edit.shown)
        editor_reset_camera(&viewer.edit, &page_error);
}

const char *web_file_extension(unsigned uses, unsigned index) {
    const char *extension = pen_file_extension(uses, index);
    return extension ? extension : "";
}

bool web_viewer_open(const char *path, const char *scene) {
    pen_load_desc hooks = {.struct_size = sizeof hooks, .log = page_log, .progress = on_progress};
    editor next = {.shown = showcase_stage_create(&hooks, &page_error)};
    render_options options;
    if (!next.shown || !load(next.shown, path, scene, &options) || web_decoders_are_busy() ||
        !editor_init(&next, next.shown, &options, &page_error) ||
        !editor_apply(&next, &page_error)) {
        editor_free(&next);
        return false;
    }
    editor_free(&viewer.edit);
    viewer.edit = next;
    viewer.player.playing = viewer.has_picture = viewer.camera_moved = false;
    viewer.needs_metering = true;
    return true;
}

static bool set(const char *name, const char *text) {
    editor *edit = &viewer.edit;
    render_options layer = edit->options;
    param_set row = 0;
    if (!params_set(&option_params, &layer, &row, name, text, &page_error))
        return false;
    options_overlay(&edit->options, &layer, row);
    if (edit->shown && !editor_apply(edit, &page_error))
        return false;
    params_copy(&option_params, &viewer.choices, &layer, row);
    if (row == bit("camera") && !*text)
        reset_camera();
    else if (row == bit("camera"))
        viewer.camera_moved = true;
    if (row & (bit("camera") | bit("view") | bit("exposure")))
        viewer.needs_metering = true;
    return true;
}

/* From here on the camera is the user's, and no longer the file's or the framing one. */
static void move_camera(const pen_camera_desc *camera) {
    viewer.camera_moved = true;
    if (viewer.edit.shown)
        editor_move_camera(&viewer.edit, camera, &page_error);
}

static void orbit(double dx, double dy, double view_height) {
    pen_camera_desc camera = viewer.edit.camera;
    camera_orbit(&camera, dx, dy, view_height);
    move_camera(&camera);
}

void web_viewer_pan(double dx, double dy, double view_height) {
    pen_camera_desc camera = viewer.edit.camera;
    camera_pan(&camera, dx, dy, view_height);
    move_camera(&camera);
}

static void zoom(double pixels) {
    pen_camera_desc camera = viewer.edit.camera;
    camera_zoom(&camera, pixels);
    move_camera(&camera);
}

static float duration(void) {
    return viewer.edit.shown ? stage_duration(viewer.edit.shown) : 0;
}

void web_viewer_toggle_playing(void) {
    playback_toggle(&viewer.player, &viewer.edit.options, duration());
    if (viewer.edit.shown)
        editor_apply(&viewer.edit, &page_error);
}

/* ---- The history ---- */

void web_end_step(void) {
    history_end_step(&viewer.edit.past);
}

bool web_viewer_undo(void) {
    return !viewer.edit.shown || editor_undo(&viewer.edit, &page_error);
}

bool web_viewer_redo(void) {
    return !viewer.edit.shown || editor_redo(&viewer.edit, &page_error);
}

/* The file gets the exposure that is held here, so that it draws what the canvas shows. */
bool web_viewer_save(const char *path) {
    render_options *options = &viewer.edit.options, before = *options;
    if (!viewer.edit.shown)
        return app_fail(&page_error, "no model is open");
    if (options->exposure_auto && viewer.has_picture && options->view < PEN_VIEW_ALBEDO) {
        options->exposure = viewer.shown_ev - options->exposure_compensation;
        options->exposure_auto = 0;
    }
    bool ok = editor_save(&viewer.edit, path, &page_error);
    *options = before;
    return ok;
}

/* ---- For the page ---- */

static const char *json_bool(bool value) {
    return value ? "true" : "false";
}

static void write_state(FILE *out) {
    const history *past = &viewer.edit.past;
    fprintf(out,
            ",\"playing\":%s,\"duration\":%g,\"samples\":%u,\"canUndo\":%s,\"canRedo\":%s,"
            "\"unsaved\":%s",
            json_bool(viewer.player.playing), duration(), viewer.samples,
            json_bool(history_can_undo(past)), json_bool(history_can_redo(past)),
            json_bool(!history_is_saved(past)));
}

static void write_contents(FILE *out) {
    contents_write_json(viewer.edit.shown, out);
}

const char *web_viewer_contents(void) {
    return capture_text(write_contents);
}

/* ---- Frames ---- */

static bool fit_view(web_view view) {
    double ratio = fmin(view.pixel_ratio, MOST_PIXEL_RATIO);
    uint32_t size[2] = {(uint32_t)fmax(view.width * ratio, 1),
                        (uint32_t)fmax(view.height * ratio, 1)};
    viewer.view = view;
    if (!memcmp(size, viewer.edit.options.size, sizeof size))
        return true;
    memcpy(viewer.edit.options.size, size, sizeof size);
    return (viewer.camera_moved ? editor_apply : editor_reset_camera)(&viewer.edit, &page_error);
}

static void hold_exposure(pen_render_desc *desc) {
    bool wanted = desc->flags & PEN_RENDER_AUTO_EXPOSURE;
    viewer.metering = wanted && viewer.needs_metering;
    if (viewer.metering) {
        viewer.needs_metering = false;
        viewer.metered_ev = -desc->exposure_ev;
    } else if (wanted) {
        desc->flags &= ~(uint32_t)PEN_RENDER_AUTO_EXPOSURE;
        desc->exposure_ev += viewer.metered_ev;
    }
}

static web_status prepare_frame(double seconds, web_view view, lab_frame *frame) {
    editor *edit = &viewer.edit;
    if (!edit->shown)
        return WEB_NOT_YET;
    if (!fit_view(view) || (playback_advance(&viewer.player, &edit->options, duration(), seconds) &&
                            !editor_apply(edit, &page_error)))
        return WEB_FAILED;
    viewer.needs_metering |= edit->changed && editor_take_new_light_level(edit);
    bool is_finished =
        !edit->changed && viewer.converged && !resolution_is_reduced(&viewer.resolution);
    if (is_finished && !view.wants_still)
        return WEB_NOT_YET;
    if (edit->changed)
        resolution_note_motion(&viewer.resolution, now());
    bool can_repeat = is_finished && !viewer.still && !viewer.metering && !viewer.needs_metering;
    edit->changed = false;
    viewer.next_camera = edit->camera;
    *frame = (lab_frame){.scene = editor_scene(edit),
                         .camera = edit->camera,
                         .desc = stage_render_desc(edit->shown, &edit->options)};
    hold_exposure(&frame->desc);
    viewer.still = view.wants_still;
    if (!viewer.still || (can_repeat && rest_ends_in_the_still(&frame->desc)))
        frame->desc.flags |= PEN_RENDER_INTERACTIVE;
    if (!viewer.still)
        resolution_begin_frame(&viewer.resolution, now(), &frame->desc);
    return WEB_DONE;
}

static void frame_finished(const pen_frame_stats *stats) {
    if (!viewer.still)
        resolution_end_frame(&viewer.resolution, now(), stats);
    viewer.converged = stats->converged;
    viewer.samples = stats->samples;
    viewer.shown_camera = viewer.next_camera;
    viewer.has_picture = true;
    if (viewer.edit.options.view < PEN_VIEW_ALBEDO)
        viewer.shown_ev = stats->exposure_ev;
    if (viewer.metering)
        viewer.metered_ev += stats->exposure_ev;
}

/* A resting frame may be slow. A moving one must finish, or a drag would show nothing. */
static bool frame_is_stale(void) {
    return viewer.edit.changed && !viewer.still && !viewer.metering &&
           !viewer.resolution.frame_moves;
}

bool viewer_subject_create(void) {
    options_init(&viewer.edit.options);
    options_init(&viewer.choices);
    viewer.player = (playback)PLAYBACK_INIT;
    page_subject = (web_subject){.params = &option_params,
                                 .values = &viewer.edit.options,
                                 .set = set,
                                 .orbit = orbit,
                                 .zoom = zoom,
                                 .reset = reset_camera,
                                 .write_state = write_state,
                                 .prepare_frame = prepare_frame,
                                 .frame_finished = frame_finished,
                                 .frame_is_stale = frame_is_stale};
    return true;
}
