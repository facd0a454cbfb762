/* A `penumbra batch` that a test talks to while it runs. */
#ifndef RUNNING_H
#define RUNNING_H

#include "driver.h"

#include <stdio.h>
#include <sys/types.h>

/* Options under which a job never ends. */
#define ENDLESS "\"size\": \"512x512\", \"samples\": 65536"

typedef struct running {
    pid_t id;
    FILE *jobs, *results;
} running;

/* The arguments are given to the shell. */
running start_batch(const char *arguments);
void send_job(running batch, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* It lasts until the next call. */
const char *next_result(running batch);
/* Waits until the batch has a worker that is not `former`. */
pid_t worker_of(running batch, pid_t former);
/* Ends its input, and gives its wait status. */
int finish_batch(running batch);

int count_of(const char *text, const char *part);
/* The first letters of the statuses that the latest command printed, such as "osf". */
const char *statuses(void);

#endif
