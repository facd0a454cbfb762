/* The Scene tab: what the files hold, and which of their cameras, variants and animations is used.
 */
#include "scene_window.h"

#include <string.h>

enum { MOST_WARNINGS = 50 };

typedef enum model_part { PART_CAMERA, PART_VARIANT, PART_ANIMATION } model_part;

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

static bool list_parts(scene_window *self, model_part part, char option[OPTION_NAME_MAX]) {
    const pen_scene *scene = scene_window_scene(self);
    bool changed = false;
    int item = 0;
    for (size_t i = 0; i < stage_model_count(self->doc->shown); i++) {
        pen_model_id model = stage_model_id(self->doc->shown, i);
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
static bool choose_part(scene_window *self, const char *caption, const char *usual, model_part part,
                        char option[OPTION_NAME_MAX]) {
    size_t count = 0;
    for (size_t i = 0; i < stage_model_count(self->doc->shown); i++)
        count += count_parts(scene_window_scene(self), stage_model_id(self->doc->shown, i), part);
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

static void show_camera_choice(scene_window *self) {
    render_options *options = &self->doc->options;
    char name[OPTION_NAME_MAX];
    memcpy(name, options->camera, sizeof name);
    if (!choose_part(self, "Camera", "Free", PART_CAMERA, name))
        return;
    if (*name) {
        render_options layer;
        options_init(&layer);
        memcpy(layer.camera, name, sizeof name);
        options_overlay(options, &layer, params_bit(&option_params, "camera"));
        scene_window_apply(self);
    } else {
        scene_window_move_camera(self, &self->camera);
    }
}

static void show_animation(scene_window *self) {
    render_options *options = &self->doc->options;
    if (choose_part(self, "Animation", "All", PART_ANIMATION, options->animation)) {
        options->time = 0;
        options->time_rest = false;
        scene_window_apply(self);
    }
    if (stage_duration(self->doc->shown) <= 0)
        return;
    control_set set = scene_window_controls(self, &option_params, options);
    if (controls_named(&set, PARAM_CHOICES("time"))) {
        self->player.playing = false;
        scene_window_apply(self);
    }
    ui_begin_row("Speed");
    ui_numbers(&self->player.speed, 1, &(ui_range){0.1f, 10, 0, "%.2f×", true});
    ui_end_row();
    ui_begin_row("Loop");
    ui_checkbox("##loop", &self->player.loop);
    ui_end_row();
}

static void show_object(void *user, size_t index) {
    scene_window *self = user;
    const pen_scene *scene = scene_window_scene(self);
    pen_instance_id id = self->doc->instances.items[index];
    pen_instance_desc instance = {.struct_size = sizeof instance};
    if (pen_scene_get_instance(scene, id, &instance) != PEN_OK)
        return;
    char fallback[48];
    snprintf(fallback, sizeof fallback, "Object %zu", index + 1);
    const char *name = pen_scene_get_name(scene, id.value);
    if (ui_item((int)index, *name ? name : fallback, false, NULL) && instance.material.value) {
        self->material = instance.material;
        self->tab = TAB_MATERIALS;
    }
    if (ui_hovered())
        self->app.hint = "Click to edit this object's material";
}

static void show_warnings(const document *doc) {
    if (doc->warnings.count)
        ui_heading("Warnings");
    for (size_t i = 0; i < doc->warnings.count && i < MOST_WARNINGS; i++)
        ui_paragraph(doc->warnings.items[i], UI_WARNING);
    if (doc->warnings.count > MOST_WARNINGS)
        ui_paragraph("The rest are on standard error.", UI_DIM);
}

void tab_scene(scene_window *self) {
    document *doc = self->doc;
    ui_gap();
    show_camera_choice(self);
    if (choose_part(self, "Variant", "Default", PART_VARIANT, doc->options.variant))
        scene_window_apply(self);
    show_animation(self);
    show_warnings(doc);

    ui_heading("Objects");
    ui_list(doc->instances.count, 7, show_object, self);
    controls_figure("Triangles", "%llu", (unsigned long long)doc->info.triangle_count);
    controls_figure("Objects", "%u", doc->info.instance_count);
    controls_figure("Materials", "%u", doc->info.material_count);
    controls_figure("Textures", "%u", doc->info.texture_count);
    controls_figure("Lights", "%u", doc->info.light_count);
}
