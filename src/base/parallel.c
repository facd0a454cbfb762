#include "base/parallel.h"

#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { MOST_THREADS = 16 };

typedef struct work {
    void (*job)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
} work;

static void *take_jobs(void *shared) {
    work *todo = shared;
    for (size_t i; (i = atomic_fetch_add(&todo->next, 1)) < todo->count;)
        todo->job(todo->context, i);
    return NULL;
}

static void share_out(work *todo, long threads_per_core) {
    pthread_t threads[MOST_THREADS - 1];
    long wanted = todo->count > 1 ? threads_per_core * sysconf(_SC_NPROCESSORS_ONLN) : 1;
    size_t started = 0;
    while (started + 1 < todo->count && (long)started + 1 < wanted && started + 1 < MOST_THREADS &&
           !pthread_create(&threads[started], NULL, take_jobs, todo))
        started++;
    take_jobs(todo);
    while (started)
        pthread_join(threads[--started], NULL);
}

void pen_parallel_for(size_t count, void (*job)(void *context, size_t index), void *context) {
    share_out(&(work){.job = job, .context = context, .count = count}, 1);
}

void pen_parallel_for_waiting(size_t count, void (*job)(void *context, size_t index),
                              void *context) {
    share_out(&(work){.job = job, .context = context, .count = count}, 2);
}

void pen_thread_start(pen_thread *thread, void *(*job)(void *context), void *context) {
    thread->running = !pthread_create(&thread->handle, NULL, job, context);
    if (!thread->running)
        job(context);
}

void pen_thread_wait(pen_thread *thread) {
    if (thread->running)
        pthread_join(thread->handle, NULL);
    thread->running = false;
}

double pen_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}
