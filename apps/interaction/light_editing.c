#include "light_editing.h"
#include "camera_basis.h"
#include "light_handling.h"

#include <ctype.h>

const char *const light_unit_names[LIGHT_UNIT_COUNT] = {"Candelas", "Lumens", "Nits"};

static param_set bit(const char *name) {
    return params_bit(&light_params, name);
}

static bool read_light(const editor *edit, pen_light_id id, pen_light_desc *light) {
    *light = (pen_light_desc){.struct_size = sizeof *light};
    return pen_scene_get_light(editor_scene(edit), id, light) == PEN_OK;
}

void editor_choose_light(editor *edit, pen_light_id id) {
    edit->chosen = (selection){.kind = SELECTED_LIGHT, .light = id};
}

bool editor_get_light(const editor *edit, pen_light_desc *light) {
    return edit->chosen.kind == SELECTED_LIGHT && read_light(edit, edit->chosen.light, light);
}

static bool require_light(const editor *edit, pen_light_desc *light, app_error *error) {
    return editor_get_light(edit, light) || app_fail(error, "no light is chosen");
}

/* ---- Changes ---- */

/* A lower count of the showcase's lights takes some away for good. */
static bool is_gone(const editor *edit, uint64_t id) {
    return !pen_scene_get_name(editor_scene(edit), id);
}

typedef struct light_state {
    pen_light_desc desc;
    param_set edited;
} light_state;

static bool write_light(void *context, uint64_t id, const void *any, app_error *error) {
    editor *edit = context;
    const light_state *state = any;
    if (is_gone(edit, id))
        return true;
    editor_choose_light(edit, (pen_light_id){id});
    edit->changed = true;
    if (!app_check(pen_scene_set_light(editor_scene(edit), edit->chosen.light, &state->desc),
                   error))
        return false;
    stage_set_edited(edit->shown, id, state->edited);
    return true;
}

static bool write_removed(void *context, uint64_t id, const void *removed, app_error *error) {
    editor *edit = context;
    if (is_gone(edit, id))
        return true;
    pen_light_id light = {id};
    bool removes = *(const bool *)removed;
    editor_choose_light(edit, light);
    for (size_t i = edit->removed_lights.count; i--;)
        if (edit->removed_lights.items[i].value == id)
            edit->removed_lights.items[i] =
                edit->removed_lights.items[--edit->removed_lights.count];
    return stage_set_light_removed(edit->shown, light, removes, error) &&
           (!removes || APP_PUSH(edit->removed_lights, error, light)) &&
           editor_refresh(edit, error);
}

bool editor_set_light(editor *edit, const pen_light_desc *light, app_error *error) {
    pen_light_id id = edit->chosen.light;
    light_state before = {.edited = stage_get_edited(edit->shown, id.value)};
    if (!require_light(edit, &before.desc, error) ||
        !app_check(pen_scene_set_light(editor_scene(edit), id, light), error))
        return false;
    edit->changed = true;
    light_state after = {*light, stage_get_edited(edit->shown, id.value)};
    return history_record(&edit->past, write_light, id.value, &before, &after, sizeof before,
                          error);
}

static bool add(editor *edit, const pen_light_desc *light, app_error *error) {
    pen_light_id id;
    if (!app_check(pen_scene_add_lights(editor_scene(edit), light, 1, &id), error))
        return false;
    editor_choose_light(edit, id);
    return editor_refresh(edit, error) &&
           history_record_switch(&edit->past, write_removed, id.value, false, error);
}

bool editor_add_light(editor *edit, uint32_t type, float exposure_ev, app_error *error) {
    if (type > PEN_LIGHT_TUBE)
        return app_fail(error, "there is no light of type %u", type);
    float aspect = (float)edit->options.size[0] / (float)edit->options.size[1];
    pen_light_desc light = light_place_new(type, &edit->camera, aspect, &edit->info, exposure_ev);
    return add(edit, &light, error);
}

bool editor_duplicate_light(editor *edit, app_error *error) {
    pen_light_desc light;
    if (!require_light(edit, &light, error))
        return false;
    light_drag(&light, &edit->camera, 1, 0, 16); /* so that both markers can be reached */
    return add(edit, &light, error);
}

bool editor_remove_light(editor *edit, app_error *error) {
    pen_light_desc light;
    pen_light_id id = edit->chosen.light;
    return require_light(edit, &light, error) &&
           write_removed(edit, id.value, &(bool){true}, error) &&
           history_record_switch(&edit->past, write_removed, id.value, true, error);
}

bool editor_aim_light(editor *edit, const float point[3], app_error *error) {
    pen_light_desc light;
    if (!require_light(edit, &light, error))
        return false;
    light_aim(&light, &edit->camera, point);
    return editor_set_light(edit, &light, error);
}

const char *editor_light_name(const editor *edit, size_t index, char name[LIGHT_NAME_MAX]) {
    pen_light_id id = edit->lights.items[index];
    const char *own = pen_scene_get_name(editor_scene(edit), id.value);
    pen_light_desc light;
    if (!read_light(edit, id, &light) || *own)
        return own ? own : "";
    snprintf(name, LIGHT_NAME_MAX, "%s light %zu",
             params_find(&light_params, "type")->choices[light.type], index + 1);
    name[0] = (char)toupper((unsigned char)name[0]);
    return name;
}

/* ---- For a panel ---- */

static int count_units(const pen_light_desc *light) {
    if (light->type == PEN_LIGHT_DIRECTIONAL)
        return 0;
    return light->type == PEN_LIGHT_RECT || light->radius > 0 ? LIGHT_UNIT_COUNT : LIGHT_UNIT_NITS;
}

static int unit_of(const pen_light_desc *light) {
    if (light->unit != PEN_UNIT_DEFAULT)
        return (int)light->unit - PEN_UNIT_CANDELAS;
    return light->profile.value || light->type == PEN_LIGHT_DIRECTIONAL ? -1 : LIGHT_UNIT_CANDELAS;
}

static bool convert(const editor *edit, pen_light_desc *light, int unit, app_error *error) {
    if (unit < 0 || unit >= count_units(light) || unit == unit_of(light))
        return true;
    uint32_t wanted = unit == LIGHT_UNIT_CANDELAS && !light->profile.value
                          ? PEN_UNIT_DEFAULT
                          : PEN_UNIT_CANDELAS + (uint32_t)unit;
    if (!app_check(
            pen_scene_convert_light_intensity(editor_scene(edit), light, wanted, &light->intensity),
            error))
        return false;
    light->unit = wanted;
    return true;
}

bool editor_set_light_unit(editor *edit, int unit, app_error *error) {
    pen_light_desc light;
    return require_light(edit, &light, error) && convert(edit, &light, unit, error) &&
           editor_set_light(edit, &light, error);
}

bool editor_describe_light(const editor *edit, light_form *form) {
    pen_light_desc light;
    if (!editor_get_light(edit, &light))
        return false;
    *form = (light_form){light_spec_describe(&light), light_spec_rows(&light), count_units(&light),
                         unit_of(&light)};
    app_error unnamed; /* such as a profile inside a model: its field stays empty */
    stage_name_light_files(edit->shown, &form->spec, &unnamed);
    if (light_target(&light, &edit->camera, form->spec.target))
        form->rows = (form->rows & ~bit("direction")) | bit("target");
    /* Where these start from, once their word is left. */
    if (form->spec.range_unlimited)
        form->spec.desc.range = camera_get_basis(&edit->camera).distance;
    if (form->spec.kelvin_off)
        form->spec.desc.kelvin = 6500;
    return true;
}

static bool change_type(const editor *edit, pen_light_desc *light, uint32_t type,
                        app_error *error) {
    int unit = unit_of(light);
    if (!convert(edit, light, LIGHT_UNIT_CANDELAS, error))
        return false;
    light_set_type(light, type, &edit->camera);
    return convert(edit, light, unit, error);
}

bool editor_change_light(editor *edit, light_spec *spec, param_set changed, app_error *error) {
    pen_light_desc light;
    if (!require_light(edit, &light, error) ||
        (changed & bit("type") && !change_type(edit, &light, spec->desc.type, error)))
        return false;
    /* A light that is moved keeps shining at its target. */
    if (changed & bit("position") && light_target(&light, &edit->camera, spec->target))
        changed |= bit("target");
    /* Nits need a size, and a factor needs its profile. */
    if (((changed & bit("radius") && spec->desc.radius == 0 && light.unit == PEN_UNIT_NITS) ||
         (changed & bit("ies") && !*spec->ies)) &&
        !convert(edit, &light, LIGHT_UNIT_CANDELAS, error))
        return false;
    spec->given = changed & ~bit("type");
    if (!stage_load_light_files(edit->shown, &edit->options, spec, error))
        return false;
    light_spec_apply(spec, &light);
    return editor_set_light(edit, &light, error);
}

bool editor_set_light_key(editor *edit, const char *name, const char *text, app_error *error) {
    light_form form;
    param_set row = 0;
    if (!editor_describe_light(edit, &form))
        return app_fail(error, "no light is chosen");
    return params_set(&light_params, &form.spec, &row, name, text, error) &&
           editor_change_light(edit, &form.spec, row, error);
}
