/* What the scene window shows: a stage and its options, loaded on a thread of its own. */
#ifndef VIEWER_DOCUMENT_H
#define VIEWER_DOCUMENT_H

#include "stage.h"

#include <pthread.h>
#include <stdatomic.h>

/* Only `name` and the atomic fields may be touched until document_finish(). */
typedef struct document {
    char name[256];
    _Atomic float progress;
    atomic_bool cancelled, loaded;

    stage *shown;
    render_options options;
    bool exposure_chosen; /* by a flag or a scene file */
    APP_LIST(pen_light_id) lights;
    APP_LIST(pen_material_id) materials;
    APP_LIST(pen_instance_id) instances;
    pen_scene_info info;
    APP_LIST(char *) warnings;

    setup wanted;
    pthread_t loader;
    bool joined, failed;
    app_error error;
} document;

/* Starts to load, and leaves `wanted` empty whatever happens. NULL on failure. */
document *document_begin(setup *wanted, const char *name, app_error *error);
/* Waits for the load, which takes no time once `loaded` is set. */
bool document_finish(document *doc, app_error *error);
/* Cancels a load that is under way. Accepts NULL. */
void document_destroy(document *doc);

/* Lists the scene's content anew, after something was added or removed. */
bool document_refresh(document *doc, app_error *error);
bool document_is_showcase(const document *doc);

#endif
