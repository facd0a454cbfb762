#include "setup.h"

#include "scene_file.h"

#include <stdlib.h>
#include <string.h>

void setup_init(setup *wanted) {
    memset(wanted, 0, sizeof *wanted);
    options_init(&wanted->options);
}

void model_setup_free(model_setup *model) {
    for (size_t i = 0; i < model->light_edits.count; i++)
        free(model->light_edits.items[i].which.name);
    for (size_t i = 0; i < model->material_edits.count; i++)
        free(model->material_edits.items[i].which.name);
    free(model->light_edits.items);
    free(model->material_edits.items);
    free(model->path);
}

void setup_free(setup *wanted) {
    for (size_t i = 0; i < wanted->models.count; i++)
        model_setup_free(&wanted->models.items[i]);
    free(wanted->models.items);
    free(wanted->lights.items);
    setup_init(wanted);
}

static bool add_light(void *user, const param *row, const char *text, app_error *error) {
    (void)row;
    setup *wanted = user;
    light_spec spec;
    return light_spec_parse(text, &spec, error) && APP_PUSH(wanted->lights, error, spec);
}

param_binding setup_binding(setup *wanted) {
    return (param_binding){&option_params, &wanted->options, &wanted->given, add_light, wanted};
}

bool setup_add_model(setup *wanted, const char *path, app_error *error) {
    model_setup model = {.transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    if (path && !(model.path = strdup(path)))
        return app_fail(error, "out of memory");
    if (!APP_PUSH(wanted->models, error, model)) {
        free(model.path);
        return false;
    }
    wanted->has_input = true;
    return true;
}

bool setup_add_input(setup *wanted, const char *path, app_error *error) {
    return app_has_extension(path, ".json") ? scene_file_read(path, wanted, error)
                                            : setup_add_model(wanted, path, error);
}

void setup_add_file_options(setup *wanted, const render_options *layer, param_set which) {
    render_options merged = wanted->options;
    options_overlay(&merged, layer, which);
    options_overlay(&merged, &wanted->options, wanted->given);
    wanted->options = merged;
    wanted->from_files |= which & ~wanted->given;
}

char *setup_load_key(const setup *wanted) {
    const render_options *options = &wanted->options;
    char *key = NULL;
    size_t size;
    FILE *out = open_memstream(&key, &size);
    if (!out)
        return NULL;
    fprintf(out, "%d %u %u %zu %s%s", wanted->has_input, options->strict,
            options_showcase_lights(options), strlen(options->scene), options->scene,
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

bool model_setup_is_moved(const model_setup *model) {
    for (int i = 0; i < 16; i++)
        if (model->transform[i] != (i % 5 ? 0.0f : 1.0f))
            return true;
    return false;
}
