#include "setup.h"

#include <stdlib.h>
#include <string.h>

void setup_init(setup *wanted) {
    memset(wanted, 0, sizeof *wanted);
    options_init(&wanted->options);
    wanted->file_options = wanted->options;
}

void model_setup_free(model_setup *model) {
    for (size_t i = 0; i < model->light_edits.count; i++)
        free(model->light_edits.items[i].which.name);
    for (size_t i = 0; i < model->material_edits.count; i++)
        free(model->material_edits.items[i].which.name);
    for (size_t i = 0; i < model->object_edits.count; i++)
        free(model->object_edits.items[i].which.name);
    free(model->object_edits.items);
    free(model->light_edits.items);
    free(model->material_edits.items);
    free(model->path);
}

void setup_free(setup *wanted) {
    for (size_t i = 0; i < wanted->models.count; i++)
        model_setup_free(&wanted->models.items[i]);
    free(wanted->models.items);
    light_list_free(&wanted->lights);
    setup_init(wanted);
}

static bool add_light(void *user, const param *row, const char *text, app_error *error) {
    (void)row;
    setup *wanted = user;
    light_spec spec;
    return light_spec_parse(text, &spec, error) && light_list_push(&wanted->lights, &spec, error);
}

param_binding setup_binding(setup *wanted) {
    return (param_binding){&option_params, &wanted->options, &wanted->given, add_light, wanted};
}

bool setup_add_model(setup *wanted, const char *path, app_error *error) {
    model_setup model = {.generated = !path,
                         .transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    if (path && !(model.path = strdup(path)))
        return app_out_of_memory(error);
    if (!APP_PUSH(wanted->models, error, model)) {
        free(model.path);
        return false;
    }
    wanted->has_input = true;
    return true;
}

/* An old file's bounces were the default for its shadows, and go with them. */
static void drop_implied(setup *wanted, param_set replaced) {
    param_set bounces = params_bit(&option_params, "bounces");
    if (replaced & params_bit(&option_params, "shadows") && wanted->implied & bounces) {
        wanted->file_options.bounces_auto = 1;
        wanted->options.bounces_auto |= !(wanted->given & bounces);
        replaced |= bounces;
    }
    wanted->implied &= ~replaced;
}

void setup_add_file_options(setup *wanted, const render_options *layer, param_set which) {
    drop_implied(wanted, which);
    options_overlay(&wanted->file_options, layer, which);
    render_options merged = wanted->options;
    options_overlay(&merged, layer, which);
    options_overlay(&merged, &wanted->options, wanted->given);
    wanted->options = merged;
    wanted->from_files |= which & ~wanted->given;
}

bool setup_set(setup *wanted, const char *name, const char *text, app_error *error) {
    const param *row = params_require(&option_params, name, error);
    if (!row)
        return false;
    if (row->type == PARAM_REPEATED && !text) {
        wanted->lights.count = 0;
        return true;
    }
    render_options flags = wanted->options;
    if (row->flags & PARAM_LIST && !(wanted->given & param_bit(&option_params, row)))
        param_parse(row, &flags, "", error);
    if (text && !(row->type == PARAM_REPEATED ? add_light(wanted, row, text, error)
                                              : param_parse(row, &flags, text, error)))
        return app_fail(error, "%s: %s", row->name, error->text);
    param_set bit = param_bit(&option_params, row);
    if (text)
        drop_implied(wanted, bit & params_bit(&option_params, "shadows"));
    /* Of the ways to choose a viewpoint, the latest holds. */
    if (text && bit & options_viewpoints())
        wanted->given &= ~options_viewpoints();
    wanted->given = text ? wanted->given | bit : wanted->given & ~bit;
    wanted->options = wanted->file_options;
    options_overlay(&wanted->options, &flags, wanted->given);
    return true;
}

void setup_go_back(setup *wanted, const setup *before) {
    while (wanted->models.count > before->models.count)
        model_setup_free(&wanted->models.items[--wanted->models.count]);
    setup grown = *wanted;
    *wanted = *before;
    wanted->models = grown.models;
    wanted->lights = grown.lights;
    wanted->lights.count = before->lights.count;
}

bool model_setup_is_moved(const model_setup *model) {
    for (int i = 0; i < 16; i++)
        if (model->transform[i] != (i % 5 ? 0.0f : 1.0f))
            return true;
    return false;
}
