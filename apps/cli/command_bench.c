#include "bench.h"
#include "commands.h"
#include "outputs.h"

#include <string.h>

#define FIELD(field) PARAM_FIELD(bench_options, field)

static const param rows[] = {
    {"lights", PARAM_INTEGER, FIELD(lights), PARAM_WORD(bench_options, lights_auto, "auto"),
     .max = 1 << 24, .initial = "auto", .group = "Scene",
     .help = "How many lights; auto is 4096 in the field and 1000 in an interior"},
    {"rangeless", PARAM_SWITCH, FIELD(rangeless), .initial = "off",
     .help = "Let every light reach everything"},
    {"still", PARAM_SWITCH, FIELD(still), .initial = "off", .help = "Move nothing between frames"},
    {"instances", PARAM_INTEGER, FIELD(instances), .max = 1 << 24,
     .help = "Geometry: time only this many moving instances"},
    {"triangles", PARAM_INTEGER, FIELD(triangles), .max = 1 << 28,
     .help = "Geometry: time only one mesh of this many triangles"},
    {"eye-share", PARAM_FLOAT, FIELD(eye), .initial = "0.6,0.6,0.42",
     .help = "Interior: where the camera is, from 0 to 1 across the model's box"},
    {"target-share", PARAM_FLOAT, FIELD(target), .initial = "0.95,0.3,0.65",
     .help = "Interior: the point that it looks at, in the same way"},
    {"set", PARAM_REPEATED, .placeholder = "NAME=VALUE",
     .help = "Walk: an option of `penumbra render`, over the file's; repeatable"},

    {"size", PARAM_SIZE, FIELD(size), .min = 1, .max = 16384, .initial = "1920x1080",
     .group = "Drawing", .help = "Width and height in pixels"},
    {"samples", PARAM_INTEGER, FIELD(samples), .min = 1, .max = 65536, .initial = "1",
     .help = "Samples a pixel"},
    {"shadows", PARAM_CHOICE, FIELD(shadows), .initial = "auto",
     .choices = PARAM_CHOICES("auto", "off", "lights", "all"),
     .help = "Auto is off in the field, the file's own in a walk, and lights elsewhere"},
    {"interactive", PARAM_SWITCH, FIELD(interactive), .initial = "off",
     .help = "Draw as the viewer does, and compare the last frame with the exact one"},
    {"ray-budget", PARAM_INTEGER, FIELD(ray_budget), .min = 1, .max = 4, .initial = "2",
     .help = "Of an interactive frame: shadow rays a pixel, and how many paths bounce"},
    {"visibility", PARAM_CHOICE, FIELD(visibility), .initial = "auto",
     .choices = PARAM_CHOICES("auto", "raster", "rays"), .help = "What finds the first surfaces"},
    {OPTION_ADAPTER, FIELD(adapter)},

    {"frames", PARAM_INTEGER, FIELD(frames), .min = 1, .max = 1e5, .initial = "30",
     .group = "Results", .help = "How many frames are timed, after a quarter as many that are not"},
    {"converged-samples", PARAM_INTEGER, FIELD(converged_samples), .max = 65536, .initial = "1024",
     .help = "Walk: the samples of the still that frame 60 is scored against; 0 for no score"},
    {"json", PARAM_SWITCH, FIELD(json), .initial = "off",
     .help = "Print a line of JSON for each scene"},
    {"output", PARAM_PATH, FIELD(output), .letter = 'o', .placeholder = "OUT",
     .help = "Save frame 60 as .png, .jpg, .exr or .npy"},
};

static const param_table bench_params = PARAM_TABLE("option", rows);

enum { FIELD_SCENE, GEOMETRY_SCENE, INTERIOR_SCENE, WALK_SCENE };
static const char *const scene_names[] = {"field", "geometry", "interior", "walk", NULL};

/* A geometry scene has instances or triangles. */
typedef struct bench_case {
    int scene;
    uint32_t instances, triangles;
    const char *path;
} bench_case;

static bool run_case(bench_case which, const bench_options *options, app_error *error) {
    bench_scene bench = {0};
    bool ok = app_check(pen_scene_create(&bench.scene), error) &&
              (which.scene == FIELD_SCENE      ? bench_field(&bench, options, error)
               : which.scene == INTERIOR_SCENE ? bench_interior(&bench, options, which.path, error)
               : which.instances               ? bench_instances(&bench, which.instances, error)
                                               : bench_terrain(&bench, which.triangles, error)) &&
              bench_measure(&bench, options, error);
    bench_scene_free(&bench);
    return ok;
}

static bool set_option(void *stage, const param *row, const char *text, app_error *error) {
    const char *equals = strchr(text, '=');
    if (!equals)
        return app_fail(error, "%s: \"%s\" is not NAME=VALUE", row->name, text);
    char name[OPTION_NAME_MAX];
    snprintf(name, sizeof name, "%.*s", (int)(equals - text), text);
    return app_check(pen_stage_set(stage, name, equals + 1), error);
}

static bool run_walk(bench_scene *bench, bench_options *options, const char *path,
                     app_error *error) {
    static const char *const shadows[] = {NULL, "off", "lights", "all"};
    char size[32];
    snprintf(size, sizeof size, "%ux%u", options->size[0], options->size[1]);
    options->interactive = true;
    return app_check(pen_stage_set(bench->walk.stage, "size", size), error) &&
           (!options->shadows ||
            app_check(pen_stage_set(bench->walk.stage, "shadows", shadows[options->shadows]),
                      error)) &&
           bench_walk(bench, path, error) && bench_measure(bench, options, error);
}

static bool run_geometry(const bench_options *options, app_error *error) {
    /* In order of size, since the peak of memory that each reports is the process's. */
    const uint32_t all[4][2] = {{10000, 0}, {100000, 0}, {0, 1000000}, {0, 10000000}};
    const uint32_t chosen[4][2] = {{options->instances, 0}, {0, options->triangles}};
    for (size_t i = 0; i < APP_COUNT_OF(all); i++) {
        const uint32_t *counts = options->instances || options->triangles ? chosen[i] : all[i];
        if ((counts[0] || counts[1]) &&
            !run_case((bench_case){GEOMETRY_SCENE, counts[0], counts[1], NULL}, options, error))
            return false;
    }
    return true;
}

static bool choose_scene(int argc, char **argv, const bench_options *options, int *scene,
                         app_error *error) {
    for (*scene = 0; argc && scene_names[*scene] && strcmp(argv[0], scene_names[*scene]) != 0;)
        ++*scene;
    if (!argc || !scene_names[*scene])
        return app_fail(error, "name a benchmark: field, geometry, interior or walk");
    if (argc != (*scene >= INTERIOR_SCENE ? 2 : 1))
        return app_fail(error, "%s takes %s", argv[0],
                        *scene == WALK_SCENE       ? "one model or scene file"
                        : *scene == INTERIOR_SCENE ? "one model file"
                                                   : "no file");
    if (*scene == WALK_SCENE && (!options->lights_auto || options->rangeless || options->still))
        return app_fail(error, "a walk has the file's lights and always moves, so it takes no "
                               "--lights, --rangeless or --still");
    if (*scene != GEOMETRY_SCENE && (options->instances || options->triangles))
        return app_fail(error, "--instances and --triangles are for geometry");
    if (*scene == GEOMETRY_SCENE && (!options->lights_auto || options->rangeless))
        return app_fail(error, "geometry has one light, so it takes no --lights or --rangeless");
    return true;
}

static bool name_output(const bench_options *options, outputs *to, app_error *error) {
    memcpy(to->paths[PEN_CONTENT_PICTURE], options->output, sizeof options->output);
    if (outputs_use_pipe(to))
        return app_fail(error, "the frame is written to a file, not to a pipe");
    return !*options->output || outputs_check_names(to, error);
}

static int run_chosen(int argc, char **argv, bench_scene *walk) {
    bench_options options = {0};
    app_error error;
    int scene;
    outputs to = {0};
    params_reset(&bench_params, &options);
    param_set given = 0;
    param_binding flags = {&bench_params, &options, &given, set_option, walk->walk.stage};
    if (!params_parse_args(&flags, 1, &argc, argv, &error) ||
        !choose_scene(argc, argv, &options, &scene, &error) || !name_output(&options, &to, &error))
        return fail_usage("bench", &error);
    if (scene != WALK_SCENE && given & params_bit(&bench_params, "set")) {
        app_set_error(&error, "--set is for a walk");
        return fail_usage("bench", &error);
    }
    if (!outputs_check_folders(&to, false, &error))
        return fail_run(&error);
    bool ok =
        scene == WALK_SCENE ? run_walk(walk, &options, argv[1], &error)
        : scene == GEOMETRY_SCENE
            ? run_geometry(&options, &error)
            : run_case((bench_case){.scene = scene, .path = argv[argc - 1]}, &options, &error);
    return ok ? EXIT_DONE : fail_run(&error);
}

static int run_bench(int argc, char **argv) {
    bench_scene walk = {0};
    app_error error;
    if (!app_check(pen_stage_create(NULL, &walk.walk.stage), &error))
        return fail_run(&error);
    const int status = run_chosen(argc, argv, &walk);
    bench_scene_free(&walk);
    return status;
}

const command command_bench = {
    .name = "bench",
    .usage = "field | geometry | interior FILE | walk FILE",
    .summary = "Time whole frames: move, upload, draw and wait",
    .details = "The field is 400 spheres on a floor, under moving point lights. Geometry is 10,000 "
               "and 100,000 moving instances, then meshes of 1 and 10 million triangles, under a "
               "sun. An interior is your model, seen from inside and filled with moving point and "
               "spot lights; its picture is checked against a sum over every light. A walk "
               "moves the camera through a model or a scene file, draws as the viewer does, and "
               "scores a moving frame against the converged still.",
    .words = scene_names,
    .tables = {&bench_params},
    .run = run_bench,
};
