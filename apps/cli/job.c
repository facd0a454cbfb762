#include "job.h"

#include "console.h"
#include "digest.h"
#include "paths.h"
#include "sequence.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WARNINGS = 200 };

void text_list_add(text_list *list, const char *text) {
    app_error unused;
    char *copy = strdup(text);
    if (!copy || !APP_PUSH(*list, &unused, copy))
        free(copy);
}

void text_list_free(text_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (text_list){0};
}

void job_init(job *task) {
    *task = (job){.lock = PTHREAD_MUTEX_INITIALIZER, .holds = 1};
    setup_init(&task->wanted);
}

void job_free(job *task) {
    setup_free(&task->wanted);
    inputs_free(&task->scene_files);
    inputs_free(&task->inputs);
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        free(task->journal_inputs[i]);
    text_list_free(&task->warnings);
}

void job_hold(job *task) {
    task->holds++;
}

void job_release(job *task) {
    if (!--task->holds && task->on_done)
        task->on_done(task);
}

bool job_add_input(job *task, const char *path, app_error *error) {
    return (!app_has_extension(path, ".json") ||
            inputs_add(&task->scene_files, (input_file){.path = (char *)path}, error)) &&
           setup_add_input(&task->wanted, path, error);
}

void job_fail(job *task, const app_error *error) {
    pthread_mutex_lock(&task->lock);
    if (!task->failed)
        task->error = *error;
    task->failed = true;
    pthread_mutex_unlock(&task->lock);
}

void job_warn(job *task, const char *format, ...) {
    app_error message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&task->lock);
    bool known = false;
    for (size_t i = 0; i < task->warnings.count; i++)
        known |= !strcmp(task->warnings.items[i], message.text);
    if (!known && task->warnings.count < MOST_WARNINGS)
        text_list_add(&task->warnings, message.text);
    pthread_mutex_unlock(&task->lock);
    if (!known && !task->is_silent)
        console_log(NULL, PEN_LOG_WARNING, message.text);
}

bool job_name_frame(const job *task, uint32_t frame, outputs *names, app_error *error) {
    if (sequence_is_wanted(&task->wanted.options))
        return outputs_of_frame(&task->to, frame, names, error);
    *names = task->to;
    return true;
}

/* It is a scene file beside the output, so that the working folder makes no difference, and a tree
 * can be moved. */
static uint64_t digest_setup(const setup *wanted, const char *output) {
    setup shaping = *wanted;
    shaping.given = (wanted->given | wanted->from_files) & ~options_of_machine();
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return 0;
    fprintf(out, "%s %d %d", pen_version(), wanted->has_input, wanted->implied != 0);
    /* JSON does not keep the bytes of a name that is not UTF-8. */
    for (size_t i = 0; i < wanted->models.count; i++)
        fputs(wanted->models.items[i].path ? path_name(wanted->models.items[i].path) : "", out);
    const bool printed = scene_file_print(output, &shaping, out);
    const uint64_t digest = !fclose(out) && printed ? digest_bytes(text, size, 0) : 0;
    free(text);
    return digest;
}

uint64_t job_recipe(job *task, size_t output, uint32_t frame) {
    const char *path = task->to.paths[output];
    const int folder = path_folder_length(path);
    uint64_t *recipe = &task->recipes[output];
    for (size_t other = 0; !*recipe && other < OUTPUT_COUNT; other++)
        if (path_folder_length(task->to.paths[other]) == folder &&
            !strncmp(task->to.paths[other], path, (size_t)folder))
            *recipe = task->recipes[other];
    if (!*recipe)
        *recipe = digest_setup(&task->wanted, path);
    return *recipe ? digest_text(output_params.rows[output].name, *recipe + frame) : 0;
}

job_status job_status_of(const job *task) {
    return task->failed ? JOB_FAILED : task->drawn ? JOB_OK : JOB_SKIPPED;
}

static void write_text_member(const char *key, const char *text, FILE *out) {
    fprintf(out, ", \"%s\": ", key);
    json_write_string(text, out);
}

void job_write_result(const job *task, FILE *out) {
    static const char *const statuses[] = {"ok", "skipped", "failed"};
    fprintf(out, "{\"line\": %zu", task->line);
    write_text_member("status", statuses[job_status_of(task)], out);
    if (*task->input)
        write_text_member("input", task->input, out);
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        if (*task->to.paths[i])
            write_text_member(output_params.rows[i].name, task->to.paths[i], out);
    if (task->frames > 1)
        fprintf(out, ", \"frames\": %u", task->frames);
    for (size_t i = 0; i < task->warnings.count; i++) {
        fputs(i ? ", " : ", \"warnings\": [", out);
        json_write_string(task->warnings.items[i], out);
    }
    fputs(task->warnings.count ? "]" : "", out);
    if (task->failed)
        write_text_member("error", task->error.text, out);
    fputs("}\n", out);
}
