/* Runs the example that has a window, on a display of its own, and reads the screen. */
#include "testing.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WIDTH = 320, HEIGHT = 240, TRIANGLE_GREEN = 0x009933 };

static Window find_example(Display *display) {
    Window root, parent, *children, found = None;
    unsigned count;
    XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count);
    for (unsigned i = 0; i < count; i++) {
        XWindowAttributes window;
        if (XGetWindowAttributes(display, children[i], &window) && window.width == WIDTH &&
            window.map_state == IsViewable)
            found = children[i];
    }
    XFree(children);
    return found;
}

static unsigned long color_at(Display *display, Window window, int x, int y) {
    XImage *image = XGetImage(display, window, x, y, 1, 1, AllPlanes, ZPixmap);
    require(image, "cannot read the window");
    unsigned long color = XGetPixel(image, 0, 0) & 0xffffff;
    XDestroyImage(image);
    return color;
}

static void ask_to_close(Display *display, Window window) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = window,
                                .message_type = XInternAtom(display, "WM_PROTOCOLS", False),
                                .format = 32,
                                .data.l = {(long)XInternAtom(display, "WM_DELETE_WINDOW", False)}}};
    XSendEvent(display, window, False, NoEventMask, &event);
    XFlush(display);
}

static void the_hosts_triangle_passes_through_our_ball(void **state) {
    (void)state;
    Display *display = XOpenDisplay(NULL);
    require(display, "there is no display: use xvfb-run");
    char *arguments[] = {TEST_BINARY_DIR "/examples/own_device", NULL};
    pid_t child;
    int status;
    assert_int_equal(posix_spawn(&child, arguments[0], NULL, NULL, arguments, environ), 0);
    /* The triangle cuts the ball at its equator, which shows 24 pixels below the centre. */
    Window window = None;
    for (int waited = 0; !window || color_at(display, window, 160, 150) != TRIANGLE_GREEN;
         waited++) {
        if (waited == 1200)
            kill(child, SIGKILL);
        require(!waitpid(child, &status, WNOHANG), "the example ended with no triangle shown");
        usleep(100000);
        window = find_example(display);
    }
    unsigned long ball = color_at(display, window, 160, 120);
    unsigned long under = color_at(display, window, 160, 170);
    ask_to_close(display, window);
    assert_int_equal(waitpid(child, &status, 0), child);
    XCloseDisplay(display);
    assert_int_equal(status, 0);
    assert_true(ball >> 16 > (ball >> 8 & 0xff) + 20);
    assert_true(under >> 16 > (under >> 8 & 0xff));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_triangle_passes_through_our_ball)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
