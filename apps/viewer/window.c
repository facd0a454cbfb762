#include "window.h"
#include "console.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MIN_WIDTH = 480, MIN_HEIGHT = 240 };

static const char *glfw_reason(void) {
    const char *reason = NULL;
    glfwGetError(&reason);
    return reason ? reason : "no reason given";
}

/* ---- Input ---- */

static void queue_event(GLFWwindow *handle, ui_event event) {
    window *win = glfwGetWindowUserPointer(handle);
    ui_event *last = win->events.count ? &win->events.items[win->events.count - 1] : NULL;
    app_error error;
    if (last && last->type == UI_MOVE && event.type == UI_MOVE)
        *last = event;
    else if (!APP_PUSH(win->events, &error, event))
        console_error("%s", error.text);
}

static void on_move(GLFWwindow *handle, double x, double y) {
    queue_event(handle, (ui_event){.type = UI_MOVE, .x = (float)x, .y = (float)y});
}

static void on_enter(GLFWwindow *handle, int entered) {
    if (!entered)
        queue_event(handle, (ui_event){.type = UI_LEAVE});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    (void)modifiers;
    queue_event(handle,
                (ui_event){.type = UI_BUTTON, .code = button, .down = action == GLFW_PRESS});
}

static void on_wheel(GLFWwindow *handle, double x, double y) {
    queue_event(handle, (ui_event){.type = UI_WHEEL, .x = (float)x, .y = (float)y});
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    bool edits_text = key >= GLFW_KEY_BACKSPACE && key <= GLFW_KEY_LEFT;
    if (action == GLFW_RELEASE || (action == GLFW_REPEAT && edits_text))
        queue_event(handle, (ui_event){.type = UI_KEY, .code = key});
    if (action != GLFW_RELEASE)
        queue_event(handle, (ui_event){.type = UI_KEY, .code = key, .down = true});
}

static void on_char(GLFWwindow *handle, unsigned code_point) {
    queue_event(handle, (ui_event){.type = UI_CHAR, .code = (int)code_point});
}

static void on_drop(GLFWwindow *handle, int count, const char **paths) {
    window *win = glfwGetWindowUserPointer(handle);
    window_clear_dropped(win);
    for (int i = 0; i < count; i++) {
        app_error error;
        char *path = strdup(paths[i]);
        if (path && !APP_PUSH(win->dropped, &error, path))
            free(path);
    }
    win->damaged = true;
}

static void on_damage(GLFWwindow *handle) {
    window *win = glfwGetWindowUserPointer(handle);
    win->damaged = true;
}

static void on_close(GLFWwindow *handle) {
    window *win = glfwGetWindowUserPointer(handle);
    win->close_requested = win->damaged = true;
    if (glfwGetWindowAttrib(handle, GLFW_ICONIFIED))
        glfwRestoreWindow(handle); /* so that a question is seen */
}

static void install_callbacks(window *win) {
    glfwSetWindowUserPointer(win->handle, win);
    glfwSetCursorPosCallback(win->handle, on_move);
    glfwSetCursorEnterCallback(win->handle, on_enter);
    glfwSetMouseButtonCallback(win->handle, on_button);
    glfwSetScrollCallback(win->handle, on_wheel);
    glfwSetKeyCallback(win->handle, on_key);
    glfwSetCharCallback(win->handle, on_char);
    glfwSetWindowCloseCallback(win->handle, on_close);
    glfwSetDropCallback(win->handle, on_drop);
    glfwSetWindowRefreshCallback(win->handle, on_damage);
}

void window_clear_dropped(window *win) {
    while (win->dropped.count)
        free(win->dropped.items[--win->dropped.count]);
}

void window_wait(window *win, double seconds) {
    if (isinf(seconds))
        glfwWaitEvents();
    else if (seconds > 0)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
    int width, height;
    glfwGetFramebufferSize(win->handle, &width, &height);
    win->damaged |= width != win->width || height != win->height;
    win->width = width;
    win->height = height;
}

/* ---- The window ---- */

bool window_connect(window *win, app_error *error) {
    *win = (window){.scale = 1, .refresh_seconds = 1.0 / 60};
#ifdef GLFW_PLATFORM /* from 3.4 on, GLFW would choose Wayland where there is one */
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (!glfwInit())
        return app_fail(error, "there is no display to open a window on (%s)%s", glfw_reason(),
                        getenv("WAYLAND_DISPLAY") ? "; a Wayland desktop needs XWayland" : "");
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (mode && mode->refreshRate > 0)
        win->refresh_seconds = 1.0 / mode->refreshRate;
    if (monitor)
        glfwGetMonitorContentScale(monitor, &win->scale, NULL);
    win->scale = fminf(fmaxf(win->scale, 1), 4);
    return true;
}

bool window_open(window *win, int width, int height, pen_renderer *renderer, app_error *error) {
    int room[2] = {0};
    if (glfwGetPrimaryMonitor())
        glfwGetMonitorWorkarea(glfwGetPrimaryMonitor(), NULL, NULL, &room[0], &room[1]);
    win->width = room[0] && room[0] < width ? room[0] : width;
    win->height = room[1] && room[1] < height ? room[1] : height;
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Penumbra");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "penumbra");
    win->handle = glfwCreateWindow(win->width, win->height, "Penumbra", NULL, NULL);
    if (!win->handle)
        return app_fail(error, "cannot open a window: %s", glfw_reason());
    ui_start(win->handle, win->scale);
    glfwSetWindowSizeLimits(win->handle, (int)ui_px(MIN_WIDTH), (int)ui_px(MIN_HEIGHT),
                            GLFW_DONT_CARE, GLFW_DONT_CARE);
    install_callbacks(win);
    win->damaged = true;
    pen_adapter_info adapter = PEN_ADAPTER_INFO_INIT;
    pen_renderer_get_adapter(renderer, &adapter);
    /* The CPU back end needs no device, and a server's GPU may have no way to the display. */
    if (strcmp(adapter.backend, "CPU") != 0)
        win->screen = surface_create_on_device(win->handle, renderer, error);
    if (!win->screen)
        win->screen = surface_create_in_memory(win->handle, error);
    return win->screen;
}

bool window_present(window *win, app_error *error) {
    return win->screen->present(win->screen, win->width, win->height, &win->damaged, error);
}

void window_close(window *win) {
    if (win->screen)
        win->screen->destroy(win->screen);
    if (win->handle)
        ui_stop();
    glfwTerminate();
    window_clear_dropped(win);
    free(win->dropped.items);
    free(win->events.items);
}

void window_set_title(window *win, const char *subject, bool unsaved) {
    char title[sizeof win->title];
    snprintf(title, sizeof title, "%s%.400s - Penumbra", unsaved ? "*" : "", subject);
    if (strcmp(title, win->title) != 0)
        glfwSetWindowTitle(win->handle, memcpy(win->title, title, sizeof title));
}

bool window_is_minimized(const window *win) {
    return win->width < 1 || win->height < 1 || glfwGetWindowAttrib(win->handle, GLFW_ICONIFIED);
}

double window_clock(void) {
    return glfwGetTime();
}
