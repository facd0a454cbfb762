/* `penumbra view`: when to draw, and what the toolbar and the panel hold. */
#include "object_editing.h"
#include "programs.h"
#include "scene_files.h"
#include "scene_view.h"
#include "statistics.h"
#include "tabs.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>

/* A frame that takes longer holds up an interface that shares its device, so refining then waits
 * for a pause in the input. */
#define SLOW_FRAME_SECONDS 0.08
#define INPUT_PAUSE_SECONDS 0.4
#define LOADING_POLL_SECONDS 0.05

/* ---- Exposure ---- */

/* Metering every frame would undo whatever the user does to the lights. */
static void hold_exposure(workspace *self) {
    render_options *options = &self->edit->options;
    const picture *pic = &self->app.pic;
    if (!self->holds_exposure || !options->exposure_auto || !pic->next_is_exposed ||
        self->edit->changed || resolution_is_reduced(&pic->resolution))
        return;
    options->exposure = pic->exposure_ev - options->exposure_compensation;
    options->exposure_auto = 0;
    self->edit->accepted = *options;
    self->refining = true;
}

static void meter_new_light(workspace *self) {
    if (!self->edit->changed || !editor_take_new_light_level(self->edit) || !self->holds_exposure)
        return;
    self->edit->options.exposure_auto = OPTION_EXPOSURE_AUTO;
    workspace_apply(self);
}

/* ---- Frames ---- */

/* Seconds until the picture should be improved, which may be INFINITY. */
static double refinement_delay(const workspace *self, double now) {
    const picture *pic = &self->app.pic;
    if (resolution_is_reduced(&pic->resolution))
        return ui_is_dragging() ? INFINITY : pic->resolution.moving_until - now;
    if (!self->refining)
        return INFINITY;
    if (pic->seconds < SLOW_FRAME_SECONDS)
        return 0;
    if (ui_is_dragging())
        return INFINITY;
    return pic->screen->needs_pixels ? 0 : self->app.last_input + INPUT_PAUSE_SECONDS - now;
}

static double begin_frame_if_due(workspace *self, double now) {
    shell *app = &self->app;
    editor *edit = self->edit;
    render_options *options = &edit->options;
    if (scene_view_begin_pick(self))
        return 0;
    scene_view_walk(self, now);
    meter_new_light(self);
    bool played = playback_advance(&self->player, options, stage_duration(edit->shown),
                                   now - self->played_to);
    self->played_to = now;
    if (played || options->size[0] != (uint32_t)app->view.width ||
        options->size[1] != (uint32_t)app->view.height)
        workspace_apply(self);

    pen_render_desc desc = stage_render_desc(edit->shown, options);
    if (app->screenshot[0]) {
        app->pic.can_repeat &= !edit->changed && !self->refining;
        shell_take_screenshot(app, editor_scene(edit), &edit->camera, &desc);
        return 0;
    }
    double delay = edit->changed ? 0 : refinement_delay(self, now);
    if (delay > 0)
        return delay;
    if (edit->changed) /* however long the change has waited for the last frame */
        picture_note_motion(&app->pic);
    edit->changed = self->refining = false;
    desc.flags |= PEN_RENDER_INTERACTIVE;
    workspace_check(
        self, picture_begin(&app->pic, editor_scene(edit), &edit->camera, desc, &self->error));
    return INFINITY;
}

static double update(void *any, double now) {
    workspace *self = any;
    if (scene_files_update(self))
        return 0; /* the window is drawn before the first frame holds up the queue */
    if (!scene_files_under_way(self))
        return self->edit ? begin_frame_if_due(self, now) : INFINITY;
    /* The loader has the processor, but for what the user changes meanwhile. */
    if (self->edit && self->edit->changed)
        begin_frame_if_due(self, now);
    return LOADING_POLL_SECONDS;
}

static void finished(void *any, picture_news news) {
    workspace *self = any;
    if (news == PICTURE_DRAWN || news == PICTURE_CANCELLED)
        self->refining = news == PICTURE_CANCELLED || !self->app.pic.stats.converged;
    if (news == PICTURE_DRAWN && self->edit)
        hold_exposure(self);
    if (news == PICTURE_PICKED && self->edit)
        scene_view_finish_pick(self);
}

/* ---- The shell's areas ---- */

static void show_history(workspace *self) {
    editor *edit = self->edit;
    /* A field that is being typed in has its own undo. */
    bool z = ui_shortcut(GLFW_KEY_Z, true) && !ui_is_typing();
    bool y = ui_shortcut(GLFW_KEY_Y, true) && !ui_is_typing();
    ui_same_line();
    if (ui_button_if("Undo", history_can_undo(&edit->past)) || (z && !ui_shift_held()))
        workspace_check(self, editor_undo(edit, &self->error));
    workspace_hint(self, "Take back the last edit (Ctrl+Z)");
    ui_same_line();
    if (ui_button_if("Redo", history_can_redo(&edit->past)) || y || (z && ui_shift_held()))
        workspace_check(self, editor_redo(edit, &self->error));
    workspace_hint(self, "Make it again (Ctrl+Y, or Ctrl+Shift+Z)");
}

static void show_playback(workspace *self) {
    render_options *options = &self->edit->options;
    float duration = stage_duration(self->edit->shown);
    if (duration <= 0)
        return;
    ui_same_line_right(ui_px(330));
    if (ui_button(self->player.playing ? "Pause" : "Play", ui_px(60), false) ||
        ui_shortcut(GLFW_KEY_SPACE, false)) {
        playback_toggle(&self->player, options, duration);
        self->played_to = window_clock();
        workspace_apply(self);
    }
    ui_same_line();
    if (ui_numbers(&options->time, 1, &(ui_range){.max = duration, .format = "%.2f s"})) {
        options->time_rest = self->player.playing = false;
        workspace_apply(self);
    }
}

static void toolbar(void *any) {
    workspace *self = any;
    scene_files_buttons(self);
    if (!self->edit)
        return;
    ui_same_line();
    shell_screenshot_button(&self->app);
    show_history(self);
    ui_same_line();
    bool frames = ui_button("Frame", 0, false) || ui_shortcut(GLFW_KEY_F, false);
    if (frames && editor_has_placement(self->edit))
        workspace_check(self, editor_frame_chosen(self->edit, &self->error));
    else if (frames)
        workspace_frame(self);
    workspace_hint(self, "Fill the view with the chosen object, or else with the scene (F)");
    ui_same_line();
    ui_checkbox("Markers", &self->markers_shown);
    self->markers_shown ^= ui_shortcut(GLFW_KEY_M, false);
    workspace_hint(self, "Show where the lights are, and the handles of what is chosen (M)");
    show_playback(self);
}

static void panel(void *any) {
    static const char *const tabs[TAB_COUNT] = {"Lights", "Materials", "Picture", "Scene",
                                                "Timing"};
    static void (*const contents[])(workspace *) = {tab_lights, tab_materials, tab_picture,
                                                    tab_scene};
    workspace *self = any;
    ui_text(self->doc ? self->doc->name : "Penumbra", UI_TITLE);
    if (!self->doc)
        ui_paragraph("Drop a model or a scene file on the window.", UI_DIM);
    if (!self->edit)
        return;
    int clicked = ui_tabs(tabs, TAB_COUNT, self->tab);
    self->tab = clicked < 0 ? self->tab : clicked;
    ui_begin_scroll(tabs[self->tab]);
    if (self->tab == TAB_STATISTICS)
        show_statistics(&self->app.pic);
    else
        contents[self->tab](self);
    ui_end_scroll();
}

static void view(void *any) {
    scene_view(any);
}

static bool overlay(void *any) {
    workspace *self = any;
    document *doc = scene_files_under_way(self);
    if (!doc)
        return false;
    char text[sizeof doc->name + 16];
    snprintf(text, sizeof text, "Loading %s", doc == self->loading ? doc->name : "the model");
    if (shell_progress(&self->app, text, doc->progress))
        doc->cancelled = true;
    return true;
}

static void dialog(void *any) {
    scene_files_show_question(any);
}

static void quit(void *any) {
    scene_files_quit(any);
}

/* ---- The command ---- */

static int show(workspace *self, setup *wanted, int count, char **paths, app_error *error) {
    self->flags = wanted->options;
    self->flags_given = wanted->given;
    for (int i = 0; i < count; i++)
        if (!setup_add_input(wanted, paths[i], error))
            return EXIT_FAILED;
    bool ok = shell_open(&self->app, wanted->options.size, wanted->options.adapter, error);
    if (ok) {
        self->app.idle_hint =
            "Click to choose, drag to orbit, right-drag to pan, scroll to zoom, WASD to walk";
        scene_files_load(self, wanted, paths, (size_t)count);
        shell_content content = {self,   toolbar, panel,    view, overlay,
                                 dialog, update,  finished, quit};
        ok = shell_run(&self->app, &content, error);
    }
    shell_close(&self->app);
    document_destroy(self->loading);
    document_destroy(self->doc);
    gizmos_free(&self->shapes);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

int run_scene_window(int argc, char **argv, app_error *error) {
    workspace self = {.markers_shown = true};
    setup wanted;
    setup_init(&wanted);
    param_binding flags = setup_binding(&wanted);
    int status = EXIT_USAGE;
    if (params_parse_args(&flags, 1, &argc, argv, error))
        status = show(&self, &wanted, argc, argv, error);
    setup_free(&wanted);
    return status;
}
