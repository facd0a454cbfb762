/* The Lights tab: the list, the chosen light, and light from all around. */
#include "scene_window.h"

#include "light_handling.h"
#include "showcase_stage.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

enum { MOST_SHOWCASE_LIGHTS = 1 << 17 };

static void list_changed(scene_window *self) {
    app_error error;
    if (!document_refresh(self->doc, &error))
        shell_report(&self->app, &error);
    scene_window_apply(self);
}

static void add_light(scene_window *self, const pen_light_desc *light) {
    if (scene_window_check(self,
                           pen_scene_add_lights(scene_window_scene(self), light, 1, &self->light)))
        list_changed(self);
}

static void remove_light(scene_window *self) {
    if (!scene_window_check(self,
                            pen_scene_remove_lights(scene_window_scene(self), &self->light, 1)))
        return;
    list_changed(self);
    size_t count = self->doc->lights.count;
    self->light = count ? self->doc->lights.items[count - 1] : (pen_light_id){0};
}

static void show_entry(void *user, size_t index) {
    static const char *const types[] = {"Point", "Spot", "Directional", "Rect", "Disc", "Tube"};
    scene_window *self = user;
    const pen_scene *scene = scene_window_scene(self);
    pen_light_id id = self->doc->lights.items[index];
    pen_light_desc light = {.struct_size = sizeof light};
    if (pen_scene_get_light(scene, id, &light) != PEN_OK)
        return;
    char fallback[48];
    snprintf(fallback, sizeof fallback, "%s light %zu", types[light.type], index + 1);
    const char *name = pen_scene_get_name(scene, id.value);
    float color[3];
    gizmo_color(&light, color);
    if (ui_item((int)index, *name ? name : fallback, id.value == self->light.value, color))
        self->light = id;
}

static param_set show_falloff(const control_set *set, const pen_light_desc *light) {
    param_set changed = controls_named(set, PARAM_CHOICES("radius", "range", "falloff"));
    if (light->falloff == PEN_FALLOFF_THREE)
        changed |= controls_named(set, PARAM_CHOICES("decay"));
    if (light->falloff == PEN_FALLOFF_POLYNOMIAL)
        changed |= controls_named(set, PARAM_CHOICES("attenuation"));
    return changed;
}

static void edit_light(scene_window *self, pen_light_desc *light) {
    light_spec spec = light_spec_describe(light);
    control_set set = scene_window_controls(self, &light_params, &spec);
    bool placed = light->type != PEN_LIGHT_DIRECTIONAL;
    if (spec.range_unlimited)
        spec.desc.range = set.length; /* where a range starts from, once one is chosen */
    spec.given = controls_named(&set, PARAM_CHOICES("type", "color", "intensity"));
    if (placed)
        spec.given |= controls_named(&set, PARAM_CHOICES("position"));
    if (light->type != PEN_LIGHT_POINT) {
        control_set unit = set;
        unit.length = 1;
        spec.given |= controls_named(&unit, PARAM_CHOICES("direction"));
    }
    if (light->type == PEN_LIGHT_SPOT)
        spec.given |= controls_named(&set, PARAM_CHOICES("inner", "outer", "cone"));
    spec.given |=
        placed ? show_falloff(&set, light) : controls_named(&set, PARAM_CHOICES("angular-size"));
    spec.given |= controls_named(&set, PARAM_CHOICES("shadows", "hidden"));
    if (!spec.given)
        return;
    light_spec_apply(&spec, light);
    /* A sun's radius is an angle, and a lamp's a length: neither makes sense as the other. */
    if (placed != (light->type != PEN_LIGHT_DIRECTIONAL))
        light->radius = 0;
    if (scene_window_check(self, pen_scene_set_light(scene_window_scene(self), self->light, light)))
        scene_window_apply(self);
}

static void show_chosen(scene_window *self) {
    static const char *const actions[] = {"Duplicate", "Remove", "Aim at the centre"};
    pen_scene *scene = scene_window_scene(self);
    pen_light_desc light = {.struct_size = sizeof light};
    if (!self->light.value || pen_scene_get_light(scene, self->light, &light) != PEN_OK)
        return;
    int clicked = ui_button_row(actions, light.type == PEN_LIGHT_POINT ? 2 : 3, -1);
    ui_gap();
    edit_light(self, &light);
    if (clicked == 0) {
        light_drag(&light, &self->camera, ui_px(24), 0, self->app.view.height);
        add_light(self, &light);
    } else if (clicked == 1 || ui_shortcut(GLFW_KEY_DELETE, false)) {
        remove_light(self);
    } else if (clicked == 2) {
        light_aim(&light, &self->camera, self->camera.target);
        if (scene_window_check(self, pen_scene_set_light(scene, self->light, &light)))
            scene_window_apply(self);
    }
}

static void show_light_count(scene_window *self) {
    render_options *options = &self->doc->options;
    float count = (float)options_showcase_lights(options);
    ui_begin_row("Showcase lights");
    bool changed = ui_numbers(&count, 1, &(ui_range){1, MOST_SHOWCASE_LIGHTS, 0, "%.0f", true});
    ui_end_row();
    if (!changed)
        return;
    options->showcase_lights = (uint32_t)count;
    options->showcase_lights_auto = false;
    self->light = (pen_light_id){0};
    scene_window_apply(self);
    list_changed(self);
}

void tab_lights(scene_window *self) {
    static const char *const additions[] = {"+ Point", "+ Spot", "+ Directional"};
    ui_gap();
    if (document_is_showcase(self->doc))
        show_light_count(self);
    int type = ui_button_row(additions, APP_COUNT_OF(additions), -1);
    if (type >= 0) {
        pen_light_desc light =
            light_place_new((uint32_t)type, &self->camera, self->app.pic.stats.exposure_ev);
        add_light(self, &light);
    }
    if (self->doc->lights.count)
        ui_list(self->doc->lights.count, 4, show_entry, self);
    else
        ui_paragraph("The scene has no lights of its own.", UI_DIM);
    show_chosen(self);

    ui_heading("Environment and shadows");
    control_set set = scene_window_controls(self, &option_params, &self->doc->options);
    if (controls_rows(&set, controls_group(&option_params, "Light")))
        scene_window_apply(self);
}
