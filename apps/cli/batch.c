#include "batch.h"

#include "console.h"
#include "params_json.h"

#include <stdlib.h>
#include <string.h>

/* Memory is bounded by these: jobs read ahead or not yet reported, and scenes held at once. */
enum { WINDOW = 128, MOST_BAYS = 8 };

typedef struct batch_job {
    manifest_job read;
    bool readable; /* if not, its error names the line already */
    bool skipped;
    char *load_key;
    struct bay *bay;
    bool staged; /* its bay loaded it ahead, and filled in `options` */
    render_options options;
    tally result;
} batch_job;

/* Holds one loaded scene, for all the jobs that have its key. */
typedef struct bay {
    task loading;
    stage *shown;
    char *load_key;
    batch_job *first_user;
    size_t users, last_used;
} bay;

/* Jobs pass through the window in order, so that reported <= drawn <= placed <= read. */
typedef struct batch {
    press *shop;
    manifest *jobs;
    const setup *flags;
    batch_totals *totals;
    size_t reported, drawn, placed, read;
    bay bays[MOST_BAYS];
    size_t bay_count;
    batch_job window[WINDOW];
} batch;

static batch_job *job_at(batch *run, size_t number) {
    return &run->window[number % WINDOW];
}

/* ---- Reading and loading ahead ---- */

static void read_job(batch *run, batch_job *job) {
    memset(job, 0, sizeof *job);
    app_error error;
    const render_options *options = &job->read.wanted.options;
    job->readable = manifest_read(run->jobs, run->flags, &job->read, &error);
    job->skipped = job->readable && press_can_skip(run->shop, options, &job->read.to);
    if (job->skipped)
        return;
    if (!job->readable || !press_check_folders(run->shop, options, &job->read.to, &error) ||
        !((job->load_key = setup_load_key(&job->read.wanted)) || app_fail(&error, "out of memory")))
        outcome_fail(&job->result.saving, &error);
}

static void stage_job(bay *place, batch_job *job) {
    app_error error;
    if (!(place->shown || (place->shown = press_create_stage(NULL, &error))) ||
        !stage_load(place->shown, &job->read.wanted, &job->options, &error))
        outcome_fail(&job->result.saving, &error);
    job->staged = true;
}

static void load_ahead(task *self) {
    bay *place = (bay *)self;
    stage_job(place, place->first_user);
}

/* The bay that holds this scene, or else the one that has been free longest, or else NULL. */
static bay *choose_bay(batch *run, const char *load_key) {
    bay *oldest = NULL;
    for (bay *place = run->bays; place < run->bays + run->bay_count; place++) {
        if (place->load_key && !strcmp(place->load_key, load_key))
            return place;
        if (!place->users && (!oldest || place->last_used < oldest->last_used))
            oldest = place;
    }
    return oldest;
}

static bool place_job(batch *run, batch_job *job) {
    if (!job->load_key)
        return true;
    bay *place = job->bay = choose_bay(run, job->load_key);
    if (!place)
        return false;
    place->users++;
    place->last_used = run->placed + 1;
    if (place->load_key && !strcmp(place->load_key, job->load_key))
        return true;
    free(place->load_key);
    place->load_key = job->load_key;
    job->load_key = NULL;
    place->first_user = job;
    workers_submit(&run->shop->pool, &place->loading, load_ahead);
    return true;
}

static void look_ahead(batch *run) {
    while (run->placed < run->jobs->count && run->placed < run->reported + WINDOW) {
        if (run->placed == run->read)
            read_job(run, job_at(run, run->read++));
        if (!place_job(run, job_at(run, run->placed)))
            return;
        run->placed++;
    }
}

/* ---- Drawing and reporting ---- */

static void draw_job(batch *run, batch_job *job) {
    bay *place = job->bay;
    if (!place)
        return;
    device_start(&run->shop->gpu, job->read.wanted.options.adapter);
    workers_wait(&run->shop->pool, &place->loading);
    if (!job->staged)
        stage_job(place, job);
    if (!job->result.saving.failed)
        press_draw(run->shop, place->shown, &job->options, &job->read.to, &job->result);
    place->users--;
}

static void print_text_member(const char *key, const char *text) {
    printf(", \"%s\": ", key);
    json_write_string(text, stdout);
}

static void report_job(batch *run, const batch_job *job) {
    const outcome *saving = &job->result.saving;
    bool skipped = !saving->failed && !job->result.drawn;
    ++*(saving->failed ? &run->totals->failed
        : skipped      ? &run->totals->skipped
                       : &run->totals->done);
    if (saving->failed && job->readable)
        console_error("%s:%zu: %s", run->jobs->path, job->read.line, saving->error.text);
    else if (saving->failed)
        console_error("%s", saving->error.text);
    console_make_way_for_output();
    printf("{\"line\": %zu", job->read.line);
    print_text_member("status", saving->failed ? "failed" : skipped ? "skipped" : "ok");
    if (*job->read.input)
        print_text_member("input", job->read.input);
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        if (*job->read.to.paths[i])
            print_text_member(output_params.rows[i].name, job->read.to.paths[i]);
    if (job->result.frames > 1)
        printf(", \"frames\": %u", job->result.frames);
    if (saving->failed)
        print_text_member("error", saving->error.text);
    puts("}");
    fflush(stdout);
}

static void release_job(batch_job *job) {
    setup_free(&job->read.wanted);
    free(job->load_key);
}

/* Reports the jobs that are finished, waiting for those before number `at_least`. */
static void report_jobs(batch *run, size_t at_least) {
    saver_collect(&run->shop->files);
    for (; run->reported < run->drawn; run->reported++) {
        batch_job *job = job_at(run, run->reported);
        if (job->result.saving.unsaved && run->reported >= at_least)
            return;
        saver_finish(&run->shop->files, &job->result.saving);
        report_job(run, job);
        release_job(job);
    }
}

/* Without the batch's own adapter, every job that follows would fail too. */
static bool has_lost_adapter(batch *run, app_error *error) {
    device *gpu = &run->shop->gpu;
    bool lost =
        gpu->announced && !gpu->renderer && !strcmp(gpu->adapter, run->flags->options.adapter);
    if (lost)
        app_set_error(error, "stopped, as nothing can be drawn");
    return lost;
}

bool batch_run(press *shop, manifest *jobs, const setup *flags, batch_totals *totals,
               app_error *error) {
    batch *run = calloc(1, sizeof *run);
    if (!run)
        return app_fail(error, "out of memory");
    run->shop = shop, run->jobs = jobs, run->flags = flags, run->totals = totals;
    run->bay_count = shop->pool.limit / 2 + 1 < MOST_BAYS ? shop->pool.limit / 2 + 1 : MOST_BAYS;
    shop->jobs = jobs->count;
    bool ok = true;
    while (ok && run->drawn < jobs->count) {
        report_jobs(run, run->drawn == run->reported + WINDOW ? run->reported + 1 : 0);
        look_ahead(run);
        shop->job = run->drawn;
        press_show_progress(shop, 0);
        draw_job(run, job_at(run, run->drawn++));
        ok = !has_lost_adapter(run, error);
    }
    report_jobs(run, run->drawn);
    for (bay *place = run->bays; place < run->bays + run->bay_count; place++) {
        workers_wait(&shop->pool, &place->loading);
        stage_destroy(place->shown);
        free(place->load_key);
    }
    for (size_t unreached = run->drawn; unreached < run->read; unreached++)
        release_job(job_at(run, unreached));
    free(run);
    return ok;
}
