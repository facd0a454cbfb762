#include "import/confine.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

void pen_path_simplify(char *path) {
    char *start = path + (*path == '/'), *out = start, *floor = start;
    for (const char *part = start; *part; part += *part == '/') {
        size_t length = strcspn(part, "/");
        bool up = length == 2 && !strncmp(part, "..", 2);
        if (up && out > floor) {
            while (out > floor && *--out != '/')
                continue;
        } else if (length > 1 || (length && *part != '.')) {
            if (out > start)
                *out++ = '/';
            out = (char *)memmove(out, part, length) + length;
            floor = up ? out : floor;
        }
        part += length;
    }
    *out = '\0';
}

/* What follows the folder in the path, or NULL. Both are simplified; "" is the working folder. */
static const char *path_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    const char *rest = path + length;
    if (strncmp(path, folder, length) != 0 || (!length && *path == '/'))
        return NULL;
    if (length && folder[length - 1] != '/' && *rest && *rest++ != '/')
        return NULL;
    return !strcmp(rest, "..") || !strncmp(rest, "../", 3) ? NULL : rest;
}

/* The path has no links in it, so a link that is called "textures" does not count. */
static bool is_in_textures_beside(const char *path, const char *folder) {
    char parent[PATH_MAX + 4];
    snprintf(parent, sizeof parent, "%s%s..", folder, *folder ? "/" : "");
    pen_path_simplify(parent);
    const char *rest = path_within(path, parent);
    return rest && !strncasecmp(rest, "textures/", strlen("textures/"));
}

/* A host's callback is all there is to ask, so with one, paths count by their spelling. */
static bool resolve(const pen_import *import, const char *path, char resolved[PATH_MAX]) {
    if (!import->desc.read)
        return realpath(path, resolved) != NULL;
    if (snprintf(resolved, PATH_MAX, "%s", path) >= PATH_MAX)
        return false;
    pen_path_simplify(resolved);
    return true;
}

pen_result pen_confine_begin(pen_import *import) {
    const char *root = import->desc.asset_root, *slash = strrchr(import->name, '/');
    char folder[PATH_MAX], resolved[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - import->name) + 1 : 0,
             import->name);
    if (!resolve(import, root ? root : folder, resolved))
        return root ? pen_fail(PEN_ERROR_IO, "the asset root %s: %s", root, strerror(errno))
                    : PEN_OK; /* reading the model itself will say why */
    return (import->real_root = strdup(resolved)) ? PEN_OK : pen_out_of_memory();
}

static bool is_allowed(const pen_import *import, const char *resolved, pen_file_role role) {
    const char *root = import->real_root;
    if (!root)
        return false;
    if (import->desc.asset_root)
        return !strcmp(root, "/") || path_within(resolved, root);
    return path_within(resolved, root) ||
           (role == PEN_ROLE_IMAGE && is_in_textures_beside(resolved, root));
}

/* For a path that leads to nothing: its longest part that exists, resolved, and then the first name
 * that does not. False if that part is a broken link, which could point anywhere. */
static bool resolve_missing(const char *path, char resolved[PATH_MAX]) {
    char part[PATH_MAX + 2], real[PATH_MAX];
    snprintf(part, sizeof part, "%s%s", *path == '/' ? "/" : "./", path);
    struct stat status;
    const char *name = "";
    for (char *slash; lstat(part, &status) && (slash = strrchr(part, '/')) > part; name = slash + 1)
        *slash = '\0';
    return realpath(part, real) &&
           snprintf(resolved, PATH_MAX, "%s/%s/", real[1] ? real : "", name) < PATH_MAX;
}

pen_result pen_confine_check(const pen_import *import, const char *path, pen_file_role role,
                             char checked[PATH_MAX]) {
    const char *root = import->desc.asset_root;
    if (role == PEN_ROLE_GIVEN && !root)
        return snprintf(checked, PATH_MAX, "%s", path) < PATH_MAX
                   ? PEN_OK
                   : pen_fail(PEN_ERROR_IO, "the name is too long");
    if ((resolve(import, path, checked) ||
         (!import->desc.read && resolve_missing(path, checked))) &&
        is_allowed(import, checked, role))
        return PEN_OK;
    /* One message for both, so that a model cannot find out what exists outside. */
    if (root)
        return pen_fail(PEN_ERROR_IO, "it is missing, or outside the asset root %s (--asset-root)",
                        root);
    return pen_fail(PEN_ERROR_IO, "it is missing, or outside the model's folder; --asset-root DIR "
                                  "lets a model read all of DIR");
}
