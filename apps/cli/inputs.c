#include "inputs.h"

#include "digest.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool inputs_add(input_list *files, input_file file, app_error *error) {
    if ((file.path = strdup(file.path)) && APP_PUSH(*files, error, file))
        return true;
    free(file.path);
    return app_out_of_memory(error);
}

void inputs_free(input_list *files) {
    for (size_t i = 0; i < files->count; i++)
        free(files->items[i].path);
    free(files->items);
    *files = (input_list){0};
}

bool input_is_unchanged(const char *path, uint64_t digest) {
    return digest ? digest_file(path) == digest : !digest_identity(path) || access(path, R_OK);
}

bool inputs_are_unchanged(const input_list *files) {
    for (size_t i = 0; i < files->count; i++)
        if (!input_is_unchanged(files->items[i].path, files->items[i].digest))
            return false;
    return true;
}
