/* The tabs of the scene's panel, a file each. */
#ifndef VIEWER_TABS_H
#define VIEWER_TABS_H

#include "workspace.h"

void tab_lights(workspace *self);
void tab_materials(workspace *self);
void tab_picture(workspace *self);
void tab_scene(workspace *self);

#endif
