#include "desktop.h"
#include "testing.h"

#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 48, PAUSE_MICROSECONDS = 100000, MOST_PAUSES = 1200, IDLE_CALLS = 4 };

enum { SCREEN_WIDTH = 1300, SCREEN_HEIGHT = 640 };

static pid_t server, program;
static Display *display;
static Window window;
static char log_path[256];
static long switches_seen, quiet_calls;

/* The child ends with the test, however that ends. */
static pid_t spawn(const char *name, const char *const *arguments, const char *log, bool headless) {
    const char *argv[MOST_ARGUMENTS] = {name};
    for (int i = 0; arguments[i] && i + 2 < MOST_ARGUMENTS; i++)
        argv[i + 1] = arguments[i];
    int output = log ? open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600) : -1;
    pid_t child = fork();
    require(child >= 0, "cannot fork");
    if (child) {
        if (output >= 0)
            close(output);
        return child;
    }
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (output >= 0)
        dup2(output, STDERR_FILENO);
    if (headless)
        unsetenv("DISPLAY");
    execvp(name, (char *const *)argv);
    perror(name);
    _exit(127);
}

static int wait_for_exit(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static const char *read_text(const char *path) {
    static char text[1 << 14];
    FILE *file = fopen(path, "r");
    text[file ? fread(text, 1, sizeof text - 1, file) : 0] = 0;
    if (file)
        fclose(file);
    return text;
}

bool desktop_printed(const char *text) {
    return strstr(read_text(log_path), text);
}

static void save_screen(void) {
    rgba_picture screen = desktop_look((area){0, 0, SCREEN_WIDTH, SCREEN_HEIGHT});
    pen_image_desc image = {.struct_size = sizeof image,
                            .width = SCREEN_WIDTH,
                            .height = SCREEN_HEIGHT,
                            .pixels = screen.pixels,
                            .pixels_size = SCREEN_WIDTH * SCREEN_HEIGHT * 4};
    char path[512];
    snprintf(path, sizeof path, "%s/tests/failed_window_%d.png", TEST_BINARY_DIR, (int)program);
    assert_ok(pen_image_save(&image, path));
    print_message("the screen is in %s, and the program printed:\n%s", path, read_text(log_path));
}

bool desktop_pause(int *pauses) {
    int status;
    if (program && waitpid(program, &status, WNOHANG)) {
        program = 0;
        fail_msg("the program ended with status %#x:\n%s", status, read_text(log_path));
    }
    if (!*pauses)
        quiet_calls = 0;
    usleep(PAUSE_MICROSECONDS);
    if (++*pauses == MOST_PAUSES)
        save_screen();
    return *pauses < MOST_PAUSES;
}

/* ---- The server and the program ---- */

int desktop_start(void **state) {
    (void)state;
    int ends[2];
    char descriptor[16], screen[32], name[16] = ":";
    require(!pipe(ends), "cannot make a pipe");
    snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
    snprintf(screen, sizeof screen, "%dx%dx24", SCREEN_WIDTH, SCREEN_HEIGHT);
    snprintf(log_path, sizeof log_path, "%s", scratch_file("program.log"));
    server = spawn("Xvfb",
                   (const char *[]){"-displayfd", descriptor, "-screen", "0", screen, "-nolisten",
                                    "tcp", "-noreset", NULL},
                   scratch_file("server.log"), false);
    close(ends[1]);
    FILE *answer = fdopen(ends[0], "r");
    require(answer && fgets(name + 1, sizeof name - 1, answer), "Xvfb did not start");
    fclose(answer);
    name[strcspn(name, "\n")] = 0;
    setenv("DISPLAY", name, 1);
    /* As on a Wayland desktop, where GLFW 3.4 must still be made to take XWayland. */
    setenv("XDG_SESSION_TYPE", "wayland", 1);
    setenv("WAYLAND_DISPLAY", scratch_file("wayland-0"), 1);
    display = XOpenDisplay(name);
    require(display, "cannot open the display %s", name);
    XAutoRepeatOff(display); /* on a busy machine, a key may stay down for long */
    return 0;
}

int desktop_kill_program(void **state) {
    (void)state;
    if (program) {
        kill(program, SIGKILL);
        wait_for_exit(program);
    }
    program = 0;
    desktop_set_dpi(96);
    return 0;
}

int desktop_stop(void **state) {
    (void)state;
    XCloseDisplay(display);
    kill(server, SIGTERM);
    wait_for_exit(server);
    return 0;
}

void desktop_set_dpi(int dpi) {
    char resources[32];
    int length = snprintf(resources, sizeof resources, "Xft.dpi: %d\n", dpi);
    XChangeProperty(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER, XA_STRING, 8,
                    PropModeReplace, (unsigned char *)resources, length);
    XSync(display, False);
}

/* The window that the pointer is in, which is left at the screen's top left. */
static Window find_window(void) {
    Window root, child = None;
    int unused;
    unsigned buttons;
    XQueryPointer(display, DefaultRootWindow(display), &root, &child, &unused, &unused, &unused,
                  &unused, &buttons);
    return window = child;
}

void desktop_launch(const char *const *arguments) {
    xdotool("mousemove 2 2");
    WAIT_FOR(!find_window());
    program = spawn(TEST_BINARY_DIR "/bin/penumbra", arguments, log_path, false);
    WAIT_FOR(find_window() && desktop_title_has("Penumbra"));
}

void desktop_quit(void) {
    xdotool("mousemove 2 2 click 1 key ctrl+q");
    desktop_expect_exit();
}

void desktop_expect_exit(void) {
    pid_t quitting = program;
    int status = 0;
    program = 0;
    WAIT_FOR(waitpid(quitting, &status, WNOHANG));
    require(status == 0, "the program ended with status %#x:\n%s", status, read_text(log_path));
}

int desktop_run_headless(const char *const *arguments) {
    return wait_for_exit(spawn(TEST_BINARY_DIR "/bin/penumbra", arguments, log_path, true));
}

bool desktop_is_idle(void) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/status", (int)program);
    const char *status = read_text(path), *line = strstr(status, "\nvoluntary_ctxt_switches:");
    long switches = line ? strtol(strchr(line, ':') + 1, NULL, 10) : 0;
    quiet_calls = switches == switches_seen && strstr(status, "(sleeping)") ? quiet_calls + 1 : 0;
    switches_seen = switches;
    return quiet_calls >= IDLE_CALLS;
}

/* ---- Input ---- */

static void run_xdotool(const char *const *words) {
    require(!wait_for_exit(spawn("xdotool", words, NULL, false)), "xdotool %s failed", words[0]);
    quiet_calls = 0;
}

void xdotool(const char *format, ...) {
    char line[512], *rest = line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const char *words[MOST_ARGUMENTS] = {0};
    for (int i = 0; rest && i + 1 < MOST_ARGUMENTS; i++)
        words[i] = strsep(&rest, " ");
    run_xdotool(words);
}

void desktop_click(int x, int y) {
    xdotool("mousemove %d %d click --delay 0 1", x, y);
}

void desktop_drag(int button, int x, int y, int dx, int dy) {
    xdotool("mousemove %d %d mousedown %d mousemove %d %d mousemove %d %d mouseup %d", x, y, button,
            x + dx / 2, y + dy / 2, x + dx, y + dy, button);
}

void desktop_enter(const char *text) {
    run_xdotool((const char *[]){"type", "--delay", "4", "--", text, NULL});
    xdotool("key Return");
}

void desktop_resize(int width, int height) {
    xdotool("windowsize %lu %d %d", window, width, height);
}

static Atom atom(const char *name) {
    return XInternAtom(display, name, False);
}

void desktop_close_window(void) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = window,
                                .message_type = atom("WM_PROTOCOLS"),
                                .format = 32,
                                .data.l = {(long)atom("WM_DELETE_WINDOW")}}};
    XSendEvent(display, window, False, NoEventMask, &event);
    XSync(display, False);
    quiet_calls = 0;
}

static void send_drag_message(const char *name, Window source, long second, long third) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = window,
                                .message_type = atom(name),
                                .format = 32,
                                .data.l = {(long)source, second, third}}};
    XSendEvent(display, window, False, NoEventMask, &event);
}

void desktop_drop(const char *path) {
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    send_drag_message("XdndEnter", source, 5L << 24, (long)atom("text/uri-list"));
    send_drag_message("XdndPosition", source, 0, 50L << 16 | 90);
    send_drag_message("XdndDrop", source, 0, CurrentTime);
    XEvent event;
    WAIT_FOR(XCheckTypedEvent(display, SelectionRequest, &event));

    XSelectionRequestEvent request = event.xselectionrequest;
    char uri[512];
    int length = snprintf(uri, sizeof uri, "file://%s\r\n", path);
    XChangeProperty(display, request.requestor, request.property, request.target, 8,
                    PropModeReplace, (unsigned char *)uri, length);
    event.xselection = (XSelectionEvent){.type = SelectionNotify,
                                         .requestor = request.requestor,
                                         .selection = request.selection,
                                         .target = request.target,
                                         .property = request.property};
    XSendEvent(display, request.requestor, False, NoEventMask, &event);
    XSync(display, False);
    quiet_calls = 0;
}

/* ---- Looking ---- */

bool desktop_title_has(const char *text) {
    XTextProperty title = {0};
    bool has = XGetWMName(display, window, &title) && strstr((char *)title.value, text);
    XFree(title.value);
    return has;
}

rgba_picture desktop_keep(area place) {
    XImage *image = XGetImage(display, DefaultRootWindow(display), place.x, place.y, place.width,
                              place.height, AllPlanes, ZPixmap);
    rgba_picture picture = {place.width, place.height, calloc(place.width * place.height, 4)};
    require(image && picture.pixels, "cannot read the screen");
    for (int y = 0; y < place.height; y++)
        for (int x = 0; x < place.width; x++) {
            unsigned long rgb = XGetPixel(image, x, y);
            memcpy(picture_at(picture, x, y),
                   (uint8_t[]){rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255, 255}, 4);
        }
    XDestroyImage(image);
    return picture;
}

rgba_picture desktop_look(area place) {
    static rgba_picture last;
    free(last.pixels);
    return last = desktop_keep(place);
}

double desktop_share_like(area place, rgba_picture picture, int levels) {
    likeness sum = likeness_of(desktop_look(place), picture);
    return likeness_within(&sum, levels);
}

double desktop_share_of(area place, uint32_t rgb, int levels) {
    rgba_picture seen = desktop_look(place);
    likeness sum = {0};
    for (int i = 0; i < seen.width * seen.height; i++)
        likeness_add(&sum, seen.pixels + 4 * i,
                     (uint8_t[]){rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255});
    return likeness_within(&sum, levels);
}
