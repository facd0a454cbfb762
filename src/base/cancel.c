#include "base/cancel.h"

#include "base/clock.h"

enum { REPEAT_MS = 100 };

static _Thread_local pen_cancel_scope *current;

void pen_cancel_begin(pen_cancel_scope *scope) {
    scope->outer = current;
    scope->caller = pthread_self();
    scope->next_ms = pen_now_ms() + scope->quiet_ms;
    current = scope->progress ? scope : NULL;
}

void pen_cancel_end(pen_cancel_scope *scope) {
    current = scope->outer;
}

bool pen_cancel_report(pen_cancel_scope *scope, float fraction) {
    if (!scope->progress || scope->interrupted)
        return scope->interrupted;
    scope->fraction = fraction;
    const bool stop = scope->progress(scope->user, fraction);
    scope->next_ms = pen_now_ms() + scope->quiet_ms;
    return stop;
}

bool pen_is_cancelled(void) {
    pen_cancel_scope *scope = current;
    if (!scope)
        return false;
    if (!pthread_equal(scope->caller, pthread_self()))
        return __atomic_load_n(&scope->interrupted, __ATOMIC_RELAXED);
    if (!scope->interrupted && pen_now_ms() >= scope->next_ms) {
        const bool stop = scope->progress(scope->user, scope->fraction);
        __atomic_store_n(&scope->interrupted, stop, __ATOMIC_RELAXED);
        scope->next_ms = pen_now_ms() + REPEAT_MS;
    }
    return scope->interrupted;
}

pen_result pen_check_cancelled(void) {
    return pen_is_cancelled() ? pen_fail(PEN_ERROR_CANCELLED, "it was cancelled") : PEN_OK;
}

pen_cancel_scope *pen_cancel_current(void) {
    return current;
}

void pen_cancel_set_current(pen_cancel_scope *scope) {
    current = scope;
}
