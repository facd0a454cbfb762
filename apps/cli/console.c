#include "console.h"

#include <math.h>
#include <penumbra.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static const double BAR_DELAY = 0.5, BAR_INTERVAL = 0.1;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool quiet, bar_shown;
static double work_began, bar_drawn, last_fraction;

double console_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void console_write_text(const char *text, FILE *out) {
    while (*text) {
        const unsigned char *bytes = (const unsigned char *)text;
        size_t length = app_utf8_length(text);
        if (!length || bytes[0] < 0x20 || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0))
            fprintf(out, "\\x%02x", (unsigned char)*text++);
        else
            text += length, fwrite(bytes, 1, length, out);
    }
}

static void erase_bar(void) {
    if (bar_shown)
        fputs("\r\033[K", stderr);
    bar_shown = false;
    fflush(stderr);
}

static void print_line(const char *prefix, const char *text) {
    pthread_mutex_lock(&lock);
    erase_bar();
    fputs(prefix, stderr);
    console_write_text(text, stderr);
    fputc('\n', stderr);
    pthread_mutex_unlock(&lock);
}

static __attribute__((format(printf, 1, 0))) void print_formatted(const char *format,
                                                                  va_list arguments) {
    char text[4096];
    vsnprintf(text, sizeof text, format, arguments);
    print_line("penumbra: ", text);
}

void console_be_quiet(void) {
    quiet = true;
}

void console_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!quiet)
        print_formatted(format, arguments);
    va_end(arguments);
}

void console_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_formatted(format, arguments);
    va_end(arguments);
}

void console_log(void *user, uint32_t level, const char *message) {
    (void)user;
    if (level != PEN_LOG_INFO)
        print_line("penumbra: warning: ", message);
}

static void draw_bar(double fraction, const char *label, double elapsed) {
    enum { CELLS = 24 };
    char line[160], cells[CELLS + 1] = {0};
    for (int i = 0; i < CELLS; i++)
        cells[i] = i < fraction * CELLS - 0.5 ? '#' : '-';
    int length = snprintf(line, sizeof line, "[%s] %3.0f%% %.60s", cells, fraction * 100, label);
    if (fraction > 0) {
        long left = lround(fmin(ceil(elapsed * (1 - fraction) / fraction), 1e7));
        snprintf(line + length, sizeof line - (size_t)length, ", %ld:%02ld left", left / 60,
                 left % 60);
    }
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
    fflush(stderr);
    bar_shown = true;
}

void console_progress(double fraction, const char *label) {
    double now = console_seconds();
    pthread_mutex_lock(&lock);
    if (work_began == 0 || fraction < last_fraction)
        work_began = now;
    last_fraction = fraction;
    if (!quiet && now - work_began >= BAR_DELAY &&
        (!bar_shown || now - bar_drawn >= BAR_INTERVAL) && isatty(STDERR_FILENO)) {
        draw_bar(fraction, label, now - work_began);
        bar_drawn = now;
    }
    pthread_mutex_unlock(&lock);
}

void console_clear_progress(void) {
    pthread_mutex_lock(&lock);
    erase_bar();
    pthread_mutex_unlock(&lock);
}

void console_make_way_for_output(void) {
    if (!quiet && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO)) {
        bar_shown = true;
        console_clear_progress();
    }
}
