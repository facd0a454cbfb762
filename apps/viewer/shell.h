/* What `view` and `lab` share: the window's layout, its messages and its loop.
 *
 *   +---------------------------+-------+
 *   | toolbar                   |       |
 *   +---------------------------+ panel |
 *   | view                      |       |
 *   +---------------------------+-------+
 *   | status                            |
 *   +-----------------------------------+
 */
#ifndef VIEWER_SHELL_H
#define VIEWER_SHELL_H

#include "file_dialog.h"
#include "picture.h"
#include "window.h"

#define WHEEL_NOTCH_PIXELS 100

typedef struct shell {
    window win;
    picture pic;
    file_dialog dialog;
    ui_rect view;
    double last_input; /* by window_clock() */
    bool new_gesture;  /* this frame's event is a press, of a button or of a key outside a field */
    bool closed;
    bool preparing; /* a new scene waits for its first picture, and so for its shaders */

    app_error error;             /* shown until it is dismissed; "" for none */
    char status[PARAM_TEXT_MAX]; /* what happened last */
    const char *hint;            /* set during a frame, about what is under the pointer */
    const char *idle_hint;
    char screenshot[PARAM_TEXT_MAX]; /* the path of one that is asked for; "" for none */
} shell;

/* What fills the shell. Each function gets `self`. */
typedef struct shell_content {
    void *self;
    void (*toolbar)(void *self);
    void (*panel)(void *self);
    void (*view)(void *self);
    /* Whatever floats over the view; true if there is something. May be NULL. */
    bool (*overlay)(void *self);
    /* A dialog of its own; may be NULL. */
    void (*dialog)(void *self);
    /* Called while the picture is not busy, to begin a frame if one is due. Returns the seconds
     * until it should be called again without any input, or INFINITY. */
    double (*update)(void *self, double now);
    /* After each frame of the picture, however it ended; may be NULL. */
    void (*finished)(void *self, picture_news news);
    /* The user wants to quit: it sets `closed`, now or later. NULL closes at once. */
    void (*quit)(void *self);
} shell_content;

/* The view's size is in the interface's units. Close the shell even if this fails. */
bool shell_open(shell *app, const uint32_t view_size[2], const char *adapter, app_error *error);
void shell_close(shell *app);
/* Returns when the user closes the window; false if the window failed instead. */
bool shell_run(shell *app, const shell_content *content, app_error *error);

/* Shows the error over the view, and prints it. */
void shell_report(shell *app, const app_error *error);
void shell_dismiss_error(shell *app);

/* A card in the middle of the view. True if the user cancels. */
bool shell_progress(shell *app, const char *text, float fraction);

/* A toolbar button that asks for a path, and leaves it in `screenshot`. */
void shell_screenshot_button(shell *app);
/* Begins the screenshot that was asked for. */
void shell_take_screenshot(shell *app, const pen_scene *scene, const pen_camera_desc *camera,
                           const pen_render_desc *desc);

#endif
