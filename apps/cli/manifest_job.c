/* Reads a manifest's line into a job. */
#include "manifest.h"
#include "paths.h"
#include "scene_file.h"

#include <string.h>

/* Names are only looked for in a line that costs little to parse. */
enum { MOST_BYTES_FOR_NAMES = 1 << 20 };

static const param input_row = {"input", PARAM_PATH, .size = OPTION_PATH_MAX};

static bool add_input(json_source source, pen_json value, job *task, app_error *error) {
    char path[OPTION_PATH_MAX];
    if (!param_read_json(source, &input_row, path, value, error))
        return false;
    if (!*task->input)
        memcpy(task->input, path, sizeof path);
    /* A model is confined when it is loaded, but a scene file is read here. */
    const char *root = task->wanted.options.asset_root;
    if (*root && app_has_extension(path, ".json") && !path_is_within(path, root))
        return json_fail(source, value, error, "%s is outside the asset root %s (--asset-root)",
                         path, root);
    return (*path || json_fail(source, value, error, "input: the name is empty")) &&
           job_add_input(task, path, error);
}

static bool add_inputs(json_source source, pen_json root, job *task, app_error *error) {
    pen_json input = pen_json_get(root, "input");
    if (pen_json_type_of(input) != PEN_JSON_ARRAY)
        return !pen_json_exists(input) || add_input(source, input, task, error);
    PEN_JSON_EACH (each, input) {
        if (!add_input(source, each, task, error))
            return false;
    }
    return true;
}

static bool read_outputs(json_source source, pen_json root, job *task, app_error *error) {
    PEN_JSON_EACH (member, root) {
        char key[JSON_KEY_MAX];
        const param *row = params_find(&output_params, json_key_text(member, key));
        if (row && pen_json_equals(member, "-"))
            return json_fail(source, member, error, "a job cannot write to standard output");
        if (row && !param_read_json(source, row, &task->to, member, error))
            return false;
    }
    return true;
}

static bool read_options(json_source source, pen_json root, job *task, app_error *error) {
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
        if (!scene_file_read_option(source, member, &layer, &task->wanted, error))
            return false;
    }
    setup_add_file_options(&task->wanted, &layer.options, layer.given);
    return true;
}

/* Lights come in the order of a single render's: the flags', the job's, then a scene file's. */
static bool read_job(json_source source, pen_json root, const setup *flags, job *task,
                     app_error *error) {
    if (pen_json_type_of(root) != PEN_JSON_OBJECT)
        return json_fail(source, root, error, "a job must be an object");
    task->wanted.options = flags->options;
    task->wanted.given = flags->given;
    for (size_t i = 0; i < flags->lights.count; i++) {
        light_spec light = light_list_get(&flags->lights, i);
        if (!light_list_push(&task->wanted.lights, &light, error))
            return false;
    }
    if (!read_outputs(source, root, task, error) || !read_options(source, root, task, error))
        return false;
    if (!pen_json_exists(pen_json_get(root, "input")))
        return json_fail(source, root, error, "a job needs an \"input\"");
    if (!outputs_check_names(&task->to, error))
        return json_fail(source, root, error, "%s", error->text);
    /* The job's keys win over those of its scene files, as flags do. */
    task->wanted.given |= task->wanted.from_files;
    return add_inputs(source, root, task, error);
}

bool manifest_parse(const manifest *jobs, const char *text, size_t size, const setup *flags,
                    job *task, app_error *error) {
    json_source source = {jobs->path, task->line};
    pen_json_document *document = json_parse(source, text, size, error);
    bool ok = document && read_job(source, pen_json_root(document), flags, task, error);
    pen_json_free(document);
    return ok;
}

void manifest_parse_names(const manifest *jobs, const char *text, size_t size, job *task) {
    json_source source = {jobs->path, task->line};
    app_error unused;
    pen_json_document *document =
        size <= MOST_BYTES_FOR_NAMES ? json_parse(source, text, size, &unused) : NULL;
    if (document && pen_json_type_of(pen_json_root(document)) == PEN_JSON_OBJECT) {
        pen_json input = pen_json_get(pen_json_root(document), "input");
        if (pen_json_type_of(input) == PEN_JSON_ARRAY)
            input = pen_json_first(input);
        if (pen_json_exists(input))
            param_read_json(source, &input_row, task->input, input, &unused);
        read_outputs(source, pen_json_root(document), task, &unused);
    }
    pen_json_free(document);
}
