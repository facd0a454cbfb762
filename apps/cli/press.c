#include "press.h"

#include "camera_json.h"
#include "console.h"
#include "interrupts.h"
#include "sequence.h"
#include "showcase_stage.h"

#include <stdlib.h>

static const param rows[] = {
    {"resume", PARAM_SWITCH, PARAM_FIELD(run_flags, resume), .group = "Running",
     .help = "Pass over pictures whose files exist"},
    {"make-folders", PARAM_SWITCH, PARAM_FIELD(run_flags, make_folders),
     .help = "Make the folders of outputs where they are missing"},
    {"quiet", PARAM_SWITCH, PARAM_FIELD(run_flags, quiet), .letter = 'q',
     .help = "Print only warnings and errors on standard error"},
};

const param_table run_params = PARAM_TABLE("option", rows);

void press_show_progress(const press *shop, float frame_fraction) {
    char label[64] = "drawing";
    if (shop->jobs > 1)
        snprintf(label, sizeof label, "job %zu of %zu", shop->job + 1, shop->jobs);
    else if (shop->frames > 1)
        snprintf(label, sizeof label, "frame %u of %u", shop->frame + 1, shop->frames);
    double job_fraction = shop->frames ? (shop->frame + (double)frame_fraction) / shop->frames : 0;
    console_progress(((double)shop->job + job_fraction) / (double)shop->jobs, label);
}

static int on_progress(void *user, float fraction) {
    press_show_progress(user, fraction);
    return 0;
}

void press_open(press *shop, const run_flags *flags) {
    *shop = (press){.gpu = {.pool = &shop->pool, .progress = on_progress, .user = shop},
                    .files = {.pool = &shop->pool},
                    .flags = *flags,
                    .jobs = 1};
    workers_init(&shop->pool);
    interrupts_install();
    if (flags->quiet)
        console_be_quiet();
}

void press_close(press *shop) {
    console_clear_progress();
    device_close(&shop->gpu);
    workers_stop(&shop->pool);
}

stage *press_create_stage(pen_progress_fn progress, app_error *error) {
    return showcase_stage_create(&(pen_load_desc){.struct_size = sizeof(pen_load_desc),
                                                  .log = console_log,
                                                  .progress = progress},
                                 error);
}

static bool name_frame(const render_options *options, const outputs *to, uint32_t frame,
                       outputs *names, app_error *error) {
    *names = *to;
    return !sequence_is_wanted(options) || outputs_of_frame(to, frame, names, error);
}

bool press_check_folders(const press *shop, const render_options *options, const outputs *to,
                         app_error *error) {
    outputs first;
    return name_frame(options, to, 0, &first, error) &&
           outputs_check_input(&first, options->env, error) &&
           outputs_check_folders(&first, shop->flags.make_folders, error);
}

static bool is_written(const press *shop, const outputs *names) {
    return shop->flags.resume && !outputs_use_pipe(names) && outputs_exist(names);
}

bool press_can_skip(const press *shop, const render_options *options, const outputs *to) {
    bool written = shop->flags.resume && !options->frames_all;
    for (uint32_t frame = 0; written && frame < sequence_given_count(options); frame++) {
        outputs names;
        app_error error;
        written = name_frame(options, to, frame, &names, &error) && is_written(shop, &names);
    }
    return written;
}

static bool render_shot(press *shop, pen_renderer *renderer, sequence *frames, shot *frame,
                        app_error *error) {
    pen_camera_desc camera;
    frames->name = frame->to.paths[frame->images[0].content];
    error->result = PEN_OK;
    if (!sequence_render(frames, renderer, shop->frame, frame->images, frame->image_count, &camera,
                         error)) {
        /* The jobs that follow get a new one. */
        if (error->result == PEN_ERROR_DEVICE_LOST || error->result == PEN_ERROR_GPU)
            device_close(&shop->gpu);
        return false;
    }
    if (!*frame->to.paths[OUTPUT_CAMERA])
        return true;
    free(frame->camera_json);
    frame->camera_json =
        camera_json(frames, renderer, &camera, frame->images, frame->image_count, error);
    return frame->camera_json != NULL;
}

static bool draw_frame(press *shop, sequence *frames, const outputs *to, tally *result,
                       app_error *error) {
    outputs names;
    if (!name_frame(&frames->options, to, shop->frame, &names, error))
        return false;
    if (is_written(shop, &names))
        return true;
    pen_renderer *renderer = device_get(&shop->gpu, frames->options.adapter, error);
    press_show_progress(shop, 0);
    if (!renderer)
        return false;
    shot *frame = shot_create(&names, frames->options.size, error);
    if (!frame || !render_shot(shop, renderer, frames, frame, error)) {
        shot_destroy(frame);
        return false;
    }
    saver_submit(&shop->files, frame, &result->saving);
    saver_collect(&shop->files);
    result->drawn++;
    return true;
}

void press_draw(press *shop, stage *shown, const render_options *options, const outputs *to,
                tally *result) {
    sequence frames;
    app_error error;
    bool ok = sequence_plan(&frames, shown, options, &error);
    if (ok && frames.desc.background == PEN_BACKGROUND_TRANSPARENT && outputs_drop_alpha(to))
        console_error("warning: %s: JPEG has no alpha, so the transparent background is white. "
                      "Write a .png, or choose a colour",
                      to->paths[PEN_CONTENT_PICTURE]);
    shop->frames = result->frames = ok ? frames.count : 0;
    for (shop->frame = 0; ok && !result->saving.failed && shop->frame < shop->frames; shop->frame++)
        ok = draw_frame(shop, &frames, to, result, &error);
    shop->frame = shop->frames = 0;
    if (!ok)
        outcome_fail(&result->saving, &error);
}
