#include "text_file.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_all(FILE *in, size_t size_limit, text_file *text, app_error *error) {
    enum { CHUNK = 1 << 16 };
    for (size_t capacity = 0; !feof(in);) {
        if (!app_reserve(&text->bytes, &capacity, text->size + CHUNK + 1, 1, error))
            return false;
        text->size += fread(text->bytes + text->size, 1, CHUNK, in);
        text->bytes[text->size] = 0;
        if (ferror(in))
            return app_fail_with(error, PEN_ERROR_IO, "%s", strerror(errno));
        if (text->size > size_limit)
            return app_fail_with(error, PEN_ERROR_LIMIT, "larger than the limit of %zu MiB",
                                 size_limit >> 20);
    }
    return true;
}

static bool convert_utf16(const char *encoding, text_file *text, app_error *error) {
    size_t in_left = text->size - 2, out_left = in_left / 2 * 3;
    char *converted = malloc(out_left + 1), *in = text->bytes + 2, *out = converted;
    if (!converted)
        return app_out_of_memory(error);
    iconv_t converter = iconv_open("UTF-8", encoding);
    bool opened = (intptr_t)converter != -1;
    bool ok = opened && iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
    if (opened)
        iconv_close(converter);
    size_t read = text->size - in_left;
    free(text->bytes);
    *out = 0;
    *text = (text_file){converted, (size_t)(out - converted)};
    return ok || app_fail(error, "not valid UTF-16 at byte %zu", read);
}

static bool decode(text_file *text, app_error *error) {
    if (text->size >= 2 && !memcmp(text->bytes, "\xff\xfe", 2))
        return convert_utf16("UTF-16LE", text, error);
    if (text->size >= 2 && !memcmp(text->bytes, "\xfe\xff", 2))
        return convert_utf16("UTF-16BE", text, error);
    if (text->size >= 3 && !memcmp(text->bytes, "\xef\xbb\xbf", 3))
        memmove(text->bytes, text->bytes + 3, (text->size -= 3) + 1);
    return !memchr(text->bytes, 0, text->size < 4 ? text->size : 4) ||
           app_fail(error, "not UTF-8 text, nor UTF-16 with a byte order mark");
}

bool text_file_read(const char *path, size_t size_limit, text_file *text, app_error *error) {
    *text = (text_file){0};
    FILE *in = strcmp(path, "-") != 0 ? fopen(path, "rb") : stdin;
    if (!in)
        return app_fail_with(error, PEN_ERROR_IO, "%s: %s", path, strerror(errno));
    bool ok = read_all(in, size_limit, text, error) && text->bytes && decode(text, error);
    if (in != stdin)
        fclose(in);
    if (ok)
        return true;
    free(text->bytes);
    *text = (text_file){0};
    return app_fail(error, "%s: %s", path, error->text);
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

static bool is_stream(const char *file) {
    return !strcmp(file, "/dev/stdin") || !strncmp(file, "/dev/fd/", strlen("/dev/fd/"));
}

bool path_resolve(const char *file, char *path, size_t capacity, app_error *error) {
    for (char *backslash = path; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    size_t folder =
        file && !is_stream(file) && *path && *path != '/' ? (size_t)folder_length(file) : 0;
    if (folder + strlen(path) >= capacity)
        return app_fail(error, "the path is longer than the limit of %zu bytes", capacity - 1);
    if (folder) {
        memmove(path + folder, path, strlen(path) + 1);
        memcpy(path, file, folder);
    }
    return true;
}

/* The folder of a path, with no links in it and a slash at its end. */
static bool real_folder(const char *path, char folder[PATH_MAX + 1]) {
    char typed[PATH_MAX];
    snprintf(typed, sizeof typed, "%.*s.", folder_length(path), path);
    if (!realpath(typed, folder))
        return false;
    if (folder[1])
        memcpy(folder + strlen(folder), "/", 2);
    return true;
}

char *path_relative_to(const char *file, const char *path) {
    char from[PATH_MAX + 1], to[PATH_MAX + 1], *relative = NULL;
    if (!real_folder(file, from) || !real_folder(path, to))
        return strdup(path);
    size_t shared = 0, size;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    FILE *out = open_memstream(&relative, &size);
    if (!out)
        return NULL;
    for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++)
        fputs("../", out);
    fprintf(out, "%s%s", to + shared, path + folder_length(path));
    fclose(out);
    return relative;
}
