#include "manifest.h"

#include "scene_file.h"

#include <string.h>

static const size_t MANIFEST_SIZE_LIMIT = (size_t)4 << 30;

typedef struct span {
    const char *start;
    size_t size;
} span;

/* The next line that is not blank, or one of size 0 at the end. */
static span next_line(manifest *jobs) {
    while (jobs->offset < jobs->text.size) {
        const char *start = jobs->text.bytes + jobs->offset;
        const char *end = start, *last = jobs->text.bytes + jobs->text.size;
        while (end < last && *end != '\n' && *end != '\r')
            end++;
        jobs->offset += (size_t)(end - start) + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
        jobs->line++;
        /* Files that were joined bring their byte order marks into the middle. */
        if (!strncmp(start, "\xef\xbb\xbf", 3))
            start += 3;
        if (start + strspn(start, " \t") < end)
            return (span){start, (size_t)(end - start)};
    }
    return (span){0};
}

bool manifest_open(manifest *jobs, const char *path, uint32_t shard, uint32_t shards,
                   app_error *error) {
    *jobs = (manifest){.path = path};
    if (!text_file_read(path, MANIFEST_SIZE_LIMIT, &jobs->text, error))
        return false;
    if (jobs->text.bytes[strspn(jobs->text.bytes, " \t\r\n")] == '[')
        return app_fail(error, "%s is a JSON array; write one object a line, as `jq -c '.[]'` does",
                        path);
    uint64_t total = 0;
    for (manifest counter = *jobs; next_line(&counter).size;)
        total++;
    uint64_t first = (total * shard + shards - 1) / shards;
    jobs->count = (total * (shard + 1) + shards - 1) / shards - first;
    while (first--)
        next_line(jobs);
    return true;
}

static bool add_input(json_source source, pen_json value, manifest_job *job, app_error *error) {
    static const param row = {"input", PARAM_PATH, .size = OPTION_PATH_MAX};
    char path[OPTION_PATH_MAX];
    if (!param_read_json(source, &row, path, value, error))
        return false;
    if (!*job->input)
        memcpy(job->input, path, sizeof path);
    return (*path || json_fail(source, value, error, "input: the name is empty")) &&
           outputs_check_input(&job->to, path, error) && setup_add_input(&job->wanted, path, error);
}

static bool add_inputs(json_source source, pen_json root, manifest_job *job, app_error *error) {
    pen_json input = pen_json_get(root, "input");
    if (pen_json_type_of(input) != PEN_JSON_ARRAY)
        return !pen_json_exists(input) || add_input(source, input, job, error);
    PEN_JSON_EACH (each, input) {
        if (!add_input(source, each, job, error))
            return false;
    }
    return true;
}

static bool read_outputs(json_source source, pen_json root, manifest_job *job, app_error *error) {
    PEN_JSON_EACH (member, root) {
        char key[JSON_KEY_MAX];
        const param *row = params_find(&output_params, json_key_text(member, key));
        if (row && pen_json_equals(member, "-"))
            return json_fail(source, member, error, "a job cannot write to standard output");
        if (row && !param_read_json(source, row, &job->to, member, error))
            return false;
    }
    return true;
}

static bool read_options(json_source source, pen_json root, manifest_job *job, app_error *error) {
    static const param_table *const tables[] = {&output_params, &option_params, NULL};
    option_layer layer = {0};
    PEN_JSON_EACH (member, root) {
        char key[JSON_KEY_MAX];
        if (!strcmp(json_key_text(member, key), "input") || !strcmp(key, "comment") ||
            params_find(&output_params, key))
            continue;
        if (!scene_file_is_option(member))
            return json_refuse_key(source, member, tables,
                                   PARAM_CHOICES("input", "lights", "comment"), error);
        if (!scene_file_read_option(source, member, &layer, &job->wanted, error))
            return false;
    }
    setup_add_file_options(&job->wanted, &layer.options, layer.given);
    return true;
}

/* Lights come in the order of a single render's: the flags', the job's, then a scene file's. */
static bool read_job(json_source source, pen_json root, const setup *flags, manifest_job *job,
                     app_error *error) {
    if (pen_json_type_of(root) != PEN_JSON_OBJECT)
        return json_fail(source, root, error, "a job must be an object");
    job->wanted.options = flags->options;
    job->wanted.given = flags->given;
    for (size_t i = 0; i < flags->lights.count; i++) {
        light_spec light = light_list_get(&flags->lights, i);
        if (!light_list_push(&job->wanted.lights, &light, error))
            return false;
    }
    if (!read_outputs(source, root, job, error) || !read_options(source, root, job, error))
        return false;
    if (!pen_json_exists(pen_json_get(root, "input")))
        return json_fail(source, root, error, "a job needs an \"input\"");
    if (!outputs_check_names(&job->to, error))
        return json_fail(source, root, error, "%s", error->text);
    /* The job's keys win over those of its scene files, as flags do. */
    job->wanted.given |= job->wanted.from_files;
    return add_inputs(source, root, job, error);
}

bool manifest_read(manifest *jobs, const setup *flags, manifest_job *job, app_error *error) {
    span line = next_line(jobs);
    *job = (manifest_job){.line = jobs->line};
    setup_init(&job->wanted);
    json_source source = {jobs->path, jobs->line};
    pen_json_document *document = json_parse(source, line.start, line.size, error);
    bool ok = document && read_job(source, pen_json_root(document), flags, job, error);
    pen_json_free(document);
    return ok;
}
