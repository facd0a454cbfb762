#include "import/disk.h"

#include "base/parallel.h"
#include "import/names.h"
#include "import/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static pen_result system_error(void) {
    return pen_fail(PEN_ERROR_IO, "%s", strerror(errno));
}

static pen_result check_kind(const struct stat *status) {
    if (!S_ISREG(status->st_mode))
        return pen_fail(PEN_ERROR_IO, "it is %s, not a regular file",
                        S_ISDIR(status->st_mode) ? "a folder" : "a pipe, a socket or a device");
    if ((uint64_t)status->st_size > PEN_LARGEST_FILE)
        return pen_fail(PEN_ERROR_LIMIT, "it has %llu bytes, and the limit is %llu",
                        (unsigned long long)status->st_size, (unsigned long long)PEN_LARGEST_FILE);
    return PEN_OK;
}

enum { PIECE_SIZE = 1 << 24, SHRANK = -1 };

typedef struct reading {
    int file;
    pen_bytes bytes;
    atomic_int error; /* an errno value, or SHRANK */
} reading;

/* Most of the time goes on fresh memory, which all cores can fault in at once. */
static void read_piece(void *context, size_t index) {
    reading *in = context;
    size_t at = index * PIECE_SIZE, end = PEN_MIN(at + PIECE_SIZE, in->bytes.size);
    while (at < end && !in->error && !pen_is_cancelled()) {
        ssize_t got = pread(in->file, in->bytes.data + at, end - at, (off_t)at);
        if (got > 0)
            at += (size_t)got;
        else if (!got || errno != EINTR)
            in->error = got ? errno : SHRANK;
    }
}

static pen_result read_open_file(int file, pen_bytes *bytes) {
    struct stat status;
    if (fstat(file, &status))
        return system_error();
    PEN_TRY(check_kind(&status));
    size_t size = (size_t)status.st_size;
    reading in = {.file = file, .bytes = {pen_calloc_dense(size + 1, 1), size}};
    if (!in.bytes.data)
        return pen_out_of_memory();
    pen_parallel_for(pen_divide_up(size, PIECE_SIZE), read_piece, &in);
    pen_result result = pen_check_cancelled();
    if (!result && in.error)
        result = pen_fail(PEN_ERROR_IO, "%s",
                          in.error == SHRANK ? "it shrank while it was read" : strerror(in.error));
    if (result) {
        free(in.bytes.data);
        return result;
    }
    *bytes = in.bytes;
    return PEN_OK;
}

pen_result pen_disk_read(const char *path, pen_bytes *bytes, bool *missing) {
    struct stat status;
    if (stat(path, &status)) {
        *missing = errno != EACCES;
        return system_error();
    }
    *missing = false;
    PEN_TRY(check_kind(&status)); /* before opening, which can itself disturb a device */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return system_error();
    pen_result result = read_open_file(file, bytes);
    close(file);
    return result;
}

/* A key is a folder's path and an entry's folded name. The path alone marks it as listed. */
struct pen_folders {
    pen_names keys;
    PEN_ARRAY(char *) entries; /* for each key, the true name; NULL if several share it */
};

enum { KEY_SIZE = PATH_MAX + 3 * NAME_MAX + 1 };

static const char *make_key(char key[KEY_SIZE], const char *folder, const char *name) {
    pen_text_fold(stpcpy(key, folder), name);
    return key;
}

static pen_result remember(pen_folders *folders, const char *folder, const char *name) {
    char key[KEY_SIZE];
    uint32_t index;
    PEN_TRY(PEN_RESERVE(folders->entries, folders->entries.count + 1));
    PEN_TRY(pen_names_add(&folders->keys, make_key(key, folder, name), &index));
    char **entry = &folders->entries.items[index];
    if (index < folders->entries.count) {
        free(*entry);
        *entry = NULL;
        return PEN_OK;
    }
    folders->entries.count++;
    *entry = strdup(name);
    return *entry ? PEN_OK : pen_out_of_memory();
}

static pen_result list_once(pen_folders *folders, const char *folder) {
    if (pen_names_find(&folders->keys, folder) != PEN_INDEX_NONE)
        return PEN_OK;
    pen_result result = remember(folders, folder, "");
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing)
        return result;
    for (const struct dirent *entry; !result && (entry = readdir(listing));)
        result = remember(folders, folder, entry->d_name);
    closedir(listing);
    return result;
}

/* Appends to a folder's path the entry that `name` stands for. */
static pen_result append_entry(pen_folders *folders, char folder[PATH_MAX], const char *name,
                               bool *found) {
    char key[KEY_SIZE];
    size_t length = strlen(folder), room = PATH_MAX - length;
    *found = (size_t)snprintf(folder + length, room, "%s", name) < room && !access(folder, F_OK);
    if (*found || strlen(name) > NAME_MAX)
        return PEN_OK;
    folder[length] = '\0';
    PEN_TRY(list_once(folders, folder));
    uint32_t index = pen_names_find(&folders->keys, make_key(key, folder, name));
    if (index == PEN_INDEX_NONE)
        return PEN_OK;
    const char *entry = folders->entries.items[index];
    if (!entry)
        return pen_fail(PEN_ERROR_IO, "several files differ from \"%s\" only in letter case", name);
    *found = (size_t)snprintf(folder + length, room, "%s", entry) < room;
    return PEN_OK;
}

pen_result pen_folders_respell(pen_folders **folders, char path[PATH_MAX], bool *found) {
    if (!*folders && !(*folders = calloc(1, sizeof **folders)))
        return pen_out_of_memory();
    char parts[PATH_MAX], *rest = NULL;
    snprintf(parts, sizeof parts, "%s", path);
    path[path[0] == '/'] = '\0';
    *found = false;
    for (char *part = strtok_r(parts, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        size_t length = strlen(path);
        if (*found)
            snprintf(path + length, PATH_MAX - length, "/");
        PEN_TRY(append_entry(*folders, path, part, found));
        if (!*found)
            break;
    }
    return PEN_OK;
}

void pen_folders_free(pen_folders *folders) {
    if (!folders)
        return;
    for (size_t i = 0; i < folders->entries.count; i++)
        free(folders->entries.items[i]);
    free(folders->entries.items);
    pen_names_release(&folders->keys);
    free(folders);
}
