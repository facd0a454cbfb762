#include "device/webgpu/fork_guard.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool tripped;

static void trip(void) {
    tripped = true;
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, trip);
}

pen_result pen_fork_guard_begin(void) {
    static pthread_once_t watching = PTHREAD_ONCE_INIT;
    pthread_once(&watching, watch_forks);
    return tripped ? pen_fail(PEN_ERROR_NO_ADAPTER, PEN_FORKED_MESSAGE) : PEN_OK;
}

#ifdef __GLIBC__
/* Mesa's exit handler waits for threads that the child lacks, and a handler cannot be withdrawn.
 * So the child's own exit() is completed here, just before that one would run. */
static void finish_exit(int status, void *unused) {
    (void)unused;
    if (tripped) {
        fflush(NULL);
        _exit(status);
    }
}

static void watch_exit(void) {
    on_exit(finish_exit, NULL);
}
#endif

void pen_fork_guard_exit(void) {
#ifdef __GLIBC__
    static pthread_once_t watching = PTHREAD_ONCE_INIT;
    pthread_once(&watching, watch_exit);
#endif
}

bool pen_fork_guard_tripped(void) {
    return tripped;
}
