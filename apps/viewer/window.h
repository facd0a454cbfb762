/* A GLFW window, its surface, and the input that has reached it. */
#ifndef VIEWER_WINDOW_H
#define VIEWER_WINDOW_H

#include "surface.h"
#include "ui/ui.h"

typedef struct window {
    struct GLFWwindow *handle;
    float scale;            /* pixels to a unit of the interface: 2 on a HiDPI display */
    double refresh_seconds; /* from one display frame to the next */
    int width, height;      /* in pixels */
    bool damaged;           /* it must be drawn again */
    APP_LIST(ui_event) events;
    APP_LIST(char *) dropped; /* paths */
    bool close_requested;     /* by the user */
    char title[512];
    surface *screen;
} window;

/* Connects to the display, and sets `scale`. Call window_close() even if one of these fails. */
bool window_connect(window *win, app_error *error);
/* Shows a window of this size in pixels, or of the screen's if that is smaller. */
bool window_open(window *win, int width, int height, pen_renderer *renderer, app_error *error);
void window_close(window *win);

/* Gathers input, waiting for some up to this long, which may be INFINITY. */
void window_wait(window *win, double seconds);
void window_clear_dropped(window *win);
void window_set_title(window *win, const char *subject, bool unsaved);
bool window_is_minimized(const window *win);
double window_clock(void);

/* Shows the last frame of the interface. */
bool window_present(window *win, app_error *error);

#endif
