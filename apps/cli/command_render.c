#include "commands.h"
#include "console.h"
#include "press.h"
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

static void report(const render_options *options, const outputs *to, const tally *result) {
    size_t first = 0;
    while (!*to->paths[first])
        first++;
    outputs names = *to;
    app_error unused;
    if (sequence_is_wanted(options))
        outputs_of_frame(to, 0, &names, &unused);
    if (!result->drawn)
        console_note("nothing is left to draw");
    else if (outputs_use_pipe(to))
        console_note("wrote %u %s of raw RGBA, %ux%u", result->drawn,
                     result->drawn == 1 ? "frame" : "frames", options->size[0], options->size[1]);
    else if (sequence_is_wanted(options))
        console_note("wrote %u of the %u frames that start with %s", result->drawn, result->frames,
                     names.paths[first]);
    else
        console_note("wrote %s", names.paths[first]);
}

static int show_loading(void *user, float fraction) {
    (void)user;
    console_progress(fraction, "loading");
    return 0;
}

static bool draw(press *shop, const setup *wanted, const outputs *to, app_error *error) {
    device_start(&shop->gpu, wanted->options.adapter);
    render_options options;
    stage *shown = press_create_stage(show_loading, error);
    bool ok = shown && stage_load(shown, wanted, &options, error);
    if (ok) {
        tally result = {0};
        press_draw(shop, shown, &options, to, &result);
        device_close(&shop->gpu); /* while the last picture is saved */
        saver_finish(&shop->files, &result.saving);
        *error = result.saving.error;
        ok = !result.saving.failed;
        if (ok)
            report(&options, to, &result);
    }
    stage_destroy(shown);
    return ok;
}

static int render(setup *wanted, int argc, char **argv) {
    outputs to = {0};
    run_flags flags = {0};
    param_binding bindings[] = {{.table = &output_params, .values = &to},
                                setup_binding(wanted),
                                {.table = &run_params, .values = &flags}};
    app_error error;
    if (!params_parse_args(bindings, APP_COUNT_OF(bindings), &argc, argv, &error) ||
        !check_usage(wanted, &to, &error))
        return fail_usage("render", &error);
    for (int i = 0; i < argc; i++)
        if (!outputs_check_input(&to, argv[i], &error) || !setup_add_input(wanted, argv[i], &error))
            return fail_run(&error);
    press shop;
    press_open(&shop, &flags);
    bool ok = press_check_folders(&shop, &wanted->options, &to, &error) &&
              draw(&shop, wanted, &to, &error);
    press_close(&shop);
    return ok ? EXIT_DONE : fail_run(&error);
}

static int run(int argc, char **argv) {
    setup wanted;
    setup_init(&wanted);
    int status = render(&wanted, argc, argv);
    setup_free(&wanted);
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
