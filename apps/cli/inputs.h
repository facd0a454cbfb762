/* The files that a picture is made from, as they were when they were read. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "app.h"

typedef struct input_file {
    char *path;
    uint64_t digest; /* 0: it was looked for, and could not be read */
    int given;       /* how much of the path the user spelt; a model named the rest */
} input_file;

typedef APP_LIST(input_file) input_list;

/* Copies the path. */
bool inputs_add(input_list *files, input_file file, app_error *error);
/* Leaves the list empty. */
void inputs_free(input_list *files);

bool input_is_unchanged(const char *path, uint64_t digest);
bool inputs_are_unchanged(const input_list *files);

#endif
