/* The part of the Scene tab that lists models and objects, and edits the chosen one. */
#ifndef VIEWER_OBJECT_PANEL_H
#define VIEWER_OBJECT_PANEL_H

#include "workspace.h"

void object_panel(workspace *self);

#endif
