#include "editor.h"
#include "playback.h"

#include <stdlib.h>
#include <string.h>

static param_set bit(const char *name) {
    return params_bit(&option_params, name);
}

/* ---- What the scene holds ---- */

#define FILL(list, wanted, list_ids)                                                               \
    ((list).count = 0,                                                                             \
     app_reserve(&(list).items, &(list).capacity, (wanted) + 1, sizeof *(list).items, error) &&    \
         app_check(list_ids(scene, (list).items, (list).count = (wanted)), error))

/* Every kind of id is one uint64_t, and no two objects share one. */
typedef APP_LIST(uint64_t) id_list;

static int compare_ids(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Leaves the removed ones out of an array of ids, and returns how many stay. */
static size_t drop_removed(void *any, size_t count, const id_list *removed) {
    uint64_t *ids = any;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!removed->count ||
            !bsearch(&ids[i], removed->items, removed->count, sizeof *ids, compare_ids))
            ids[kept++] = ids[i];
    return kept;
}

static bool list_model_parts(const pen_scene *scene, pen_model_id model, id_list *ids,
                             app_error *error) {
    pen_model_info info = {.struct_size = sizeof info};
    if (!app_check(pen_scene_get_model_info(scene, model, &info), error))
        return false;
    size_t count = (size_t)info.light_count + info.material_count + info.instance_count;
    if (!app_reserve(&ids->items, &ids->capacity, ids->count + count + 1, sizeof(uint64_t), error))
        return false;
    uint64_t *lights = memset(ids->items + ids->count, 0, count * sizeof *lights);
    uint64_t *materials = lights + info.light_count, *instances = materials + info.material_count;
    pen_scene_list_model_lights(scene, model, (pen_light_id *)lights, info.light_count);
    pen_scene_list_model_materials(scene, model, (pen_material_id *)materials, info.material_count);
    pen_scene_list_model_instances(scene, model, (pen_instance_id *)instances, info.instance_count);
    ids->count += count;
    return true;
}

static bool leave_out_removed(editor *edit, app_error *error) {
    id_list removed = {0};
    bool ok = true;
    edit->models.count = 0;
    for (size_t i = 0; ok && i < stage_model_count(edit->shown); i++)
        ok = stage_model_is_removed(edit->shown, i)
                 ? list_model_parts(editor_scene(edit), stage_model_id(edit->shown, i), &removed,
                                    error)
                 : APP_PUSH(edit->models, error, i);
    for (size_t i = 0; ok && i < edit->removed_lights.count; i++)
        ok = APP_PUSH(removed, error, edit->removed_lights.items[i].value);
    if (removed.count)
        qsort(removed.items, removed.count, sizeof *removed.items, compare_ids);
    edit->lights.count = drop_removed(edit->lights.items, edit->lights.count, &removed);
    edit->materials.count = drop_removed(edit->materials.items, edit->materials.count, &removed);
    edit->instances.count = drop_removed(edit->instances.items, edit->instances.count, &removed);
    free(removed.items);
    return ok;
}

bool editor_refresh(editor *edit, app_error *error) {
    const pen_scene *scene = editor_scene(edit);
    edit->changed = true;
    edit->info.struct_size = sizeof edit->info;
    if (!app_check(pen_scene_get_info(scene, &edit->info), error) ||
        !FILL(edit->lights, edit->info.light_count, pen_scene_list_lights) ||
        !FILL(edit->materials, edit->info.material_count, pen_scene_list_materials) ||
        !FILL(edit->instances, edit->info.instance_count, pen_scene_list_instances) ||
        !leave_out_removed(edit, error))
        return false;
    bool listed = edit->chosen.kind != SELECTED_LIGHT;
    for (size_t i = 0; !listed && i < edit->lights.count; i++)
        listed = edit->lights.items[i].value == edit->chosen.light.value;
    if (!listed)
        edit->chosen = (selection){0};
    return true;
}

bool editor_is_showcase(const editor *edit) {
    return stage_model_count(edit->shown) && !stage_model_path(edit->shown, 0);
}

bool editor_init(editor *edit, stage *shown, const render_options *options, app_error *error) {
    *edit =
        (editor){.shown = shown, .options = *options, .accepted = *options, .opening = *options};
    /* What is left if the camera that was asked for cannot be had. */
    render_options defaults;
    options_init(&defaults);
    params_copy(&option_params, &edit->accepted, &defaults, params_group(&option_params, "Camera"));
    if (!editor_refresh(edit, error))
        return false;
    editor_take_new_light_level(edit);
    return true;
}

void editor_free(editor *edit) {
    stage_destroy(edit->shown);
    history_free(&edit->past);
    free(edit->models.items);
    free(edit->removed_lights.items);
    free(edit->lights.items);
    free(edit->materials.items);
    free(edit->instances.items);
    edit->shown = NULL;
}

/* ---- Options and the camera ---- */

static bool try_options(editor *edit, app_error *error) {
    render_options *options = &edit->options;
    pen_camera_desc camera;
    if (!stage_apply(edit->shown, options, error) ||
        !stage_get_camera(edit->shown, options, &camera, error) ||
        !app_check(pen_camera_get_matrices(&camera, 1, NULL, NULL), error))
        return false;
    edit->camera = camera;
    /* A camera that framed the scene stays where it is when the scene moves. */
    if (!options->camera[0])
        options_set_camera(options, &camera);
    playback_keep_in_clip(options, stage_duration(edit->shown));
    bool recounted =
        params_compare(&option_params, options, &edit->accepted) & bit("showcase-lights");
    edit->accepted = *options;
    return !recounted || editor_refresh(edit, error);
}

bool editor_apply(editor *edit, app_error *error) {
    edit->changed = true;
    if (try_options(edit, error))
        return true;
    app_error ignored;
    params_copy(&option_params, &edit->options, &edit->accepted, ~bit("size"));
    try_options(edit, &ignored);
    return false;
}

static bool write_option(void *context, uint64_t row, const void *options, app_error *error) {
    (void)error;
    editor *edit = context;
    params_copy(&option_params, &edit->options, options,
                param_bit(&option_params, &option_params.rows[row]));
    return true;
}

bool editor_commit_options(editor *edit, app_error *error) {
    render_options before = edit->accepted;
    if (!editor_apply(edit, error))
        return false;
    param_set rows =
        params_compare(&option_params, &before, &edit->options) & ~(bit("size") | bit("time"));
    for (size_t i = 0; i < option_params.count; i++)
        if (rows & param_bit(&option_params, &option_params.rows[i]) &&
            !history_record(&edit->past, write_option, i, &before, &edit->options, sizeof before,
                            error))
            return false;
    return true;
}

bool editor_take_new_light_level(editor *edit) {
    enum { MOST_LOOKED_AT = 256 }; /* the latest, since this runs in every frame of a drag */
    size_t profiles = 0, count = edit->lights.count;
    for (size_t i = count > MOST_LOOKED_AT ? count - MOST_LOOKED_AT : 0; i < count; i++) {
        pen_light_desc light = {.struct_size = sizeof light};
        pen_scene_get_light(editor_scene(edit), edit->lights.items[i], &light);
        profiles += light.profile.value != 0;
    }
    bool is_new =
        !profiles != !edit->noted_profiles || strcmp(edit->noted_env, edit->options.env) != 0;
    edit->noted_profiles = profiles;
    memcpy(edit->noted_env, edit->options.env, sizeof edit->noted_env);
    return is_new;
}

param_set editor_options_in_use(const editor *edit, param_set rows) {
    const render_options *options = &edit->options;
    if (strcmp(options->env, "daylight") != 0)
        rows &= ~(bit("sun") | bit("turbidity"));
    if (!options->ground)
        rows &= ~bit("ground-y");
    return options->view == PEN_VIEW_ILLUMINANCE ? rows : rows & ~bit("lux-range");
}

bool editor_move_camera(editor *edit, const pen_camera_desc *camera, app_error *error) {
    options_set_camera(&edit->options, camera);
    return editor_apply(edit, error);
}

bool editor_reset_camera(editor *edit, app_error *error) {
    params_copy(&option_params, &edit->options, &edit->opening,
                params_group(&option_params, "Camera"));
    return editor_apply(edit, error);
}

/* ---- Materials ---- */

typedef struct material_state {
    pen_material_desc desc;
    param_set edited;
} material_state;

static bool write_material(void *context, uint64_t id, const void *any, app_error *error) {
    editor *edit = context;
    const material_state *state = any;
    edit->changed = true;
    if (!app_check(pen_scene_set_material(editor_scene(edit), (pen_material_id){id}, &state->desc),
                   error))
        return false;
    stage_set_edited(edit->shown, id, state->edited);
    return true;
}

bool editor_set_material(editor *edit, pen_material_id id, const pen_material_desc *material,
                         app_error *error) {
    pen_scene *scene = editor_scene(edit);
    material_state before = {{.struct_size = sizeof before.desc},
                             stage_get_edited(edit->shown, id.value)};
    if (!app_check(pen_scene_get_material(scene, id, &before.desc), error) ||
        !app_check(pen_scene_set_material(scene, id, material), error))
        return false;
    edit->changed = true;
    material_state after = {*material, stage_get_edited(edit->shown, id.value)};
    return history_record(&edit->past, write_material, id.value, &before, &after, sizeof before,
                          error);
}

/* ---- History ---- */

bool editor_undo(editor *edit, app_error *error) {
    bool ok = history_undo(&edit->past, edit, error);
    return editor_apply(edit, error) && ok;
}

bool editor_redo(editor *edit, app_error *error) {
    bool ok = history_redo(&edit->past, edit, error);
    return editor_apply(edit, error) && ok;
}

bool editor_save(editor *edit, const char *path, app_error *error) {
    if (!stage_save(edit->shown, &edit->options, path, error))
        return false;
    history_mark_saved(&edit->past);
    return true;
}
