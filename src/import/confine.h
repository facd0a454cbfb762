/* Which files a load may read. A model may be a stranger's, and whatever it reads can be made to
 * show in its picture. */
#ifndef PEN_IMPORT_CONFINE_H
#define PEN_IMPORT_CONFINE_H

#include "import/import.h"

#include <limits.h>

typedef enum pen_file_role {
    PEN_ROLE_GIVEN, /* the caller named it */
    PEN_ROLE_PART,  /* a model names it */
    PEN_ROLE_IMAGE  /* a model names it, and it is only ever decoded as an image */
} pen_file_role;

/* Sets import->real_root. Fails if the desc's asset root does not exist. */
pen_result pen_confine_begin(pen_import *import);

/* Fails if the path, with its links followed, leads outside what may be read, and then tells
 * nothing of what is there. Otherwise `checked` receives the path to open, which may not exist. */
pen_result pen_confine_check(const pen_import *import, const char *path, pen_file_role role,
                             char checked[PATH_MAX]);

/* Removes "." and "..", by spelling alone. */
void pen_path_simplify(char *path);

#endif
