/* Finds the files that a model names, however its exporter spelt them. */
#include "import/disk.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* A path that does not exist here is also tried with only its last few parts. */
enum { MOST_KEPT_PARTS = 4 };
/* A small model could otherwise name one large file in any number of spellings. */
static const uint64_t MOST_BYTES_READ = UINT64_C(8) << 30;

typedef struct search {
    pen_import *import;
    const char *neighbours[2]; /* files in whose folders to look; the second may be NULL */
    pen_bytes *bytes;
    char path[PATH_MAX];
    bool over; /* found, or failed for a better reason than absence */
    pen_result result;
} search;

/* Removes "." and "..", which a host's callback would not expect. */
static void simplify(char *path) {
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

static bool is_spelt_within_root(const char *path, const char *asset_root) {
    char root[PATH_MAX], plain[PATH_MAX];
    snprintf(root, sizeof root, "%s", asset_root);
    snprintf(plain, sizeof plain, "%s", path);
    simplify(root);
    simplify(plain);
    const char *rest = plain + strlen(root);
    return pen_path_is_within(plain, root) && (*root || *plain != '/') &&
           !pen_path_is_within(rest + (*rest == '/'), "..");
}

static pen_result read_from_host(const pen_load_desc *desc, const char *path, pen_bytes *bytes,
                                 bool *missing) {
    const void *lent = NULL;
    size_t size = 0;
    *missing = true;
    if (desc->asset_root && !is_spelt_within_root(path, desc->asset_root))
        return pen_fail(PEN_ERROR_IO, "it is outside the asset root %s", desc->asset_root);
    if (desc->read(desc->user, path, &lent, &size) || (size && !lent))
        return pen_fail(PEN_ERROR_IO, "there is no such file among those supplied");
    *missing = false;
    if (size > PEN_LARGEST_FILE)
        return pen_fail(PEN_ERROR_LIMIT, "it is larger than 4 GiB");
    uint8_t *copy = malloc(size + 1);
    if (!copy)
        return pen_out_of_memory();
    if (size)
        memcpy(copy, lent, size);
    copy[size] = 0;
    *bytes = (pen_bytes){copy, size};
    return PEN_OK;
}

pen_result pen_import_read_exactly(const pen_import *import, const char *path, pen_bytes *bytes,
                                   bool *missing) {
    return import->desc.read ? read_from_host(&import->desc, path, bytes, missing)
                             : pen_disk_read(path, import->real_root, bytes, missing);
}

static void try_path(search *hunt, const char *neighbour, const char *prefix, const char *name) {
    const char *slash = strrchr(neighbour, '/');
    int folder = slash ? (int)(slash - neighbour) + 1 : 0;
    if (hunt->over ||
        snprintf(hunt->path, PATH_MAX, "%.*s%s%s", folder, neighbour, prefix, name) >= PATH_MAX)
        return;
    pen_import *import = hunt->import;
    if (import->desc.read)
        simplify(hunt->path);
    bool missing, respelt = false;
    hunt->result = pen_import_read_exactly(import, hunt->path, hunt->bytes, &missing);
    if (missing && !import->desc.read) {
        pen_result failure = pen_folders_respell(&import->folders, hunt->path, &respelt);
        if (failure) {
            hunt->result = failure;
            missing = false;
        } else if (respelt) {
            hunt->result = pen_import_read_exactly(import, hunt->path, hunt->bytes, &missing);
        }
    }
    hunt->over = !missing;
}

static void try_beside(search *hunt, const char *prefix, const char *name) {
    for (size_t i = 0; i < PEN_COUNT_OF(hunt->neighbours) && hunt->neighbours[i]; i++)
        try_path(hunt, hunt->neighbours[i], prefix, name);
}

static void try_as_spelt(search *hunt, const char *spelling) {
    if (*spelling == '/')
        try_path(hunt, "", "", spelling);
    else
        try_beside(hunt, "", spelling);
}

/* For a path from another machine, or files that were moved since. */
static void try_elsewhere(search *hunt, const char *spelling) {
    size_t slashes = 0;
    for (const char *c = spelling; *c; c++)
        slashes += *c == '/';
    const char *name = spelling;
    for (const char *slash; (slash = strchr(name, '/'));) {
        name = slash + 1;
        if (slashes-- <= MOST_KEPT_PARTS && *name)
            try_beside(hunt, "", name);
    }
    if (*name) {
        try_beside(hunt, "textures/", name);
        try_beside(hunt, "../textures/", name);
    }
}

/* A percent sign that starts no escape stays. */
static void decode_percents(char *out, const char *uri) {
    for (; *uri; uri++) {
        long code = 0;
        if (*uri == '%' && isxdigit((uint8_t)uri[1]) && isxdigit((uint8_t)uri[2]))
            code = strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
        *out++ = (char)(code ? code : *uri);
        uri += code ? 2 : 0;
    }
    *out = '\0';
}

static void turn_backslashes(char *path) {
    while ((path = strchr(path, '\\')))
        *path = '/';
}

static void look_for(search *hunt, const char *reference) {
    char decoded[PATH_MAX], literal[PATH_MAX];
    decode_percents(decoded, reference);
    snprintf(literal, sizeof literal, "%s", reference);
    turn_backslashes(decoded);
    turn_backslashes(literal);
    bool is_uri = hunt->import->names_are_uris;
    const char *spellings[] = {is_uri ? decoded : literal, is_uri ? literal : decoded};
    size_t count = strcmp(decoded, literal) ? 2 : 1;
    for (size_t i = 0; i < count; i++)
        try_as_spelt(hunt, spellings[i]);
    if (strchr(reference, '\\')) /* some unpackers leave backslashes in the names of files */
        try_as_spelt(hunt, reference);
    for (size_t i = 0; i < count; i++)
        try_elsewhere(hunt, spellings[i]);
}

static bool is_url(const char *reference) {
    size_t scheme = strcspn(reference, ":/\\");
    return scheme > 1 /* not a drive letter */ && !strncmp(reference + scheme, "://", 3);
}

static pen_result find_and_read(search *hunt, const char *reference) {
    if (!strncasecmp(reference, "file://", 7))
        reference += 7;
    if (hunt->import->bytes_read > MOST_BYTES_READ)
        return pen_fail(PEN_ERROR_LIMIT, "the files before it are already more than 8 GiB");
    if (is_url(reference))
        return pen_fail(PEN_ERROR_IO, "it is a URL, and those are never fetched");
    if (hunt->import->from_memory && !hunt->import->desc.read)
        return pen_fail(PEN_ERROR_IO, "a model in memory needs pen_load_desc.read for its files");
    hunt->result = pen_fail(PEN_ERROR_IO, "the name is empty or too long");
    if (*reference && strlen(reference) < PATH_MAX)
        look_for(hunt, reference);
    return hunt->result;
}

pen_result pen_import_read(pen_import *import, const char *reference, const char *named_by,
                           pen_bytes *bytes, char **path) {
    search hunt = {
        .import = import,
        .neighbours = {named_by ? named_by : import->name, named_by ? import->name : NULL},
        .bytes = bytes};
    *bytes = (pen_bytes){0};
    pen_result result = find_and_read(&hunt, reference);
    if (result)
        return pen_fail(result, "cannot read \"%.500s\": %s", reference, pen_last_error());
    import->bytes_read += bytes->size;
    if (path && !(*path = strdup(hunt.path))) {
        free(bytes->data);
        *bytes = (pen_bytes){0};
        return pen_out_of_memory();
    }
    return PEN_OK;
}
