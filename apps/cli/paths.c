#include "paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int path_folder_length(const char *path) {
    return (int)(path_name(path) - path);
}

bool path_go_up(char *real) {
    if (!real[0] || !real[1])
        return false;
    const int length = path_folder_length(real);
    real[length > 1 ? length - 1 : length] = 0;
    return true;
}

/* `links` counts those that may still be followed. */
static void walk(const char *path, char real[PATH_MAX], int *links) {
    if (*path == '/')
        memcpy(real, "/", 2);
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length == 2 && !strncmp(path, "..", 2)) {
            path_go_up(real);
        } else if (length > 1 || (length && *path != '.')) {
            const size_t end = strlen(real);
            snprintf(real + end, PATH_MAX - end, "%s%.*s", end > 1 ? "/" : "", (int)length, path);
            char target[PATH_MAX];
            const ssize_t size = *links ? readlink(real, target, sizeof target - 1) : 0;
            if (size > 0) {
                --*links;
                target[size] = real[end] = 0;
                walk(target, real, links);
            }
        }
    }
}

char *path_make_real(const char *path, char real[PATH_MAX]) {
    int links = MOST_LINKS;
    if (*path != '/' && !getcwd(real, PATH_MAX))
        memcpy(real, "/", 2);
    walk(path, real, &links);
    return real;
}

char *path_real_folder(const char *path, char real[PATH_MAX]) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", path_folder_length(path), path);
    return path_make_real(folder, real);
}

bool path_is_within(const char *path, const char *folder) {
    char inner[PATH_MAX], outer[PATH_MAX];
    path_make_real(path, inner);
    path_make_real(folder, outer);
    while (strcmp(inner, outer) != 0)
        if (!path_go_up(inner))
            return false;
    return true;
}
