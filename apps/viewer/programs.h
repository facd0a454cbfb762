/* The two things that the window shows. Each takes its command's arguments. */
#ifndef VIEWER_PROGRAMS_H
#define VIEWER_PROGRAMS_H

#include "app.h"

typedef enum exit_status { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 } exit_status;

exit_status run_scene_window(int argc, char **argv, app_error *error);
exit_status run_lab_window(int argc, char **argv, app_error *error);

#endif
