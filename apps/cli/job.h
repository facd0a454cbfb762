/* One picture or sequence to make, and what became of it. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "inputs.h"
#include "outputs.h"
#include "setup.h"
#include "watchdog.h"

#include <pthread.h>
#include <stdatomic.h>

typedef APP_LIST(char *) text_list;

/* What does not fit in memory is left out. */
void text_list_add(text_list *list, const char *text);
/* Leaves it empty. */
void text_list_free(text_list *list);

typedef struct job {
    size_t line; /* of its manifest, or 0 */
    setup wanted;
    outputs to;
    char input[OPTION_PATH_MAX]; /* the first one, for reports */
    input_list scene_files;
    input_list inputs; /* all else that it read, once it is loaded */
    uint64_t recipes[OUTPUT_COUNT];
    char *journal_inputs[OUTPUT_COUNT]; /* NULL if it keeps no record */
    watch limits;
    bool is_silent; /* its warnings are not printed */

    uint32_t frames, drawn;
    pthread_mutex_t lock; /* for the next three, since its frames are written on other threads */
    atomic_bool failed;
    app_error error;
    text_list warnings;

    atomic_size_t holds;
    void (*on_done)(struct job *task); /* may be NULL */
} job;

/* The caller holds it once. */
void job_init(job *task);
void job_free(job *task);

/* Whichever thread lets go last calls on_done. */
void job_hold(job *task);
void job_release(job *task);

/* Adds a model or a scene file. */
bool job_add_input(job *task, const char *path, app_error *error);

/* The first failure is the one that stays. */
void job_fail(job *task, const app_error *error);
/* Notes it for the result, and prints it. */
void job_warn(job *task, const char *format, ...) APP_PRINTF(2);

/* Its outputs' names in one frame. */
bool job_name_frame(const job *task, uint32_t frame, outputs *names, app_error *error);

/* A digest of all that shapes one output of one frame, but for the content of the inputs. The
 * output's folder must exist. 0 if memory ran out. */
uint64_t job_recipe(job *task, size_t output, uint32_t frame);

typedef enum job_status { JOB_OK, JOB_SKIPPED, JOB_FAILED, JOB_STATUS_COUNT } job_status;

job_status job_status_of(const job *task);
/* A line of JSON. */
void job_write_result(const job *task, FILE *out);

#endif
