/* Text files as editors save them, and the paths in them. */
#ifndef APP_TEXT_FILE_H
#define APP_TEXT_FILE_H

#include "app.h"

/* UTF-8 with no byte order mark, and a terminator after `size` bytes. Free `bytes`. */
typedef struct text_file {
    char *bytes;
    size_t size;
} text_file;

/* Reads UTF-8, or UTF-16 that has a byte order mark. The path "-" is standard input. */
bool text_file_read(const char *path, size_t size_limit, text_file *text, app_error *error);

/* Rewrites a path that `file` names so that it holds from the working folder. */
bool path_resolve(const char *file, char *path, size_t capacity, app_error *error);
/* The other way round: how `file` should name the path. The caller frees it; NULL on failure. */
char *path_relative_to(const char *file, const char *path);

#endif
