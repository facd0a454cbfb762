#include "watchdog.h"

#include "console.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How long a late job has to notice it, before the process is ended. */
static const double GRACE_SECONDS = 0.3;
enum { ROUND_MICROSECONDS = 5000 };

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    bool running;
    watch *active;
    watchdog_fn *give_up;
    long first_kib;
} dog = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

/* getrusage() would count the peak of the program that started this one. */
static long peak_kib(void) {
    long peak = 0;
    FILE *status = fopen("/proc/self/status", "re");
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (!strncmp(line, "VmHWM:", 6) || !strncmp(line, "VmRSS:", 6)) {
            const long kib = strtol(line + 6, NULL, 10);
            peak = kib > peak ? kib : peak;
        }
    if (status)
        fclose(status);
    return peak;
}

static bool is_late(const watch *job, double grace) {
    const double running = job->threads ? console_seconds() - job->since : 0;
    return job->timeout > 0 && job->spent + running > job->timeout + grace;
}

static bool fail_late(const watch *job, app_error *error) {
    return app_fail_with(error, PEN_ERROR_LIMIT, "it took longer than the --timeout of %g s",
                         job->timeout);
}

static void check_memory(const watch *job, long kib) {
    if (!job->max_memory || kib - dog.first_kib <= (long)job->max_memory * 1024)
        return;
    app_error error;
    app_set_error(&error, "it needs more memory than the --max-memory of %u MB", job->max_memory);
    dog.give_up(job, BREACH_MEMORY, error.text);
}

static void *patrol(void *unused) {
    pthread_mutex_lock(&dog.lock);
    while (dog.running) {
        if (!dog.active) {
            pthread_cond_wait(&dog.changed, &dog.lock);
            continue;
        }
        pthread_mutex_unlock(&dog.lock);
        usleep(ROUND_MICROSECONDS);
        const long kib = peak_kib();
        pthread_mutex_lock(&dog.lock);
        for (const watch *job = dog.active; job; job = job->next) {
            app_error error;
            if (is_late(job, GRACE_SECONDS) && !fail_late(job, &error))
                dog.give_up(job, BREACH_TIME, error.text);
            check_memory(job, kib);
        }
    }
    pthread_mutex_unlock(&dog.lock);
    return unused;
}

void watchdog_open(watchdog_fn *give_up) {
    dog.give_up = give_up;
    dog.first_kib = peak_kib();
}

void watchdog_close(void) {
    pthread_mutex_lock(&dog.lock);
    const bool was_running = dog.running;
    dog.running = false;
    pthread_cond_signal(&dog.changed);
    pthread_mutex_unlock(&dog.lock);
    if (was_running)
        pthread_join(dog.thread, NULL);
}

bool watch_set_limits(watch *job, const render_options *options, app_error *error) {
    pthread_mutex_lock(&dog.lock);
    job->timeout = options->timeout_none ? 0 : options->timeout;
    job->max_memory = options->max_memory_none ? 0 : options->max_memory;
    int failure = 0;
    if (!dog.running && (job->timeout > 0 || job->max_memory))
        dog.running = !(failure = pthread_create(&dog.thread, NULL, patrol, NULL));
    pthread_mutex_unlock(&dog.lock);
    return !failure || app_fail(error, "cannot watch over its limits: %s", strerror(failure));
}

void watch_start(watch *job) {
    pthread_mutex_lock(&dog.lock);
    if (!job->threads++) {
        job->since = console_seconds();
        job->next = dog.active;
        dog.active = job;
        pthread_cond_signal(&dog.changed);
    }
    pthread_mutex_unlock(&dog.lock);
}

void watch_stop(watch *job) {
    pthread_mutex_lock(&dog.lock);
    if (!--job->threads) {
        job->spent += console_seconds() - job->since;
        watch **link = &dog.active;
        while (*link != job)
            link = &(*link)->next;
        *link = job->next;
    }
    pthread_mutex_unlock(&dog.lock);
}

bool watch_is_late(const watch *job) {
    pthread_mutex_lock(&dog.lock);
    const bool late = is_late(job, 0);
    pthread_mutex_unlock(&dog.lock);
    return late;
}

bool watch_check(const watch *job, app_error *error) {
    const long kib = job->max_memory ? peak_kib() : 0;
    pthread_mutex_lock(&dog.lock);
    check_memory(job, kib);
    pthread_mutex_unlock(&dog.lock);
    return !watch_is_late(job) || fail_late(job, error);
}
