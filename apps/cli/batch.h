/* Runs a manifest's jobs: other threads load and encode, while the caller's draws. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "manifest.h"
#include "press.h"

typedef struct batch_totals {
    size_t done, skipped, failed;
} batch_totals;

/* Prints a JSON line for each job, in the manifest's order. A job that fails is only counted: the
 * result is false if the batch could not go on. */
bool batch_run(press *shop, manifest *jobs, const setup *flags, batch_totals *totals,
               app_error *error);

#endif
