/* Finds the files that a model names, however its exporter spelt them. */
#include "import/confine.h"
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
    pen_file_role role;
    pen_bytes *bytes;
    char path[PATH_MAX];
    char failure[1024]; /* that of the path as it was named, not of a guess */
    bool guessing;
    bool over; /* found, or failed for a better reason than absence */
    pen_result result;
} search;

static pen_result read_from_host(const pen_load_desc *desc, const char *path, pen_bytes *bytes,
                                 bool *missing) {
    const void *lent = NULL;
    size_t size = 0;
    *missing = true;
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

/* *missing tells that there was nothing to read, or nothing that may be. */
static pen_result read_file(const pen_import *import, const char *path, pen_file_role role,
                            pen_bytes *bytes, bool *missing) {
    const pen_load_desc *desc = &import->desc;
    char checked[PATH_MAX];
    *missing = true;
    PEN_TRY(pen_confine_check(import, path, role, checked));
    pen_result result = desc->read ? read_from_host(desc, path, bytes, missing)
                                   : pen_disk_read(checked, bytes, missing);
    if (desc->dependency)
        desc->dependency(desc->user, path, result ? NULL : bytes->data, result ? 0 : bytes->size);
    return result;
}

pen_result pen_import_read_exactly(const pen_import *import, const char *path, pen_bytes *bytes,
                                   bool *missing) {
    return read_file(import, path, PEN_ROLE_GIVEN, bytes, missing);
}

/* Whether it found a file to read, or to fail on, under another spelling. */
static bool try_respelt(search *hunt) {
    char checked[PATH_MAX];
    bool found = false, missing = true;
    pen_result failure = pen_folders_respell(&hunt->import->folders, hunt->path, &found);
    if (failure) {
        hunt->result = failure;
        return !pen_confine_check(hunt->import, hunt->path, hunt->role, checked);
    }
    if (found)
        hunt->result = read_file(hunt->import, hunt->path, hunt->role, hunt->bytes, &missing);
    return !missing;
}

static void try_path(search *hunt, const char *neighbour, const char *prefix, const char *name) {
    const char *slash = strrchr(neighbour, '/');
    int folder = slash ? (int)(slash - neighbour) + 1 : 0;
    if (hunt->over ||
        snprintf(hunt->path, PATH_MAX, "%.*s%s%s", folder, neighbour, prefix, name) >= PATH_MAX)
        return;
    bool on_disk = !hunt->import->desc.read, missing;
    if (!on_disk)
        pen_path_simplify(hunt->path);
    hunt->result = read_file(hunt->import, hunt->path, hunt->role, hunt->bytes, &missing);
    char checked[PATH_MAX];
    bool refused = missing && pen_confine_check(hunt->import, hunt->path, hunt->role, checked);
    if (missing && (!*hunt->failure || (!hunt->guessing && refused)))
        snprintf(hunt->failure, sizeof hunt->failure, "%s", pen_last_error());
    hunt->over = !missing || (on_disk && try_respelt(hunt));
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
    hunt->guessing = true;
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
    if (!hunt->over && *hunt->failure)
        return pen_fail(PEN_ERROR_IO, "%s", hunt->failure);
    return hunt->result;
}

static pen_result read_named(pen_import *import, const char *reference, const char *named_by,
                             pen_file_role role, pen_bytes *bytes, char **path) {
    search hunt = {
        .import = import,
        .neighbours = {named_by ? named_by : import->name, named_by ? import->name : NULL},
        .role = role,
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

pen_result pen_import_read(pen_import *import, const char *reference, const char *named_by,
                           pen_bytes *bytes, char **path) {
    return read_named(import, reference, named_by, PEN_ROLE_PART, bytes, path);
}

pen_result pen_import_read_image(pen_import *import, const char *reference, const char *named_by,
                                 pen_bytes *bytes, char **path) {
    return read_named(import, reference, named_by, PEN_ROLE_IMAGE, bytes, path);
}
