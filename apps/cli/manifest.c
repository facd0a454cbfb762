#include "manifest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const size_t FILE_SIZE_LIMIT = (size_t)4 << 30, STREAM_LINE_LIMIT = 1 << 30;
enum { READ_SIZE = 1 << 16 };

bool manifest_next(manifest *jobs, manifest_line *line) {
    while (jobs->offset < jobs->text.size) {
        const char *start = jobs->text.bytes + jobs->offset;
        const char *end = start + jobs->searched, *last = jobs->text.bytes + jobs->text.size;
        const bool ends_last_line = jobs->after_return && *start == '\n';
        jobs->after_return = false;
        if (ends_last_line) {
            jobs->offset++;
            continue;
        }
        while (end < last && *end != '\n' && *end != '\r')
            end++;
        jobs->searched = end == last && jobs->more_may_come ? (size_t)(end - start) : 0;
        if (jobs->searched)
            return false;
        jobs->offset += (size_t)(end - start) + (end < last);
        jobs->after_return = *end == '\r';
        jobs->line++;
        /* Files that were joined bring their byte order marks into the middle. */
        if (!strncmp(start, "\xef\xbb\xbf", 3))
            start += 3;
        if (start + strspn(start, " \t") < end) {
            *line = (manifest_line){start, (size_t)(end - start), jobs->line,
                                    jobs->is_stream || jobs->jobs - jobs->first < jobs->count};
            jobs->jobs++;
            return true;
        }
    }
    return false;
}

void manifest_rewind(manifest *jobs) {
    if (!jobs->is_stream)
        jobs->offset = jobs->line = jobs->jobs = jobs->after_return = 0;
}

static bool check_start(const manifest *jobs, app_error *error) {
    const char *start = jobs->text.bytes + jobs->offset;
    start += strncmp(start, "\xef\xbb\xbf", 3) ? 0 : 3;
    return jobs->jobs || start[strspn(start, " \t\r\n")] != '[' ||
           app_fail(error, "%s is a JSON array; write one object a line, as `jq -c '.[]'` does",
                    jobs->path);
}

bool manifest_open(manifest *jobs, const char *path, uint32_t shard, uint32_t shards,
                   app_error *error) {
    *jobs = (manifest){.path = path};
    if (!strcmp(path, "-"))
        return jobs->is_stream = jobs->more_may_come = true;
    if (!text_file_read(path, FILE_SIZE_LIMIT, &jobs->text, error) || !check_start(jobs, error))
        return false;
    for (manifest_line line; manifest_next(jobs, &line);)
        continue;
    jobs->first = (jobs->jobs * shard + shards - 1) / shards;
    jobs->count = (jobs->jobs * (shard + 1) + shards - 1) / shards - jobs->first;
    return true;
}

void manifest_close(manifest *jobs) {
    free(jobs->text.bytes);
    if (jobs->from_utf16)
        iconv_close(jobs->from_utf16);
}

/* ---- Streams ---- */

static bool choose_encoding(manifest *jobs, const char *start, app_error *error) {
    jobs->knows_encoding = true;
    if (memcmp(start, "\xff\xfe", 2) != 0 && memcmp(start, "\xfe\xff", 2) != 0)
        return (start[0] && start[1]) ||
               app_fail(error, "-: not UTF-8 text, nor UTF-16 with a byte order mark");
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return app_fail(error, "-: cannot read UTF-16: %s", strerror(errno));
    jobs->from_utf16 = converter;
    return true;
}

/* Appends the bytes to the text, but for the start of a character that is still to come. */
static bool decode(manifest *jobs, char *bytes, size_t size, app_error *error) {
    if (!jobs->knows_encoding && size >= 2 && !choose_encoding(jobs, bytes, error))
        return false;
    char *out = jobs->text.bytes + jobs->text.size;
    size_t room = 2 * size;
    if (jobs->from_utf16) {
        if (iconv(jobs->from_utf16, &bytes, &size, &out, &room) == (size_t)-1 &&
            (errno != EINVAL || !jobs->more_may_come))
            return app_fail(error, "-: not valid UTF-16, after line %zu", jobs->line);
    } else if (jobs->knows_encoding || !jobs->more_may_come) {
        out = mempcpy(out, bytes, size);
        size = 0;
    }
    memcpy(jobs->undecoded, bytes, jobs->undecoded_size = size);
    *out = 0;
    jobs->text.size = (size_t)(out - jobs->text.bytes);
    return true;
}

bool manifest_read_more(manifest *jobs, app_error *error) {
    text_file *text = &jobs->text;
    if (jobs->offset)
        memmove(text->bytes, text->bytes + jobs->offset, (text->size -= jobs->offset) + 1);
    jobs->offset = 0;
    if (jobs->searched > STREAM_LINE_LIMIT)
        return app_fail(error, "-:%zu: longer than the limit of 1 GiB", jobs->line + 1);
    char bytes[READ_SIZE];
    const size_t held = jobs->undecoded_size;
    memcpy(bytes, jobs->undecoded, held);
    const ssize_t got = read(STDIN_FILENO, bytes + held, sizeof bytes - held);
    if (got < 0)
        return errno == EINTR || errno == EAGAIN || app_fail(error, "-: %s", strerror(errno));
    jobs->more_may_come = got > 0;
    return app_reserve(&text->bytes, &jobs->capacity, text->size + 2 * sizeof bytes + 1, 1,
                       error) &&
           decode(jobs, bytes, held + (size_t)got, error) && check_start(jobs, error);
}
