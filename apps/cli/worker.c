/* A batch's worker: other threads load and encode, while its own draws. */
#include "batch.h"
#include "console.h"
#include "sequence.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SLOTS = 8 };

typedef struct shared_slot {
    scene_slot scene;
    uint64_t key;
    size_t users, last_used;
    job *first_user;
    pen_task *loading;
} shared_slot;

typedef struct queued_job {
    job task;
    struct queued_job *next;
    uint32_t flags; /* JOB_* */
    bool readable;  /* if not, its error names the line already */
    bool skipped;
    size_t settled_frames; /* how many had been written when that was decided */
    uint64_t key;
    shared_slot *slot;
} queued_job;

/* One for the process, since the watchdog and the writing threads report too. */
static struct {
    batch *run;
    channel link;
    pthread_mutex_t sending;
    pipeline line;
    shared_slot slots[MOST_SLOTS];
    size_t slot_count;
    queued_job *first, *last; /* all but the last have their slots */
} worker = {.sending = PTHREAD_MUTEX_INITIALIZER};

/* ---- Answering ---- */

static void give_up(const watch *culprit, breach kind, const char *text) {
    static pthread_mutex_t once = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&once);
    *worker.run->ending = (last_words){.kind = kind, .job = culprit->job};
    app_set_error(&worker.run->ending->error, "%s", text);
    console_clear_progress();
    _exit(EXIT_FAILURE);
}

static void tell(message head, const char *text) {
    pthread_mutex_lock(&worker.sending);
    if (!text || !channel_put(&worker.link, head, text))
        give_up(&(watch){0}, BREACH_MEMORY, "out of memory");
    if (worker.run->pass == PASS_DRAW && head.kind != MESSAGE_FACT)
        channel_flush(&worker.link, true);
    pthread_mutex_unlock(&worker.sending);
}

static void share_fact(key_entry fact) {
    tell((message){MESSAGE_FACT, .number = fact.key, .value = fact.value}, "");
}

static void discard(job *task) {
    job_free(task);
    free(task);
}

static void report(job *task) {
    const queued_job *queued = (queued_job *)task;
    /* Another job may have taken the memory, so this one gets a try on its own. */
    if (task->failed && task->error.result == PEN_ERROR_OUT_OF_MEMORY &&
        !(queued->flags & JOB_ALONE))
        give_up(&task->limits, BREACH_MEMORY, task->error.text);
    if (task->failed && queued->readable)
        console_error("%s:%zu: %s", worker.run->jobs->path, task->line, task->error.text);
    else if (task->failed)
        console_error("%s", task->error.text);
    message head = {MESSAGE_RESULT, .number = task->limits.job, .value = job_status_of(task)};
    char *text = NULL;
    FILE *out = open_memstream(&text, &head.size);
    if (out)
        job_write_result(task, out);
    tell(head, out && !fclose(out) ? text : NULL);
    free(text);
    discard(task);
}

/* NULL if none has come, or with `wait`, if none will. */
static queued_job *receive(bool wait) {
    message head;
    const char *text = channel_take(&worker.link, &head, false);
    if (!text && wait) {
        pthread_mutex_lock(&worker.sending);
        channel_flush(&worker.link, true);
        pthread_mutex_unlock(&worker.sending);
        text = channel_take(&worker.link, &head, true);
    }
    if (!text)
        return NULL;
    queued_job *queued = calloc(1, sizeof *queued);
    if (!queued) {
        give_up(&(watch){0}, BREACH_MEMORY, "out of memory");
        return NULL;
    }
    const batch *run = worker.run;
    job *task = &queued->task;
    job_init(task);
    task->line = head.value, task->limits.job = head.number, queued->flags = head.flags;
    app_error error = {0};
    watch_start(&task->limits);
    queued->readable = watch_set_limits(&task->limits, &run->flags->options, &error) &&
                       manifest_parse(run->jobs, text, head.size, run->flags, task, &error) &&
                       watch_set_limits(&task->limits, &task->wanted.options, &error);
    watch_stop(&task->limits);
    if (!queued->readable)
        job_fail(task, &error);
    return queued;
}

/* ---- The passes before drawing. What fails here fails again there, and is reported then. ---- */

static bool note_named(void *user, const char *path) {
    app_error unused;
    return guard_note_read(&worker.run->guard, path, ((job *)user)->line, &unused);
}

static void claim(queued_job *queued) {
    job *task = &queued->task;
    file_guard *guard = &worker.run->guard;
    const uint32_t frames = sequence_given_count(&task->wanted.options);
    const bool is_ours = queued->flags & JOB_IN_SHARD;
    app_error unused;
    if (queued->readable && guard_claim(guard, task, frames, is_ours, &unused) && is_ours)
        guard_note_risks(guard, task, frames, &unused);
    guard_note_inputs(guard, task, &unused);
    each_named_file(&task->wanted, note_named, task);
    for (size_t i = 0; i < task->wanted.models.count; i++) {
        const model_setup *model = &task->wanted.models.items[i];
        for (size_t edit = 0; edit < model->light_edits.count; edit++)
            note_named(task, model->light_edits.items[edit].spec.image);
    }
}

static void survey(queued_job *queued, key_map *surveyed) {
    job *task = &queued->task;
    file_guard *guard = &worker.run->guard;
    if (!queued->readable || !guard_may_read_risks(guard, task))
        return;
    const uint64_t key = slot_key(&task->wanted);
    if (key_map_get(surveyed, key))
        return;
    key_map_put(surveyed, key, 1);
    task->is_silent = true;
    task->wanted.options.strict = false; /* which would stop at the first flaw */
    slot_load(&worker.slots[0].scene, task);
    app_error unused;
    guard_note_inputs(guard, task, &unused);
}

static void inspect_jobs(void) {
    key_map surveyed = {0};
    for (queued_job *queued; (queued = receive(true)); discard(&queued->task)) {
        if (worker.run->pass == PASS_CLAIM)
            claim(queued);
        else
            survey(queued, &surveyed);
        tell((message){MESSAGE_RESULT, .number = queued->task.limits.job}, "");
    }
    key_map_free(&surveyed);
}

/* ---- Loading ahead ---- */

static void enqueue(queued_job *queued) {
    job *task = &queued->task;
    pipeline *line = &worker.line;
    task->on_done = report;
    *(worker.first ? &worker.last->next : &worker.first) = queued;
    worker.last = queued;
    if (task->failed)
        return;
    app_error error = {0};
    watch_start(&task->limits);
    if (!pipeline_check(line, task, &error))
        job_fail(task, &error);
    else if (!(queued->skipped = pipeline_can_skip(line, task)))
        queued->key = slot_key(&task->wanted) | 1;
    watch_stop(&task->limits);
    queued->settled_frames = line->frames_drawn - line->files.count;
}

static void load_ahead(void *user) {
    shared_slot *slot = user;
    slot_load(&slot->scene, slot->first_user);
}

/* The slot that holds this scene, or else the one that has been free longest, or else NULL. */
static shared_slot *choose_slot(uint64_t key) {
    shared_slot *oldest = NULL;
    for (shared_slot *slot = worker.slots; slot < worker.slots + worker.slot_count; slot++) {
        if (slot->key == key)
            return slot;
        if (!slot->users && (!oldest || slot->last_used < oldest->last_used))
            oldest = slot;
    }
    return oldest;
}

/* False if it has to wait for a slot. */
static bool place(queued_job *queued) {
    if (!queued->key || queued->slot)
        return true;
    shared_slot *slot = queued->slot = choose_slot(queued->key);
    if (!slot)
        return false;
    slot->users++;
    slot->last_used = queued->task.limits.job + 1;
    if (slot->key == queued->key)
        return true;
    slot->key = queued->key;
    slot->first_user = &queued->task;
    /* The first in the queue is loaded at once, by the thread that would only wait for it. */
    if (queued == worker.first)
        pipeline_start(&worker.line, &queued->task.wanted.options);
    else
        pen_task_start(load_ahead, slot, &slot->loading);
    return true;
}

/* False at the end of the batch. */
static bool look_ahead(void) {
    while (!worker.first || place(worker.last)) {
        queued_job *queued = receive(false);
        if (!queued && !worker.first && writer_finish_one(&worker.line.files))
            continue;
        if (!queued && (worker.first || !(queued = receive(true))))
            break;
        enqueue(queued);
    }
    return worker.first;
}

/* ---- Drawing ---- */

/* What was drawn since it was found up to date may be one of its inputs. */
static void redo_if_stale(queued_job *queued) {
    pipeline *line = &worker.line;
    if (queued->settled_frames == line->frames_drawn)
        return;
    writer_finish(&line->files);
    if (pipeline_can_skip(line, &queued->task))
        return;
    scene_slot spare = {0};
    pipeline_start(line, &queued->task.wanted.options);
    pipeline_draw(line, &spare, &queued->task);
    slot_free(&spare);
}

static void draw(queued_job *queued) {
    pipeline *line = &worker.line;
    shared_slot *slot = queued->slot;
    line->job_number = queued->task.limits.job;
    if (queued->skipped)
        redo_if_stale(queued);
    if (!slot)
        return;
    pipeline_start(line, &queued->task.wanted.options);
    /* No result is to wait behind a long load. */
    while (!pen_task_is_done(slot->loading) && writer_finish_one(&line->files))
        continue;
    pen_task_finish(slot->loading);
    slot->loading = NULL;
    pipeline_draw(line, &slot->scene, &queued->task);
    slot->users--;
}

/* Without the batch's own adapter, every job that follows would fail too. */
static bool has_lost_adapter(void) {
    const device *gpu = &worker.line.gpu;
    return gpu->announced && !gpu->renderer &&
           !strcmp(gpu->adapter, worker.run->flags->options.adapter);
}

static void draw_jobs(void) {
    batch *run = worker.run;
    pipeline *line = &worker.line;
    *line = (pipeline){run->running, &run->guard, run->is_frugal, .job_count = run->jobs->count};
    const size_t wanted = run->is_frugal ? 1 : pen_get_thread_count() / 2 + 1;
    worker.slot_count = wanted < MOST_SLOTS ? wanted : MOST_SLOTS;
    while (!has_lost_adapter() && look_ahead()) {
        queued_job *queued = worker.first;
        draw(queued);
        worker.first = queued->next;
        job_release(&queued->task);
    }
    static const char reason[] = "stopped, as nothing can be drawn";
    const bool lost = has_lost_adapter();
    pipeline_close(line);
    if (lost)
        tell((message){MESSAGE_STOP, .size = sizeof reason}, reason);
}

void batch_work(batch *run, int socket) {
    worker.run = run;
    worker.link = (channel){.socket = socket};
    run->guard.share = share_fact;
    options_apply_threads(&run->flags->options);
    watchdog_open(give_up);
    if (run->pass == PASS_DRAW)
        draw_jobs();
    else
        inspect_jobs();
    for (shared_slot *slot = worker.slots; slot < worker.slots + MOST_SLOTS; slot++) {
        pen_task_finish(slot->loading);
        slot_free(&slot->scene);
    }
    watchdog_close();
    channel_close(&worker.link);
}
