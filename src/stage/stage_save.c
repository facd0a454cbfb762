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

static void describe_options(const stage *shown, const render_options *options, setup *saved) {
    saved->options = *options;
    /* The fill was measured before the edits, and would come out otherwise after them. */
    if (!strcmp(options->env, "studio") && options->env_intensity_auto &&
        (shown->fill != 1 || stage_scene_info(shown->scene).light_count)) {
        saved->options.env_intensity = shown->fill;
        saved->options.env_intensity_auto = 0;
    }
    render_options defaults;
    stage_default_options(shown, &defaults);
    /* These belong to a machine or a run, not to the picture. */
    param_set local = params_bit(&option_params, "adapter") | params_bit(&option_params, "strict") |
                      params_bit(&option_params, "asset-root");
    saved->given = params_compare(&option_params, &saved->options, &defaults) & ~local;
}

bool stage_save(const stage *shown, const render_options *options, const char *path,
                app_error *error) {
    if (!app_has_extension(path, ".json"))
        return app_fail(error, "%s: a scene file's name must end in .json", path);
    setup saved;
    setup_init(&saved);
    bool ok = describe_added_lights(shown, &saved, error);
    for (size_t i = 0; ok && i < shown->models.count; i++) {
        const staged_model *model = &shown->models.items[i];
        if (!(ok = setup_add_model(&saved, model->path, error)))
            break;
        memcpy(saved.models.items[i].transform, model->transform, sizeof model->transform);
        ok = edits_describe(shown->scene, model, &saved.models.items[i], error);
        for (size_t e = 0; ok && e < saved.models.items[i].light_edits.count; e++)
            ok = stage_name_light_files(shown, &saved.models.items[i].light_edits.items[e].spec,
                                        error);
    }
    describe_options(shown, options, &saved);
    ok = ok && scene_file_write(path, &saved, error);
    setup_free(&saved);
    return ok;
}
