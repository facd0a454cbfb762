/* What the scene window shows: a stage under edit, loaded on a thread of its own. */
#ifndef VIEWER_DOCUMENT_H
#define VIEWER_DOCUMENT_H

#include "editor.h"

#include <pthread.h>
#include <stdatomic.h>

/* Only `name` and the atomic fields may be touched until document_finish(). */
typedef struct document {
    char name[256];
    _Atomic float progress;
    atomic_bool cancelled, loaded;

    editor edit;
    bool exposure_chosen;            /* by a flag or a scene file */
    char saved_path[PARAM_TEXT_MAX]; /* absolute; "" until the first save */
    APP_LIST(char *) warnings;

    setup wanted;
    char addition[PARAM_TEXT_MAX]; /* the path of the model that was added last */
    pthread_t loader;
    bool joined, failed;
    app_error error;
} document;

/* Starts to load, and leaves `wanted` empty whatever happens. NULL on failure. */
document *document_begin(setup *wanted, const char *name, app_error *error);
/* Starts to load one more model into a document that is finished. */
bool document_begin_adding(document *doc, const char *path, app_error *error);
/* Waits for the load, which takes no time once `loaded` is set. */
bool document_finish(document *doc, app_error *error);
/* Cancels a load that is under way. Accepts NULL. */
void document_destroy(document *doc);

#endif
