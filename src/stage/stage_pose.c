/* Applies the options that need no loading: time, variant, hiding and environment. */
#include "stage_private.h"

#include <math.h>

static float animation_seconds(const stage *shown, const staged_model *model, uint32_t animation) {
    float longest = model->generated ? shown->generator->seconds : 0;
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
    if (animation == PEN_INDEX_NONE || (!model->generated && !model->info.animation_count))
        animation = PEN_INDEX_NONE, seconds = 0;
    if (animation == model->animation && seconds == model->seconds)
        return true;
    model_open(shown, model);
    pen_result result = model->generated
                            ? shown->generator->set_time(shown->generated, seconds)
                            : pen_scene_set_model_pose(shown->scene, model->id, animation, seconds);
    if (!model_close(shown, model, error) || !app_check(result, error))
        return false;
    model->animation = animation;
    model->seconds = seconds;
    return true;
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
    if (variant != model->variant)
        shown->subjects->state = SUBJECT_STALE;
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

static bool regenerate_lights(stage *shown, staged_model *model, const render_options *options,
                              app_error *error) {
    uint32_t count = options_generated_lights(options, shown->generator->usual_light_count);
    if (count == shown->generated_lights)
        return true;
    pen_scene_info before = stage_scene_info(shown->scene);
    size_t others = before.light_count;
    for (size_t i = 0; i < model->lights.count; i++)
        others -= pen_scene_get_name(shown->scene, model->lights.items[i].id.value) != 0;
    if (!app_check(shown->generator->set_light_count(shown->generated, count), error))
        return false;
    shown->generated_lights = count;
    size_t left = 0;
    for (size_t i = 0; i < model->lights.count; i++)
        if (pen_scene_get_name(shown->scene, model->lights.items[i].id.value))
            model->lights.items[left++] = model->lights.items[i];
    model->lights.count = left;
    stage_forget_setup(shown);
    return edits_track_latest(shown->scene, model, others + left, before.material_count, error) &&
           hiding_apply(shown, options, true, error);
}

bool stage_measure(stage *shown, app_error *error) {
    static const render_options rest = {.time_rest = 1};
    for (size_t i = 0; i < shown->models.count; i++)
        if (!apply_to_model(shown, &shown->models.items[i], &rest, error))
            return false;
    subject_cache *subjects = shown->subjects;
    subject_free(&subjects->at_rest);
    if (!shown->generated && !subject_find(shown->scene, &subjects->at_rest, error))
        return false;
    subjects->state = SUBJECT_AT_REST;
    return studio_measure(shown, error);
}

bool stage_apply(stage *shown, const render_options *options, app_error *error) {
    if (!any_model_has(shown, PART_VARIANT, options->variant, error) ||
        !any_model_has(shown, PART_ANIMATION, options->animation, error))
        return false;
    if (!hiding_is_current(shown, options) &&
        (!hiding_apply(shown, options, false, error) || !stage_measure(shown, error)))
        return false;
    shown->duration = 0;
    for (size_t i = 0; i < shown->models.count; i++) {
        staged_model *model = &shown->models.items[i];
        if (model->generated && !regenerate_lights(shown, model, options, error))
            return false;
        if (!apply_to_model(shown, model, options, error))
            return false;
    }
    return photograph_load(shown, options, NULL, error) && environment_apply(shown, options, error);
}
