#include "batch.h"
#include "commands.h"
#include "console.h"
#include "interrupts.h"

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
    interrupts_install();
    if (running->quiet)
        console_be_quiet();
    batch run = {.jobs = jobs, .flags = flags, .running = *running};
    app_error error;
    if (!batch_run(&run, &error))
        return fail_run(&error);
    console_note("%zu done, %zu skipped and %zu failed, in %.1f s", run.totals[JOB_OK],
                 run.totals[JOB_SKIPPED], run.totals[JOB_FAILED], console_seconds() - began);
    return run.totals[JOB_FAILED] ? EXIT_FAILED : EXIT_DONE;
}

static bool check_manifest(int argc, char **argv, bool sharded, app_error *error) {
    if (argc != 1)
        return app_fail(error, "give one file of jobs, or - for standard input");
    return !sharded || strcmp(*argv, "-") != 0 ||
           app_fail(error, "--shard needs a file: - draws each line as it arrives");
}

static int run_with(setup *flags, int argc, char **argv) {
    batch_flags own;
    params_reset(&batch_params, &own);
    run_flags running = {0};
    param_set given = 0;
    param_binding bindings[] = {{.table = &batch_params, .values = &own, .given = &given},
                                {.table = &run_params, .values = &running},
                                setup_binding(flags)};
    uint32_t shard, shards;
    app_error error;
    if (!params_parse_args(bindings, APP_COUNT_OF(bindings), &argc, argv, &error) ||
        !parse_shard(own.shard, &shard, &shards, &error) ||
        !options_check(&flags->options, &error) || !check_manifest(argc, argv, given != 0, &error))
        return fail_usage("batch", &error);
    manifest jobs;
    int status = manifest_open(&jobs, *argv, shard, shards, &error)
                     ? run_jobs(&jobs, flags, &running)
                     : fail_run(&error);
    manifest_close(&jobs);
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
    .usage = "JOBS.jsonl|- [--shard I/N] [--resume] [OPTION...]",
    .summary = "Draw many pictures from one process",
    .details =
        "Each line is a JSON object with input, output and any option of `penumbra render`:\n"
        "  {\"input\": \"a.glb\", \"output\": \"a.png\", \"size\": \"512x512\"}\n"
        "Paths are relative to the file, and flags win over a job's keys. Each job's result\n"
        "is a JSON line on standard output. After a job that fails or crashes, the rest go on.\n"
        "With -, each line of standard input is drawn as it arrives.",
    .tables = {&batch_params, &run_params, &option_params},
    .run = run,
    .print_more_help = print_light_help,
};
