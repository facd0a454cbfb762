/* `penumbra lab`: draws a lab to a file, or hands over to the window. */
#include "commands.h"
#include "console.h"
#include "device.h"
#include "lab_arguments.h"
#include "outputs.h"

#include <stdlib.h>
#include <string.h>

static bool draw_to_file(const lab_frame *frame, pen_renderer *renderer, const outputs *to,
                         app_error *error) {
    bool linear = outputs_format(to, PEN_CONTENT_PICTURE) == PEN_FORMAT_RGBA32F;
    pen_image_desc image = {.struct_size = sizeof image,
                            .format = linear ? PEN_FORMAT_RGBA32F : PEN_FORMAT_RGBA8,
                            .width = frame->desc.width,
                            .height = frame->desc.height};
    image.pixels_size = (size_t)image.width * image.height * (linear ? 16 : 4);
    image.pixels = malloc(image.pixels_size);
    if (!image.pixels)
        return app_fail(error, "out of memory");
    pen_result err = pen_render(renderer, frame->scene, &frame->camera, &frame->desc, &image, 1);
    if (!err)
        err = pen_image_save(&image, to->paths[PEN_CONTENT_PICTURE]);
    free(image.pixels);
    return app_check(err, error);
}

static bool draw(lab *shown, const lab_options *options, const outputs *to, app_error *error) {
    device gpu = {0};
    pen_renderer *renderer = device_get(&gpu, options->adapter, error);
    lab_frame frame;
    bool ok = renderer && lab_start(shown, renderer, error) &&
              lab_prepare(shown, (lab_size){options->size[0], options->size[1]}, &frame, error);
    frame.desc.samples = options->samples;
    ok = ok && draw_to_file(&frame, renderer, to, error);
    char readout[LAB_TEXT_MAX];
    if (ok)
        console_note("%s", lab_readout(shown, readout));
    device_close(&gpu);
    return ok;
}

static int run_to_file(lab *shown, const lab_options *options) {
    app_error error;
    outputs to = {0};
    memcpy(to.paths[PEN_CONTENT_PICTURE], options->output, sizeof options->output);
    if (outputs_use_pipe(&to))
        app_set_error(&error, "a lab is written to a file, not to a pipe");
    if (outputs_use_pipe(&to) || !outputs_check_names(&to, &error))
        return fail_usage("lab", &error);
    bool ok = outputs_check_folders(&to, false, &error) && draw(shown, options, &to, &error);
    return ok ? EXIT_DONE : fail_run(&error);
}

static int run(int argc, char **argv) {
    app_error error;
    lab_options options;
    lab *shown = lab_from_arguments(argc, argv, &options, &error);
    int status = !shown || !lab_check(shown, &error) ? fail_usage("lab", &error)
                 : options.output[0]                 ? run_to_file(shown, &options)
                                                     : exec_viewer("lab", argc, argv);
    lab_destroy(shown);
    return status;
}

static void print_parameters(FILE *out) {
    for (size_t i = 0; i < LAB_KIND_COUNT; i++) {
        fprintf(out, "\nParameters of `penumbra lab %s`. %s\n", lab_kinds[i]->name,
                lab_kinds[i]->summary);
        params_print_help(&lab_kinds[i]->params, "", out);
    }
}

const command command_lab = {
    .name = "lab",
    .usage = "lights|ggx [--set NAME=VALUE]... [-o OUT]",
    .summary = "Try out lights and materials, in a window or to a file",
    .words = PARAM_CHOICES("lights", "ggx"),
    .tables = {&lab_option_params},
    .run = run,
    .print_more_help = print_parameters,
};
