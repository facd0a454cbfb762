#include "interrupts.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

static atomic_int holds, received;

static void end_if_free(void) {
    if (received && !holds) {
        signal(received, SIG_DFL);
        kill(getpid(), received);
    }
}

static void on_signal(int number) {
    received = number;
    end_if_free();
}

void interrupts_install(void) {
    /* A closed pipe or a limit on file size then fails a write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        /* A second signal does not wait. One that is ignored, as under nohup, stays so. */
        struct sigaction before,
            action = {.sa_handler = on_signal, .sa_flags = SA_RESTART | SA_RESETHAND};
        if (!sigaction(endings[i], NULL, &before) && before.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    }
}

void interrupts_hold(void) {
    holds++;
    if (!received)
        return;
    interrupts_release();
    for (;;)
        pause(); /* until the writes that are under way end, and the process with them */
}

void interrupts_release(void) {
    holds--;
    end_if_free();
}
