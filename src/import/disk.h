/* Reading from the file system, within a load's limits. */
#ifndef PEN_IMPORT_DISK_H
#define PEN_IMPORT_DISK_H

#include "import/import.h"

#include <limits.h>

#define PEN_LARGEST_FILE ((uint64_t)PEN_MIN(UINT32_MAX, SIZE_MAX / 2))

/* Reads a regular file. The message has the cause alone; *missing tells that there was nothing at
 * that path to read. */
pen_result pen_disk_read(const char *path, pen_bytes *bytes, bool *missing);

/* Remembers each folder's entries, so that it is listed once. It starts as NULL. */
typedef struct pen_folders pen_folders;

/* Respells a path as it is on disk, where its parts differ from existing entries in letter case or
 * in how accents are composed. *found tells whether there is such a file. Fails if there are two.
 */
pen_result pen_folders_respell(pen_folders **folders, char path[PATH_MAX], bool *found);
void pen_folders_free(pen_folders *folders);

#endif
