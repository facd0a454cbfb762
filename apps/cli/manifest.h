/* A batch's jobs: one JSON object a line. */
#ifndef CLI_MANIFEST_H
#define CLI_MANIFEST_H

#include "outputs.h"
#include "setup.h"
#include "text_file.h"

typedef struct manifest {
    const char *path;
    text_file text;
    size_t offset, line; /* how far it has been read */
    size_t count;        /* of this shard's jobs */
} manifest;

typedef struct manifest_job {
    size_t line;
    setup wanted;
    outputs to;
    char input[OPTION_PATH_MAX]; /* the first one, for reports */
} manifest_job;

/* Shard `shard` of `shards` is that part of the jobs, cut into runs of nearly one length, so that
 * the views of one model stay together. Free manifest.text.bytes. */
bool manifest_open(manifest *jobs, const char *path, uint32_t shard, uint32_t shards,
                   app_error *error);

/* Reads the next of `count` jobs, with the flags over its keys. Free job->wanted even on failure.
 */
bool manifest_read(manifest *jobs, const setup *flags, manifest_job *job, app_error *error);

#endif
