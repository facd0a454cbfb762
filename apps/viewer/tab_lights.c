/* The Lights tab: the list, the chosen light, and light from all around. */
#include "tabs.h"

#include "light_editing.h"
#include "showcase_stage.h"

enum { MOST_SHOWCASE_LIGHTS = 1 << 17 };

static void show_entry(void *user, size_t index) {
    editor *edit = user;
    pen_light_id id = edit->lights.items[index];
    pen_light_desc light = {.struct_size = sizeof light};
    if (pen_scene_get_light(editor_scene(edit), id, &light) != PEN_OK)
        return;
    char name[LIGHT_NAME_MAX];
    float color[3];
    gizmo_color(&light, color);
    if (ui_item((int)index, editor_light_name(edit, index, name),
                id.value == edit->chosen.light.value, color))
        editor_choose_light(edit, id);
}

static void show_units(workspace *self, const light_form *form) {
    if (!form->unit_count)
        return;
    ui_begin_row("Unit");
    int unit = ui_button_row(light_unit_names, form->unit_count, form->unit);
    if (ui_end_row())
        self->app.hint = "What the light's strength is given in; a change keeps the light as it is";
    if (unit >= 0)
        workspace_check(self, editor_set_light_unit(self->edit, unit, &self->error));
}

static void show_form(workspace *self, light_form *form) {
    control_set set = workspace_controls(self, &light_params, &form->spec);
    param_set before_units = params_bit(&light_params, "intensity") - 1;
    param_set changed = controls_rows(&set, form->rows & before_units);
    show_units(self, form);
    changed |= controls_rows(&set, form->rows & ~before_units);
    if (changed)
        workspace_check(self, editor_change_light(self->edit, &form->spec, changed, &self->error));
}

static void show_chosen(workspace *self) {
    static const char *const actions[] = {"Duplicate", "Remove", "Aim at the centre"};
    editor *edit = self->edit;
    light_form form;
    if (!editor_describe_light(edit, &form))
        return;
    bool aims = form.rows & params_bit(&light_params, "target") ||
                form.spec.desc.type == PEN_LIGHT_DIRECTIONAL;
    int clicked = ui_button_row(actions, aims ? 3 : 2, -1);
    ui_gap();
    show_form(self, &form);
    if (clicked == 0)
        workspace_check(self, editor_duplicate_light(edit, &self->error));
    else if (clicked == 1)
        workspace_check(self, editor_remove_light(edit, &self->error));
    else if (clicked == 2)
        workspace_check(self, editor_aim_light(edit, edit->camera.target, &self->error));
}

static void show_light_count(workspace *self) {
    render_options *options = &self->edit->options;
    float count = (float)options_showcase_lights(options);
    ui_begin_row("Showcase lights");
    bool changed = ui_numbers(&count, 1, &(ui_range){1, MOST_SHOWCASE_LIGHTS, 0, "%.0f", true});
    ui_end_row();
    if (!changed)
        return;
    options->showcase_lights = (uint32_t)count;
    options->showcase_lights_auto = false;
    workspace_commit(self);
}

static void show_additions(workspace *self) {
    static const char *const additions[2][3] = {{"+ Point", "+ Spot", "+ Directional"},
                                                {"+ Rect", "+ Disc", "+ Tube"}};
    for (int row = 0; row < 2; row++) {
        int clicked = ui_button_row(additions[row], 3, -1);
        if (clicked >= 0)
            workspace_check(self, editor_add_light(self->edit, 3 * row + clicked,
                                                   self->app.pic.exposure_ev, &self->error));
    }
}

void tab_lights(workspace *self) {
    editor *edit = self->edit;
    ui_gap();
    if (editor_is_showcase(edit))
        show_light_count(self);
    show_additions(self);
    if (edit->lights.count)
        ui_list(edit->lights.count, 4, show_entry, edit);
    else
        ui_paragraph("The scene has no lights of its own.", UI_DIM);
    show_chosen(self);

    ui_heading("Environment and shadows");
    control_set set = workspace_controls(self, &option_params, &edit->options);
    if (controls_rows(&set, editor_options_in_use(edit, params_group(&option_params, "Light"))))
        workspace_commit(self);
}
