/* The Picture tab: the view, exposure and tone map, and the camera. */
#include "tabs.h"

#include "camera_basis.h"

static param_set bit(const char *name) {
    return params_bit(&option_params, name);
}

/* Edits the camera that is on show, whether the options describe it or name one of a file. */
static void show_camera(workspace *self) {
    render_options edited = self->edit->options;
    options_set_camera(&edited, &self->edit->camera);
    control_set set = workspace_controls(self, &option_params, &edited);
    bool flat = edited.projection == PEN_PROJECTION_ORTHOGRAPHIC;
    param_set hidden = bit("camera") | bit("orbit") | bit("intrinsics") | bit("framing") |
                       bit("margin") | bit(flat ? "fov" : "ortho-height");
    param_set changed = controls_grouped(&set, params_group(&option_params, "Camera") & ~hidden);
    if (!changed)
        return;
    if (changed & bit("projection")) {
        edited.ortho_height = camera_extent_at(&self->edit->camera, set.length);
        edited.ortho_height_auto = edited.projection == PEN_PROJECTION_PERSPECTIVE;
    }
    self->edit->options = edited;
    workspace_commit(self);
}

void tab_picture(workspace *self) {
    render_options *options = &self->edit->options;
    control_set set = workspace_controls(self, &option_params, options);
    if (options->exposure_auto && self->app.pic.shown) /* so that leaving "auto" changes nothing */
        options->exposure = self->app.pic.exposure_ev - options->exposure_compensation;
    param_set changed = controls_grouped(
        &set,
        editor_options_in_use(self->edit, params_group(&option_params, "Picture") & ~bit("size")));
    if (changed & bit("exposure"))
        self->holds_exposure = options->exposure_auto == OPTION_EXPOSURE_AUTO;
    if (changed)
        workspace_commit(self);
    show_camera(self);
}
