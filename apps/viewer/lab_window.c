/* A lab in the window. */
#include "controls.h"
#include "lab_arguments.h"
#include "programs.h"
#include "shell.h"
#include "statistics.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>

enum { TAB_CONTROLS, TAB_EXPERIMENTS, TAB_STATISTICS, TAB_COUNT };

typedef struct lab_window {
    shell app;
    lab *shown;
    const lab_kind *kind;
    uint32_t samples;
    bool running, camera_moved;
    bool contradictory; /* the error on show is about the values, and goes once they are right */
    double advanced_to;
    int tab;
    const lab_experiment *experiment;
    char assignment[128];
} lab_window;

static void start(lab_window *self) {
    app_error error;
    self->running = lab_start(self->shown, self->app.pic.renderer, &error);
    if (!self->running)
        shell_report(&self->app, &error);
    lab_request_redraw(self->shown);
}

static lab_size picture_size(const lab_window *self) {
    double scale = self->app.win.scale;
    /* The quarter pixel keeps a size that divides exactly from being rounded down. */
    return lab_picture_size(self->shown, (self->app.view.width + 0.25) / scale,
                            (self->app.view.height + 0.25) / scale, scale);
}

static double update(void *any, double now) {
    lab_window *self = any;
    shell *app = &self->app;
    /* The clock starts with the first picture, and cannot tell until later whether things move. */
    bool clock_starts = self->advanced_to == 0 && app->pic.shown;
    lab_advance(self->shown, self->advanced_to > 0 ? now - self->advanced_to : 0);
    self->advanced_to = app->pic.shown ? now : 0;
    if (self->camera_moved)
        picture_note_motion(&app->pic);
    self->camera_moved = false;
    bool reduced = resolution_is_reduced(&app->pic.resolution);
    if (reduced && !resolution_is_moving(&app->pic.resolution, now))
        lab_request_redraw(self->shown);
    lab_size size = picture_size(self);
    if (!self->running || (!lab_needs_redraw(self->shown, size) && !app->screenshot[0]))
        return reduced || clock_starts ? app->win.refresh_seconds : INFINITY;

    app_error error;
    lab_frame frame;
    if (!lab_prepare(self->shown, size, &frame, &error)) {
        shell_report(app, &error);
        self->contradictory = true;
        app->screenshot[0] = 0;
        return INFINITY;
    }
    if (self->contradictory)
        shell_dismiss_error(app);
    self->contradictory = false;
    frame.desc.samples = self->samples;
    if (app->screenshot[0]) {
        shell_take_screenshot(app, frame.scene, &frame.camera, &frame.desc);
        lab_request_redraw(self->shown);
    } else if (!picture_begin(&app->pic, frame.scene, &frame.camera, frame.desc, &error)) {
        shell_report(app, &error);
    }
    return INFINITY;
}

/* A fixed picture lies in the middle of the view, and shrinks if it has to. */
static ui_rect picture_place(const lab_window *self) {
    ui_rect view = self->app.view;
    if (self->kind->live)
        return (ui_rect){0, 0, view.width, view.height};
    float zoom =
        fminf(self->app.win.scale, fminf(view.width / LAB_WIDTH, view.height / LAB_HEIGHT));
    float width = roundf(zoom * LAB_WIDTH), height = roundf(zoom * LAB_HEIGHT);
    return (ui_rect){floorf((view.width - width) / 2), floorf((view.height - height) / 2), width,
                     height};
}

static void view(void *any) {
    lab_window *self = any;
    if (self->app.pic.shown)
        ui_picture(self->app.pic.shown, picture_place(self));
    ui_pointer pointer = ui_capture_pointer(false);
    if (!self->kind->live || (pointer.dx == 0 && pointer.dy == 0 && pointer.wheel == 0))
        return;
    lab_drag(self->shown, pointer.dx, pointer.dy, self->app.view.height);
    lab_wheel(self->shown, pointer.wheel * WHEEL_NOTCH_PIXELS);
    picture_note_motion(&self->app.pic);
    lab_request_redraw(self->shown);
    self->camera_moved = true;
}

static void toolbar(void *any) {
    lab_window *self = any;
    char readout[LAB_TEXT_MAX];
    ui_text(lab_readout(self->shown, readout), UI_PLAIN);
    ui_same_line_right(ui_text_width("Screenshot") + ui_px(16));
    shell_screenshot_button(&self->app);
}

static void reset(lab_window *self) {
    lab_reset(self->shown);
    shell_dismiss_error(&self->app);
    self->experiment = NULL;
}

static void show_actions(lab_window *self) {
    static const char *const actions[] = {"Run", "Redraw", "Reset"};
    ui_gap();
    ui_gap();
    int clicked = ui_button_row(actions, APP_COUNT_OF(actions), -1);
    if (clicked == 0)
        start(self);
    else if (clicked == 1)
        lab_request_redraw(self->shown);
    else if (clicked == 2)
        reset(self);
}

static void show_controls(lab_window *self) {
    control_set set = {&self->kind->params, lab_values(self->shown), &self->app.hint, .length = 3};
    controls_grouped(&set, PARAM_SET_ALL);
    if (!self->kind->live)
        show_actions(self);
}

static void show_outcome(lab_window *self, bool ok, const app_error *error) {
    self->contradictory = false;
    shell_dismiss_error(&self->app);
    if (!ok)
        shell_report(&self->app, error);
}

static void show_experiments(lab_window *self) {
    app_error error;
    ui_gap();
    for (size_t i = 0; i < self->kind->experiment_count; i++) {
        const lab_experiment *experiment = &self->kind->experiments[i];
        if (ui_item((int)i, experiment->title, experiment == self->experiment, NULL)) {
            self->experiment = experiment;
            show_outcome(self, lab_run_experiment(self->shown, i, &error), &error);
        }
    }
    ui_heading("Your own");
    if (ui_text_field("NAME=VALUE, then Enter", self->assignment, sizeof self->assignment))
        show_outcome(self, lab_assign(self->shown, self->assignment, &error), &error);
    if (!self->experiment)
        return;
    ui_heading(self->experiment->title);
    ui_paragraph(self->experiment->observation, UI_PLAIN);
    for (const char *const *next = self->experiment->assignments; *next; next++)
        ui_paragraph(*next, UI_DIM);
}

static void panel(void *any) {
    static const char *const tabs[TAB_COUNT] = {"Controls", "Experiments", "Timing"};
    lab_window *self = any;
    ui_text(self->kind->title, UI_TITLE);
    if (self->kind->live) {
        ui_same_line_right(ui_px(64));
        if (ui_button("Reset", ui_px(64), false))
            reset(self);
    }
    if (ui_shortcut(GLFW_KEY_R, false))
        reset(self);
    int clicked = ui_tabs(tabs, TAB_COUNT, self->tab);
    self->tab = clicked < 0 ? self->tab : clicked;
    ui_begin_scroll(tabs[self->tab]);
    if (self->tab == TAB_CONTROLS)
        show_controls(self);
    else if (self->tab == TAB_EXPERIMENTS)
        show_experiments(self);
    else
        show_statistics(&self->app.pic);
    ui_end_scroll();
}

int run_lab_window(int argc, char **argv, app_error *error) {
    lab_options options;
    lab_window self = {.shown = lab_from_arguments(argc, argv, &options, error)};
    if (!self.shown)
        return EXIT_USAGE;
    self.kind = lab_get_kind(self.shown);
    self.samples = options.samples;
    bool ok = shell_open(&self.app, options.size, options.adapter, error);
    if (ok) {
        window_set_title(&self.app.win, self.kind->title, false);
        self.app.idle_hint =
            self.kind->live ? "Drag to orbit, and scroll to zoom" : self.kind->summary;
        self.app.preparing = true;
        start(&self);
        shell_content content = {&self, toolbar, panel, view, .update = update};
        ok = shell_run(&self.app, &content, error);
    }
    lab_destroy(self.shown);
    shell_close(&self.app);
    return ok ? EXIT_DONE : EXIT_FAILED;
}
