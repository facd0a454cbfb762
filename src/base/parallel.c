#include "base/parallel.h"

#include "base/array.h"
#include "base/cancel.h"
#include "base/cores.h"

#include <pthread.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

enum { MOST_RUNS = 32, CACHE_LINE = 64, IDLE_MS = 1000, CANCEL_MS = 50 };
/* A frame's passes follow each other sooner than a sleeping thread wakes. */
#define SPIN_MS 0.15

typedef struct run {
    alignas(CACHE_LINE) atomic_size_t next;
    size_t end;
} run;

/* A loop, or a background task. It is in the pool's list until it is done. */
typedef struct pen_task {
    struct pen_task *next;
    const struct pen_task *parent; /* whose job started this loop */
    bool open;                     /* some of it may still be taken */
    bool done;
    uint32_t workers;         /* the threads that are in it */
    pen_cancel_scope *cancel; /* a loop's caller's */
    void *context;
    void (*background)(void *context);
    void (*job)(void *context, size_t index);
    run *runs;
    size_t run_count;
} work;

typedef struct worker {
    pthread_t thread;
    enum { ABSENT, IDLE, BUSY, DISMISSED } state;
} worker;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint changes;
    work *first;
    atomic_uint size; /* with the caller's thread; 0 until it is known */
    bool size_was_set;
    worker workers[PEN_MAX_THREADS]; /* the first stands for the caller */
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static _Thread_local const work *current;
static _Thread_local size_t own_index;

static void lock(void) {
    pthread_mutex_lock(&pool.lock);
}

static void unlock(void) {
    pthread_mutex_unlock(&pool.lock);
}

/* None of the pool's threads is in the child, so it starts with an empty pool. */
static void forget_threads(void) {
    for (work *item = pool.first; item; item = item->next)
        item->done = true;
    pool.first = NULL;
    for (size_t i = 0; i < PEN_MAX_THREADS; i++)
        pool.workers[i].state = ABSENT;
    if (!pool.size_was_set)
        pool.size = 0;
    pthread_cond_init(&pool.changed, NULL);
    unlock();
}

static void watch_forks(void) {
    pthread_atfork(lock, unlock, forget_threads);
}

uint32_t pen_get_thread_count(void) {
    static pthread_once_t watching = PTHREAD_ONCE_INIT;
    pthread_once(&watching, watch_forks);
    if (!pool.size) {
        unsigned unknown = 0, cores = pen_usable_cores();
        atomic_compare_exchange_strong(&pool.size, &unknown, PEN_MIN(cores, PEN_MAX_THREADS));
    }
    return PEN_MAX(pool.size, 1);
}

/* From here to the public functions, the lock is held on entry and on return. */

static void announce(void) {
    pool.changes++;
    pthread_cond_broadcast(&pool.changed);
}

/* False if nothing changed for that long. */
static bool await_change(long ms) {
    const unsigned seen = pool.changes;
    unlock();
    for (double until = pen_now_ms() + SPIN_MS; pool.changes == seen && pen_now_ms() < until;)
        continue;
    lock();
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    const long nanoseconds = deadline.tv_nsec + ms * 1000000;
    deadline.tv_sec += nanoseconds / 1000000000;
    deadline.tv_nsec = nanoseconds % 1000000000;
    while (pool.changes == seen && !pthread_cond_timedwait(&pool.changed, &pool.lock, &deadline))
        continue;
    return pool.changes != seen;
}

static void take_jobs(const work *loop) {
    for (size_t i = 0; i < loop->run_count; i++) {
        run *from = &loop->runs[(own_index + i) % loop->run_count];
        for (size_t index; from->next < from->end && (index = from->next++) < from->end;)
            loop->job(loop->context, index);
    }
}

static void take_part(work *item) {
    const work *outer = current;
    item->workers++;
    item->open = !item->background;
    current = item;
    unlock();
    pen_cancel_scope *outer_cancel = pen_cancel_current();
    pen_cancel_set_current(item->cancel);
    if (item->background)
        item->background(item->context);
    else
        take_jobs(item);
    pen_cancel_set_current(outer_cancel);
    lock();
    current = outer;
    item->open = false;
    if (--item->workers)
        return;
    work **link = &pool.first;
    while (*link != item)
        link = &(*link)->next;
    *link = item->next;
    item->done = true;
    announce();
}

static bool is_within(const work *item, const work *whole) {
    while (item && item != whole)
        item = item->parent;
    return item == whole;
}

/* The newest loop, as someone waits for it, or else the oldest task. A NULL `whole` allows any. */
static work *find_open(const work *whole) {
    work *found = NULL;
    for (work *item = pool.first; item; item = item->next)
        if (item->open && is_within(item, whole) && (!found || item->job))
            found = item;
    return found;
}

/* Meanwhile it helps with that work alone, since other work might take long. */
static void wait_for(const work *whole) {
    while (!whole->done) {
        work *part = find_open(whole);
        if (part) {
            take_part(part);
        } else if (!await_change(CANCEL_MS) && whole->cancel) {
            unlock();
            pen_is_cancelled(); /* only this thread may ask the host, for the others */
            lock();
        }
    }
}

static void *serve(void *slot) {
    worker *self = slot;
    own_index = (size_t)(self - pool.workers);
    lock();
    while (self->state != DISMISSED) {
        work *item = own_index < pool.size ? find_open(NULL) : NULL;
        if (item) {
            self->state = BUSY;
            take_part(item);
            self->state = IDLE;
        } else if (!await_change(IDLE_MS) && self->state != DISMISSED) {
            self->state = ABSENT;
            pthread_detach(self->thread);
            break;
        }
    }
    unlock();
    return NULL;
}

/* The host's signals must reach its own threads; a fault can go only to the thread that has it. */
bool pen_thread_start(pthread_t *thread, void *(*function)(void *context), void *context) {
    sigset_t blocked, before;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    for (size_t i = 0; i < PEN_COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    const bool started = !pthread_create(thread, NULL, function, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static bool start_worker(worker *slot) {
    if (pen_thread_start(&slot->thread, serve, slot))
        slot->state = IDLE;
    return slot->state == IDLE;
}

/* False if there is no thread beside the caller's. */
static bool offer(work *item) {
    work **link = &pool.first;
    while (*link)
        link = &(*link)->next;
    *link = item;
    item->open = true;
    bool staffed = false;
    for (worker *slot = pool.workers + 1; slot < pool.workers + pool.size; slot++)
        staffed |= slot->state == ABSENT ? start_worker(slot) : slot->state != DISMISSED;
    announce();
    return staffed;
}

void pen_parallel_for(size_t count, void (*job)(void *context, size_t index), void *context) {
    const size_t threads = count > 1 ? pen_get_thread_count() : 1;
    if (threads == 1) {
        for (size_t i = 0; i < count; i++)
            job(context, i);
        return;
    }
    run runs[MOST_RUNS];
    const size_t run_count = PEN_MIN(PEN_MIN(threads, count), MOST_RUNS);
    for (size_t i = 0; i < run_count; i++) {
        atomic_init(&runs[i].next, i ? runs[i - 1].end : 0);
        runs[i].end = runs[i].next + count / run_count + (i < count % run_count);
    }
    work loop = {.parent = current,
                 .cancel = pen_cancel_current(),
                 .context = context,
                 .job = job,
                 .runs = runs,
                 .run_count = run_count};
    lock();
    offer(&loop);
    take_part(&loop);
    wait_for(&loop);
    unlock();
}

void pen_parallel_rest(void) {
    pen_get_thread_count();
    lock();
    for (worker *slot = pool.workers; slot < pool.workers + PEN_MAX_THREADS; slot++) {
        if (slot->state != IDLE || find_open(NULL))
            continue;
        slot->state = DISMISSED;
        announce();
        unlock();
        pthread_join(slot->thread, NULL);
        lock();
        slot->state = ABSENT;
    }
    unlock();
}

pen_result pen_set_thread_count(uint32_t count) {
    if (count > PEN_MAX_THREADS)
        return pen_invalid("the thread count is %u; the most is %d", count, PEN_MAX_THREADS);
    pool.size_was_set = count;
    pool.size = count;
    pen_parallel_rest();
    return PEN_OK;
}

pen_result pen_task_start(pen_task_fn function, void *user, pen_task **task) {
    if (!function || !task)
        return pen_invalid("pen_task_start: function or task is NULL");
    *task = malloc(sizeof **task);
    if (!*task)
        return pen_out_of_memory();
    **task = (work){.background = function, .context = user};
    pen_get_thread_count();
    lock();
    if (!offer(*task))
        take_part(*task);
    unlock();
    return PEN_OK;
}

int pen_task_is_done(const pen_task *task) {
    lock();
    bool done = !task || task->done;
    unlock();
    return done;
}

void pen_task_finish(pen_task *task) {
    if (!task)
        return;
    lock();
    wait_for(task);
    unlock();
    free(task);
}
