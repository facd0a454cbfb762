#include "batch.h"
#include "commands.h"
#include "console.h"

#include <stdlib.h>
#include <string.h>

typedef struct batch_flags {
    char shard[32];
} batch_flags;

static const param rows[] = {
    {"shard", PARAM_TEXT, PARAM_FIELD(batch_flags, shard), .initial = "0/1", .placeholder = "I/N",
     .group = "Batch", .help = "Do only part I, counted from 0, of N equal parts"},
};
static const param_table batch_params = PARAM_TABLE("option", rows);

static bool parse_shard(const char *text, uint32_t *shard, uint32_t *shards, app_error *error) {
    char index[10], count[10], more;
    if (sscanf(text, "%9[0-9]/%9[0-9]%c", index, count, &more) != 2)
        return app_fail(error, "--shard: expected I/N, such as 0/4, not \"%s\"", text);
    *shard = (uint32_t)strtoul(index, NULL, 10);
    *shards = (uint32_t)strtoul(count, NULL, 10);
    return *shard < *shards ||
           app_fail(error, "--shard: in %s, I must be below N, as it counts from 0", text);
}

static int run_jobs(manifest *jobs, const setup *flags, const run_flags *running) {
    double began = console_seconds();
    press shop;
    press_open(&shop, running);
    batch_totals totals = {0};
    app_error error;
    bool ok = batch_run(&shop, jobs, flags, &totals, &error);
    press_close(&shop);
    if (!ok)
        return fail_run(&error);
    console_note("%zu done, %zu skipped and %zu failed, in %.1f s", totals.done, totals.skipped,
                 totals.failed, console_seconds() - began);
    return totals.failed ? EXIT_FAILED : EXIT_DONE;
}

static int run_with(setup *flags, int argc, char **argv) {
    batch_flags own;
    params_reset(&batch_params, &own);
    run_flags running = {0};
    param_binding bindings[] = {{.table = &batch_params, .values = &own},
                                {.table = &run_params, .values = &running},
                                setup_binding(flags)};
    uint32_t shard, shards;
    app_error error;
    if (!params_parse_args(bindings, APP_COUNT_OF(bindings), &argc, argv, &error) ||
        !parse_shard(own.shard, &shard, &shards, &error) ||
        !options_check(&flags->options, &error) ||
        (argc != 1 && !app_fail(&error, "give one file of jobs, or - for standard input")))
        return fail_usage("batch", &error);
    manifest jobs;
    int status = manifest_open(&jobs, *argv, shard, shards, &error)
                     ? run_jobs(&jobs, flags, &running)
                     : fail_run(&error);
    free(jobs.text.bytes);
    return status;
}

static int run(int argc, char **argv) {
    setup flags;
    setup_init(&flags);
    int status = run_with(&flags, argc, argv);
    setup_free(&flags);
    return status;
}

const command command_batch = {
    .name = "batch",
    .usage = "JOBS.jsonl [--shard I/N] [--resume] [OPTION...]",
    .summary = "Draw many pictures from one process",
    .details =
        "Each line is a JSON object with input, output and any option of `penumbra render`:\n"
        "  {\"input\": \"a.glb\", \"output\": \"a.png\", \"size\": \"512x512\"}\n"
        "Paths are relative to the file, and flags win over a job's keys. Each job's result\n"
        "is a JSON line on standard output. After a job that fails, the rest go on.",
    .tables = {&batch_params, &run_params, &option_params},
    .run = run,
    .print_more_help = print_light_help,
};
