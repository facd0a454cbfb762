/* Threads that run tasks in the order given. One thread submits and waits. */
#ifndef CLI_WORKERS_H
#define CLI_WORKERS_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* Embed it as the first member of what it works on. Zeroed, it counts as finished. */
typedef struct task {
    void (*run)(struct task *self);
    struct task *next;
    bool unfinished;
} task;

enum { MOST_WORKERS = 32 };

typedef struct workers {
    pthread_mutex_t lock;
    pthread_cond_t submitted, finished;
    task *first, *last;
    size_t waiting, idle, started;
    size_t limit; /* two threads at least, and else one a core */
    bool stopping;
    pthread_t threads[MOST_WORKERS];
} workers;

/* Threads start only as they are needed. */
void workers_init(workers *pool);
/* Finishes every task first. */
void workers_stop(workers *pool);

void workers_submit(workers *pool, task *work, void (*run)(task *self));
bool workers_is_finished(workers *pool, const task *work);
void workers_wait(workers *pool, const task *work);

#endif
