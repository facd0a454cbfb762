/* A batch's jobs: one JSON object a line, in a file or as they arrive on standard input. */
#ifndef CLI_MANIFEST_H
#define CLI_MANIFEST_H

#include "job.h"
#include "text_file.h"

#include <iconv.h>

typedef struct manifest {
    const char *path;
    bool is_stream, more_may_come;
    text_file text;            /* of a stream, the part that has arrived and is still needed */
    size_t offset, line, jobs; /* how far it has been read */
    size_t searched;           /* past the offset, with no end of a line found */
    bool after_return;         /* so a line feed is a part of the last line's end */
    size_t first, count;       /* of this shard's jobs; a stream has no count */

    size_t capacity;
    char undecoded[4];
    size_t undecoded_size;
    bool knows_encoding;
    iconv_t from_utf16; /* or NULL */
} manifest;

/* The path "-" is a stream. Shard `shard` of `shards` is that part of a file's jobs, cut into runs
 * of nearly one length, so that the views of one model stay together. Close it even on failure. */
bool manifest_open(manifest *jobs, const char *path, uint32_t shard, uint32_t shards,
                   app_error *error);
void manifest_close(manifest *jobs);
/* Does nothing to a stream. */
void manifest_rewind(manifest *jobs);
/* Takes what has arrived on standard input, and waits if that is nothing. */
bool manifest_read_more(manifest *jobs, app_error *error);

typedef struct manifest_line {
    const char *text; /* lasts until manifest_read_more() */
    size_t size, number;
    bool in_shard;
} manifest_line;

/* The next line that is not blank. False at the end, or if all of it has not arrived. */
bool manifest_next(manifest *jobs, manifest_line *line);

/* manifest_job.c. Fills in a fresh job, whose `line` is set, with the flags over its keys. */
bool manifest_parse(const manifest *jobs, const char *text, size_t size, const setup *flags,
                    job *task, app_error *error);
/* Only the names that a result repeats, as far as they can be told. It opens no file. */
void manifest_parse_names(const manifest *jobs, const char *text, size_t size, job *task);

#endif
