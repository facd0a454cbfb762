#include "document.h"
#include "console.h"
#include "object_editing.h"
#include "showcase_stage.h"

#include <stdlib.h>
#include <string.h>

static int on_progress(void *user, float fraction) {
    document *doc = user;
    doc->progress = fraction;
    return doc->cancelled;
}

static void on_log(void *user, uint32_t level, const char *message) {
    document *doc = user;
    if (level != PEN_LOG_WARNING)
        return;
    console_log(NULL, level, message);
    app_error error;
    char *copy = strdup(message);
    if (copy && !APP_PUSH(doc->warnings, &error, copy))
        free(copy);
}

static void *load(void *user) {
    document *doc = user;
    pen_load_desc hooks = {
        .struct_size = sizeof hooks, .log = on_log, .progress = on_progress, .user = doc};
    stage *shown = showcase_stage_create(&hooks, &doc->error);
    render_options options;
    doc->edit.shown = shown;
    doc->failed = !shown || !stage_load(shown, &doc->wanted, &options, &doc->error) ||
                  !editor_init(&doc->edit, shown, &options, &doc->error);
    doc->loaded = true;
    return NULL;
}

static void *add_model(void *user) {
    document *doc = user;
    doc->failed = !editor_add_model(&doc->edit, doc->addition, &doc->error);
    doc->loaded = true;
    return NULL;
}

bool document_begin_adding(document *doc, const char *path, app_error *error) {
    snprintf(doc->addition, sizeof doc->addition, "%s", path);
    doc->progress = 0;
    doc->cancelled = doc->loaded = false;
    doc->joined = pthread_create(&doc->loader, NULL, add_model, doc) != 0;
    return !doc->joined || app_fail(error, "cannot start to load %s: out of threads", path);
}

document *document_begin(setup *wanted, const char *name, app_error *error) {
    document *doc = calloc(1, sizeof *doc);
    if (doc) {
        snprintf(doc->name, sizeof doc->name, "%s", name);
        doc->wanted = *wanted;
        setup_init(wanted);
        doc->exposure_chosen =
            (doc->wanted.given | doc->wanted.from_files) & params_bit(&option_params, "exposure");
        if (!pthread_create(&doc->loader, NULL, load, doc))
            return doc;
    }
    setup_free(doc ? &doc->wanted : wanted);
    free(doc);
    app_set_error(error, "cannot start to load %s: out of memory or threads", name);
    return NULL;
}

bool document_finish(document *doc, app_error *error) {
    if (!doc->joined)
        pthread_join(doc->loader, NULL);
    doc->joined = true;
    *error = doc->error;
    return !doc->failed;
}

void document_destroy(document *doc) {
    if (!doc)
        return;
    app_error ignored;
    doc->cancelled = true;
    document_finish(doc, &ignored);
    editor_free(&doc->edit);
    setup_free(&doc->wanted);
    for (size_t i = 0; i < doc->warnings.count; i++)
        free(doc->warnings.items[i]);
    free(doc->warnings.items);
    free(doc);
}
