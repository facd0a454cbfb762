/* The state of `penumbra view`, which its files share. */
#ifndef VIEWER_SCENE_WINDOW_H
#define VIEWER_SCENE_WINDOW_H

#include "controls.h"
#include "document.h"
#include "gizmos.h"
#include "playback.h"
#include "shell.h"

enum { TAB_LIGHTS, TAB_MATERIALS, TAB_PICTURE, TAB_SCENE, TAB_STATISTICS, TAB_COUNT };

typedef struct scene_window {
    shell app;
    document *doc, *loading; /* either may be NULL */
    render_options flags;    /* those of the command line, for files that are opened later */
    param_set flags_given;
    float shown_progress;

    /* doc->options say what is shown. These are the last that worked, and their camera. */
    render_options accepted;
    pen_camera_desc camera, opening_camera;
    bool changed;  /* since the last frame began */
    bool refining; /* more frames would improve the picture */
    bool metering; /* the exposure is fixed once the first full frame has measured it */

    playback player;
    double played_to;
    gizmos shapes;
    bool markers_shown, dragging_light;
    pen_light_id light;
    pen_material_id material;
    int tab;
} scene_window;

/* ---- scene_window.c ---- */

pen_scene *scene_window_scene(const scene_window *self);
/* Call after any change to doc->options or the scene. Options that fail are taken back. */
void scene_window_apply(scene_window *self);
void scene_window_move_camera(scene_window *self, const pen_camera_desc *camera);
void scene_window_frame(scene_window *self);
void scene_window_toggle_playback(scene_window *self);
/* True for PEN_OK; any other result is reported. */
bool scene_window_check(scene_window *self, pen_result result);
control_set scene_window_controls(scene_window *self, const param_table *table, void *values);

/* ---- scene_files.c ---- */

/* Takes over `wanted`, and loads it while the present scene stays on show. */
void scene_files_load(scene_window *self, setup *wanted, char *const *paths, size_t count);
/* Opens what was dropped, and shows what has finished loading: true if there is a new scene. */
bool scene_files_update(scene_window *self);
void scene_files_buttons(scene_window *self);

/* ---- scene_view.c, and a file for each tab ---- */

void scene_view(scene_window *self);
void tab_lights(scene_window *self);
void tab_materials(scene_window *self);
void tab_picture(scene_window *self);
void tab_scene(scene_window *self);

#endif
