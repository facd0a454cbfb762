#include "interrupts.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MICROSECONDS = 500000 };

static atomic_int holds, received, child;

static void end_now(int unused) {
    (void)unused;
    signal(received, SIG_DFL);
    kill(getpid(), received);
}

static void end_if_free(void) {
    if (received && !holds)
        end_now(0);
}

static void on_signal(int number) {
    if (atomic_exchange(&received, number))
        return;
    signal(SIGALRM, end_now);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = PATIENCE_MICROSECONDS}, NULL);
    /* The signal stays blocked in here, so it is let through by hand. */
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, number);
    pthread_sigmask(SIG_UNBLOCK, &own, NULL);
    if (child && !kill(child, number))
        waitpid(child, NULL, 0);
    end_if_free();
}

void interrupts_install(void) {
    /* A closed pipe or a limit on file size then fails a write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        /* One that is ignored, as under nohup, stays so. */
        struct sigaction before, action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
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

pid_t interrupts_fork(void) {
    const pid_t parent = getpid();
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, there would be no status to wait for */
    fflush(NULL);
    const pid_t forked = fork();
    if (forked > 0)
        child = forked;
    if (!forked && (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent))
        _exit(1);
    return forked;
}

int interrupts_wait(void) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    child = 0;
    return status;
}
