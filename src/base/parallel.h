/* The process's one pool of threads. penumbra.h has its size and its background tasks. */
#ifndef PEN_BASE_PARALLEL_H
#define PEN_BASE_PARALLEL_H

#include "base/clock.h"

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* Calls job(context, i) for each i below count, and returns when all are done. The caller works
 * too, and a job may call this again. Each thread starts on a run of indices of its own, the same
 * from call to call, and then steals from the others'. pen_last_error() is per thread, so a job
 * that can fail keeps its own result. */
void pen_parallel_for(size_t count, void (*job)(void *context, size_t index), void *context);

/* Ends the threads that have no work. They also end by themselves, after a second without any. */
void pen_parallel_rest(void);

/* Starts a thread outside the pool, to work in the place of a caller that must not block. */
bool pen_thread_start(pthread_t *thread, void *(*function)(void *context), void *context);

#endif
