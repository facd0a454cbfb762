/* Holds jobs to --timeout and --max-memory. Any thread may call these. */
#ifndef CLI_WATCHDOG_H
#define CLI_WATCHDOG_H

#include "options.h"

/* One job's limits, and the time that has been spent on it. Zero it first. */
typedef struct watch {
    struct watch *next;
    size_t job;          /* the caller's number for it */
    double timeout;      /* 0 for none */
    uint32_t max_memory; /* likewise */
    unsigned threads;    /* that are working on it */
    double since, spent;
} watch;

typedef enum breach { BREACH_NONE, BREACH_TIME, BREACH_MEMORY } breach;

/* Must end the process: the job needs too much memory, or is late and does not stop by itself. */
typedef void watchdog_fn(const watch *culprit, breach kind, const char *message);

/* Memory counts from what the process holds now. */
void watchdog_open(watchdog_fn *give_up);
void watchdog_close(void);

bool watch_set_limits(watch *job, const render_options *options, app_error *error);
/* A job's time runs only between these, so not while it waits for others. They nest. */
void watch_start(watch *job);
void watch_stop(watch *job);

bool watch_is_late(const watch *job);
/* Checks both limits now. */
bool watch_check(const watch *job, app_error *error);

#endif
