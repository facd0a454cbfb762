/* Times a benchmark's frames, checks its picture and prints the figures. */
#include "bench.h"
#include "params_json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

/* Each timed frame has one of these, and then one for each pass. */
enum { WHOLE_MS, CPU_MS, PROCESS_MS, FIRST_PASS_MS, SERIES = FIRST_PASS_MS + PEN_MAX_TIMED_PASSES };
/* An interactive frame builds on those before it. */
enum { SETTLING_FRAMES = 30 };
static const double MOST_LIGHT_ERROR = 0.005;

typedef struct trial {
    bench_scene *bench;
    const bench_options *options;
    pen_renderer *renderer;
    pen_render_desc desc;

    double first_ms, medians[SERIES];
    pen_frame_stats first, last;
    uint32_t compilations, allocations; /* during the timed frames */
    long peak_kib;
    bool compared;
    double light, psnr; /* against the reference picture */
} trial;

static double clock_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static pen_render_desc desc_for(const bench_scene *bench, const bench_options *options) {
    if (bench->walk.stage) {
        pen_render_desc desc = bench->walk.desc;
        desc.flags |= PEN_RENDER_INTERACTIVE;
        desc.ray_budget = options->ray_budget;
        desc.visibility = options->visibility;
        return desc;
    }
    const uint32_t shadows[] = {bench->shadows, PEN_SHADOWS_OFF, PEN_SHADOWS_LIGHTS,
                                PEN_SHADOWS_ALL};
    return (pen_render_desc){.struct_size = sizeof(pen_render_desc),
                             .width = options->size[0],
                             .height = options->size[1],
                             .flags = options->interactive ? PEN_RENDER_INTERACTIVE : 0,
                             .samples = options->samples,
                             .shadows = shadows[options->shadows],
                             .ray_budget = options->ray_budget,
                             .tonemap = PEN_TONEMAP_NONE,
                             .visibility = options->visibility};
}

static bool draw(trial *run, uint32_t flags, const pen_image_desc *image, app_error *error) {
    pen_render_desc desc = run->desc;
    desc.flags = flags;
    return app_check(pen_render(run->renderer, run->bench->scene, &run->bench->camera, &desc, image,
                                image != NULL),
                     error);
}

static bool time_frame(trial *run, uint32_t frame, double times[SERIES], app_error *error) {
    double process_start = clock_ms(CLOCK_PROCESS_CPUTIME_ID), start = clock_ms(CLOCK_MONOTONIC);
    if ((!run->options->still || frame == 0) && !bench_move(run->bench, frame, error))
        return false;
    double moved = clock_ms(CLOCK_MONOTONIC);
    if (!draw(run, run->desc.flags, NULL, error))
        return false;
    times[WHOLE_MS] = clock_ms(CLOCK_MONOTONIC) - start;
    times[PROCESS_MS] = clock_ms(CLOCK_PROCESS_CPUTIME_ID) - process_start;
    run->last.struct_size = sizeof run->last;
    if (!app_check(pen_renderer_get_stats(run->renderer, &run->last), error))
        return false;
    times[CPU_MS] = moved - start + run->last.cpu_ms;
    for (uint32_t pass = 0; pass < PEN_MAX_TIMED_PASSES; pass++)
        times[FIRST_PASS_MS + pass] = pass < run->last.pass_count ? run->last.pass_ms[pass] : 0;
    return true;
}

static int ascending(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static bool time_frames(trial *run, app_error *error) {
    size_t count = run->options->frames;
    uint32_t frame = 0;
    double times[SERIES];
    if (!time_frame(run, frame++, times, error))
        return false;
    run->first = run->last;
    run->first_ms = times[WHOLE_MS];
    while (frame <= (count + 3) / 4)
        if (!time_frame(run, frame++, times, error))
            return false;

    pen_frame_stats warm = run->last;
    double *all = calloc(SERIES * count, sizeof *all);
    bool ok = all || app_fail(error, "out of memory");
    for (size_t i = 0; ok && i < count; i++) {
        ok = time_frame(run, frame++, times, error);
        for (size_t series = 0; series < SERIES; series++)
            all[series * count + i] = times[series];
    }
    for (size_t series = 0; ok && series < SERIES; series++) {
        qsort(all + series * count, count, sizeof *all, ascending);
        run->medians[series] = all[series * count + count / 2];
    }
    free(all);
    run->compilations = run->last.pipelines_compiled - warm.pipelines_compiled;
    run->allocations = run->last.gpu_allocations - warm.gpu_allocations;
    struct rusage usage;
    run->peak_kib = getrusage(RUSAGE_SELF, &usage) ? 0 : usage.ru_maxrss;
    return ok;
}

/* ---- The picture ---- */

static pen_image_desc new_image(const trial *run, uint32_t format) {
    size_t size =
        (size_t)run->desc.width * run->desc.height * (format == PEN_FORMAT_RGBA8 ? 4 : 16);
    return (pen_image_desc){.struct_size = sizeof(pen_image_desc),
                            .format = format,
                            .width = run->desc.width,
                            .height = run->desc.height,
                            .pixels = malloc(size),
                            .pixels_size = size};
}

/* It follows a frame in which things were elsewhere, so that stale lights would show. */
static bool draw_checked_frame(trial *run, const pen_image_desc *image, app_error *error) {
    uint32_t frame = run->options->interactive ? BENCH_CHECKED_FRAME - SETTLING_FRAMES : 0;
    for (; frame < BENCH_CHECKED_FRAME;
         frame += run->options->interactive ? 1 : BENCH_CHECKED_FRAME)
        if (!bench_move(run->bench, frame, error) || !draw(run, run->desc.flags, NULL, error))
            return false;
    return (image->pixels || app_fail(error, "out of memory")) &&
           bench_move(run->bench, frame, error) && draw(run, run->desc.flags, image, error);
}

static double linear_of(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static void compare_bytes(trial *run, const uint8_t *got, const uint8_t *wanted, size_t size) {
    double linear[256], got_light = 0, wanted_light = 0, squares = 0;
    for (int byte = 0; byte < 256; byte++)
        linear[byte] = linear_of(byte / 255.0);
    for (size_t i = 0; i < size; i++) {
        if (i % 4 == 3)
            continue;
        got_light += linear[got[i]];
        wanted_light += linear[wanted[i]];
        squares += (got[i] - wanted[i]) * (got[i] - wanted[i]);
    }
    run->light = got_light == wanted_light ? 1 : got_light / fmax(wanted_light, linear[1]);
    run->psnr = fmin(10 * log10(255.0 * 255 * 0.75 * (double)size / squares), 100);
    run->compared = true;
}

/* An interactive frame is held against the exact one, and an exact one against brute force. */
static bool compare(trial *run, const pen_image_desc *got, app_error *error) {
    pen_image_desc wanted = new_image(run, PEN_FORMAT_RGBA8);
    bool ok = (wanted.pixels || app_fail(error, "out of memory")) &&
              draw(run, run->options->interactive ? 0 : PEN_RENDER_BRUTE_FORCE, &wanted, error);
    if (ok)
        compare_bytes(run, got->pixels, wanted.pixels, wanted.pixels_size);
    free(wanted.pixels);
    if (ok && !run->options->interactive && fabs(run->light - 1) > MOST_LIGHT_ERROR)
        return app_fail(error, "the picture has %.2f%% of the light of brute force",
                        100 * run->light);
    return ok;
}

static double channel_mean(const float *pixel) {
    return ((double)pixel[0] + pixel[1] + pixel[2]) / 3;
}

static double median_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return fmax(values[count / 2], 1e-30);
}

static double shown(double light, double exposure) {
    return pow(1 - 1 / (1 + fmax(light, 0) * exposure), 1 / 2.2);
}

/* As bench/rooms/score.py does: one exposure and tone curve for both, and the light with lamps and
 * sky left out. `room` holds three numbers a pixel. */
static void compare_floats(trial *run, const float *got, const float *wanted, size_t pixels,
                           double *room) {
    for (size_t i = 0; i < pixels; i++)
        room[i] = channel_mean(wanted + 4 * i);
    const double exposure = 0.25 / median_of(room, pixels);
    for (size_t i = 0; i < 3 * pixels; i++)
        room[i] = wanted[i / 3 * 4 + i % 3];
    const double lamp = 8 * median_of(room, 3 * pixels);
    double squares = 0, got_light = 0, wanted_light = 0;
    for (size_t i = 0; i < 4 * pixels; i += 4) {
        for (size_t at = i; at < i + 3; at++)
            squares += pow(shown(got[at], exposure) - shown(wanted[at], exposure), 2);
        if (fmaxf(wanted[i], fmaxf(wanted[i + 1], wanted[i + 2])) < lamp) {
            got_light += channel_mean(got + i);
            wanted_light += channel_mean(wanted + i);
        }
    }
    run->light = got_light == wanted_light ? 1 : got_light / fmax(wanted_light, 1e-30);
    run->psnr = fmin(10 * log10(3 * (double)pixels / squares), 100);
    run->compared = true;
}

static bool score_walk(trial *run, app_error *error) {
    const size_t pixels = (size_t)run->desc.width * run->desc.height;
    pen_image_desc got = new_image(run, PEN_FORMAT_RGBA32F);
    pen_image_desc wanted = new_image(run, PEN_FORMAT_RGBA32F);
    pen_render_desc still = run->desc;
    still.flags = (still.flags & ~(uint32_t)PEN_RENDER_INTERACTIVE) | PEN_RENDER_NO_DENOISE;
    still.samples = run->options->converged_samples;
    still.seed++;
    double *room = calloc(pixels, 3 * sizeof *room);
    const bool ok = ((wanted.pixels && room) || app_fail(error, "out of memory")) &&
                    draw_checked_frame(run, &got, error) &&
                    app_check(pen_render(run->renderer, run->bench->scene, &run->bench->camera,
                                         &still, &wanted, 1),
                              error);
    if (ok)
        compare_floats(run, got.pixels, wanted.pixels, pixels, room);
    free(got.pixels);
    free(wanted.pixels);
    free(room);
    return ok;
}

static bool check_and_save(trial *run, app_error *error) {
    const char *path = run->options->output;
    bool floats = app_has_extension(path, ".exr") || app_has_extension(path, ".npy");
    const bool walks = run->bench->walk.stage;
    const bool checks = !walks && (run->bench->check || run->options->interactive);
    bool ok = !walks || !run->options->converged_samples || score_walk(run, error);
    if (ok && (checks || (*path && !floats))) {
        pen_image_desc image = new_image(run, PEN_FORMAT_RGBA8);
        ok = draw_checked_frame(run, &image, error) && (!checks || compare(run, &image, error)) &&
             (!*path || floats || app_check(pen_image_save(&image, path), error));
        free(image.pixels);
    }
    if (ok && floats) {
        pen_image_desc image = new_image(run, PEN_FORMAT_RGBA32F);
        ok = draw_checked_frame(run, &image, error) &&
             app_check(pen_image_save(&image, path), error);
        free(image.pixels);
    }
    return ok;
}

/* ---- The report ---- */

typedef struct figure {
    const char *key, *label;
    double value;
    int decimals;
} figure;

static void print_figure(const trial *run, figure one) {
    if (run->options->json)
        printf(", \"%s\": %.*f", one.key, one.decimals, one.value);
    else
        printf("  %-36s%14.*f\n", one.label, one.decimals, one.value);
}

static void print_passes(const trial *run) {
    bool json = run->options->json;
    if (json)
        printf(", \"passes\": {");
    for (uint32_t pass = 0; pass < run->last.pass_count; pass++) {
        const char *name = run->last.pass_names[pass];
        double ms = run->medians[FIRST_PASS_MS + pass];
        if (json)
            printf("%s\"%s\": %.3f", pass ? ", " : "", name, ms);
        else
            printf("  Pass, ms: %-26s%14.3f\n", name, ms);
    }
    if (json)
        printf("}}\n");
}

static bool print_report(const trial *run, app_error *error) {
    pen_adapter_info adapter = {.struct_size = sizeof adapter};
    pen_scene_info scene = {.struct_size = sizeof scene};
    if (!app_check(pen_renderer_get_adapter(run->renderer, &adapter), error) ||
        !app_check(pen_scene_get_info(run->bench->scene, &scene), error))
        return false;
    if (run->options->json) {
        printf("{\"scene\": \"%s\", \"size\": \"%ux%u\", \"adapter\": ", run->bench->name,
               run->desc.width, run->desc.height);
        json_write_string(adapter.name, stdout);
        printf(", \"driver\": ");
        json_write_string(adapter.driver, stdout);
    } else {
        printf("%s at %ux%u on %s (%s)\n", run->bench->name, run->desc.width, run->desc.height,
               adapter.name, adapter.driver);
    }
    const figure figures[] = {
        {"lights", "Lights", scene.light_count, 0},
        {"instances", "Instances", scene.instance_count, 0},
        {"triangles", "Triangles", (double)scene.triangle_count, 0},
        {"frames", "Timed frames", run->options->frames, 0},
        {"median_ms", "Median frame, ms", run->medians[WHOLE_MS], 3},
        {"cpu_ms", "  before the wait", run->medians[CPU_MS], 3},
        {"process_ms", "  processor time of all threads", run->medians[PROCESS_MS], 3},
        {"first_frame_ms", "First frame, ms", run->first_ms, 1},
        {"bvh_build_ms", "  building hierarchies", run->first.bvh_build_ms, 1},
        {"uploaded_bytes", "Uploaded in a frame, bytes", (double)run->last.uploaded_bytes, 0},
        {"gpu_bytes", "GPU memory, bytes", (double)run->last.gpu_bytes, 0},
        {"bvh_bytes", "  in hierarchies", (double)run->last.bvh_bytes, 0},
        {"peak_host_bytes", "Peak host memory, bytes", 1024.0 * (double)run->peak_kib, 0},
        {"draw_calls", "Draw calls in a frame", run->last.draw_calls, 0},
        {"allocations", "GPU allocations while timed", run->allocations, 0},
        {"compilations", "Compilations while timed", run->compilations, 0},
    };
    for (size_t i = 0; i < APP_COUNT_OF(figures); i++)
        print_figure(run, figures[i]);
    if (run->compared) {
        print_figure(run, (figure){"light", "Light, over the reference's", run->light, 4});
        print_figure(run, (figure){"psnr_db", "PSNR against it, dB (at most 100)", run->psnr, 1});
    }
    print_passes(run);
    return !fflush(stdout) || app_fail(error, "cannot write the results");
}

bool bench_measure(bench_scene *bench, const bench_options *options, app_error *error) {
    trial run = {.bench = bench, .options = options, .desc = desc_for(bench, options)};
    pen_renderer_desc desc = {
        .struct_size = sizeof desc, .flags = PEN_RENDERER_TIME_PASSES, .adapter = options->adapter};
    bool ok = app_check(pen_renderer_create(&desc, &run.renderer), error) &&
              time_frames(&run, error) && check_and_save(&run, error) && print_report(&run, error);
    pen_renderer_destroy(run.renderer);
    return ok;
}
