/* The state of `penumbra view`, and the changes that its parts make to it. */
#ifndef VIEWER_WORKSPACE_H
#define VIEWER_WORKSPACE_H

#include "controls.h"
#include "document.h"
#include "gizmos.h"
#include "playback.h"
#include "shell.h"

enum { TAB_LIGHTS, TAB_MATERIALS, TAB_PICTURE, TAB_SCENE, TAB_STATISTICS, TAB_COUNT };

/* What would lose unsaved work, and so waits for the user's answer. */
typedef enum risky_step { STEP_NONE, STEP_QUIT, STEP_REPLACE } risky_step;

/* What the surface under a point of the view is wanted for. */
typedef enum pick_purpose { PICK_NONE, PICK_TO_CHOOSE, PICK_TO_AIM } pick_purpose;

typedef struct workspace {
    shell app;
    document *doc, *loading; /* either may be NULL */
    editor *edit;            /* the document's; NULL without one, and while it takes in a model */
    render_options flags;    /* those of the command line, for files that are opened later */
    param_set flags_given;
    float shown_progress;
    risky_step waiting;

    bool refining; /* more frames would improve the picture */
    /* Unless the user has chosen an exposure, it is measured once and held. */
    bool holds_exposure;
    playback player;
    double played_to, walked_to;

    gizmos shapes;
    bool markers_shown;
    bool holds_marker, has_dragged; /* since the last press in the view */
    gizmo_kind held;
    float pressed_at[2];
    pick_purpose wanted_pick, begun_pick;
    float pick_point[2];

    const param *browsed; /* the row whose file the dialog asks for */
    pen_material_id material;
    int tab;
    app_error error; /* for workspace_check() */
} workspace;

/* Takes what an editor's call gave, with `error` as its last argument, and reports a failure. */
bool workspace_check(workspace *self, bool ok);
/* Call one of these after a change to the editor's options: an edit, or a change of time or view.
 */
void workspace_commit(workspace *self);
void workspace_apply(workspace *self);
void workspace_move_camera(workspace *self, const pen_camera_desc *camera);
void workspace_frame(workspace *self);
/* Chooses the object, and its material too. `clicked`: as editor_click_object() does. */
void workspace_choose_object(workspace *self, pen_instance_id id, bool clicked);
control_set workspace_controls(workspace *self, const param_table *table, void *values);
/* Explains the last widget in the status bar, if the pointer is over it. */
void workspace_hint(workspace *self, const char *hint);

#endif
