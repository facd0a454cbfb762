#include "commands.h"
#include "console.h"
#include "interrupts.h"
#include "pipeline.h"
#include "sequence.h"

#include <string.h>
#include <unistd.h>

static bool check_usage(const setup *wanted, const outputs *to, app_error *error) {
    outputs none = {0};
    if (!params_compare(&output_params, to, &none))
        return app_fail(error, "say where to write, as in -o picture.png");
    if (outputs_use_pipe(to) && isatty(STDOUT_FILENO))
        return app_fail(error, "-o - writes raw pixels: pipe them to a program such as ffmpeg");
    return outputs_check_names(to, error) && options_check(&wanted->options, error);
}

static void report(const job *task) {
    const render_options *options = &task->wanted.options;
    const outputs *to = &task->to;
    size_t first = 0;
    while (!*to->paths[first])
        first++;
    outputs names;
    app_error unused;
    job_name_frame(task, 0, &names, &unused);
    if (!task->drawn)
        console_note("nothing is left to draw");
    else if (outputs_use_pipe(to))
        console_note("wrote %u %s of raw RGBA, %ux%u", task->drawn,
                     task->drawn == 1 ? "frame" : "frames", options->size[0], options->size[1]);
    else if (sequence_is_wanted(options))
        console_note("wrote %u of the %u frames that start with %s", task->drawn, task->frames,
                     names.paths[first]);
    else
        console_note("wrote %s", names.paths[first]);
}

static void give_up(const watch *culprit, breach kind, const char *message) {
    (void)culprit, (void)kind;
    console_error("%s", message);
    _exit(EXIT_FAILED);
}

static bool add_inputs(job *task, int argc, char **argv, app_error *error) {
    watch_start(&task->limits);
    bool ok = watch_set_limits(&task->limits, &task->wanted.options, error);
    for (int i = 0; ok && i < argc; i++)
        ok = job_add_input(task, argv[i], error);
    watch_stop(&task->limits);
    return ok && watch_set_limits(&task->limits, &task->wanted.options, error);
}

static void draw(job *task, run_flags flags) {
    file_guard guard = {0};
    pipeline line = {flags, &guard, .job_count = 1};
    scene_slot slot = {.shows_progress = true};
    app_error error;
    if (!pipeline_check(&line, task, &error)) {
        job_fail(task, &error);
    } else if (!pipeline_can_skip(&line, task)) {
        pipeline_start(&line, &task->wanted.options);
        pipeline_draw(&line, &slot, task);
    }
    pipeline_close(&line);
    slot_free(&slot);
    guard_free(&guard);
}

static int render(job *task, int argc, char **argv) {
    run_flags flags = {0};
    param_binding bindings[] = {{.table = &output_params, .values = &task->to},
                                setup_binding(&task->wanted),
                                {.table = &run_params, .values = &flags}};
    app_error error;
    if (!params_parse_args(bindings, APP_COUNT_OF(bindings), &argc, argv, &error) ||
        !check_usage(&task->wanted, &task->to, &error))
        return fail_usage("render", &error);
    interrupts_install();
    if (flags.quiet)
        console_be_quiet();
    if (!add_inputs(task, argc, argv, &error))
        return fail_run(&error);
    draw(task, flags);
    if (task->failed)
        return fail_run(&task->error);
    report(task);
    return EXIT_DONE;
}

static int run(int argc, char **argv) {
    job task;
    job_init(&task);
    watchdog_open(give_up);
    int status = render(&task, argc, argv);
    watchdog_close();
    job_free(&task);
    return status;
}

void print_light_help(FILE *out) {
    params_print_help(&light_params, "", out);
}

static void print_more_help(FILE *out) {
    print_light_help(out);
    fputs("\nExamples:\n"
          "  penumbra render chair.glb -o chair.png\n"
          "  penumbra render chair.glb --size 512x512 --background transparent --ground -o a.png\n"
          "  penumbra render chair.glb --light 'spot position=0,3,0 outer=24' --env none -o a.png\n"
          "  penumbra render chair.glb --turntable 36 -o turn_%02d.png\n",
          out);
}

const command command_render = {
    .name = "render",
    .usage = "[FILE...] -o OUT [OPTION...]",
    .summary = "Draw models to a picture, with no display",
    .details = "FILE is .gltf, .glb, .obj, .stl, .ply or a scene file (.json). Several share one\n"
               "scene, and "
               "none means the showcase. Flags win over a scene file's keys.",
    .tables = {&output_params, &option_params, &run_params},
    .run = run,
    .print_more_help = print_more_help,
};
