#include "scene_files.h"

#include "light_editing.h"
#include "object_editing.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <string.h>

static const char *const scene_extensions[] = {".json", NULL};

/* ---- Opening ---- */

void scene_files_load(workspace *self, setup *wanted, char *const *paths, size_t count) {
    char name[sizeof self->doc->name] = "Showcase";
    if (count) {
        const char *slash = strrchr(paths[0], '/');
        snprintf(name, sizeof name, count > 1 ? "%.200s and %zu more" : "%.200s",
                 slash ? slash + 1 : paths[0], count - 1);
        file_dialog_start_beside(&self->app.dialog, paths[0]);
    }
    app_error error;
    document_destroy(self->loading);
    self->loading = document_begin(wanted, name, &error);
    if (!self->loading)
        shell_report(&self->app, &error);
}

/* The command line's flags hold for later files too, but for those that describe the first. */
static param_set lasting_flags(const workspace *self) {
    static const char *const passing[] = {"light", "scene", "variant", "animation", "time"};
    param_set lasting = self->flags_given;
    for (size_t i = 0; i < APP_COUNT_OF(passing); i++)
        lasting &= ~params_bit(&option_params, passing[i]);
    return lasting & ~params_group(&option_params, "Camera");
}

static bool is_environment(const char *path) {
    return file_has_use(path, PEN_FILES_ENVIRONMENT) && !file_has_use(path, PEN_FILES_TEXTURE);
}

static void open_files(workspace *self, char *const *paths, size_t count) {
    app_error error;
    shell_dismiss_error(&self->app);
    if (self->edit && count == 1 && is_environment(paths[0])) {
        history_end_step(&self->edit->past);
        if (params_set(&option_params, &self->edit->options, NULL, "env", paths[0], &error))
            workspace_commit(self);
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

static void count_warnings(workspace *self) {
    size_t count = self->doc->warnings.count;
    if (count)
        snprintf(self->app.status, sizeof self->app.status, "%zu warning%s: see the Scene tab",
                 count, count == 1 ? "" : "s");
}

static void show_loaded(workspace *self) {
    document_destroy(self->doc);
    self->doc = self->loading;
    self->loading = NULL;
    editor *edit = self->edit = &self->doc->edit;
    if (edit->lights.count && edit->lights.count <= GIZMO_MAX_MARKERS)
        editor_choose_light(edit, edit->lights.items[0]);
    self->material = edit->materials.count ? edit->materials.items[0] : (pen_material_id){0};
    self->holds_marker = false;
    self->wanted_pick = self->begun_pick = PICK_NONE;
    self->app.preparing = true;
    self->holds_exposure = !self->doc->exposure_chosen;
    self->player = (playback)PLAYBACK_INIT;
    workspace_apply(self);
    count_warnings(self);
}

static void open_chosen(void *user, const char *path) {
    char *paths[] = {(char *)path};
    open_files(user, paths, 1);
}

/* ---- Adding a model ---- */

static bool is_adding(const workspace *self) {
    return self->doc && !self->edit;
}

static void add_chosen(void *user, const char *path) {
    workspace *self = user;
    shell_dismiss_error(&self->app);
    if (workspace_check(self, document_begin_adding(self->doc, path, &self->error)))
        self->edit = NULL;
}

void scene_files_ask_for_model(workspace *self) {
    file_dialog_open(&self->app.dialog,
                     &(file_request){"Add a model", PEN_FILES_MODEL, NULL, NULL, add_chosen, self});
}

static void finish_adding(workspace *self) {
    document *doc = self->doc;
    bool ok = document_finish(doc, &self->error), cancelled = doc->cancelled;
    doc->cancelled = false; /* environments load through the same hooks */
    self->edit = &doc->edit;
    if (ok) {
        self->tab = TAB_SCENE;
        workspace_apply(self);
        if (editor_has_placement(self->edit) && !editor_sees_chosen(self->edit))
            workspace_check(self, editor_frame_chosen(self->edit, &self->error));
        count_warnings(self);
    } else if (!cancelled) {
        shell_report(&self->app, &self->error);
    }
}

/* ---- Saving, and the question ---- */

static bool has_unsaved_work(const workspace *self) {
    return self->edit && !history_is_saved(&self->edit->past);
}

static void go_on(workspace *self) {
    if (self->waiting == STEP_QUIT)
        self->app.closed = true;
    else if (self->waiting == STEP_REPLACE)
        show_loaded(self);
    self->waiting = STEP_NONE;
}

static void turn_back(workspace *self) {
    if (self->waiting == STEP_REPLACE) {
        document_destroy(self->loading);
        self->loading = NULL;
    }
    self->waiting = STEP_NONE;
}

static void take_step(workspace *self, risky_step step) {
    self->waiting = step;
    if (!has_unsaved_work(self))
        go_on(self);
}

static void save_chosen(void *user, const char *path) {
    workspace *self = user;
    if (!workspace_check(self, editor_save(self->edit, path, &self->error))) {
        turn_back(self);
        return;
    }
    snprintf(self->app.status, sizeof self->app.status, "Saved %.900s", path);
    if (path != self->doc->saved_path)
        snprintf(self->doc->saved_path, sizeof self->doc->saved_path, "%s", path);
    go_on(self);
}

static void ask_where_to_save(workspace *self) {
    const char *saved = self->doc->saved_path, *name = self->doc->name;
    if (*saved) {
        file_dialog_start_beside(&self->app.dialog, saved);
        name = strrchr(saved, '/') + 1;
    }
    file_dialog_open(&self->app.dialog,
                     &(file_request){"Save the scene", 0, scene_extensions,
                                     app_has_extension(name, ".json") ? name : "scene.json",
                                     save_chosen, self});
}

/* A file that was only opened may be written by hand, so the first save always asks. */
static void save(workspace *self) {
    if (*self->doc->saved_path)
        save_chosen(self, self->doc->saved_path);
    else
        ask_where_to_save(self);
}

void scene_files_quit(workspace *self) {
    if (is_adding(self)) {
        self->doc->cancelled = true;
        finish_adding(self);
    }
    take_step(self, STEP_QUIT);
}

void scene_files_show_question(workspace *self) {
    if (self->edit)
        window_set_title(&self->app.win, self->doc->name, has_unsaved_work(self));
    /* Cancelling the file dialog leads back here. */
    if (!self->waiting || self->app.dialog.open || !ui_begin_dialog("question", ui_px(400)))
        return;
    ui_text("Save your changes?", UI_TITLE);
    ui_paragraph(self->waiting == STEP_QUIT ? "Quitting loses the edits that are not saved."
                                            : "The new scene takes the place of this one, whose "
                                              "edits are not saved.",
                 UI_DIM);
    ui_gap();
    int clicked =
        ui_button_row(PARAM_CHOICES("Save (Enter)", "Discard (Ctrl+D)", "Cancel (Esc)"), 3, 0);
    bool saves = clicked == 0 || ui_key_pressed(GLFW_KEY_ENTER);
    bool discard = clicked == 1 || (ui_key_pressed(GLFW_KEY_D) && ui_control_held());
    bool cancel = clicked == 2 || ui_key_pressed(GLFW_KEY_ESCAPE);
    ui_end_dialog(saves || discard || cancel);
    if (saves)
        save(self);
    else if (discard)
        go_on(self);
    else if (cancel)
        turn_back(self);
}

/* ---- In every frame ---- */

/* The question comes once the load has worked, so it covers the edits made meanwhile. */
static bool finish_loading(workspace *self) {
    document *doc = self->loading;
    bool ok = document_finish(doc, &self->error);
    if (ok && !doc->cancelled) {
        take_step(self, STEP_REPLACE);
        return true;
    }
    if (!doc->cancelled)
        shell_report(&self->app, &self->error);
    document_destroy(doc);
    self->loading = NULL;
    return false;
}

document *scene_files_under_way(const workspace *self) {
    return is_adding(self) ? self->doc : self->waiting ? NULL : self->loading;
}

bool scene_files_update(workspace *self) {
    window *win = &self->app.win;
    /* A dialog acts on the scene that it was opened for. */
    if (self->waiting || self->app.dialog.open)
        return false;
    if (win->dropped.count && !is_adding(self)) {
        open_files(self, win->dropped.items, win->dropped.count);
        window_clear_dropped(win);
    }
    document *doc = scene_files_under_way(self);
    win->damaged |= doc && (doc->loaded || doc->progress != self->shown_progress);
    self->shown_progress = doc ? doc->progress : -1;
    if (!doc || !doc->loaded)
        return false;
    if (doc == self->loading)
        return finish_loading(self);
    finish_adding(self);
    return true;
}

void scene_files_buttons(workspace *self) {
    if (is_adding(self))
        return;
    if (ui_button("Open", 0, false) || ui_shortcut(GLFW_KEY_O, true))
        file_dialog_open(&self->app.dialog,
                         &(file_request){"Open a model, scene or environment",
                                         PEN_FILES_MODEL | PEN_FILES_ENVIRONMENT, scene_extensions,
                                         NULL, open_chosen, self});
    workspace_hint(self, "Open a model, a scene file or an environment (Ctrl+O)");
    if (!self->edit)
        return;
    ui_same_line();
    bool s = ui_shortcut(GLFW_KEY_S, true);
    if (ui_button("Save scene", 0, false) || (s && ui_shift_held()))
        ask_where_to_save(self);
    else if (s)
        save(self);
    workspace_hint(self, "Save a scene file, which `penumbra render` draws as it is here (Ctrl+S; "
                         "with Shift, under a new name)");
    if (ui_shortcut(GLFW_KEY_I, true))
        scene_files_ask_for_model(self);
}
