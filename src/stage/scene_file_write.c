#include "scene_file.h"
#include "text_file.h"

#include <stdlib.h>
#include <string.h>
#include <whole_file.h>

static bool write_path(const char *file, const char *path, FILE *out) {
    char *relative = file ? path_relative_to(file, path) : strdup(path);
    if (relative)
        json_write_string(relative, out);
    free(relative);
    return relative != NULL;
}

static bool make_relative(const char *file, char path[PARAM_TEXT_MAX]) {
    if (!file || !*path)
        return true;
    char *relative = path_relative_to(file, path);
    bool ok = relative && snprintf(path, PARAM_TEXT_MAX, "%s", relative) < PARAM_TEXT_MAX;
    free(relative);
    return ok;
}

static bool write_light(const char *file, light_spec light, FILE *out) {
    bool ok = make_relative(file, light.ies) && make_relative(file, light.image);
    params_write_json(&light_params, &light, light.given, ", ", out);
    return ok;
}

/* Opens an edit's object, and returns what must come before its next member. */
static const char *write_selector(part_selector which, size_t place, FILE *out) {
    fputs(place ? ",\n        {" : "\n        {", out);
    if (which.name) {
        fputs("\"name\": ", out);
        json_write_string(which.name, out);
    } else if (which.index != PEN_INDEX_NONE) {
        fprintf(out, "\"index\": %u", which.index);
    }
    return which.name || which.index != PEN_INDEX_NONE ? ", " : "";
}

static void write_object_edits(const model_setup *model, FILE *out) {
    for (size_t i = 0; i < model->object_edits.count; i++) {
        const object_edit *edit = &model->object_edits.items[i];
        fputs(i ? "" : ",\n      \"objects\": [", out);
        const char *separator = write_selector(edit->which, i, out);
        if (edit->sets_hidden) {
            fprintf(out, "%s\"hidden\": %s", separator, edit->hidden ? "true" : "false");
            separator = ", ";
        }
        if (edit->moves) {
            /* A saved edit has no pivot: that name only ever tells load keys apart. */
            fprintf(out, "%s\"%s\": ", separator, edit->about_pivot ? "pivoted" : "matrix");
            json_write_floats(edit->move, 16, out);
        }
        fputs(i + 1 < model->object_edits.count ? "}" : "}\n      ]", out);
    }
}

static bool write_edits(const char *file, const model_setup *model, FILE *out) {
    bool ok = true;
    for (size_t i = 0; i < model->light_edits.count; i++) {
        const light_edit *edit = &model->light_edits.items[i];
        fputs(i ? "" : ",\n      \"lights\": [", out);
        const char *separator = write_selector(edit->which, i, out);
        fputs(edit->remove || edit->spec.given ? separator : "", out);
        if (edit->remove)
            fputs("\"remove\": true", out);
        else
            ok = write_light(file, edit->spec, out) && ok;
        fputs(i + 1 < model->light_edits.count ? "}" : "}\n      ]", out);
    }
    for (size_t i = 0; i < model->material_edits.count; i++) {
        const material_edit *edit = &model->material_edits.items[i];
        fputs(i ? "" : ",\n      \"materials\": [", out);
        const char *separator = write_selector(edit->which, i, out);
        fputs(edit->given ? separator : "", out);
        params_write_json(&material_params, &edit->desc, edit->given, ", ", out);
        fputs(i + 1 < model->material_edits.count ? "}" : "}\n      ]", out);
    }
    return ok;
}

bool scene_file_write_models(const setup *saved, const char *path, FILE *out) {
    bool ok = true;
    fputc('[', out);
    for (size_t i = 0; i < saved->models.count; i++) {
        const model_setup *model = &saved->models.items[i];
        fprintf(out, "%s\n    {\n      %s", i ? "," : "",
                model->generated ? "\"showcase\": true" : "\"input\": ");
        if (!model->generated)
            ok = write_path(path, model->path, out) && ok;
        if (model_setup_is_moved(model)) {
            fputs(",\n      \"matrix\": ", out);
            json_write_floats(model->transform, 16, out);
        }
        if (model->hidden)
            fputs(",\n      \"hidden\": true", out);
        write_object_edits(model, out);
        ok = write_edits(path, model, out) && ok;
        fputs("\n    }", out);
    }
    fputs(saved->models.count ? "\n  ]" : "]", out);
    return ok;
}

static bool write_options(const char *path, const setup *saved, FILE *out) {
    const render_options *options = &saved->options;
    bool ok = true;
    for (size_t i = 0; i < option_params.count; i++) {
        const param *row = &option_params.rows[i];
        if (row->type == PARAM_REPEATED || !(saved->given & param_bit(&option_params, row)))
            continue;
        fprintf(out, ",\n  \"%s\": ", row->name);
        if (param_path(row, options))
            ok = write_path(path, param_path(row, options), out) && ok;
        else
            param_write_json(row, options, out);
    }
    return ok;
}

bool scene_file_print(const char *path, const setup *saved, FILE *out) {
    fprintf(out, "{\n  \"version\": %d,\n  \"models\": ", SCENE_FILE_VERSION);
    bool ok = scene_file_write_models(saved, path, out);
    for (size_t i = 0; i < saved->lights.count; i++) {
        fputs(i ? ",\n    {" : ",\n  \"lights\": [\n    {", out);
        ok = write_light(path, light_list_get(&saved->lights, i), out) && ok;
        fputs(i + 1 < saved->lights.count ? "}" : "}\n  ]", out);
    }
    ok = write_options(path, saved, out) && ok;
    fputs("\n}\n", out);
    return ok;
}

bool scene_file_write(const char *path, const setup *saved, app_error *error) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return app_out_of_memory(error);
    bool ok = scene_file_print(path, saved, out);
    ok = (!fclose(out) && ok) || app_out_of_memory(error);
    int failure = ok ? pen_write_whole_file(path, &(pen_file_part){text, size}, 1) : 0;
    free(text);
    return failure
               ? app_fail_with(error, PEN_ERROR_IO, "cannot write %s: %s", path, strerror(failure))
               : ok;
}

char *setup_load_key(const setup *wanted) {
    const render_options *options = &wanted->options;
    char *key = NULL;
    size_t size;
    FILE *out = open_memstream(&key, &size);
    if (!out)
        return NULL;
    fprintf(out, "%d %u %u %zu %s%s", wanted->has_input, options->strict,
            options_generated_lights(options, UINT32_MAX), strlen(options->scene), options->scene,
            options->asset_root);
    /* JSON does not keep the bytes of a path that is not UTF-8. */
    for (size_t i = 0; i < wanted->models.count; i++)
        fprintf(out, "\n%s", wanted->models.items[i].path ? wanted->models.items[i].path : "");
    scene_file_write_models(wanted, NULL, out);
    if (!fclose(out))
        return key;
    free(key);
    return NULL;
}
