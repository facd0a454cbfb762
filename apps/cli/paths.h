/* Paths, whichever way they are spelt. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include <limits.h>
#include <stdbool.h>

/* What follows the last slash. */
const char *path_name(const char *path);
/* The length of what comes before that. */
int path_folder_length(const char *path);

/* As realpath(), but the file, its folders and a link's target need not exist. Returns `real`. */
char *path_make_real(const char *path, char real[PATH_MAX]);
/* The same for the folder that the path is in. */
char *path_real_folder(const char *path, char real[PATH_MAX]);
/* Takes a real path to its folder. False at the root. */
bool path_go_up(char *real);

bool path_is_within(const char *path, const char *folder);

#endif
