/* Lets long work, however deep and on whichever thread, find out that the host wants it stopped. */
#ifndef PEN_BASE_CANCEL_H
#define PEN_BASE_CANCEL_H

#include "base/error.h"

#include <pthread.h>
#include <stdbool.h>

/* Covers one call of the API, and the parallel loops within it. */
typedef struct pen_cancel_scope {
    pen_progress_fn progress; /* may be NULL */
    void *user;
    double quiet_ms; /* after a report, the host is left alone for this long */

    struct pen_cancel_scope *outer;
    pthread_t caller;
    float fraction;
    double next_ms;
    bool interrupted; /* so some work was left half done; other threads read it atomically */
} pen_cancel_scope;

/* Set the first three fields, and zero the rest. */
void pen_cancel_begin(pen_cancel_scope *scope);
void pen_cancel_end(pen_cancel_scope *scope);

/* Tells the host, and gives whether it wants to stop. For the caller's thread. */
bool pen_cancel_report(pen_cancel_scope *scope, float fraction);

/* On the caller's thread, this repeats the latest report now and then. Once it is true it stays so,
 * and the work may end with any result: whoever began the scope must discard that. It reads the
 * clock, so ask about once a row, not once a pixel. */
bool pen_is_cancelled(void);
/* The same, as PEN_ERROR_CANCELLED. */
pen_result pen_check_cancelled(void);

/* For the pool: this thread's scope, or NULL. */
pen_cancel_scope *pen_cancel_current(void);
void pen_cancel_set_current(pen_cancel_scope *scope);

#endif
