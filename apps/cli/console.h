/* Standard error: messages and a progress bar. Any thread may call these. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "app.h"

#include <stdint.h>
#include <stdio.h>

/* Writes text that may come from a file, with control characters and stray bytes spelled out. */
void console_write_text(const char *text, FILE *out);

/* From now on, notes and the progress bar are left out. */
void console_be_quiet(void);
void console_note(const char *format, ...) APP_PRINTF(1);
void console_error(const char *format, ...) APP_PRINTF(1);
/* A pen_log_fn. */
void console_log(void *user, uint32_t level, const char *message);

/* The bar appears on a terminal only, and only once the work has taken a while. A fraction below
 * the last one starts a new piece of work. */
void console_progress(double fraction, const char *label);
/* Takes the bar away, until the next call of console_progress(). */
void console_clear_progress(void);

/* The same for another process's bar, if standard output shares the terminal with it. */
void console_make_way_for_output(void);

double console_seconds(void);

#endif
