#include "object_panel.h"
#include "object_editing.h"
#include "scene_files.h"

#include <string.h>

enum { MODEL_ROWS = 3, OBJECT_ROWS = 4 };

static const float shown_color[3] = {0.61f, 0.64f, 0.69f}, hidden_color[3] = {0.17f, 0.19f, 0.23f};

static void show_model(void *user, size_t index) {
    editor *edit = ((workspace *)user)->edit;
    size_t model = edit->models.items[index];
    const char *path = stage_model_path(edit->shown, model);
    const char *slash = path ? strrchr(path, '/') : NULL, *name = slash ? slash + 1 : path;
    bool chosen = edit->chosen.kind == SELECTED_MODEL && edit->chosen.model == model;
    if (ui_item((int)index, name ? name : "Showcase", chosen, NULL))
        editor_choose_model(edit, model);
}

static void show_object(void *user, size_t index) {
    editor *edit = ((workspace *)user)->edit;
    pen_instance_id id = edit->instances.items[index];
    pen_instance_desc instance = {.struct_size = sizeof instance};
    if (pen_scene_get_instance(editor_scene(edit), id, &instance) != PEN_OK)
        return;
    char fallback[48];
    snprintf(fallback, sizeof fallback, "Object %zu", index + 1);
    const char *name = pen_scene_get_name(editor_scene(edit), id.value);
    bool chosen = edit->chosen.kind == SELECTED_OBJECT && edit->chosen.instance.value == id.value;
    if (ui_item((int)index, *name ? name : fallback, chosen,
                instance.flags & PEN_INSTANCE_HIDDEN ? hidden_color : shown_color))
        workspace_choose_object(user, id, false);
}

static void show_placement(workspace *self) {
    editor *edit = self->edit;
    placement place = edit->chosen.place;
    control_set set = workspace_controls(self, &placement_params, &place);
    if (controls_rows(&set, PARAM_SET_ALL))
        workspace_check(self, editor_place(edit, &place, &self->error));
    if (edit->chosen.kind == SELECTED_MODEL) {
        if (ui_button("Remove the model", ui_width_left(), false))
            workspace_check(self, editor_remove_model(edit, edit->chosen.model, &self->error));
        return;
    }
    int clicked = ui_button_row(PARAM_CHOICES("Its material", "Its whole model"), 2, -1);
    if (clicked == 0)
        self->tab = TAB_MATERIALS;
    else if (clicked == 1)
        editor_choose_model(edit, edit->chosen.model);
}

void object_panel(workspace *self) {
    editor *edit = self->edit;
    if (ui_button("+ Model", ui_width_left(), false))
        scene_files_ask_for_model(self);
    workspace_hint(self, "Add a model to the scene (Ctrl+I)");
    if (edit->models.count) {
        ui_push_id("models");
        ui_list(edit->models.count,
                edit->models.count < MODEL_ROWS ? (int)edit->models.count : MODEL_ROWS, show_model,
                self);
        ui_pop_id();
    }
    ui_list(edit->instances.count, OBJECT_ROWS, show_object, self);
    if (editor_has_placement(edit))
        show_placement(self);
    else
        ui_paragraph("Click an object in the view, and once more for its whole model.", UI_DIM);
}
