#include "history.h"

#include <stdlib.h>
#include <string.h>

static void keep_only(history *past, size_t count) {
    while (past->changes.count > count)
        free(past->changes.items[--past->changes.count].states);
}

void history_free(history *past) {
    keep_only(past, 0);
    free(past->changes.items);
    *past = (history){0};
}

static uint64_t present_step(const history *past) {
    return past->done ? past->changes.items[past->done - 1].step : 0;
}

static history_change *find_in_open_step(history *past, history_writer *write, uint64_t key) {
    for (size_t i = past->done; past->step_is_open && i--;) {
        history_change *change = &past->changes.items[i];
        if (change->step != past->last_step)
            break;
        if (change->write == write && change->key == key)
            return change;
    }
    return NULL;
}

bool history_record(history *past, history_writer *write, uint64_t key, const void *before,
                    const void *after, size_t size, app_error *error) {
    if (!memcmp(before, after, size))
        return true;
    history_change *earlier = find_in_open_step(past, write, key);
    if (earlier) {
        memcpy(earlier->states + size, after, size);
        return true;
    }
    keep_only(past, past->done);
    uint64_t step = past->last_step + !past->step_is_open;
    history_change change = {write, key, step, size, malloc(2 * size)};
    if (!change.states || !APP_PUSH(past->changes, error, change)) {
        free(change.states);
        return app_fail(error, "out of memory");
    }
    memcpy(change.states, before, size);
    memcpy(change.states + size, after, size);
    past->done++;
    past->last_step = step;
    past->step_is_open = true;
    return true;
}

bool history_record_switch(history *past, history_writer *write, uint64_t key, bool on,
                           app_error *error) {
    history_end_step(past);
    bool ok = history_record(past, write, key, &(bool){!on}, &on, sizeof on, error);
    history_end_step(past);
    return ok;
}

void history_end_step(history *past) {
    past->step_is_open = false;
}

bool history_can_undo(const history *past) {
    return past->done > 0;
}

bool history_can_redo(const history *past) {
    return past->done < past->changes.count;
}

bool history_undo(history *past, void *context, app_error *error) {
    history_end_step(past);
    bool ok = true;
    for (uint64_t step = present_step(past); step && present_step(past) == step;) {
        const history_change *change = &past->changes.items[--past->done];
        ok &= change->write(context, change->key, change->states, error);
    }
    return ok;
}

bool history_redo(history *past, void *context, app_error *error) {
    history_end_step(past);
    bool ok = true;
    for (bool more = history_can_redo(past); more;) {
        const history_change *change = &past->changes.items[past->done++];
        ok &= change->write(context, change->key, change->states + change->size, error);
        more = history_can_redo(past) && change[1].step == change->step;
    }
    return ok;
}

void history_mark_saved(history *past) {
    history_end_step(past);
    past->saved_step = present_step(past);
}

bool history_is_saved(const history *past) {
    return past->saved_step == present_step(past);
}
