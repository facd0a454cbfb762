#include "stage_private.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The showcase moves for ever; this is how much of it a player shows. */
static const float SHOWCASE_SECONDS = 60;

pen_scene_info stage_scene_info(const pen_scene *scene) {
    pen_scene_info info = {.struct_size = sizeof info};
    pen_scene_get_info(scene, &info);
    return info;
}

bool stage_list_lights(const pen_scene *scene, pen_light_id **ids, size_t *count,
                       app_error *error) {
    *count = stage_scene_info(scene).light_count;
    *ids = calloc(*count + 1, sizeof **ids);
    if (!*ids)
        return app_fail(error, "out of memory");
    pen_scene_list_lights(scene, *ids, *count);
    return true;
}

/* ---- Posing ---- */

static float animation_seconds(const stage *shown, const staged_model *model, uint32_t animation) {
    float longest = model->path ? 0 : SHOWCASE_SECONDS;
    for (uint32_t i = 0; i < model->info.animation_count; i++) {
        float seconds = 0;
        if (animation == i || animation == PEN_INDEX_ALL)
            pen_scene_get_model_animation(shown->scene, model->id, i, NULL, &seconds);
        longest = fmaxf(longest, seconds);
    }
    return longest;
}

static bool pose_model(stage *shown, staged_model *model, uint32_t animation, float seconds,
                       app_error *error) {
    if (animation == PEN_INDEX_NONE || (model->path && !model->info.animation_count))
        animation = PEN_INDEX_NONE, seconds = 0;
    if (animation == model->animation && seconds == model->seconds)
        return true;
    edits_remember(shown->scene, model);
    pen_result result = model->path
                            ? pen_scene_set_model_pose(shown->scene, model->id, animation, seconds)
                            : showcase_set_time(shown->show, seconds);
    if (!app_check(result, error))
        return false;
    model->animation = animation;
    model->seconds = seconds;
    return edits_restore(shown->scene, model, error);
}

static bool any_model_has(const stage *shown, part_kind kind, const char *name, app_error *error) {
    for (size_t i = 0; *name && i < shown->models.count; i++)
        if (parts_find(shown, &shown->models.items[i], kind, name) != PEN_INDEX_NONE)
            return true;
    return !*name || parts_refuse(shown, kind, name, error);
}

static bool apply_to_model(stage *shown, staged_model *model, const render_options *options,
                           app_error *error) {
    uint32_t variant = *options->variant ? parts_find(shown, model, PART_VARIANT, options->variant)
                                         : PEN_INDEX_NONE;
    if (variant != model->variant &&
        !app_check(pen_scene_set_model_variant(shown->scene, model->id, variant), error))
        return false;
    model->variant = variant;
    uint32_t animation = *options->animation
                             ? parts_find(shown, model, PART_ANIMATION, options->animation)
                             : PEN_INDEX_ALL;
    shown->duration = fmaxf(shown->duration, animation_seconds(shown, model, animation));
    /* Naming an animation without a time shows its start. */
    if (options->time_rest && !*options->animation)
        animation = PEN_INDEX_NONE;
    return pose_model(shown, model, animation, options->time_rest ? 0 : options->time, error);
}

static bool recount_showcase(stage *shown, staged_model *model, uint32_t count, app_error *error) {
    if (count == shown->showcase_lights)
        return true;
    pen_scene_info info = stage_scene_info(shown->scene);
    part_counts kept = {info.light_count, info.material_count};
    for (size_t i = 0; i < model->lights.count; i++)
        kept.lights -= pen_scene_get_name(shown->scene, model->lights.items[i].id.value) != 0;
    if (!app_check(showcase_set_light_count(shown->show, count), error))
        return false;
    shown->showcase_lights = count;
    size_t left = 0;
    for (size_t i = 0; i < model->lights.count; i++)
        if (pen_scene_get_name(shown->scene, model->lights.items[i].id.value))
            model->lights.items[left++] = model->lights.items[i];
    model->lights.count = left;
    kept.lights += left;
    free(shown->load_key);
    shown->load_key = NULL;
    return edits_track(shown->scene, model, &kept, error);
}

bool stage_apply(stage *shown, const render_options *options, app_error *error) {
    if (!any_model_has(shown, PART_VARIANT, options->variant, error) ||
        !any_model_has(shown, PART_ANIMATION, options->animation, error))
        return false;
    shown->duration = 0;
    for (size_t i = 0; i < shown->models.count; i++) {
        staged_model *model = &shown->models.items[i];
        if (!model->path &&
            !recount_showcase(shown, model, options_showcase_lights(options), error))
            return false;
        if (!apply_to_model(shown, model, options, error))
            return false;
    }
    return environment_apply(shown, options, error);
}

/* ---- Loading ---- */

static void forget_models(stage *shown) {
    for (size_t i = 0; i < shown->models.count; i++) {
        free(shown->models.items[i].path);
        free(shown->models.items[i].lights.items);
        free(shown->models.items[i].materials.items);
    }
    showcase_destroy(shown->show);
    free(shown->load_key);
    shown->show = NULL;
    shown->load_key = NULL;
    shown->models.count = shown->light_specs.count = shown->light_ids.count = 0;
}

/* Empties the scene of all but its environment files, if it has any and that can be done. */
static bool remove_all_but_environments(stage *shown) {
    if (shown->show || !shown->environments[0].texture.value)
        return false;
    pen_scene_remove_lights(shown->scene, shown->light_ids.items, shown->light_ids.count);
    for (size_t i = 0; i < shown->models.count; i++)
        pen_scene_remove_model(shown->scene, shown->models.items[i].id);
    pen_scene_info left = stage_scene_info(shown->scene);
    return !left.mesh_count && !left.material_count && !left.light_count;
}

static bool clear(stage *shown, app_error *error) {
    bool emptied = remove_all_but_environments(shown);
    forget_models(shown);
    if (emptied)
        return true;
    pen_scene_destroy(shown->scene);
    shown->scene = NULL;
    memset(shown->environments, 0, sizeof shown->environments);
    return app_check(pen_scene_create(&shown->scene), error);
}

static bool load_showcase(stage *shown, const render_options *options, app_error *error) {
    if (shown->show)
        return app_fail(error, "a scene can hold the showcase only once");
    shown->showcase_lights = options_showcase_lights(options);
    shown->sky = (pen_environment_desc){.struct_size = sizeof shown->sky};
    return app_check(showcase_create(shown->scene, shown->showcase_lights, &shown->show), error) &&
           app_check(pen_scene_get_environment(shown->scene, &shown->sky), error);
}

static bool load_file(stage *shown, const model_setup *wanted, const render_options *options,
                      staged_model *model, app_error *error) {
    pen_load_desc load = shown->hooks;
    load.flags = options->strict ? PEN_LOAD_STRICT : 0;
    load.asset_root = *options->asset_root ? options->asset_root : NULL;
    load.scene = *options->scene ? options->scene : NULL;
    if (!(model->path = strdup(wanted->path)))
        return app_fail(error, "out of memory");
    if (!app_check(pen_scene_load_file(shown->scene, wanted->path, &load, &model->id), error))
        return false;
    model->info.struct_size = sizeof model->info;
    if (pen_scene_get_model_info(shown->scene, model->id, &model->info) ||
        (model_setup_is_moved(wanted) &&
         pen_scene_set_model_transform(shown->scene, model->id, wanted->transform)))
        return app_fail(error, "%s: %s", wanted->path, pen_last_error());
    return true;
}

static bool load_model(stage *shown, const model_setup *wanted, const render_options *options,
                       part_counts *counted, app_error *error) {
    staged_model fresh = {.animation = PEN_INDEX_NONE, .variant = PEN_INDEX_NONE};
    memcpy(fresh.transform, wanted->transform, sizeof fresh.transform);
    if (!APP_PUSH(shown->models, error, fresh))
        return false;
    staged_model *model = &shown->models.items[shown->models.count - 1];
    return (wanted->path ? load_file(shown, wanted, options, model, error)
                         : load_showcase(shown, options, error)) &&
           edits_track(shown->scene, model, counted, error);
}

static bool load_models(stage *shown, const setup *wanted, app_error *error) {
    static const model_setup the_showcase = {
        .transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    if (!clear(shown, error))
        return false;
    part_counts counted = {0};
    if (!wanted->has_input)
        return load_model(shown, &the_showcase, &wanted->options, &counted, error);
    for (size_t i = 0; i < wanted->models.count; i++)
        if (!load_model(shown, &wanted->models.items[i], &wanted->options, &counted, error))
            return false;
    /* Only now, since removing a light changes the order of the others. */
    for (size_t i = 0; i < wanted->models.count; i++)
        if (!edits_apply(shown->scene, &shown->models.items[i], &wanted->models.items[i], error))
            return false;
    return true;
}

static bool has_lights_of(const stage *shown, const setup *wanted) {
    bool same = shown->light_specs.count == wanted->lights.count;
    for (size_t i = 0; same && i < wanted->lights.count; i++) {
        const light_spec *a = &shown->light_specs.items[i], *b = &wanted->lights.items[i];
        same = a->given == b->given && !params_compare(&light_params, a, b);
    }
    return same;
}

/* Default placements and the fill go by the rest pose, so that neither changes with time. */
static bool replace_lights(stage *shown, const setup *wanted, app_error *error) {
    for (size_t i = 0; i < shown->models.count; i++) {
        render_options rest = {.time_rest = 1};
        if (!apply_to_model(shown, &shown->models.items[i], &rest, error))
            return false;
    }
    while (shown->light_ids.count)
        pen_scene_remove_lights(shown->scene, &shown->light_ids.items[--shown->light_ids.count], 1);
    shown->light_specs.count = 0;
    pen_scene_info bounds = stage_scene_info(shown->scene);
    if (shown->show)
        for (int axis = 0; axis < 3; axis++)
            bounds.bounds_min[axis] = -(bounds.bounds_max[axis] = 4);
    for (size_t i = 0; i < wanted->lights.count; i++) {
        pen_light_desc light = light_spec_create(&wanted->lights.items[i], &bounds);
        pen_light_id id;
        if (pen_scene_add_lights(shown->scene, &light, 1, &id))
            return app_fail(error, "light %zu: %s", i + 1, pen_last_error());
        if (!APP_PUSH(shown->light_ids, error, id) ||
            !APP_PUSH(shown->light_specs, error, wanted->lights.items[i]))
            return false;
    }
    return environment_measure_fill(shown, error);
}

void stage_default_options(const stage *shown, render_options *options) {
    options_init(options);
    if (!shown->show)
        return;
    pen_render_desc look = showcase_look();
    options->samples = look.samples;
    options->samples_auto = !look.samples;
    options->exposure = look.exposure_ev;
    options->exposure_auto = (look.flags & PEN_RENDER_AUTO_EXPOSURE) != 0;
    options->tonemap = look.tonemap;
    options->background_word = look.background;
    memcpy(options->background, look.background_color, sizeof options->background);
    memcpy(options->env, "sky", sizeof "sky");
}

bool stage_load(stage *shown, const setup *wanted, render_options *options, app_error *error) {
    if (!options_check(&wanted->options, error))
        return false;
    char *key = setup_load_key(wanted);
    if (!key)
        return app_fail(error, "out of memory");
    bool loaded = shown->load_key && !strcmp(key, shown->load_key);
    bool ok = (loaded || load_models(shown, wanted, error)) &&
              ((loaded && has_lights_of(shown, wanted)) || replace_lights(shown, wanted, error));
    free(shown->load_key);
    shown->load_key = ok ? key : NULL;
    if (!ok) {
        free(key);
        return false;
    }
    /* What differs from the default counts as chosen, even if it was set directly. */
    render_options plain;
    options_init(&plain);
    param_set chosen = wanted->given | wanted->from_files |
                       params_compare(&option_params, &plain, &wanted->options);
    stage_default_options(shown, &plain);
    params_copy(&option_params, &plain, &wanted->options, chosen);
    *options = plain;
    shown->confine_environment = (wanted->from_files & params_bit(&option_params, "env")) != 0;
    return stage_apply(shown, options, error);
}

/* ---- The rest ---- */

stage *stage_create(const pen_load_desc *hooks, app_error *error) {
    stage *shown = calloc(1, sizeof *shown);
    if (!shown) {
        app_set_error(error, "out of memory");
        return NULL;
    }
    if (hooks)
        shown->hooks = *hooks;
    shown->hooks.struct_size = sizeof shown->hooks;
    shown->fill = 1;
    if (clear(shown, error))
        return shown;
    free(shown);
    return NULL;
}

void stage_destroy(stage *shown) {
    if (!shown)
        return;
    forget_models(shown);
    pen_scene_destroy(shown->scene);
    free(shown->models.items);
    free(shown->light_specs.items);
    free(shown->light_ids.items);
    free(shown);
}

pen_scene *stage_scene(const stage *shown) {
    return shown->scene;
}

size_t stage_model_count(const stage *shown) {
    return shown->models.count;
}

pen_model_id stage_model_id(const stage *shown, size_t index) {
    return shown->models.items[index].id;
}

const char *stage_model_path(const stage *shown, size_t index) {
    return shown->models.items[index].path;
}

float stage_duration(const stage *shown) {
    return shown->duration;
}
