/* The two things that the window shows. Each takes its command's arguments, and returns an
 * EXIT_* status. */
#ifndef VIEWER_PROGRAMS_H
#define VIEWER_PROGRAMS_H

#include "commands.h"

int run_scene_window(int argc, char **argv, app_error *error);
int run_lab_window(int argc, char **argv, app_error *error);

#endif
