/* The Materials tab. */
#include "tabs.h"

#include <math.h>

static void show_entry(void *user, size_t index) {
    workspace *self = user;
    const pen_scene *scene = editor_scene(self->edit);
    pen_material_id id = self->edit->materials.items[index];
    pen_material_desc material = {.struct_size = sizeof material};
    if (pen_scene_get_material(scene, id, &material) != PEN_OK)
        return;
    char fallback[48];
    snprintf(fallback, sizeof fallback, "Material %zu", index + 1);
    const char *name = pen_scene_get_name(scene, id.value);
    const float *linear = material.base_color;
    float color[3] = {sqrtf(linear[0]), sqrtf(linear[1]), sqrtf(linear[2])};
    if (ui_item((int)index, *name ? name : fallback, id.value == self->material.value, color))
        self->material = id;
}

static param_set rows_named(const char *const *names) {
    param_set rows = 0;
    for (; *names; names++)
        rows |= params_bit(&material_params, *names);
    return rows;
}

/* The rows that make a difference to this material. */
static param_set rows_in_use(const pen_material_desc *material) {
    param_set rows = rows_named(PARAM_CHOICES("shading", "base-color", "double-sided", "alpha-mode",
                                              "opacity", "alpha-cutoff"));
    if (material->shading == PEN_SHADING_GGX)
        rows = ~rows_named(PARAM_CHOICES("shininess"));
    else if (material->shading == PEN_SHADING_BLINN_PHONG)
        rows |= rows_named(PARAM_CHOICES("shininess", "specular-color", "emissive"));
    else if (material->shading == PEN_SHADING_GGX_TEXTBOOK)
        rows |= rows_named(PARAM_CHOICES("metallic", "roughness", "emissive"));
    else if (material->shading == PEN_SHADING_SPECULAR_GLOSSINESS)
        rows |= rows_named(PARAM_CHOICES("roughness", "specular-color", "emissive"));
    if (material->shading == PEN_SHADING_GGX && !(material->flags & PEN_MATERIAL_CUSTOM_SPECULAR))
        rows &= ~rows_named(PARAM_CHOICES("specular-color", "specular-weight"));
    if (material->alpha_mode == PEN_ALPHA_OPAQUE)
        rows &= ~rows_named(PARAM_CHOICES("opacity"));
    if (material->alpha_mode != PEN_ALPHA_MASK)
        rows &= ~rows_named(PARAM_CHOICES("alpha-cutoff"));
    return rows;
}

void tab_materials(workspace *self) {
    pen_scene *scene = editor_scene(self->edit);
    pen_material_desc material = {.struct_size = sizeof material};
    ui_gap();
    if (!self->edit->materials.count) {
        ui_paragraph("The scene has no materials.", UI_DIM);
        return;
    }
    ui_list(self->edit->materials.count, 4, show_entry, self);
    if (pen_scene_get_material(scene, self->material, &material) != PEN_OK)
        return;
    /* Shown as what a zero stands for, so that a drag starts from there. */
    pen_material_desc shown = material;
    shown.ior = shown.ior > 0 ? shown.ior : 1.5f;
    shown.iridescence_ior = shown.iridescence_ior > 0 ? shown.iridescence_ior : 1.3f;
    control_set set = workspace_controls(self, &material_params, &shown);
    param_set changed = controls_grouped(&set, rows_in_use(&material));
    if (!changed)
        return;
    shown.ior = fmaxf(shown.ior, 1);
    shown.iridescence_ior = fmaxf(shown.iridescence_ior, 1);
    params_copy(&material_params, &material, &shown, changed);
    workspace_check(self, editor_set_material(self->edit, self->material, &material, &self->error));
}
