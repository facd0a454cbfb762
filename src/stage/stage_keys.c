/* A scene's lights and materials, by the keys that flags and scene files give them. */
#include "stage_private.h"

#include <math.h>

typedef struct keyed {
    const param_table *table;
    union {
        light_spec light;
        pen_material_desc material;
    } values;
} keyed;

static bool find(const stage *shown, uint64_t id, keyed *found, app_error *error) {
    pen_light_desc light = PEN_LIGHT_DESC_INIT;
    if (!pen_scene_get_light(shown->scene, (pen_light_id){id}, &light)) {
        *found = (keyed){&light_params, .values.light = light_spec_describe(&light)};
        return true;
    }
    *found = (keyed){&material_params, .values.material = PEN_MATERIAL_DESC_INIT};
    return !pen_scene_get_material(shown->scene, (pen_material_id){id}, &found->values.material) ||
           app_fail_with(error, PEN_ERROR_STALE_ID, "the scene has no such light or material");
}

bool stage_set_keys(stage *shown, const render_options *options, uint64_t id,
                    const char *const *assignments, size_t count, app_error *error) {
    keyed part;
    param_set given = 0;
    if (!find(shown, id, &part, error))
        return false;
    const keyed before = part;
    for (size_t i = 0; i < count; i++)
        if (!params_assign(part.table, &part.values, &given, assignments[i], error))
            return false;
    if (part.table == &material_params)
        return app_check(
            pen_scene_set_material(shown->scene, (pen_material_id){id}, &part.values.material),
            error);
    light_spec *edit = &part.values.light;
    pen_light_desc light = before.values.light.desc;
    edit->given = given;
    if (!light_spec_check_units(edit, error) ||
        !stage_load_light_files(shown, options, edit, error))
        return false;
    light_spec_apply(edit, &light);
    return app_check(pen_scene_set_light(shown->scene, (pen_light_id){id}, &light), error);
}

/* In each unit the light has its own value, and a directional one's radius is in degrees. */
static bool complete_light(const stage *shown, const char *key, light_spec *spec,
                           app_error *error) {
    const pen_light_desc light = spec->desc;
    const struct {
        const char *key;
        uint32_t unit;
        float *value;
    } units[] = {{"intensity", light.profile.value ? PEN_UNIT_CANDELAS : PEN_UNIT_DEFAULT,
                  &spec->desc.intensity},
                 {"lumens", PEN_UNIT_LUMENS, &spec->lumens},
                 {"luminance", PEN_UNIT_NITS, &spec->luminance},
                 {"multiplier", PEN_UNIT_DEFAULT, &spec->multiplier}};
    for (size_t i = 0; i < APP_COUNT_OF(units); i++)
        if (param_is_named(units[i].key, key) && units[i].unit != light.unit)
            return app_check(pen_scene_convert_light_intensity(shown->scene, &light, units[i].unit,
                                                               units[i].value),
                             error);
    for (int axis = 0; axis < 3; axis++)
        spec->target[axis] = light.position[axis] + light.direction[axis];
    if (light.type == PEN_LIGHT_DIRECTIONAL)
        spec->desc.radius *= (float)(180 / M_PI);
    spec->given = params_bit(&light_params, key);
    return stage_name_light_files(shown, spec, error);
}

bool stage_get_key(const stage *shown, uint64_t id, const char *key, char text[PARAM_TEXT_MAX],
                   app_error *error) {
    keyed part;
    if (!find(shown, id, &part, error))
        return false;
    const param *row = params_require(part.table, key, error);
    if (!row || (part.table == &light_params &&
                 !complete_light(shown, row->name, &part.values.light, error)))
        return false;
    param_format(row, &part.values, text);
    return true;
}
