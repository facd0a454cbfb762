#include "scene_slot.h"

#include "console.h"
#include "digest.h"
#include "key_map.h"
#include "paths.h"
#include "showcase_stage.h"

#include <stdlib.h>
#include <string.h>

/* Each job checks them all, so a slot does not gather them for ever. */
enum { MOST_UNUSED_FILES = 64 };

uint64_t slot_key(const setup *wanted) {
    char *text = setup_load_key(wanted);
    const uint64_t key = text ? digest_text(text, 0) : 0;
    free(text);
    return key;
}

void slot_free(scene_slot *slot) {
    stage_destroy(slot->shown);
    inputs_free(&slot->model_files);
    inputs_free(&slot->named_files);
    text_list_free(&slot->model_warnings);
    *slot = (scene_slot){.shows_progress = slot->shows_progress};
}

/* ---- The stage's callbacks ---- */

static void on_log(void *user, uint32_t level, const char *message) {
    scene_slot *slot = user;
    if (level == PEN_LOG_INFO)
        return;
    if (slot->loading_models)
        text_list_add(&slot->model_warnings, message);
    slot->has_warned = true;
    job_warn(slot->user, "%s", message);
}

static int on_progress(void *user, float fraction) {
    const scene_slot *slot = user;
    if (slot->shows_progress)
        console_progress(fraction, "loading");
    return watch_is_late(&slot->user->limits);
}

/* The folder of the model that is being loaded, if the path starts with it, or else its own. */
static int given_length(const scene_slot *slot, const char *path) {
    const size_t models = slot->loading_models ? stage_model_count(slot->shown) : 0;
    const char *model = models ? stage_model_path(slot->shown, models - 1) : NULL;
    const int folder = model ? path_folder_length(model) : 0;
    const bool is_beside = model && (folder ? !strncmp(path, model, (size_t)folder) : *path != '/');
    return is_beside ? folder : path_folder_length(path);
}

static void on_dependency(void *user, const char *path, const void *bytes, size_t size) {
    scene_slot *slot = user;
    const input_file file = {(char *)path, bytes ? digest_bytes(bytes, size, 0) : 0,
                             given_length(slot, path)};
    if (bytes)
        digest_remember(path, file.digest, slot->began);
    app_error error;
    if (!inputs_add(slot->loading_models ? &slot->model_files : &slot->named_files, file, &error)) {
        slot->is_spent = true;
        job_fail(slot->user, &error);
    }
}

/* ---- The job's inputs ---- */

bool each_named_file(const setup *wanted, bool (*found)(void *user, const char *path), void *user) {
    const param_table *table = &option_params;
    for (const param *row = table->rows; row < table->rows + table->count; row++) {
        const char *path = param_path(row, &wanted->options);
        if (path && !(row->flags & PARAM_LOCAL) && !found(user, path))
            return false;
    }
    for (size_t i = 0; i < wanted->lights.count; i++) {
        const light_spec light = light_list_get(&wanted->lights, i);
        if ((*light.ies && !found(user, light.ies)) || (*light.image && !found(user, light.image)))
            return false;
    }
    return true;
}

static bool add_name(void *names, const char *path) {
    return key_map_put(names, digest_text(path, 0), 1);
}

/* Of the named files, those from `first_new` on were read for this very job. */
static bool list_inputs(scene_slot *slot, job *task, size_t first_new, app_error *error) {
    key_map names = {0};
    bool ok = each_named_file(&task->wanted, add_name, &names) || app_out_of_memory(error);
    inputs_free(&task->inputs);
    for (size_t i = 0; ok && i < slot->model_files.count; i++)
        ok = inputs_add(&task->inputs, slot->model_files.items[i], error);
    for (size_t i = 0; ok && i < slot->named_files.count; i++) {
        const input_file file = slot->named_files.items[i];
        if (i >= first_new || key_map_get(&names, digest_text(file.path, 0)))
            ok = inputs_add(&task->inputs, file, error);
    }
    slot->is_spent |= slot->named_files.count > names.count + MOST_UNUSED_FILES;
    key_map_free(&names);
    return ok;
}

/* ---- Loading ---- */

/* A stage keeps its environments from one model to the next. It would also keep some of several
 * models, and the files of their lights, but then it is not known which files those came from. */
static void drop_what_is_stale(scene_slot *slot, const setup *wanted, uint64_t key) {
    const bool is_plain = wanted->models.count == 1 && !wanted->models.items[0].light_edits.count;
    const uint64_t root_key = digest_text(wanted->options.asset_root, 0);
    const bool same_models = key == slot->models_key;
    if (slot->is_spent || root_key != slot->root_key || !inputs_are_unchanged(&slot->named_files) ||
        !(same_models ? inputs_are_unchanged(&slot->model_files) : is_plain && slot->is_plain))
        slot_free(slot);
    if (!same_models) {
        inputs_free(&slot->model_files);
        text_list_free(&slot->model_warnings);
    }
    slot->models_key = key, slot->root_key = root_key, slot->is_plain = is_plain;
}

static bool load_models(scene_slot *slot, const setup *wanted, app_error *error) {
    const pen_load_desc hooks = {.struct_size = sizeof hooks,
                                 .log = on_log,
                                 .progress = on_progress,
                                 .user = slot,
                                 .dependency = on_dependency};
    for (size_t i = 0; i < slot->model_warnings.count; i++)
        job_warn(slot->user, "%s", slot->model_warnings.items[i]);
    slot->loading_models = true;
    const bool ok = (slot->shown || (slot->shown = showcase_stage_create(&hooks, error))) &&
                    stage_load_models(slot->shown, wanted, error);
    slot->loading_models = slot->has_warned = false;
    slot->is_spent |= !ok;
    return ok;
}

void slot_load(scene_slot *slot, job *task) {
    watch_start(&task->limits);
    const uint64_t key = slot_key(&task->wanted);
    drop_what_is_stale(slot, &task->wanted, key);
    app_error *error = &slot->error;
    error->result = PEN_OK;
    slot->user = task;
    slot->began = time(NULL);
    text_list_free(&task->warnings);
    const size_t named = slot->named_files.count;
    const bool ok = (key || app_out_of_memory(error)) &&
                    options_check(&task->wanted.options, error) &&
                    load_models(slot, &task->wanted, error) &&
                    stage_load(slot->shown, &task->wanted, &slot->options, error);
    /* The stage would keep that file, and not tell the next job of its flaw. */
    slot->is_spent |= slot->has_warned && slot->named_files.count > named;
    slot->loaded = list_inputs(slot, task, named, error) && watch_check(&task->limits, error) && ok;
    watch_stop(&task->limits);
}
