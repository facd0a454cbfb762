/* Opening, saving and quitting, and the question that comes before work is lost. */
#ifndef VIEWER_SCENE_FILES_H
#define VIEWER_SCENE_FILES_H

#include "workspace.h"

/* Takes over `wanted`, and loads it while the present scene stays on show. */
void scene_files_load(workspace *self, setup *wanted, char *const *paths, size_t count);
/* Opens what was dropped, and shows what has finished loading: true if there is a new scene. */
bool scene_files_update(workspace *self);
/* The document whose load the user is waiting for, or NULL. */
document *scene_files_under_way(const workspace *self);
void scene_files_buttons(workspace *self);
void scene_files_ask_for_model(workspace *self);
void scene_files_quit(workspace *self);
/* Call in every frame of the interface. It keeps the window's title up to date, too. */
void scene_files_show_question(workspace *self);

#endif
