/* The scene's picture, the markers over it, and what the pointer and the keys do there. */
#ifndef VIEWER_SCENE_VIEW_H
#define VIEWER_SCENE_VIEW_H

#include "workspace.h"

void scene_view(workspace *self);
/* Moves the camera by the keys that are held. True while any is. */
bool scene_view_walk(workspace *self, double now);
/* Begins the frame that a click has asked for; true if it did. */
bool scene_view_begin_pick(workspace *self);
void scene_view_finish_pick(workspace *self);

#endif
