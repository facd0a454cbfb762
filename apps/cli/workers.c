#include "workers.h"

#include <sched.h>

void workers_init(workers *pool) {
    /* The cores that this process may use: under a scheduler, fewer than the machine has. */
    cpu_set_t allowed;
    size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
    *pool = (workers){.lock = PTHREAD_MUTEX_INITIALIZER,
                      .submitted = PTHREAD_COND_INITIALIZER,
                      .finished = PTHREAD_COND_INITIALIZER,
                      .limit = cores < 2              ? 2
                               : cores > MOST_WORKERS ? MOST_WORKERS
                                                      : cores};
}

static void *work_until_stopped(void *argument) {
    workers *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (pool->first || !pool->stopping) {
        task *work = pool->first;
        if (!work) {
            pthread_cond_wait(&pool->submitted, &pool->lock);
            continue;
        }
        pool->first = work->next;
        pool->waiting--, pool->idle--;
        pthread_mutex_unlock(&pool->lock);
        work->run(work);
        pthread_mutex_lock(&pool->lock);
        pool->idle++;
        work->unfinished = false;
        pthread_cond_signal(&pool->finished);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

void workers_submit(workers *pool, task *work, void (*run)(task *self)) {
    pthread_mutex_lock(&pool->lock);
    if (pool->waiting >= pool->idle && pool->started < pool->limit &&
        !pthread_create(&pool->threads[pool->started], NULL, work_until_stopped, pool))
        pool->started++, pool->idle++;
    *work = (task){.run = run, .unfinished = pool->started > 0};
    if (pool->started) {
        *(pool->first ? &pool->last->next : &pool->first) = work;
        pool->last = work;
        pool->waiting++;
        pthread_cond_signal(&pool->submitted);
    }
    pthread_mutex_unlock(&pool->lock);
    if (!pool->started)
        run(work);
}

bool workers_is_finished(workers *pool, const task *work) {
    pthread_mutex_lock(&pool->lock);
    bool finished = !work->unfinished;
    pthread_mutex_unlock(&pool->lock);
    return finished;
}

void workers_wait(workers *pool, const task *work) {
    pthread_mutex_lock(&pool->lock);
    while (work->unfinished)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void workers_stop(workers *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->submitted);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
}
