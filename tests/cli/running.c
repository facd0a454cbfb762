#include "running.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A batch that never answers ends the test program, and with it the batch. */
enum { PATIENCE_SECONDS = 300 };

running start_batch(const char *arguments) {
    int in[2], out[2];
    require(!pipe2(in, O_CLOEXEC) && !pipe2(out, O_CLOEXEC), "no pipes");
    char line[1024];
    snprintf(line, sizeof line, "ulimit -c 0; exec penumbra batch --quiet %s 2> .batch", arguments);
    pid_t id = fork();
    if (!id) {
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        signal(SIGINT, SIG_DFL);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execlp("sh", "sh", "-c", line, NULL);
        _exit(127);
    }
    close(in[0]);
    close(out[1]);
    alarm(PATIENCE_SECONDS);
    return (running){id, fdopen(in[1], "w"), fdopen(out[0], "r")};
}

void send_job(running batch, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(batch.jobs, format, arguments);
    va_end(arguments);
    fputc('\n', batch.jobs);
    fflush(batch.jobs);
}

const char *next_result(running batch) {
    static char line[8192];
    require(fgets(line, sizeof line, batch.results), "the batch ended early");
    alarm(PATIENCE_SECONDS);
    return line;
}

pid_t worker_of(running batch, pid_t former) {
    for (;; usleep(5000)) {
        shell("pgrep -P %d", (int)batch.id);
        pid_t worker = (pid_t)strtol(last_run.out, NULL, 10);
        if (worker && worker != former)
            return worker;
    }
}

int finish_batch(running batch) {
    fclose(batch.jobs);
    while (fgetc(batch.results) != EOF)
        continue;
    int status;
    waitpid(batch.id, &status, 0);
    fclose(batch.results);
    alarm(0);
    return status;
}

int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

const char *statuses(void) {
    static const char key[] = "\"status\": \"";
    static char letters[256];
    size_t count = 0;
    for (const char *text = last_run.out; count < sizeof letters - 1 && (text = strstr(text, key));)
        letters[count++] = *(text += strlen(key));
    letters[count] = 0;
    return letters;
}
