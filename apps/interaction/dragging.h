/* What dragging a marker does to the scene. */
#ifndef DRAGGING_H
#define DRAGGING_H

#include "gizmos.h"

/* Begins a drag, which is one step of the history. A light's marker chooses that light. */
void drag_begin(editor *edit, const gizmo_marker *marker);
/* The distances share one unit, with y downwards. A light that is moved keeps shining at its
 * target, or `with_target` takes that along. */
bool drag_marker(editor *edit, gizmo_kind kind, double dx, double dy, double view_height,
                 bool with_target, app_error *error);

#endif
