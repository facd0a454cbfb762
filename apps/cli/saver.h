/* Encodes and writes finished frames on other threads, in bounded memory. */
#ifndef CLI_SAVER_H
#define CLI_SAVER_H

#include "outputs.h"
#include "workers.h"

/* How a job stands: its first failure, and how many of its frames are still being written. */
typedef struct outcome {
    size_t unsaved;
    bool failed;
    app_error error;
} outcome;

void outcome_fail(outcome *result, const app_error *error);

/* One frame's results. */
typedef struct shot {
    task saving;
    struct shot *next;
    outputs to;
    pen_image_desc images[OUTPUT_IMAGES];
    size_t image_count, bytes;
    char *camera_json;
    outcome *result;
    bool saved;
    app_error error;
} shot;

/* Has room for each image that is wanted. NULL on failure. */
shot *shot_create(const outputs *to, const uint32_t size[2], app_error *error);
/* Accepts NULL. */
void shot_destroy(shot *frame);

/* Zero all but `pool`. */
typedef struct saver {
    workers *pool;
    shot *first, *last;
    size_t count, bytes;
} saver;

/* Takes the shot over, waiting first if too many are under way. */
void saver_submit(saver *files, shot *frame, outcome *result);
/* Brings outcomes up to date with the frames that have been written. */
void saver_collect(saver *files);
/* Waits until the outcome is final. */
void saver_finish(saver *files, const outcome *result);

#endif
