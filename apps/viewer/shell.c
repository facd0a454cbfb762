#include "shell.h"
#include "console.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>
#include <string.h>

enum { TOOLBAR_HEIGHT = 40, STATUS_HEIGHT = 28, PANEL_WIDTH = 340 };
/* ImGui sizes what has just appeared in one frame, and places it in the next. */
enum { SETTLING_FRAMES = 3 };

/* The interface shares the device's queue with the picture, so it lets a quick frame finish. */
#define PATIENCE_SECONDS 0.04
#define PROGRESS_SECONDS 0.1

static void lay_out(shell *app) {
    float top = ui_px(TOOLBAR_HEIGHT);
    app->view = (ui_rect){0, top, fmaxf((float)app->win.width - ui_px(PANEL_WIDTH), 1),
                          fmaxf((float)app->win.height - top - ui_px(STATUS_HEIGHT), 1)};
}

bool shell_open(shell *app, const uint32_t view_size[2], const char *adapter, app_error *error) {
    memset(app, 0, sizeof *app);
    if (!window_connect(&app->win, error))
        return app_fail(error,
                        "%s. To draw to a file, use `penumbra render FILE -o OUT.png`, or "
                        "`penumbra lab LAB -o OUT.png`",
                        error->text);
    float scale = app->win.scale;
    long width = lroundf(scale * (float)(view_size[0] + PANEL_WIDTH));
    long height = lroundf(scale * (float)(view_size[1] + TOOLBAR_HEIGHT + STATUS_HEIGHT));
    if (!picture_init(&app->pic, adapter, error) ||
        !window_open(&app->win, (int)width, (int)height, app->pic.renderer, error))
        return false;
    app->pic.screen = app->win.screen;
    lay_out(app);
    return true;
}

void shell_close(shell *app) {
    file_dialog_close(&app->dialog);
    window_close(&app->win);
    picture_free(&app->pic);
}

/* ---- Messages ---- */

void shell_report(shell *app, const app_error *error) {
    app->preparing = false;
    if (strcmp(app->error.text, error->text) == 0)
        return;
    console_error("%s", error->text);
    app->error = *error;
    app->win.damaged = true;
}

void shell_dismiss_error(shell *app) {
    app->win.damaged |= app->error.text[0] != 0;
    app->error.text[0] = 0;
}

static ui_rect centred_card(const shell *app, float width, float y) {
    width = fminf(ui_px(width), fmaxf(app->view.width - ui_px(24), ui_px(120)));
    return (ui_rect){floorf(fmaxf(app->view.width - width, 0) / 2), floorf(y), width, 0};
}

static void show_error(shell *app) {
    ui_begin_area("error", UI_AREA_ERROR, centred_card(app, 640, app->view.y + ui_px(12)));
    ui_paragraph(app->error.text, UI_PLAIN);
    if (ui_button("Dismiss", 0, false) || ui_shortcut(GLFW_KEY_ESCAPE, false))
        shell_dismiss_error(app);
    ui_end_area();
}

bool shell_progress(shell *app, const char *text, float fraction) {
    float y = app->view.y + app->view.height / 2 - ui_px(42);
    ui_begin_area("progress", UI_AREA_NOTICE, centred_card(app, 360, y));
    ui_paragraph(text, UI_PLAIN);
    ui_progress(fraction);
    bool cancelled = ui_button("Cancel", 0, false);
    ui_end_area();
    return cancelled;
}

static void show_preparing(const shell *app) {
    float y = app->view.y + app->view.height / 2 - ui_px(20);
    ui_begin_area("preparing", UI_AREA_NOTICE, centred_card(app, 190, y));
    ui_paragraph("Preparing the first picture", UI_PLAIN);
    ui_end_area();
}

static void show_status(const shell *app) {
    const picture *pic = &app->pic;
    char frame[96] = "";
    if (pic->shown)
        snprintf(frame, sizeof frame, "%s%s%u × %u   ·   %u sample%s   ·   %.0f ms",
                 pic->stage ? pic->stage : "", pic->stage ? "   ·   " : "", pic->size[0],
                 pic->size[1], pic->stats.samples, pic->stats.samples == 1 ? "" : "s",
                 1000 * pic->seconds);
    ui_rect rect = {0, app->view.y + app->view.height, (float)app->win.width, ui_px(STATUS_HEIGHT)};
    ui_begin_area("status", UI_AREA_BAR, rect);
    const char *message = app->hint ? app->hint : app->status[0] ? app->status : app->idle_hint;
    bool roomy = ui_text_width(message) + ui_text_width(frame) + ui_px(16) < ui_width_left();
    ui_text(message, UI_DIM);
    if (roomy) {
        ui_same_line_right(ui_text_width(frame));
        ui_text(frame, UI_DIM);
    }
    ui_end_area();
}

/* ---- Screenshots ---- */

static void choose_screenshot(void *user, const char *path) {
    shell *app = user;
    snprintf(app->screenshot, sizeof app->screenshot, "%s", path);
}

void shell_screenshot_button(shell *app) {
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".webp", NULL};
    if (ui_button("Screenshot", 0, false) || ui_shortcut(GLFW_KEY_P, true))
        file_dialog_open(&app->dialog, &(file_request){"Save a screenshot", 0, extensions,
                                                       "screenshot.png", choose_screenshot, app});
    if (ui_hovered())
        app->hint = "Save the view as a finished still (Ctrl+P)";
}

void shell_take_screenshot(shell *app, const pen_scene *scene, const pen_camera_desc *camera,
                           const pen_render_desc *desc) {
    app_error error;
    if (!picture_begin_screenshot(&app->pic, scene, camera, desc, app->screenshot, &error))
        shell_report(app, &error);
    app->screenshot[0] = 0;
}

/* ---- The loop ---- */

static void show_area(const char *label, ui_area_kind kind, ui_rect rect, void (*fill)(void *),
                      void *self) {
    ui_begin_area(label, kind, rect);
    fill(self);
    ui_end_area();
}

static void run_frame(shell *app, const shell_content *content, const ui_event *event) {
    ui_rect view = app->view;
    ui_rect toolbar = {0, 0, view.width, view.y};
    ui_rect panel = {view.width, 0, ui_px(PANEL_WIDTH), view.y + view.height};
    app->hint = NULL;
    if (event && event->type == UI_BUTTON && event->down)
        app->status[0] = 0;
    app->new_gesture = event && event->down && (event->type == UI_BUTTON || !ui_is_typing());
    ui_begin_frame(event, (float)app->win.width, (float)app->win.height);
    show_area("view", UI_AREA_PICTURE, view, content->view, content->self);
    show_area("toolbar", UI_AREA_BAR, toolbar, content->toolbar, content->self);
    show_area("panel", UI_AREA_PANEL, panel, content->panel, content->self);
    show_status(app);
    if (app->pic.still.pixels)
        app->pic.cancelled |=
            shell_progress(app, "Drawing the screenshot", app->pic.still_progress);
    else if (!(content->overlay && content->overlay(content->self)) && app->preparing)
        show_preparing(app);
    if (app->error.text[0])
        show_error(app);
    if (ui_shortcut(GLFW_KEY_Q, true) || app->win.close_requested) {
        app->win.close_requested = false;
        app->closed = !content->quit;
        if (content->quit)
            content->quit(content->self);
    }
    /* One dialog a frame, so that the key that closes one does not answer the next. */
    if (app->dialog.open)
        file_dialog_show(&app->dialog);
    else if (content->dialog)
        content->dialog(content->self);
    ui_end_frame();
}

static void run_interface(shell *app, const shell_content *content) {
    for (size_t i = 0; i < app->win.events.count; i++) {
        const ui_event *event = &app->win.events.items[i];
        run_frame(app, content, event);
        if (event->type == UI_BUTTON || event->type == UI_KEY)
            for (int j = 0; j < SETTLING_FRAMES; j++)
                run_frame(app, content, NULL);
        app->last_input = window_clock();
        app->win.damaged = true;
    }
    app->win.events.count = 0;
    if (app->win.close_requested)
        run_frame(app, content, NULL);
}

static void take_news(shell *app, const shell_content *content) {
    app_error error;
    picture_news news = picture_poll(&app->pic, &error);
    if (news == PICTURE_FAILED)
        shell_report(app, &error);
    if (app->pic.warning[0])
        memcpy(app->status, app->pic.warning, sizeof app->status);
    app->pic.warning[0] = 0;
    if (news == PICTURE_SAVED)
        snprintf(app->status, sizeof app->status, "Saved %.900s", app->pic.still_path);
    if (news != PICTURE_NO_NEWS && content->finished)
        content->finished(content->self, news);
    app->preparing &= news == PICTURE_NO_NEWS;
    app->win.damaged |= news != PICTURE_NO_NEWS;
}

static bool present(shell *app, const shell_content *content, app_error *error) {
    for (int i = 0; i < SETTLING_FRAMES; i++)
        run_frame(app, content, NULL);
    return window_present(&app->win, error);
}

/* Polls often at first, and then less, so that a slow adapter has the processor to itself. */
static double poll_interval(const shell *app) {
    return fmin(fmax((window_clock() - app->pic.began) / 16, 0.0005), 0.01);
}

bool shell_run(shell *app, const shell_content *content, app_error *error) {
    double wait = 0, presented = 0;
    while (!app->closed) {
        window_wait(&app->win, wait);
        lay_out(app);
        run_interface(app, content);
        take_news(app, content);
        bool hidden = window_is_minimized(&app->win);
        double now = window_clock();
        app->win.damaged |= app->pic.still.pixels && now > presented + PROGRESS_SECONDS;
        if (app->win.damaged && !hidden &&
            (!app->pic.busy || now > app->pic.began + PATIENCE_SECONDS)) {
            if (!present(app, content, error))
                return false;
            presented = window_clock();
        }
        /* No more than one picture to a display frame, even where presenting does not wait. */
        wait = hidden ? INFINITY : app->pic.began + 0.9 * app->win.refresh_seconds - window_clock();
        if (!app->pic.busy && wait <= 0)
            wait = content->update(content->self, window_clock());
        if (app->pic.busy)
            wait = poll_interval(app);
        else if (app->win.damaged && !hidden)
            wait = 0;
    }
    return true;
}
