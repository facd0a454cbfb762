/* Spreads independent jobs over the processor's cores. */
#ifndef PEN_BASE_PARALLEL_H
#define PEN_BASE_PARALLEL_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* Calls job(context, i) for each i below count, and returns when all are done. Threads live only
 * for the call; the caller's does the work if none can start. pen_last_error() is per thread, so a
 * job that can fail keeps its own result. */
void pen_parallel_for(size_t count, void (*job)(void *context, size_t index), void *context);
/* The same with more threads than cores, for jobs that spend part of their time waiting. */
void pen_parallel_for_waiting(size_t count, void (*job)(void *context, size_t index),
                              void *context);

/* One job that runs beside the caller. Idle when zeroed. */
typedef struct pen_thread {
    pthread_t handle;
    bool running;
} pen_thread;

/* The caller does the job itself if no thread can start. */
void pen_thread_start(pen_thread *thread, void *(*job)(void *context), void *context);
void pen_thread_wait(pen_thread *thread);

/* Milliseconds on a monotonic clock. */
double pen_now_ms(void);

#endif
