/* Undo and redo. A step is all that one gesture changed: a whole drag, or a typed number. */
#ifndef HISTORY_H
#define HISTORY_H

#include "app.h"

#include <stdint.h>

/* Gives this state to what the key names, such as a light's id. `context` is that of
 * history_undo(). */
typedef bool history_writer(void *context, uint64_t key, const void *state, app_error *error);

typedef struct history_change {
    history_writer *write;
    uint64_t key, step;
    size_t size;
    char *states; /* before, then after */
} history_change;

/* Empty when zeroed. */
typedef struct history {
    APP_LIST(history_change) changes;
    size_t done; /* the rest can be redone */
    uint64_t last_step, saved_step;
    bool step_is_open;
} history;

void history_free(history *past);

/* Notes a change that has been made, in the step that is open, and forgets what could be redone. */
bool history_record(history *past, history_writer *write, uint64_t key, const void *before,
                    const void *after, size_t size, app_error *error);
/* A step of its own, in which a bool became `on`. */
bool history_record_switch(history *past, history_writer *write, uint64_t key, bool on,
                           app_error *error);
/* The next change begins a step of its own. */
void history_end_step(history *past);

bool history_can_undo(const history *past);
bool history_can_redo(const history *past);
/* With no step to take, these do nothing. */
bool history_undo(history *past, void *context, app_error *error);
bool history_redo(history *past, void *context, app_error *error);

void history_mark_saved(history *past);
/* Undoing back to what was saved counts as saved. */
bool history_is_saved(const history *past);

#endif
