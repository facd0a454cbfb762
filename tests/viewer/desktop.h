/* A private X server, with one window of `penumbra` on it that xdotool drives. Whatever fails, or
 * does not come about in two minutes, fails the running test. */
#ifndef DESKTOP_H
#define DESKTOP_H

#include "likeness.h"

#include <stddef.h>

typedef struct area {
    int x, y, width, height;
} area;

/* For cmocka_run_group_tests(), and for each test's teardown. */
int desktop_start(void **state);
int desktop_stop(void **state);
int desktop_kill_program(void **state);

void desktop_set_dpi(int dpi);

/* Runs `penumbra ARGUMENT...` and waits for its window, which lies at the screen's top left. */
void desktop_launch(const char *const *arguments);
#define LAUNCH(...) desktop_launch((const char *const[]){__VA_ARGS__, "--adapter=software", NULL})
/* Presses Ctrl+Q, and expects exit status 0. */
void desktop_quit(void);
void desktop_expect_exit(void);

/* Runs `penumbra ARGUMENT...` with no display, and returns its exit status. */
int desktop_run_headless(const char *const *arguments);
#define RUN(...) desktop_run_headless((const char *const[]){__VA_ARGS__, NULL})
/* Whether the program that was started last has printed this. */
bool desktop_printed(const char *text);

/* The words are xdotool's commands. */
void xdotool(const char *format, ...) __attribute__((format(printf, 1, 2)));
void desktop_click(int x, int y);
void desktop_drag(int button, int x, int y, int dx, int dy);
/* Types the text and Enter. */
void desktop_enter(const char *text);
void desktop_resize(int width, int height);
/* As the window manager's close button does. */
void desktop_close_window(void);
/* Drags a file in from another program, as a file manager would. */
void desktop_drop(const char *path);

bool desktop_title_has(const char *text);
/* What the screen shows there; valid until the next call. */
rgba_picture desktop_look(area place);
/* A copy of that, to free(). */
rgba_picture desktop_keep(area place);
/* The share of the area's pixels that are within `levels` of the picture's, or of the colour. */
double desktop_share_like(area place, rgba_picture picture, int levels);
double desktop_share_of(area place, uint32_t rgb, int levels);

/* True once the program's main thread has slept through a few calls. */
bool desktop_is_idle(void);

/* Sleeps a little; false when the time is up. */
bool desktop_pause(int *pauses);
#define WAIT_FOR(condition)                                                                        \
    for (int pauses = 0; !(condition);)                                                            \
    require(desktop_pause(&pauses), "gave up waiting for %s", #condition)

#endif
