/* A batch's supervisor. It starts no thread and no driver, so it can fork at any time.
 *
 * A worker has several jobs under way, so its death does not tell which was at fault. They are then
 * sent to the next worker one at a time, and the one that brings that down too has failed. */
#include "batch.h"
#include "console.h"
#include "interrupts.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* How many jobs, and bytes of them, are read before the earliest is reported. */
enum { WINDOW = 128, WINDOW_BYTES = 16 << 20 };

typedef struct entry {
    size_t line, size;
    bool in_shard;
    enum { WAITING, SENT, ANSWERED } state;
    job_status status;
    char *text; /* the manifest's line, and later the result's */
} entry;

/* Jobs are numbered in the order of reading. */
typedef struct supervisor {
    batch *run;
    entry window[WINDOW];
    size_t reported, read, bytes;
    size_t suspects_end; /* the jobs before this go one at a time */
    pid_t worker;        /* or 0 */
    channel link;
    size_t unanswered, given; /* of this worker's jobs */
} supervisor;

static entry *entry_at(supervisor *boss, size_t number) {
    return &boss->window[number % WINDOW];
}

static bool set_text(supervisor *boss, entry *item, const char *text, size_t size,
                     app_error *error) {
    boss->bytes -= item->size;
    free(item->text);
    item->size = 0;
    if (!(item->text = malloc(size + 1)))
        return app_out_of_memory(error);
    memcpy(item->text, text, size);
    boss->bytes += item->size = size;
    return true;
}

/* ---- The worker's life ---- */

static bool start_worker(supervisor *boss, app_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return app_fail(error, "cannot start a worker: %s", strerror(errno));
    boss->run->ending->kind = BREACH_NONE;
    const pid_t worker = interrupts_fork();
    if (!worker) {
        close(ends[0]);
        batch_work(boss->run, ends[1]);
        exit(EXIT_SUCCESS);
    }
    if (worker < 0)
        app_set_error(error, "cannot start a worker: %s", strerror(errno));
    close(ends[1]);
    boss->link = (channel){.socket = ends[0]};
    if (worker < 0) {
        channel_close(&boss->link);
        return false;
    }
    boss->worker = worker;
    boss->unanswered = boss->given = 0;
    return true;
}

/* Gives its wait status. */
static int end_worker(supervisor *boss) {
    channel_close(&boss->link);
    boss->worker = 0;
    return interrupts_wait();
}

static bool condemn(supervisor *boss, entry *item, const app_error *reason, app_error *error) {
    item->state = ANSWERED;
    item->status = JOB_FAILED;
    if (boss->run->pass != PASS_DRAW)
        return true;
    job task;
    job_init(&task);
    task.line = item->line;
    manifest_parse_names(boss->run->jobs, item->text, item->size, &task);
    job_fail(&task, reason);
    console_error("%s:%zu: %s", boss->run->jobs->path, item->line, reason->text);
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out)
        job_write_result(&task, out);
    const bool ok =
        out && !fclose(out) ? set_text(boss, item, text, size, error) : app_out_of_memory(error);
    free(text);
    job_free(&task);
    return ok;
}

static last_words cause_of_death(const supervisor *boss, int status) {
    last_words cause = *boss->run->ending;
    if (cause.kind)
        return cause;
    if (!WIFSIGNALED(status)) {
        app_set_error(&cause.error, "it crashed, with exit status %d", WEXITSTATUS(status));
    } else if (WTERMSIG(status) == SIGKILL) {
        cause.kind = BREACH_MEMORY;
        app_set_error(&cause.error, "it was killed, most likely for want of memory");
    } else {
        app_set_error(&cause.error, "it crashed: %s", strsignal(WTERMSIG(status)));
    }
    return cause;
}

static bool bury_worker(supervisor *boss, app_error *error) {
    const last_words cause = cause_of_death(boss, end_worker(boss));
    /* What earlier jobs left in memory is not this one's fault. */
    const bool is_proven =
        boss->given == 1 || (boss->reported < boss->suspects_end && boss->unanswered == 1 &&
                             cause.kind != BREACH_MEMORY);
    boss->run->is_frugal |= cause.kind == BREACH_MEMORY && boss->unanswered > 1;
    if (cause.kind != BREACH_TIME)
        boss->suspects_end = is_proven ? 0 : boss->read;
    bool ok = true;
    for (size_t number = boss->reported; ok && number < boss->read; number++) {
        entry *item = entry_at(boss, number);
        if (item->state != SENT)
            continue;
        item->state = WAITING;
        if (cause.kind == BREACH_TIME ? number == cause.job : is_proven)
            ok = condemn(boss, item, &cause.error, error);
    }
    return ok;
}

/* ---- Jobs and results ---- */

static bool has_room(const supervisor *boss) {
    return boss->read - boss->reported < WINDOW && boss->bytes < WINDOW_BYTES;
}

static bool read_jobs(supervisor *boss, app_error *error) {
    for (manifest_line line; has_room(boss) && manifest_next(boss->run->jobs, &line);) {
        if (!line.in_shard && boss->run->pass == PASS_DRAW)
            continue;
        entry *item = entry_at(boss, boss->read++);
        *item = (entry){.line = line.number, .in_shard = line.in_shard};
        if (!set_text(boss, item, line.text, line.size, error))
            return false;
    }
    return true;
}

static bool send_jobs(supervisor *boss, app_error *error) {
    const bool alone = boss->reported < boss->suspects_end;
    for (size_t number = boss->reported; number < boss->read; number++) {
        entry *item = entry_at(boss, number);
        if (item->state != WAITING)
            continue;
        if (!boss->worker && !start_worker(boss, error))
            return false;
        if (alone && boss->unanswered)
            break;
        const uint32_t flags = (item->in_shard ? JOB_IN_SHARD : 0) | (alone ? JOB_ALONE : 0);
        if (!channel_put(&boss->link, (message){MESSAGE_JOB, flags, number, item->line, item->size},
                         item->text))
            return app_out_of_memory(error);
        item->state = SENT;
        boss->unanswered++, boss->given++;
    }
    if (boss->worker)
        channel_flush(&boss->link, false);
    return true;
}

static bool take_answers(supervisor *boss, app_error *error) {
    message head;
    for (const char *text; (text = channel_take(&boss->link, &head, false));) {
        if (head.kind == MESSAGE_STOP)
            return app_fail(error, "%.*s", (int)head.size, text);
        if (head.kind == MESSAGE_FACT) {
            if (!key_map_put(&boss->run->guard.facts, head.number, head.value))
                return app_out_of_memory(error);
            continue;
        }
        entry *item = entry_at(boss, head.number);
        if (!set_text(boss, item, text, head.size, error))
            return false;
        item->state = ANSWERED;
        item->status = (job_status)(head.value % JOB_STATUS_COUNT);
        boss->unanswered--;
    }
    return !boss->link.ended || bury_worker(boss, error);
}

static void report_jobs(supervisor *boss) {
    for (; boss->reported < boss->read; boss->reported++) {
        entry *item = entry_at(boss, boss->reported);
        if (item->state != ANSWERED)
            break;
        if (boss->run->pass == PASS_DRAW) {
            boss->run->totals[item->status]++;
            console_make_way_for_output();
            fwrite(item->text, 1, item->size, stdout);
        }
        boss->bytes -= item->size;
        free(item->text);
    }
    fflush(stdout);
}

static bool wait_for_news(supervisor *boss, app_error *error) {
    manifest *jobs = boss->run->jobs;
    struct pollfd sources[] = {
        {boss->worker ? boss->link.socket : -1,
         .events = (short)(POLLIN | (channel_has_unsent(&boss->link) ? POLLOUT : 0))},
        {jobs->more_may_come && has_room(boss) ? STDIN_FILENO : -1, .events = POLLIN}};
    if (poll(sources, APP_COUNT_OF(sources), -1) < 0)
        return errno == EINTR || app_fail(error, "cannot wait for jobs: %s", strerror(errno));
    return (!sources[0].revents || take_answers(boss, error)) &&
           (!sources[1].revents || manifest_read_more(jobs, error));
}

static bool run_pass(batch *run, batch_pass pass, app_error *error) {
    supervisor boss = {.run = run};
    run->pass = pass;
    manifest_rewind(run->jobs);
    bool ok;
    while ((ok = read_jobs(&boss, error) && send_jobs(&boss, error)) &&
           (boss.reported < boss.read || run->jobs->more_may_come)) {
        ok = wait_for_news(&boss, error);
        report_jobs(&boss);
        if (!ok)
            break;
    }
    for (; boss.reported < boss.read; boss.reported++)
        free(entry_at(&boss, boss.reported)->text);
    /* A driver that crashes on its way out has cost nothing, but a sanitizer's finding counts. */
    const int status = boss.worker ? end_worker(&boss) : 0;
    return ok && (!WIFEXITED(status) || !WEXITSTATUS(status) || run->ending->kind ||
                  app_fail(error, "the worker ended with status %d", WEXITSTATUS(status)));
}

static bool inspect_manifest(batch *run, app_error *error) {
    if (!run_pass(run, PASS_CLAIM, error))
        return false;
    return !guard_has_risks(&run->guard) || run_pass(run, PASS_SURVEY, error);
}

bool batch_run(batch *run, app_error *error) {
    run->ending =
        mmap(NULL, sizeof *run->ending, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (run->ending == MAP_FAILED)
        return app_out_of_memory(error);
    const bool streaming = run->guard.streaming = run->jobs->is_stream;
    const bool ok =
        guard_note_read(&run->guard, streaming ? "/dev/stdin" : run->jobs->path, 0, error) &&
        (streaming || inspect_manifest(run, error)) && run_pass(run, PASS_DRAW, error);
    guard_free(&run->guard);
    munmap(run->ending, sizeof *run->ending);
    return ok;
}
