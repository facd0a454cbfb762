/* Opening and saving in the scene window. */
#include "scene_window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <string.h>

static const char *const openable[] = {".glb", ".gltf", ".obj", ".json", ".hdr", ".exr", NULL};
static const char *const savable[] = {".json", NULL};

void scene_files_load(scene_window *self, setup *wanted, char *const *paths, size_t count) {
    char name[sizeof self->doc->name] = "Showcase";
    if (count) {
        const char *slash = strrchr(paths[0], '/');
        snprintf(name, sizeof name, count > 1 ? "%.200s and %zu more" : "%.200s",
                 slash ? slash + 1 : paths[0], count - 1);
    }
    app_error error;
    document_destroy(self->loading);
    self->loading = document_begin(wanted, name, &error);
    if (!self->loading)
        shell_report(&self->app, &error);
}

/* The command line's flags hold for later files too, but for those that describe the first. */
static param_set lasting_flags(const scene_window *self) {
    static const char *const passing[] = {"light", "scene", "variant", "animation", "time"};
    param_set lasting = self->flags_given;
    for (size_t i = 0; i < APP_COUNT_OF(passing); i++)
        lasting &= ~params_bit(&option_params, passing[i]);
    return lasting & ~controls_group(&option_params, "Camera");
}

static bool is_environment(const char *path) {
    return app_has_extension(path, ".hdr") || app_has_extension(path, ".exr");
}

static void open_files(scene_window *self, char *const *paths, size_t count) {
    app_error error;
    shell_dismiss_error(&self->app);
    if (self->doc && count == 1 && is_environment(paths[0])) {
        if (params_set(&option_params, &self->doc->options, NULL, "env", paths[0], &error))
            scene_window_apply(self);
        else
            shell_report(&self->app, &error);
        return;
    }
    setup wanted;
    setup_init(&wanted);
    wanted.given = lasting_flags(self);
    options_overlay(&wanted.options, &self->flags, wanted.given);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = is_environment(paths[i]) ? params_set(&option_params, &wanted.options, &wanted.given,
                                                   "env", paths[i], &error)
                                      : setup_add_input(&wanted, paths[i], &error);
    if (ok)
        scene_files_load(self, &wanted, paths, count);
    else
        shell_report(&self->app, &error);
    setup_free(&wanted);
}

static void show_document(scene_window *self, document *doc) {
    document_destroy(self->doc);
    self->doc = doc;
    self->light = doc->lights.count && doc->lights.count <= GIZMO_MAX_MARKERS ? doc->lights.items[0]
                                                                              : (pen_light_id){0};
    self->material = doc->materials.count ? doc->materials.items[0] : (pen_material_id){0};
    self->dragging_light = false;
    self->app.preparing = true;
    self->metering = !doc->exposure_chosen;
    self->player = (playback)PLAYBACK_INIT;
    /* What is left if the camera that was asked for cannot be had. */
    self->accepted = doc->options;
    render_options defaults;
    options_init(&defaults);
    params_copy(&option_params, &self->accepted, &defaults,
                controls_group(&option_params, "Camera"));
    scene_window_apply(self);
    self->opening_camera = self->camera;
    window_set_title(&self->app.win, doc->name);
    if (doc->warnings.count)
        snprintf(self->app.status, sizeof self->app.status, "%zu warning%s: see the Scene tab",
                 doc->warnings.count, doc->warnings.count == 1 ? "" : "s");
}

bool scene_files_update(scene_window *self) {
    window *win = &self->app.win;
    if (win->dropped.count)
        open_files(self, win->dropped.items, win->dropped.count);
    window_clear_dropped(win);

    document *doc = self->loading;
    win->damaged |= doc && (doc->loaded || doc->progress != self->shown_progress);
    self->shown_progress = doc ? doc->progress : -1;
    if (!doc || !doc->loaded)
        return false;
    app_error error;
    bool ok = document_finish(doc, &error);
    self->loading = NULL;
    if (ok && !doc->cancelled) {
        show_document(self, doc);
        return true;
    }
    if (!doc->cancelled)
        shell_report(&self->app, &error);
    document_destroy(doc);
    return false;
}

static void open_chosen(void *user, const char *path) {
    char *paths[] = {(char *)path};
    open_files(user, paths, 1);
}

static void save_chosen(void *user, const char *path) {
    scene_window *self = user;
    app_error error;
    if (stage_save(self->doc->shown, &self->doc->options, path, &error))
        snprintf(self->app.status, sizeof self->app.status, "Saved %.900s", path);
    else
        shell_report(&self->app, &error);
}

void scene_files_buttons(scene_window *self) {
    shell *app = &self->app;
    if (ui_button("Open", 0, false) || ui_shortcut(GLFW_KEY_O, true))
        file_dialog_open(&app->dialog, &(file_request){"Open a model, scene or environment",
                                                       openable, NULL, open_chosen, self});
    if (ui_hovered())
        app->hint = "Open a glTF, GLB, OBJ, scene or environment file (Ctrl+O)";
    if (!self->doc)
        return;
    ui_same_line();
    if (ui_button("Save scene", 0, false) || ui_shortcut(GLFW_KEY_S, true))
        file_dialog_open(&app->dialog, &(file_request){"Save the scene", savable, "scene.json",
                                                       save_chosen, self});
    if (ui_hovered())
        app->hint = "Save a scene file, which `penumbra render` draws as it is here (Ctrl+S)";
}
