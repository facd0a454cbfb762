/* `penumbra view`: when to draw, and what the toolbar and the panel hold. */
#include "scene_window.h"

#include "camera_basis.h"
#include "camera_control.h"
#include "programs.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

/* A frame that takes longer holds up the interface, so refining waits for a pause in the input. */
#define SLOW_FRAME_SECONDS 0.08
#define INPUT_PAUSE_SECONDS 0.4
#define LOADING_POLL_SECONDS 0.05

pen_scene *scene_window_scene(const scene_window *self) {
    return stage_scene(self->doc->shown);
}

bool scene_window_check(scene_window *self, pen_result result) {
    app_error error;
    if (!app_check(result, &error))
        shell_report(&self->app, &error);
    return result == PEN_OK;
}

control_set scene_window_controls(scene_window *self, const param_table *table, void *values) {
    return (control_set){table, values, &self->app.hint, camera_get_basis(&self->camera).distance};
}

/* ---- Changes ---- */

static bool apply_options(scene_window *self, app_error *error) {
    render_options *options = &self->doc->options;
    options->size[0] = (uint32_t)self->app.view.width;
    options->size[1] = (uint32_t)self->app.view.height;
    pen_camera_desc camera;
    if (!stage_apply(self->doc->shown, options, error) ||
        !stage_get_camera(self->doc->shown, options, &camera, error) ||
        !app_check(pen_camera_get_matrices(&camera, 1, NULL, NULL), error))
        return false;
    self->camera = camera;
    /* A camera that framed the scene stays where it is when the scene moves. */
    if (!options->camera[0])
        options_set_camera(options, &camera);
    self->accepted = *options;
    return true;
}

void scene_window_apply(scene_window *self) {
    app_error error;
    if (!apply_options(self, &error)) {
        shell_report(&self->app, &error);
        self->doc->options = self->accepted;
        self->player.playing = false;
        apply_options(self, &error);
    }
    self->changed = true;
    picture_note_motion(&self->app.pic);
}

void scene_window_move_camera(scene_window *self, const pen_camera_desc *camera) {
    options_set_camera(&self->doc->options, camera);
    scene_window_apply(self);
}

void scene_window_frame(scene_window *self) {
    app_error error;
    /* The showcase reaches to the horizon, so its own view is the one that shows it. */
    bool showcase = document_is_showcase(self->doc);
    pen_camera_desc camera = showcase ? self->opening_camera : self->camera;
    if (showcase || camera_frame(&camera, scene_window_scene(self),
                                 self->app.view.width / self->app.view.height, &error))
        scene_window_move_camera(self, &camera);
    else
        shell_report(&self->app, &error);
}

void scene_window_toggle_playback(scene_window *self) {
    playback_toggle(&self->player, &self->doc->options, stage_duration(self->doc->shown));
    self->played_to = window_clock();
    scene_window_apply(self);
}

/* ---- Frames ---- */

/* Seconds until the picture should be improved, which may be INFINITY. */
static double refinement_delay(const scene_window *self, double now) {
    const picture *pic = &self->app.pic;
    if (resolution_is_reduced(&pic->resolution))
        return ui_is_dragging() ? INFINITY : pic->resolution.moving_until - now;
    if (!self->refining)
        return INFINITY;
    if (pic->seconds < SLOW_FRAME_SECONDS)
        return 0;
    return ui_is_dragging() ? INFINITY : self->app.last_input + INPUT_PAUSE_SECONDS - now;
}

static double begin_frame_if_due(scene_window *self, double now) {
    shell *app = &self->app;
    render_options *options = &self->doc->options;
    bool played = playback_advance(&self->player, options, stage_duration(self->doc->shown),
                                   now - self->played_to);
    self->played_to = now;
    if (played || options->size[0] != (uint32_t)app->view.width ||
        options->size[1] != (uint32_t)app->view.height)
        scene_window_apply(self);

    pen_render_desc desc = stage_render_desc(self->doc->shown, options);
    if (app->screenshot[0]) {
        shell_take_screenshot(app, scene_window_scene(self), &self->camera, &desc);
        return 0;
    }
    double delay = self->changed ? 0 : refinement_delay(self, now);
    if (delay > 0)
        return delay;
    if (self->changed) /* however long the change has waited for the last frame */
        picture_note_motion(&app->pic);
    self->changed = self->refining = false;
    desc.flags |= PEN_RENDER_INTERACTIVE;
    app_error error;
    if (!picture_begin(&app->pic, scene_window_scene(self), &self->camera, desc, &error))
        shell_report(app, &error);
    return INFINITY;
}

static double update(void *any, double now) {
    scene_window *self = any;
    if (scene_files_update(self))
        return 0; /* the window is drawn before the first frame holds up the queue */
    if (!self->loading)
        return self->doc ? begin_frame_if_due(self, now) : INFINITY;
    /* The loader has the processor, but for what the user changes meanwhile. */
    if (self->doc && self->changed)
        begin_frame_if_due(self, now);
    return LOADING_POLL_SECONDS;
}

static void drawn(void *any) {
    scene_window *self = any;
    const picture *pic = &self->app.pic;
    render_options *options = &self->doc->options;
    self->refining = !pic->stats.converged;
    /* Metering every frame would undo whatever the user does to the lights. */
    if (self->metering && options->exposure_auto && options->view < PEN_VIEW_ALBEDO) {
        options->exposure = pic->stats.exposure_ev - options->exposure_compensation;
        options->exposure_auto = 0;
        self->accepted = *options;
        self->metering = false;
        self->refining = true;
    }
}

/* ---- The shell's areas ---- */

static void toolbar(void *any) {
    scene_window *self = any;
    scene_files_buttons(self);
    if (!self->doc)
        return;
    ui_same_line();
    shell_screenshot_button(&self->app);
    ui_same_line();
    if (ui_button("Frame", 0, false) || ui_shortcut(GLFW_KEY_F, false))
        scene_window_frame(self);
    if (ui_hovered())
        self->app.hint = "Fit the scene into the view (F, or a double click)";
    ui_same_line();
    ui_checkbox("Markers", &self->markers_shown);
    self->markers_shown ^= ui_shortcut(GLFW_KEY_M, false);
    if (ui_hovered())
        self->app.hint = "Show where the lights are (M); drag a marker to move its light";

    float duration = stage_duration(self->doc->shown);
    if (duration <= 0)
        return;
    ui_same_line_right(ui_px(330));
    if (ui_button(self->player.playing ? "Pause" : "Play", ui_px(60), false) ||
        ui_shortcut(GLFW_KEY_SPACE, false))
        scene_window_toggle_playback(self);
    ui_same_line();
    render_options *options = &self->doc->options;
    if (ui_numbers(&options->time, 1, &(ui_range){.max = duration, .format = "%.2f s"})) {
        options->time_rest = self->player.playing = false;
        scene_window_apply(self);
    }
}

static void panel(void *any) {
    static const char *const tabs[TAB_COUNT] = {"Lights", "Materials", "Picture", "Scene",
                                                "Timing"};
    static void (*const contents[])(scene_window *) = {tab_lights, tab_materials, tab_picture,
                                                       tab_scene};
    scene_window *self = any;
    ui_text(self->doc ? self->doc->name : "Penumbra", UI_TITLE);
    if (!self->doc) {
        ui_paragraph("Drop a glTF, GLB, OBJ or scene file on the window.", UI_DIM);
        return;
    }
    int clicked = ui_tabs(tabs, TAB_COUNT, self->tab);
    self->tab = clicked < 0 ? self->tab : clicked;
    ui_begin_scroll(tabs[self->tab]);
    if (self->tab == TAB_STATISTICS)
        shell_statistics(&self->app);
    else
        contents[self->tab](self);
    ui_end_scroll();
}

static void view(void *any) {
    scene_view(any);
}

static bool overlay(void *any) {
    scene_window *self = any;
    if (!self->loading)
        return false;
    char text[sizeof self->loading->name + 16];
    snprintf(text, sizeof text, "Loading %s", self->loading->name);
    if (shell_progress(&self->app, text, self->loading->progress))
        self->loading->cancelled = true;
    return true;
}

/* ---- The command ---- */

static int show(scene_window *self, setup *wanted, int count, char **paths, app_error *error) {
    self->flags = wanted->options;
    self->flags_given = wanted->given;
    for (int i = 0; i < count; i++)
        if (!setup_add_input(wanted, paths[i], error))
            return EXIT_FAILED;
    bool ok = shell_open(&self->app, wanted->options.size, wanted->options.adapter, error);
    if (ok) {
        self->app.idle_hint =
            "Drag to orbit, right-drag to pan, scroll to zoom; drop a file to open it";
        scene_files_load(self, wanted, paths, (size_t)count);
        shell_content content = {self, toolbar, panel, view, overlay, update, drawn};
        ok = shell_run(&self->app, &content, error);
    }
    shell_close(&self->app);
    document_destroy(self->loading);
    document_destroy(self->doc);
    gizmos_free(&self->shapes);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

int run_scene_window(int argc, char **argv, app_error *error) {
    scene_window self = {.markers_shown = true};
    setup wanted;
    setup_init(&wanted);
    param_binding flags = setup_binding(&wanted);
    int status = EXIT_USAGE;
    if (params_parse_args(&flags, 1, &argc, argv, error))
        status = show(&self, &wanted, argc, argv, error);
    setup_free(&wanted);
    return status;
}
