#include "document.h"
#include "console.h"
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
    doc->shown = showcase_stage_create(&hooks, &doc->error);
    doc->failed = !doc->shown ||
                  !stage_load(doc->shown, &doc->wanted, &doc->options, &doc->error) ||
                  !document_refresh(doc, &doc->error);
    doc->loaded = true;
    return NULL;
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
    stage_destroy(doc->shown);
    setup_free(&doc->wanted);
    for (size_t i = 0; i < doc->warnings.count; i++)
        free(doc->warnings.items[i]);
    free(doc->warnings.items);
    free(doc->lights.items);
    free(doc->materials.items);
    free(doc->instances.items);
    free(doc);
}

#define FILL(list, wanted, list_ids)                                                               \
    ((list).count = 0,                                                                             \
     app_reserve(&(list).items, &(list).capacity, (wanted) + 1, sizeof *(list).items, error) &&    \
         app_check(list_ids(scene, (list).items, (list).count = (wanted)), error))

bool document_refresh(document *doc, app_error *error) {
    const pen_scene *scene = stage_scene(doc->shown);
    doc->info.struct_size = sizeof doc->info;
    return app_check(pen_scene_get_info(scene, &doc->info), error) &&
           FILL(doc->lights, doc->info.light_count, pen_scene_list_lights) &&
           FILL(doc->materials, doc->info.material_count, pen_scene_list_materials) &&
           FILL(doc->instances, doc->info.instance_count, pen_scene_list_instances);
}

bool document_is_showcase(const document *doc) {
    return stage_model_count(doc->shown) && !stage_model_path(doc->shown, 0);
}
