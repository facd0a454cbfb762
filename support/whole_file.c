#include "whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_NAME_ATTEMPTS = 10000, NO_UNNAMED_FILES = -1 };

typedef struct content {
    const pen_file_part *parts;
    size_t count;
    const struct stat *earlier; /* the regular file that it replaces, or NULL */
} content;

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Unlike realpath(), this follows a link whose target does not exist yet. */
static int follow_links(const char *path, char target[PATH_MAX]) {
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return ENAMETOOLONG;
    for (int i = 0; i < MOST_LINKS; i++) {
        char link[PATH_MAX];
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length <= 0)
            return 0;
        link[length] = '\0';
        int kept = link[0] == '/' ? 0 : folder_length(target);
        if (kept + length >= PATH_MAX)
            return ENAMETOOLONG;
        memcpy(target + kept, link, (size_t)length + 1);
    }
    return ELOOP;
}

static int write_all(int file, const char *data, size_t size) {
    while (size) {
        ssize_t written = write(file, data, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return written ? errno : EIO;
        data += written;
        size -= (size_t)written;
    }
    return 0;
}

/* Closing is checked, since network file systems report a full disk only then. */
static int fill_and_close(int file, const content *what) {
    if (file < 0)
        return errno;
    int error = 0;
    for (size_t i = 0; i < what->count && !error; i++)
        error = write_all(file, what->parts[i].data, what->parts[i].size);
    if (what->earlier)
        fchmod(file, what->earlier->st_mode & 0777); /* some file systems have no permissions */
    if (close(file) && !error)
        error = errno;
    return error;
}

static bool name_temporary(char name[PATH_MAX], const char *target, int attempt) {
    errno = ENAMETOOLONG;
    return snprintf(name, PATH_MAX, "%.*s.penumbra-%ld-%d.tmp", folder_length(target), target,
                    (long)getpid(), attempt) < PATH_MAX;
}

static int move_or_remove(const char *temporary, const char *target, int error) {
    if (!error && rename(temporary, target))
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

#if defined(O_TMPFILE) && !defined(__EMSCRIPTEN__)
static int link_into_place(int file, const char *target) {
    char unnamed[32], temporary[PATH_MAX];
    snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", file);
    if (!linkat(AT_FDCWD, unnamed, AT_FDCWD, target, AT_SYMLINK_FOLLOW))
        return 0;
    for (int attempt = 0; errno == EEXIST && attempt < MOST_NAME_ATTEMPTS; attempt++)
        if (name_temporary(temporary, target, attempt) &&
            !linkat(AT_FDCWD, unnamed, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW))
            return move_or_remove(temporary, target, 0);
    return NO_UNNAMED_FILES;
}

/* A file that has no name until it is complete leaves nothing behind when the process is killed. */
static int write_unnamed(const char *target, const content *what) {
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(target), target);
    int file = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0)
        return NO_UNNAMED_FILES;
    int error = fill_and_close(fcntl(file, F_DUPFD_CLOEXEC, 0), what);
    if (!error)
        error = link_into_place(file, target);
    close(file);
    return error;
}
#else
#define write_unnamed(target, what) NO_UNNAMED_FILES
#endif

static int write_named(const char *target, const content *what) {
    char temporary[PATH_MAX];
    for (int attempt = 0; attempt < MOST_NAME_ATTEMPTS; attempt++) {
        if (!name_temporary(temporary, target, attempt))
            break;
        int file = open(temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
        if (file >= 0)
            return move_or_remove(temporary, target, fill_and_close(file, what));
        if (errno != EEXIST)
            break;
    }
    return errno;
}

int pen_write_whole_file(const char *path, const pen_file_part *parts, size_t count) {
    content what = {.parts = parts, .count = count};
    struct stat earlier;
    if (!stat(path, &earlier)) {
        if (!S_ISREG(earlier.st_mode))
            return fill_and_close(open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY), &what);
        if (access(path, W_OK))
            return errno;
        what.earlier = &earlier;
    }
    char target[PATH_MAX];
    int error = follow_links(path, target);
    if (!error)
        error = write_unnamed(target, &what);
    return error == NO_UNNAMED_FILES ? write_named(target, &what) : error;
}
