/* Describes a stage, with all that was edited in it, as a scene file. */
#include "scene_file.h"
#include "stage_private.h"

#include <stdlib.h>
#include <string.h>

static int compare_ids(const void *a, const void *b) {
    uint64_t x = ((const pen_light_id *)a)->value, y = ((const pen_light_id *)b)->value;
    return (x > y) - (x < y);
}

static bool describe_added_lights(const stage *shown, setup *saved, app_error *error) {
    APP_LIST(pen_light_id) brought = {0};
    bool ok = APP_PUSH(brought, error, (pen_light_id){0});
    for (size_t m = 0; m < shown->models.count; m++)
        for (size_t i = 0; ok && i < shown->models.items[m].lights.count; i++)
            ok = APP_PUSH(brought, error, shown->models.items[m].lights.items[i].id);
    for (size_t i = 0; ok && i < shown->removed_lights.count; i++)
        ok = APP_PUSH(brought, error, shown->removed_lights.items[i].id);
    pen_light_id *ids = NULL;
    size_t count = 0;
    ok = ok && stage_list_lights(shown->scene, &ids, &count, error);
    if (ok)
        qsort(brought.items, brought.count, sizeof *brought.items, compare_ids);
    for (size_t i = 0; ok && i < count; i++) {
        pen_light_desc light = {.struct_size = sizeof light};
        if (bsearch(&ids[i], brought.items, brought.count, sizeof *brought.items, compare_ids))
            continue;
        pen_scene_get_light(shown->scene, ids[i], &light);
        light_spec spec = light_spec_describe(&light);
        ok = stage_name_light_files(shown, &spec, error) &&
             light_list_push(&saved->lights, &spec, error);
    }
    free(ids);
    free(brought.items);
    return ok;
}

static bool describe_model(const stage *shown, const staged_model *model, setup *saved,
                           app_error *error) {
    if (!setup_add_model(saved, model->path, error))
        return false;
    model_setup *entry = &saved->models.items[saved->models.count - 1];
    memcpy(entry->transform, model->transform, sizeof model->transform);
    entry->hidden = model->hidden;
    bool ok = objects_describe(shown->scene, model, entry, error) &&
              edits_describe(shown->scene, model, entry, error);
    for (size_t i = 0; ok && i < entry->light_edits.count; i++)
        ok = stage_name_light_files(shown, &entry->light_edits.items[i].spec, error);
    return ok;
}

static void describe_options(const stage *shown, const render_options *options, setup *saved) {
    saved->options = *options;
    /* The lights were measured before the edits, and would come out otherwise after them. */
    if (!strcmp(options->env, "studio") &&
        (shown->lighting.lux > 0 || stage_scene_info(shown->scene).light_count)) {
        studio_setting studio = studio_choose(shown, options);
        saved->options.env_intensity = studio.intensity;
        saved->options.env_intensity_auto = 0;
        if (options->exposure_auto) {
            saved->options.exposure_auto = studio.sets_exposure ? 0 : OPTION_EXPOSURE_METER;
            saved->options.exposure = studio.exposure;
        }
    }
    saved->given = ~params_flagged(&option_params, PARAM_LOCAL);
}

bool stage_save(const stage *shown, const render_options *options, const char *path,
                app_error *error) {
    if (!app_has_extension(path, ".json"))
        return app_fail(error, "%s: a scene file's name must end in .json", path);
    for (size_t i = 0; i < option_params.count; i++)
        if (param_texture(param_path(&option_params.rows[i], options)))
            return app_fail(error, "%s: the image has no file, so a scene file cannot name it",
                            option_params.rows[i].name);
    setup saved;
    setup_init(&saved);
    bool ok = describe_added_lights(shown, &saved, error);
    for (size_t i = 0; ok && i < shown->models.count; i++)
        ok = shown->models.items[i].removed ||
             describe_model(shown, &shown->models.items[i], &saved, error);
    describe_options(shown, options, &saved);
    ok = ok && scene_file_write(path, &saved, error);
    setup_free(&saved);
    return ok;
}
