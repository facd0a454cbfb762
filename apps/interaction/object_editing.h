/* Choosing, moving, turning and hiding objects and models, and adding and removing models. Each
 * edit can be undone. */
#ifndef OBJECT_EDITING_H
#define OBJECT_EDITING_H

#include "editor.h"

/* Over placement. */
extern const param_table placement_params;

/* Chooses nothing for a null id, or a part of the showcase. */
void editor_choose_object(editor *edit, pen_instance_id instance);
void editor_choose_model(editor *edit, size_t model);
/* As a click does: first the object, and if that is chosen already, its whole model. */
void editor_click_object(editor *edit, pen_instance_id instance);
/* Measures what is chosen anew, if the time or an undo has moved it. */
void editor_follow_pose(editor *edit);
/* Whether an object or a model is chosen; edit->chosen.place then tells where it stands. */
bool editor_has_placement(const editor *edit);
bool editor_place(editor *edit, const placement *place, app_error *error);
/* About the camera's up, through the pivot. */
bool editor_turn(editor *edit, float angle, app_error *error);

/* These two need a placement, and are no edits. The second tells whether the pivot is in the view,
 * and the camera outside of what is chosen. */
bool editor_frame_chosen(editor *edit, app_error *error);
bool editor_sees_chosen(const editor *edit);

/* Loads it where its own file puts it, and chooses it. */
bool editor_add_model(editor *edit, const char *path, app_error *error);
bool editor_remove_model(editor *edit, size_t model, app_error *error);

#endif
