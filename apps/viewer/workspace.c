#include "workspace.h"

#include "camera_basis.h"
#include "camera_control.h"
#include "light_editing.h"
#include "object_editing.h"

#include <string.h>

bool workspace_check(workspace *self, bool ok) {
    if (!ok)
        shell_report(&self->app, &self->error);
    if (self->edit && self->edit->changed)
        picture_note_motion(&self->app.pic);
    return ok;
}

void workspace_commit(workspace *self) {
    self->player.playing &= workspace_check(self, editor_commit_options(self->edit, &self->error));
}

void workspace_apply(workspace *self) {
    self->edit->options.size[0] = (uint32_t)self->app.view.width;
    self->edit->options.size[1] = (uint32_t)self->app.view.height;
    self->player.playing &= workspace_check(self, editor_apply(self->edit, &self->error));
}

void workspace_move_camera(workspace *self, const pen_camera_desc *camera) {
    workspace_check(self, editor_move_camera(self->edit, camera, &self->error));
}

void workspace_frame(workspace *self) {
    editor *edit = self->edit;
    pen_camera_desc camera = edit->camera;
    float aspect = self->app.view.width / self->app.view.height;
    /* The showcase reaches to the horizon, so its own view is the one that shows it. */
    if (editor_is_showcase(edit))
        workspace_check(self, editor_reset_camera(edit, &self->error));
    else if (workspace_check(self, camera_frame(&camera, editor_scene(edit), aspect, &self->error)))
        workspace_move_camera(self, &camera);
}

void workspace_choose_object(workspace *self, pen_instance_id id, bool clicked) {
    pen_instance_desc instance = {.struct_size = sizeof instance};
    (clicked ? editor_click_object : editor_choose_object)(self->edit, id);
    if (id.value && pen_scene_get_instance(editor_scene(self->edit), id, &instance) == PEN_OK &&
        instance.material.value)
        self->material = instance.material;
}

static void set_option_file(void *user, const char *path) {
    workspace *self = user;
    if (workspace_check(self, params_set(&option_params, &self->edit->options, NULL,
                                         self->browsed->name, path, &self->error)))
        workspace_commit(self);
}

static void set_light_file(void *user, const char *path) {
    workspace *self = user;
    workspace_check(self,
                    editor_set_light_key(self->edit, self->browsed->name, path, &self->error));
}

static void browse(void *user, const param_table *table, const param *row) {
    static const char *const profiles[] = {".ies", NULL};
    workspace *self = user;
    uint32_t uses = strcmp(row->name, "env") ? PEN_FILES_TEXTURE : 0;
    file_request request = {"Choose an image",
                            uses | PEN_FILES_ENVIRONMENT,
                            NULL,
                            NULL,
                            table == &light_params ? set_light_file : set_option_file,
                            self};
    if (!strcmp(row->name, "ies"))
        request = (file_request){"Choose an IES profile", 0, profiles, NULL, set_light_file, self};
    self->browsed = row;
    file_dialog_open(&self->app.dialog, &request);
}

control_set workspace_controls(workspace *self, const param_table *table, void *values) {
    return (control_set){table,           values,
                         &self->app.hint, camera_get_basis(&self->edit->camera).distance,
                         browse,          self};
}

void workspace_hint(workspace *self, const char *hint) {
    if (ui_hovered())
        self->app.hint = hint;
}
