#include "file_guard.h"

#include "digest.h"
#include "paths.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* The seeds of the facts' keys. */
enum { WRITTEN = 1, READ, RISK_BELOW, RISK_IN_TEXTURES };
/* A claim is a line, a frame and an output in one number. */
enum { OUTPUT_BITS = 6, FRAME_BITS = 22 };
/* A stream has no end, so it forgets what was read long ago. */
enum { MOST_STREAM_FACTS = 3 << 15 };

void guard_free(file_guard *guard) {
    key_map_free(&guard->facts);
    journal_close(&guard->journals);
}

static bool add_fact(file_guard *guard, uint64_t key, uint64_t value, app_error *error) {
    if (key_map_get(&guard->facts, key) == value)
        return true;
    if (guard->streaming && guard->facts.count == MOST_STREAM_FACTS)
        key_map_free(&guard->facts);
    if (guard->share && !guard->streaming)
        guard->share((key_entry){key, value});
    return key_map_put(&guard->facts, key, value) || app_out_of_memory(error);
}

typedef struct output_file {
    const char *path;
    size_t index;
    uint32_t frame;
} output_file;

typedef struct inspection {
    file_guard *guard;
    const job *task;
    bool follow_links;
    key_map own; /* what holds for this job alone */
    app_error *error;
} inspection;

static bool each_output(inspection *look, uint32_t frames,
                        bool (*inspect)(inspection *look, output_file file)) {
    bool ok = true;
    for (uint32_t frame = 0; ok && frame < frames; frame++) {
        outputs names;
        ok = job_name_frame(look->task, frame, &names, look->error);
        for (size_t i = 0; ok && i < OUTPUT_COUNT; i++)
            ok = !outputs_is_file(&names, i) ||
                 inspect(look, (output_file){names.paths[i], i, frame});
    }
    key_map_free(&look->own);
    return ok;
}

/* ---- Outputs against each other ---- */

static uint64_t folder_key(const char *path) {
    char real[PATH_MAX];
    return digest_text(path_real_folder(path, real), WRITTEN);
}

static bool claim_key(inspection *look, output_file file, uint64_t key) {
    const size_t line = look->task->line;
    const uint64_t mine =
        1 + (((uint64_t)line << FRAME_BITS | file.frame) << OUTPUT_BITS | file.index);
    const bool alone = look->guard->streaming;
    const uint64_t other = key_map_get(alone ? &look->own : &look->guard->facts, key);
    if (!other || other == mine)
        return alone ? key_map_put(&look->own, key, mine) || app_out_of_memory(look->error)
                     : add_fact(look->guard, key, mine, look->error);
    const size_t other_line = (other - 1) >> (FRAME_BITS + OUTPUT_BITS);
    if (other_line != line)
        return app_fail(look->error, "%s is also an output of line %zu", file.path, other_line);
    return app_fail(look->error, "%s is given for both %s and %s", file.path,
                    output_params.rows[(other - 1) % (1 << OUTPUT_BITS)].name,
                    output_params.rows[file.index].name);
}

static bool claim(inspection *look, output_file file) {
    char typed[OPTION_PATH_MAX], target[PATH_MAX];
    snprintf(typed, sizeof typed, "%.*s", path_folder_length(file.path), file.path);
    uint64_t *folder = &look->guard->folders[file.index].digest;
    char *latest = look->guard->folders[file.index].typed;
    if (!*folder || strcmp(latest, typed) != 0 || (look->guard->streaming && !file.frame)) {
        *folder = folder_key(file.path);
        memcpy(latest, typed, sizeof typed);
    }
    if (!claim_key(look, file, digest_text(path_name(file.path), *folder)))
        return false;
    struct stat status;
    if (!look->follow_links || lstat(file.path, &status) || !S_ISLNK(status.st_mode) ||
        (!stat(file.path, &status) && !S_ISREG(status.st_mode)))
        return true;
    path_make_real(file.path, target);
    return claim_key(look, file, digest_text(path_name(target), folder_key(target)));
}

bool guard_claim(file_guard *guard, const job *task, uint32_t frames, bool follow_links,
                 app_error *error) {
    return each_output(&(inspection){guard, task, follow_links, .error = error}, frames, claim);
}

/* ---- Outputs against inputs ---- */

/* 0 if there is no such file. */
static uint64_t read_key(const char *path) {
    const uint64_t identity = digest_identity(path);
    return identity ? digest_bytes(&identity, sizeof identity, READ) : 0;
}

bool guard_note_read(file_guard *guard, const char *path, size_t line, app_error *error) {
    const uint64_t key = read_key(path), known = key_map_get(&guard->facts, key);
    return !key || (known && known - 1 <= line) || add_fact(guard, key, line + 1, error);
}

static size_t input_count(const job *task) {
    return task->scene_files.count + task->inputs.count;
}

static const char *input_path(const job *task, size_t index) {
    return index < task->scene_files.count
               ? task->scene_files.items[index].path
               : task->inputs.items[index - task->scene_files.count].path;
}

bool guard_note_inputs(file_guard *guard, const job *task, app_error *error) {
    for (size_t i = 0; i < input_count(task); i++)
        if (!guard_note_read(guard, input_path(task, i), task->line, error))
            return false;
    return true;
}

static bool is_in_journal(file_guard *guard, const char *path) {
    journal_record record;
    return journal_find(&guard->journals, path, &record);
}

static bool check_output(inspection *look, output_file file) {
    const char *name = output_params.rows[file.index].name;
    const uint64_t key = read_key(file.path);
    if (!key)
        return true;
    const bool listed = look->own.count;
    for (size_t i = 0; !listed && i < input_count(look->task); i++)
        if (!key_map_put(&look->own, read_key(input_path(look->task, i)), i + 1))
            return app_out_of_memory(look->error);
    const uint64_t own = key_map_get(&look->own, key);
    const uint64_t reader = key_map_get(&look->guard->facts, key);
    if (own)
        return app_fail(look->error, "%s would overwrite the input %s", name,
                        input_path(look->task, own - 1));
    if (reader == 1)
        return app_fail(look->error, "%s would overwrite the manifest, %s", name, file.path);
    /* One job may draw what a later one reads, and do so again on the next run. */
    const bool feeds_it = look->guard->streaming || reader - 1 > look->task->line;
    return !reader || (feeds_it && is_in_journal(look->guard, file.path)) ||
           app_fail(look->error, "%s would overwrite %s, an input of line %zu", name, file.path,
                    (size_t)reader - 1);
}

bool guard_check_outputs(file_guard *guard, const job *task, uint32_t frames, app_error *error) {
    return each_output(&(inspection){guard, task, .error = error}, frames, check_output);
}

/* ---- Files at risk ---- */

static bool note_risk(inspection *look, output_file file) {
    if (!digest_identity(file.path) || is_in_journal(look->guard, file.path))
        return true;
    char folder[PATH_MAX];
    path_make_real(file.path, folder);
    for (bool in_textures = false; path_go_up(folder);
         in_textures = !strcasecmp(path_name(folder), "textures"))
        if (!add_fact(look->guard, digest_text(folder, RISK_BELOW), 1, look->error) ||
            (in_textures &&
             !add_fact(look->guard, digest_text(folder, RISK_IN_TEXTURES), 1, look->error)))
            return false;
    return true;
}

bool guard_note_risks(file_guard *guard, const job *task, uint32_t frames, app_error *error) {
    return each_output(&(inspection){guard, task, .error = error}, frames, note_risk);
}

static bool has_risk(const file_guard *guard, const char *real_folder, uint64_t where) {
    return key_map_get(&guard->facts, digest_text(real_folder, where));
}

bool guard_has_risks(const file_guard *guard) {
    return has_risk(guard, "/", RISK_BELOW);
}

bool guard_may_read_risks(const file_guard *guard, const job *task) {
    const setup *wanted = &task->wanted;
    char folder[PATH_MAX];
    if (*wanted->options.asset_root)
        return has_risk(guard, path_make_real(wanted->options.asset_root, folder), RISK_BELOW);
    for (size_t i = 0; i < wanted->models.count; i++) {
        const char *model = wanted->models.items[i].path;
        if (model && (has_risk(guard, path_real_folder(model, folder), RISK_BELOW) ||
                      (path_go_up(folder) && has_risk(guard, folder, RISK_IN_TEXTURES))))
            return true;
    }
    return false;
}
