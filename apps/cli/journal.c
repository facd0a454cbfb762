#include "journal.h"

#include "digest.h"
#include "paths.h"
#include "text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <whole_file.h>

enum { CHECK_LENGTH = 17 /* 16 digits and the end of the line */, FIRST_COMPACTION = 1 << 18 };

/* ---- Lines ---- */

static void write_escaped(const char *path, FILE *out) {
    for (; *path; path++)
        if (strchr("\t\n%", *path))
            fprintf(out, "%%%02x", *path);
        else
            fputc(*path, out);
}

static void unescape(char *path) {
    char *out = path;
    for (; *path; path++) {
        const bool escaped = path[0] == '%' && path[1] && path[2];
        *out++ = (char)(escaped ? strtol((char[]){path[1], path[2], 0}, NULL, 16) : *path);
        path += escaped ? 2 : 0;
    }
    *out = 0;
}

char *journal_format_inputs(const char *output, const input_list *files) {
    char *text = NULL, *way = NULL, given[PATH_MAX];
    size_t size;
    FILE *out = open_memstream(&text, &size);
    bool ok = out != NULL;
    for (size_t i = 0; ok && i < files->count; i++) {
        const input_file *file = &files->items[i];
        if (!way || (int)strlen(given) != file->given ||
            strncmp(given, file->path, (size_t)file->given) != 0) {
            snprintf(given, sizeof given, "%.*s", file->given, file->path);
            free(way);
            ok = (way = path_relative_to(output, given)) != NULL;
        }
        fprintf(out, "%" PRIx64 "\t", file->digest);
        write_escaped(ok ? way : "", out);
        write_escaped(file->path + file->given, out);
        fputc('\t', out);
    }
    free(way);
    if (out && !fclose(out) && ok)
        return text;
    free(text);
    return NULL;
}

static bool is_whole(const char *line, ssize_t length) {
    return length > CHECK_LENGTH && line[length - 1] == '\n' &&
           strtoull(line + length - CHECK_LENGTH, NULL, 16) ==
               digest_bytes(line, (size_t)length - CHECK_LENGTH, 0);
}

static uint64_t name_key(const char *line) {
    return digest_bytes(line, strcspn(line, "\t"), 0);
}

static void index_rest(journal_index *index, char **line, size_t *capacity) {
    if (fseeko(index->file, index->indexed, SEEK_SET))
        return;
    for (ssize_t length;
         (length = getline(line, capacity, index->file)) > 0 && (*line)[length - 1] == '\n';
         index->indexed += length)
        if (is_whole(*line, length))
            key_map_put(&index->records, name_key(*line), (uint64_t)index->indexed + 1);
}

static void name_beside(const char *output, const char *name, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%.*s%s", *name == '/' ? 0 : path_folder_length(output), output, name);
}

/* The folder may be a stranger's upload, with a link or a pipe of this name in it. */
static FILE *open_journal(const char *output, bool to_append) {
    char path[PATH_MAX];
    name_beside(output, JOURNAL_NAME, path);
    const int access = to_append ? O_RDWR | O_APPEND | O_CREAT : O_RDONLY;
    const int file = open(path, access | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0666);
    if (file < 0)
        return NULL;
    struct stat status;
    errno = EINVAL;
    FILE *stream = !fstat(file, &status) && S_ISREG(status.st_mode) ? fdopen(file, "r") : NULL;
    if (!stream)
        close(file);
    return stream;
}

/* Whether it is still the file of that name, and then its size. */
static bool is_in_place(FILE *journal, const char *output, off_t *size) {
    char path[PATH_MAX];
    name_beside(output, JOURNAL_NAME, path);
    struct stat opened, named;
    if (fstat(fileno(journal), &opened) || lstat(path, &named))
        return false;
    *size = opened.st_size;
    return opened.st_ino == named.st_ino && opened.st_dev == named.st_dev;
}

/* ---- Writing ---- */

/* Keeps the latest record of each file that is still there, if that halves the journal. */
static void compact(FILE *journal, const char *output) {
    journal_index index = {.file = journal};
    char *line = NULL, *kept = NULL, path[PATH_MAX];
    size_t capacity = 0, size = 0;
    index_rest(&index, &line, &capacity);
    FILE *out = fseeko(journal, 0, SEEK_SET) ? NULL : open_memstream(&kept, &size);
    uint64_t place = 1;
    for (ssize_t length; out && (length = getline(&line, &capacity, journal)) > 0;
         place += (uint64_t)length) {
        snprintf(path, sizeof path, "%.*s%.*s", path_folder_length(output), output,
                 (int)strcspn(line, "\t"), line);
        if (key_map_get(&index.records, name_key(line)) == place && !access(path, F_OK))
            fwrite(line, 1, (size_t)length, out);
    }
    name_beside(output, JOURNAL_NAME, path);
    if (out && !fclose(out) && !ferror(journal) && size <= (size_t)index.indexed / 2)
        pen_write_whole_file(path, &(pen_file_part){kept, size}, 1);
    free(kept);
    free(line);
    key_map_free(&index.records);
}

static bool passes_power_of_two(uint64_t before, uint64_t after) {
    return (before ^ after) > before;
}

/* The line starts with a newline, which is only written after one that was cut off. */
static int append_line(const char *output, const char *line, size_t length) {
    for (;;) {
        FILE *journal = open_journal(output, true);
        if (!journal)
            return errno;
        /* Where a cluster's file system has no locks, two writers can only spoil each other's
         * lines, and those pictures are drawn again. */
        const int file = fileno(journal);
        const bool locked = !flock(file, LOCK_EX);
        off_t size = 0;
        if (!is_in_place(journal, output, &size) && locked) {
            fclose(journal);
            continue;
        }
        char last = '\n';
        const size_t skipped = size && pread(file, &last, 1, size - 1) == 1 && last != '\n' ? 0 : 1;
        errno = ENOSPC; /* for a write that falls short */
        const bool written =
            write(file, line + skipped, length - skipped) == (ssize_t)(length - skipped);
        const int failure = written ? 0 : errno;
        const uint64_t grown = (uint64_t)size + length - skipped;
        if (written && locked && grown >= FIRST_COMPACTION &&
            passes_power_of_two((uint64_t)size, grown))
            compact(journal, output);
        return fclose(journal) && !failure ? errno : failure;
    }
}

int journal_append(const char *output, uint64_t recipe, const char *inputs) {
    struct stat status;
    if (stat(output, &status) || !S_ISREG(status.st_mode))
        return 0;
    char *line;
    const int length =
        asprintf(&line, "\n%s\t%" PRIx64 "\t%" PRIx64 "\t%" PRIx64 "\t%s%*s", path_name(output),
                 (uint64_t)status.st_size, digest_file(output), recipe, inputs, CHECK_LENGTH, "");
    if (length < 0)
        return ENOMEM;
    const size_t checked = (size_t)length - CHECK_LENGTH;
    snprintf(line + checked, CHECK_LENGTH + 1, "%016" PRIx64 "\n",
             digest_bytes(line + 1, checked - 1, 0));
    const int failure = append_line(output, line, (size_t)length);
    free(line);
    return failure;
}

/* ---- Reading ---- */

static void close_index(journal_index *index) {
    if (index->file)
        fclose(index->file);
    key_map_free(&index->records);
    *index = (journal_index){0};
}

/* NULL if the folder has no journal. */
static journal_index *index_of(journal_reader *reader, const char *output) {
    char folder[OPTION_PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", path_folder_length(output), output);
    journal_index *index = reader->folders;
    for (journal_index *each = index; each < reader->folders + APP_COUNT_OF(reader->folders);
         each++) {
        const bool found = each->file && !strcmp(each->folder, folder);
        if (found || each->last_used < index->last_used)
            index = each;
        if (found)
            break;
    }
    off_t size = 0;
    if (!index->file || strcmp(index->folder, folder) != 0 ||
        !is_in_place(index->file, output, &size) || size < index->indexed) {
        FILE *file = open_journal(output, false);
        if (!file)
            return NULL;
        close_index(index);
        index->file = file;
        memcpy(index->folder, folder, sizeof folder);
    }
    index->last_used = ++reader->uses;
    if (!size || size > index->indexed)
        index_rest(index, &reader->line, &reader->line_capacity);
    return index;
}

static uint64_t next_number(char **fields) {
    const char *field = strsep(fields, "\t");
    return field ? strtoull(field, NULL, 16) : 0;
}

bool journal_find(journal_reader *reader, const char *output, journal_record *record) {
    struct stat status;
    if (stat(output, &status) || !S_ISREG(status.st_mode))
        return false;
    journal_index *index = index_of(reader, output);
    const uint64_t place = index ? key_map_get(&index->records, name_key(path_name(output))) : 0;
    if (!place || fseeko(index->file, (off_t)place - 1, SEEK_SET))
        return false;
    const ssize_t length = getline(&reader->line, &reader->line_capacity, index->file);
    if (!is_whole(reader->line, length))
        return false;
    char *fields = reader->line;
    fields[length - CHECK_LENGTH] = 0;
    strsep(&fields, "\t");
    record->size = next_number(&fields);
    record->digest = next_number(&fields);
    record->recipe = next_number(&fields);
    record->inputs = fields;
    return fields && record->digest && record->size == (uint64_t)status.st_size;
}

bool journal_confirm(const char *output, journal_record *record) {
    while (record->inputs && *record->inputs) {
        const uint64_t digest = next_number(&record->inputs);
        char *name = strsep(&record->inputs, "\t"), path[PATH_MAX];
        if (!name)
            return false;
        unescape(name);
        name_beside(output, name, path);
        if (!input_is_unchanged(path, digest))
            return false;
    }
    return digest_file(output) == record->digest;
}

void journal_close(journal_reader *reader) {
    for (size_t i = 0; i < APP_COUNT_OF(reader->folders); i++)
        close_index(&reader->folders[i]);
    free(reader->line);
    reader->line = NULL;
    reader->line_capacity = 0;
}
