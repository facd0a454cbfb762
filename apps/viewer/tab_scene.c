/* The Scene tab: what the files hold, and which of their cameras, variants and animations is used.
 */
#include "tabs.h"

#include "object_panel.h"

#include <string.h>

enum { MOST_WARNINGS = 50 };

typedef enum model_part { PART_CAMERA, PART_VARIANT, PART_ANIMATION } model_part;

static pen_model_id model_at(const editor *edit, size_t index) {
    return stage_model_id(edit->shown, edit->models.items[index]);
}

static uint32_t count_parts(const pen_scene *scene, pen_model_id model, model_part part) {
    pen_model_info info = {.struct_size = sizeof info};
    if (!model.value || pen_scene_get_model_info(scene, model, &info) != PEN_OK)
        return 0;
    return part == PART_CAMERA    ? info.camera_count
           : part == PART_VARIANT ? info.variant_count
                                  : info.animation_count;
}

static const char *part_name(const pen_scene *scene, pen_model_id model, model_part part,
                             uint32_t index) {
    const char *name = "";
    if (part == PART_CAMERA)
        pen_scene_get_model_camera(scene, model, index, &name, NULL);
    else if (part == PART_VARIANT)
        pen_scene_get_model_variant(scene, model, index, &name);
    else
        pen_scene_get_model_animation(scene, model, index, &name, NULL);
    return name;
}

/* What the option says for a part: its name where that picks it, and else its index. */
static void part_key(const pen_scene *scene, pen_model_id model, model_part part, uint32_t index,
                     char key[OPTION_NAME_MAX]) {
    const char *name = part_name(scene, model, part, index);
    bool usable = *name && strlen(name) < OPTION_NAME_MAX;
    for (uint32_t i = 0; usable && i < index; i++)
        usable = strcmp(name, part_name(scene, model, part, i)) != 0;
    if (usable)
        snprintf(key, OPTION_NAME_MAX, "%s", name);
    else
        snprintf(key, OPTION_NAME_MAX, "%u", index);
}

static bool list_parts(workspace *self, model_part part, char option[OPTION_NAME_MAX]) {
    const pen_scene *scene = editor_scene(self->edit);
    bool changed = false;
    int item = 0;
    for (size_t i = 0; i < self->edit->models.count; i++) {
        pen_model_id model = model_at(self->edit, i);
        for (uint32_t index = 0; index < count_parts(scene, model, part); index++) {
            char key[OPTION_NAME_MAX];
            part_key(scene, model, part, index, key);
            if (ui_item(item++, key, !strcmp(key, option), NULL)) {
                memcpy(option, key, sizeof key);
                changed = true;
            }
        }
    }
    return changed;
}

/* A menu of the models' parts of one kind, if they have any. `usual` stands for an empty option. */
static bool choose_part(workspace *self, const char *caption, const char *usual, model_part part,
                        char option[OPTION_NAME_MAX]) {
    size_t count = 0;
    for (size_t i = 0; i < self->edit->models.count; i++)
        count += count_parts(editor_scene(self->edit), model_at(self->edit, i), part);
    if (!count)
        return false;
    bool changed = false;
    ui_begin_row(caption);
    if (ui_begin_menu(*option ? option : usual)) {
        changed = ui_item(-1, usual, !*option, NULL);
        if (changed)
            *option = 0;
        changed |= list_parts(self, part, option);
        ui_end_menu();
    }
    ui_end_row();
    return changed;
}

static void show_camera_choice(workspace *self) {
    render_options *options = &self->edit->options;
    char name[OPTION_NAME_MAX];
    memcpy(name, options->camera, sizeof name);
    if (!choose_part(self, "Camera", "Free", PART_CAMERA, name))
        return;
    if (*name) {
        render_options layer;
        options_init(&layer);
        memcpy(layer.camera, name, sizeof name);
        options_overlay(options, &layer, params_bit(&option_params, "camera"));
    } else {
        options_set_camera(options, &self->edit->camera);
    }
    workspace_commit(self);
}

static void show_animation(workspace *self) {
    render_options *options = &self->edit->options;
    if (choose_part(self, "Animation", "All", PART_ANIMATION, options->animation)) {
        options->time = 0;
        options->time_rest = false;
        workspace_commit(self);
    }
    if (stage_duration(self->edit->shown) <= 0)
        return;
    control_set set = workspace_controls(self, &option_params, options);
    if (controls_named(&set, PARAM_CHOICES("time"))) {
        self->player.playing = false;
        workspace_commit(self);
    }
    ui_begin_row("Speed");
    ui_numbers(&self->player.speed, 1, &(ui_range){0.1f, 10, 0, "%.2f×", true});
    ui_end_row();
    ui_begin_row("Loop");
    ui_checkbox("##loop", &self->player.loop);
    ui_end_row();
}

static void show_warnings(const document *doc) {
    if (doc->warnings.count)
        ui_heading("Warnings");
    for (size_t i = 0; i < doc->warnings.count && i < MOST_WARNINGS; i++)
        ui_paragraph(doc->warnings.items[i], UI_WARNING);
    if (doc->warnings.count > MOST_WARNINGS)
        ui_paragraph("The rest are on standard error.", UI_DIM);
}

void tab_scene(workspace *self) {
    editor *edit = self->edit;
    ui_gap();
    object_panel(self);
    ui_gap();
    show_camera_choice(self);
    if (choose_part(self, "Variant", "Default", PART_VARIANT, edit->options.variant))
        workspace_commit(self);
    show_animation(self);
    show_warnings(self->doc);

    ui_heading("Contents");
    controls_figure("Triangles", "%llu", (unsigned long long)edit->info.triangle_count);
    controls_figure("Objects", "%zu", edit->instances.count);
    controls_figure("Materials", "%zu", edit->materials.count);
    controls_figure("Textures", "%u", edit->info.texture_count);
    controls_figure("Lights", "%zu", edit->lights.count);
}
