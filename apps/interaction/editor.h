/* A stage under a user's hand: its options and camera, what is chosen in it, and its history.
 * light_editing.h and object_editing.h make the edits to the scene. */
#ifndef EDITOR_H
#define EDITOR_H

#include "history.h"
#include "stage.h"

typedef enum selection_kind {
    SELECTED_NOTHING,
    SELECTED_LIGHT,
    SELECTED_OBJECT,
    SELECTED_MODEL
} selection_kind;

/* Where an object or a model stands, as the panel shows it. */
typedef struct placement {
    float position[3]; /* of its pivot */
    float rotation[3]; /* radians about X, then Y, then Z */
    float scale;
    uint32_t hidden;
} placement;

typedef struct selection {
    selection_kind kind;
    pen_light_id light;
    size_t model, object, object_count; /* the stage's indices; a node may be several objects */
    pen_instance_id instance;           /* the one of them that was clicked */
    float time;                         /* of the pose in which the rest was measured */
    bool stale;
    placement place;
    float matrix[16]; /* its own move */
    float box[2][3];  /* around it before that move; the middle is its pivot */
} selection;

typedef struct editor {
    stage *shown;
    /* Change `options`, then call editor_commit_options() or editor_apply(). */
    render_options options, accepted, opening;
    pen_camera_desc camera;
    bool changed; /* set by whatever alters the picture, for the host to clear */
    selection chosen;
    history past;

    /* What is removed stays in the scene, unseen, so that undo finds it under the same id. These
     * lists leave it out. */
    APP_LIST(size_t) models;
    APP_LIST(pen_light_id) lights;
    APP_LIST(pen_material_id) materials;
    APP_LIST(pen_instance_id) instances;
    APP_LIST(pen_light_id) removed_lights;
    pen_scene_info info;
    char noted_env[PARAM_TEXT_MAX]; /* these two are for editor_take_new_light_level() */
    size_t noted_profiles;
} editor;

/* Takes over a loaded stage, also if it fails. */
bool editor_init(editor *edit, stage *shown, const render_options *options, app_error *error);
/* Accepts one that is zeroed. */
void editor_free(editor *edit);

static inline pen_scene *editor_scene(const editor *edit) {
    return stage_scene(edit->shown);
}

/* Lists the scene's content anew, after something was added or removed. */
bool editor_refresh(editor *edit, app_error *error);
bool editor_is_showcase(const editor *edit);

/* Brings the scene and the camera up to date. Options that fail are taken back. */
bool editor_apply(editor *edit, app_error *error);
/* The same, as an edit that can be undone. The size and the time are never part of one. */
bool editor_commit_options(editor *edit, app_error *error);

/* Whether, since the last call, the environment was replaced or the first IES profile came, or the
 * last went. Such light is in real units, and may be thousands of times what an exposure was
 * metered for. */
bool editor_take_new_light_level(editor *edit);
/* The rows of these options that have a bearing on the picture as it now is. */
param_set editor_options_in_use(const editor *edit, param_set rows);

/* Looking around is no edit: it is not undone, and is no work to lose. */
bool editor_move_camera(editor *edit, const pen_camera_desc *camera, app_error *error);
/* Back to the camera that the scene opened with, framed anew if it was framed. */
bool editor_reset_camera(editor *edit, app_error *error);

bool editor_set_material(editor *edit, pen_material_id id, const pen_material_desc *material,
                         app_error *error);

bool editor_undo(editor *edit, app_error *error);
bool editor_redo(editor *edit, app_error *error);
bool editor_save(editor *edit, const char *path, app_error *error);

#endif
