/* Makes a stage, and loads a setup's models and lights into it. */
#include "stage_private.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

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
        return app_out_of_memory(error);
    pen_scene_list_lights(scene, *ids, *count);
    return true;
}

/* ---- Loading ---- */

static void forget_last_model(stage *shown) {
    staged_model *model = &shown->models.items[--shown->models.count];
    if (model->generated && shown->generated) {
        shown->generator->destroy(shown->generated);
        shown->generated = NULL;
    }
    free(model->path);
    free(model->objects.items);
    free(model->lights.items);
    free(model->materials.items);
}

void stage_forget_setup(stage *shown) {
    free(shown->load_key);
    shown->load_key = NULL;
}

static void forget_all(stage *shown) {
    while (shown->models.count)
        forget_last_model(shown);
    stage_forget_setup(shown);
    shown->light_specs.count = shown->light_ids.count = shown->removed_lights.count = 0;
    memset(shown->turn, 0, sizeof shown->turn);
}

/* Here and below, going backwards leaves the rest of the scene in its order. */
static void remove_lights(stage *shown) {
    while (shown->light_ids.count)
        pen_scene_remove_lights(shown->scene, &shown->light_ids.items[--shown->light_ids.count], 1);
    shown->light_specs.count = 0;
    light_files_drop_unused(shown);
}

static void remove_models(stage *shown, size_t kept) {
    while (shown->models.count > kept) {
        pen_model_id id = shown->models.items[shown->models.count - 1].id;
        if (id.value)
            pen_scene_remove_model(shown->scene, id);
        forget_last_model(shown);
    }
}

void stage_drop_model(stage *shown, size_t index) {
    staged_model *models = shown->models.items, dropped = models[index];
    memmove(&models[index], &models[index + 1], (shown->models.count - index - 1) * sizeof *models);
    models[shown->models.count - 1] = dropped;
    remove_models(shown, shown->models.count - 1);
    stage_forget_setup(shown);
}

bool stage_match_setup(stage *shown, const setup *wanted, app_error *error) {
    stage_forget_setup(shown);
    return (shown->load_key = setup_load_key(wanted)) || app_out_of_memory(error);
}

/* Keeps the scene if the program holds it, or if environment files are all that is left in it. */
static bool clear(stage *shown, app_error *error) {
    bool keep = shown->shares_scene || (!shown->generated && shown->environments[0].texture.value);
    if (keep) {
        remove_lights(shown);
        remove_models(shown, 0);
        pen_scene_info left = stage_scene_info(shown->scene);
        keep =
            shown->shares_scene || (!left.mesh_count && !left.material_count && !left.light_count);
    }
    forget_all(shown);
    if (keep)
        return true;
    pen_scene_destroy(shown->scene);
    shown->scene = NULL;
    light_files_drop_unused(shown);
    memset(shown->environments, 0, sizeof shown->environments);
    return app_check(pen_scene_create(&shown->scene), error);
}

static bool generate(stage *shown, const render_options *options, staged_model *model,
                     app_error *error) {
    const generator *maker = shown->generator;
    if (!maker)
        return app_fail_with(
            error, PEN_ERROR_UNSUPPORTED,
            "the showcase is a part of the penumbra command and its viewers, not of the library");
    if (shown->generated)
        return app_fail(error, "a scene can hold %s only once", maker->name);
    pen_scene_info before = stage_scene_info(shown->scene);
    model->name = maker->name;
    model->generated = true;
    shown->generated_lights = options_generated_lights(options, maker->usual_light_count);
    shown->sky = (pen_environment_desc){.struct_size = sizeof shown->sky};
    return app_check(maker->create(shown->scene, shown->generated_lights, &shown->generated),
                     error) &&
           app_check(pen_scene_get_environment(shown->scene, &shown->sky), error) &&
           edits_track_latest(shown->scene, model, before.light_count, before.material_count,
                              error);
}

static bool load_file(stage *shown, const model_setup *wanted, const render_options *options,
                      staged_model *model, app_error *error) {
    pen_load_desc load = shown->hooks;
    load.flags = options->strict ? PEN_LOAD_STRICT : 0;
    load.asset_root = *options->asset_root ? options->asset_root : NULL;
    load.scene = *options->scene ? options->scene : NULL;
    if (!(model->name = model->path = strdup(wanted->path)))
        return app_out_of_memory(error);
    if (!app_check(pen_scene_load_file(shown->scene, wanted->path, &load, &model->id), error))
        return false;
    model->info.struct_size = sizeof model->info;
    if (pen_scene_get_model_info(shown->scene, model->id, &model->info) ||
        (model_setup_is_moved(wanted) &&
         pen_scene_set_model_transform(shown->scene, model->id, wanted->transform)))
        return app_fail(error, "%s: %s", wanted->path, pen_last_error());
    return edits_track(shown->scene, model, error);
}

static bool load_model(stage *shown, const model_setup *wanted, const render_options *options,
                       app_error *error) {
    staged_model fresh = {.animation = PEN_INDEX_NONE, .variant = PEN_INDEX_NONE};
    memcpy(fresh.transform, wanted->transform, sizeof fresh.transform);
    if (!APP_PUSH(shown->models, error, fresh))
        return false;
    staged_model *model = &shown->models.items[shown->models.count - 1];
    return wanted->generated ? generate(shown, options, model, error)
                             : load_file(shown, wanted, options, model, error);
}

/* Loads the setup's models that come after those that the stage holds. */
static bool load_further_models(stage *shown, const setup *wanted, app_error *error) {
    static const model_setup generated = {
        .generated = true, .transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    if (!wanted->has_input)
        return !shown->generator || load_model(shown, &generated, &wanted->options, error);
    size_t first = shown->models.count;
    for (size_t i = first; i < wanted->models.count; i++)
        if (!load_model(shown, &wanted->models.items[i], &wanted->options, error))
            return false;
    /* Only now, since removing a light changes the order of the others. */
    for (size_t i = first; i < wanted->models.count; i++)
        if (!edits_apply(shown, &wanted->options, &shown->models.items[i], &wanted->models.items[i],
                         error) ||
            !objects_apply(shown, &shown->models.items[i], &wanted->models.items[i], error))
            return false;
    return true;
}

bool stage_add_model(stage *shown, const char *path, const render_options *options,
                     app_error *error) {
    model_setup wanted = {.path = (char *)path,
                          .transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    size_t held = shown->models.count;
    stage_forget_setup(shown);
    lighting before = shown->lighting;
    bool ok = load_model(shown, &wanted, options, error) &&
              hiding_apply(shown, options, true, error) && stage_measure(shown, error);
    if (held) /* as with any edit, the studio's fill stays */
        shown->lighting = before;
    if (ok && stage_apply(shown, options, error))
        return true;
    remove_models(shown, held);
    return false;
}

/* Whether the setup starts with the very models that the stage holds. */
static bool holds_start_of(const stage *shown, const setup *wanted) {
    if (!shown->load_key || shown->models.count >= wanted->models.count)
        return false;
    setup start = *wanted;
    start.models.count = shown->models.count;
    char *key = setup_load_key(&start);
    bool same = key && !strcmp(key, shown->load_key);
    free(key);
    return same;
}

static bool load_models(stage *shown, const setup *wanted, app_error *error) {
    bool adds = holds_start_of(shown, wanted);
    if (!adds && !clear(shown, error))
        return false;
    size_t held = shown->models.count;
    const void *generated = shown->generated;
    if (load_further_models(shown, wanted, error))
        return true;
    if (shown->generated == generated) {
        remove_models(shown, held);
    } else { /* what it made can only go with the scene */
        stage_forget_setup(shown);
    }
    return false;
}

static bool has_lights_of(const stage *shown, const setup *wanted) {
    bool same = shown->light_specs.count == wanted->lights.count;
    for (size_t i = 0; same && i < wanted->lights.count; i++) {
        light_spec a = light_list_get(&shown->light_specs, i),
                   b = light_list_get(&wanted->lights, i);
        same = a.given == b.given && a.from_file == b.from_file &&
               !params_compare(&light_params, &a, &b);
    }
    return same;
}

static void swap_up(float vector[3], float sign) {
    float y = vector[1];
    vector[1] = sign * vector[2];
    vector[2] = -sign * y;
}

/* Where the spec is silent, a light is placed and aimed as if the world's up were +Y. */
static pen_light_desc create_light(light_spec spec, pen_scene_info bounds, bool z_is_up) {
    if (!z_is_up)
        return light_spec_create(&spec, &bounds);
    float *given[] = {spec.desc.position, spec.desc.direction, spec.desc.up,
                      spec.target,        bounds.bounds_min,   bounds.bounds_max};
    for (size_t i = 0; i < APP_COUNT_OF(given); i++)
        swap_up(given[i], 1);
    pen_light_desc light = light_spec_create(&spec, &bounds);
    if (!light_spec_gives(&spec, "up"))
        light.up[1] = 1;
    swap_up(light.position, -1);
    swap_up(light.direction, -1);
    swap_up(light.up, -1);
    return light;
}

static pen_scene_info bounds_to_light(const stage *shown, const render_options *options) {
    pen_scene_info bounds = options->framing == OPTION_FRAMING_ALL
                                ? stage_scene_info(shown->scene)
                                : subject_world_bounds(&shown->subjects->at_rest);
    for (int axis = 0; shown->generated && axis < 3; axis++)
        bounds.bounds_min[axis] = -(bounds.bounds_max[axis] = shown->generator->half_extent);
    return bounds;
}

/* The message is about one light, so it needs no index into an array. */
static bool add_light(stage *shown, pen_light_desc light, pen_light_id *id, app_error *error) {
    static const char index[] = "descs[0]: ";
    pen_result result = pen_scene_add_lights(shown->scene, &light, 1, id);
    if (!result)
        return true;
    const char *why = pen_last_error();
    return app_fail_with(error, result, "%s",
                         why + (strncmp(why, index, strlen(index)) ? 0 : strlen(index)));
}

static bool add_lights(stage *shown, const setup *wanted, app_error *error) {
    if (!hiding_apply(shown, &wanted->options, !shown->is_lit, error) ||
        !stage_measure(shown, error))
        return false;
    if (!shown->light_ids.count)
        shown->idle_key = NULL;
    if (shown->light_ids.count == wanted->lights.count)
        return true;
    pen_scene_info bounds = bounds_to_light(shown, &wanted->options);
    for (size_t i = shown->light_ids.count; i < wanted->lights.count; i++) {
        light_spec spec = light_list_get(&wanted->lights, i);
        if (!stage_load_light_files(shown, &wanted->options, &spec, error))
            return false;
        pen_light_desc light = create_light(spec, bounds, stage_z_is_up(shown, &wanted->options));
        pen_light_id id;
        if (!add_light(shown, light, &id, error))
            return app_fail(error, "light %zu: %s", i + 1, error->text);
        if (!shown->idle_key)
            shown->idle_key = light_spec_idle_key(&spec), shown->idle_light = i;
        if (!APP_PUSH(shown->light_ids, error, id) ||
            !light_list_push(&shown->light_specs, &spec, error))
            return false;
    }
    return studio_measure(shown, error);
}

bool stage_add_light(stage *shown, const render_options *options, light_spec spec, pen_light_id *id,
                     app_error *error) {
    /* Measuring takes time in proportion to the scene, so only a light that needs it does. */
    bool is_placed = light_spec_gives(&spec, "position") &&
                     (spec.desc.type == PEN_LIGHT_POINT || light_spec_gives(&spec, "direction") ||
                      light_spec_gives(&spec, "target"));
    pen_scene_info bounds = PEN_SCENE_INFO_INIT;
    if ((!is_placed && !stage_measure(shown, error)) ||
        !stage_load_light_files(shown, options, &spec, error))
        return false;
    if (!is_placed)
        bounds = bounds_to_light(shown, options);
    const char *idle_key = light_spec_idle_key(&spec);
    if (idle_key)
        stage_warn(shown, "light: %s", idle_key);
    pen_light_desc light = create_light(spec, bounds, stage_z_is_up(shown, options));
    return add_light(shown, light, id, error);
}

void stage_default_options(const stage *shown, render_options *options) {
    options_init(options);
    if (!shown->generated)
        return;
    pen_render_desc look = shown->generator->look();
    options->samples = look.samples;
    options->samples_auto = !look.samples;
    options->exposure = look.exposure_ev;
    options->exposure_auto = (look.flags & PEN_RENDER_AUTO_EXPOSURE) != 0;
    if (look.shadows == PEN_SHADOWS_LIGHTS)
        options->shadows = OPTION_SHADOWS_LIGHTS;
    options->tonemap = look.tonemap;
    options->background_word = look.background;
    memcpy(options->background, look.background_color, sizeof options->background);
    memcpy(options->env, "sky", sizeof "sky");
}

bool stage_load_models(stage *shown, const setup *wanted, app_error *error) {
    options_apply_threads(&wanted->options);
    if (!stage_turn_models(shown, NULL, NULL, 0, error))
        return false;
    char *key = setup_load_key(wanted);
    if (!key)
        return app_out_of_memory(error);
    bool loaded = shown->load_key && !strcmp(key, shown->load_key);
    if (!loaded && !load_models(shown, wanted, error)) {
        free(key);
        return false;
    }
    free(shown->load_key);
    shown->load_key = key;
    shown->is_lit = shown->is_lit && loaded;
    return true;
}

/* Lights that are placed around the scene move when it gains a model. */
static bool load_lights(stage *shown, const setup *wanted, app_error *error) {
    const render_options *options = &wanted->options;
    shown->is_lit &= hiding_is_current(shown, options) && shown->lit_up == options->world_up &&
                     shown->lit_framing == options->framing;
    shown->lit_up = options->world_up;
    shown->lit_framing = options->framing;
    if (!shown->is_lit || !has_lights_of(shown, wanted))
        remove_lights(shown);
    else if (!shown->shares_scene)
        return true;
    shown->is_lit = add_lights(shown, wanted, error);
    return shown->is_lit;
}

bool stage_load(stage *shown, const setup *wanted, render_options *options, app_error *error) {
    if (!options_check(&wanted->options, error) || !stage_load_models(shown, wanted, error) ||
        !load_lights(shown, wanted, error))
        return false;
    /* What differs from the default counts as chosen, even if it was set directly. */
    render_options plain;
    options_init(&plain);
    param_set chosen = wanted->given | wanted->from_files |
                       params_compare(&option_params, &plain, &wanted->options);
    if (shown->generated) /* its own exposure was the default for old files too */
        chosen &= ~(wanted->implied & ~wanted->given & params_bit(&option_params, "exposure"));
    stage_default_options(shown, &plain);
    if (stage_z_is_up(shown, &wanted->options))
        memcpy(plain.up, (float[]){0, 0, 1}, sizeof plain.up);
    params_copy(&option_params, &plain, &wanted->options, chosen);
    /* Whoever places the sun and names no environment means daylight. */
    if (chosen & params_bit(&option_params, "sun") && !(chosen & params_bit(&option_params, "env")))
        memcpy(plain.env, "daylight", sizeof "daylight");
    shown->from_files = wanted->from_files;
    if (!(chosen & params_bit(&option_params, "size")) &&
        !photograph_load(shown, &plain, plain.size, error))
        return false;
    options_resolve_intrinsics(&plain);
    *options = plain;
    return stage_apply(shown, options, error);
}

/* ---- The rest ---- */

stage *stage_create(const pen_load_desc *hooks, app_error *error) {
    stage *shown = calloc(1, sizeof *shown);
    if (!shown || !(shown->subjects = calloc(1, sizeof *shown->subjects))) {
        free(shown);
        app_set_error(error, "out of memory");
        return NULL;
    }
    if (hooks)
        shown->hooks = *hooks;
    shown->hooks.struct_size = sizeof shown->hooks;
    if (clear(shown, error))
        return shown;
    stage_destroy(shown);
    return NULL;
}

void stage_destroy(stage *shown) {
    if (!shown)
        return;
    forget_all(shown);
    pen_scene_destroy(shown->scene);
    free(shown->models.items);
    shown->scene = NULL;
    light_files_drop_unused(shown);
    free(shown->light_files.items);
    light_list_free(&shown->light_specs);
    free(shown->removed_lights.items);
    subject_free(&shown->subjects->found);
    subject_free(&shown->subjects->at_rest);
    free(shown->subjects);
    free(shown->light_ids.items);
    free(shown);
}

void stage_set_generator(stage *shown, const generator *maker) {
    shown->generator = maker;
}

pen_scene *stage_share_scene(stage *shown) {
    shown->shares_scene = true;
    return shown->scene;
}

void stage_warn(const stage *shown, const char *format, ...) {
    app_error message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    if (shown->hooks.log)
        shown->hooks.log(shown->hooks.user, PEN_LOG_WARNING, message.text);
    else
        fprintf(stderr, "penumbra: warning: %s\n", message.text);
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

bool stage_z_is_up(const stage *shown, const render_options *options) {
    if (options->world_up != OPTION_UP_AUTO)
        return options->world_up == OPTION_UP_Z;
    size_t upright = 0;
    for (size_t i = 0; i < shown->models.count; i++) {
        const staged_model *model = &shown->models.items[i];
        if (!model->removed && model->info.up_axis != PEN_UP_Z)
            return false;
        upright += !model->removed;
    }
    return upright > 0;
}
