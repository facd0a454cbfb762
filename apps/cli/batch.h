/* A batch runs as two processes. The supervisor reads the manifest and prints the results. Its
 * worker opens every other file and draws, and is replaced when a job brings it down. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "channel.h"
#include "manifest.h"
#include "pipeline.h"

/* A manifest file is gone through up to three times, and a stream only for drawing. */
typedef enum batch_pass {
    PASS_CLAIM,  /* of all shards: which paths are written, and which are named as inputs */
    PASS_SURVEY, /* of all shards, if files are at risk: what the models near those read */
    PASS_DRAW
} batch_pass;

/* In memory that both share: why a worker ended itself. */
typedef struct last_words {
    breach kind;
    size_t job;
    app_error error;
} last_words;

/* A worker starts with a copy. */
typedef struct batch {
    manifest *jobs;
    const setup *flags;
    run_flags running;
    batch_pass pass;
    bool is_frugal; /* memory has run short, so nothing is loaded ahead */
    file_guard guard;
    last_words *ending;
    size_t totals[JOB_STATUS_COUNT];
} batch;

/* supervisor.c. Set the first three fields and zero the rest. Prints a JSON line for each job, in
 * the manifest's order. A job that fails is only counted: the result is false if the batch could
 * not go on. */
bool batch_run(batch *run, app_error *error);

/* worker.c. Answers each job that comes over the socket, until that is closed. */
void batch_work(batch *run, int socket);

#endif
