/* Encodes, writes and records finished frames on other threads, in bounded memory. */
#ifndef CLI_WRITER_H
#define CLI_WRITER_H

#include "job.h"

/* One frame's results. */
typedef struct frame_files {
    struct frame_files *next;
    pen_task *writing;
    job *task;
    outputs to;
    uint64_t recipes[OUTPUT_COUNT];
    pen_image_desc images[OUTPUT_IMAGES];
    size_t image_count, bytes;
    char *camera_json;
} frame_files;

/* Has room for each image that is wanted. NULL on failure. */
frame_files *frame_files_create(const outputs *to, const uint32_t size[2], app_error *error);
/* Accepts NULL. */
void frame_files_destroy(frame_files *frame);

/* Zero it first. For one thread. */
typedef struct writer {
    frame_files *first, *last;
    size_t count, bytes;
} writer;

/* Takes the frame over, and holds its job until it is written. Waits first if too many are under
 * way, or more than `most_bytes`. */
void writer_submit(writer *files, frame_files *frame, job *task, size_t most_bytes);
/* Waits for the oldest frame. False if there is none. */
bool writer_finish_one(writer *files);
void writer_finish(writer *files);
/* Whether a frame that has not been waited for has this among its files. */
bool writer_has(const writer *files, const char *path);

#endif
