/* Keeps outputs from replacing inputs, or each other. For one thread. */
#ifndef CLI_FILE_GUARD_H
#define CLI_FILE_GUARD_H

#include "job.h"
#include "journal.h"

#include <limits.h>

/* Zero all but `streaming` and `share`. */
typedef struct file_guard {
    bool streaming; /* a path may be used again */
    key_map facts;  /* which job writes each path, and which reads each file */
    /* Hears of each new fact, so that another process can keep a copy. May be NULL. */
    void (*share)(key_entry fact);
    journal_reader journals;
    struct {
        char typed[OPTION_PATH_MAX];
        uint64_t digest;
    } folders[OUTPUT_COUNT]; /* the latest of each output */
} file_guard;

void guard_free(file_guard *guard);

/* Takes the paths of the job's first so many frames. Fails if another output has one. It touches no
 * file but folders, unless it is to `follow_links`. */
bool guard_claim(file_guard *guard, const job *task, uint32_t frames, bool follow_links,
                 app_error *error);

/* Line 0 stands for the manifest itself. */
bool guard_note_read(file_guard *guard, const char *path, size_t line, app_error *error);
/* Notes all that the job is known to read. */
bool guard_note_inputs(file_guard *guard, const job *task, app_error *error);
/* Fails if an output would replace a file that this job or another reads. */
bool guard_check_outputs(file_guard *guard, const job *task, uint32_t frames, app_error *error);

/* A job must not replace what a later one is yet to read, and only loading tells which files a
 * model reads. These find the few jobs for which that is worth it. A file is at risk if it is an
 * output, exists, and is not in a journal. */
bool guard_note_risks(file_guard *guard, const job *task, uint32_t frames, app_error *error);
bool guard_has_risks(const file_guard *guard);
bool guard_may_read_risks(const file_guard *guard, const job *task);

#endif
