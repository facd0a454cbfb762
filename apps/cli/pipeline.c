#include "pipeline.h"

#include "camera_json.h"
#include "console.h"
#include "sequence.h"

#include <stdlib.h>

static const size_t MOST_BYTES_WAITING = 512 << 20;

static const param rows[] = {
    {"resume", PARAM_SWITCH, PARAM_FIELD(run_flags, resume), .group = "Running",
     .help = "Pass over pictures that are up to date with their files and options"},
    {"make-folders", PARAM_SWITCH, PARAM_FIELD(run_flags, make_folders),
     .help = "Make the folders of outputs where they are missing"},
    {"quiet", PARAM_SWITCH, PARAM_FIELD(run_flags, quiet), .letter = 'q',
     .help = "Print only warnings and errors on standard error"},
};

const param_table run_params = PARAM_TABLE("option", rows);

/* ---- The renderer's callbacks ---- */

static void show_progress(const pipeline *line, float frame_fraction) {
    const uint32_t frames = line->drawing->frames;
    char label[64] = "drawing";
    if (line->job_count > 1)
        snprintf(label, sizeof label, "job %zu of %zu", line->job_number + 1, line->job_count);
    else if (frames > 1)
        snprintf(label, sizeof label, "frame %u of %u", line->frame + 1, frames);
    const double job_fraction = (line->frame + (double)frame_fraction) / frames;
    if (line->job_count)
        console_progress(((double)line->job_number + job_fraction) / (double)line->job_count,
                         label);
}

static int on_progress(void *user, float fraction) {
    const pipeline *line = user;
    if (!line->drawing)
        return 0;
    show_progress(line, fraction);
    return watch_is_late(&line->drawing->limits);
}

static void on_log(void *user, uint32_t level, const char *message) {
    pipeline *line = user;
    if (!line->drawing || level == PEN_LOG_INFO) {
        console_log(NULL, level, message);
        return;
    }
    job_warn(line->drawing, "%s", message);
    line->renderer_warned = true;
}

void pipeline_start(pipeline *line, const render_options *options) {
    options_apply_threads(options);
    line->gpu.log = on_log, line->gpu.progress = on_progress, line->gpu.user = line;
    device_start(&line->gpu, options->adapter);
}

void pipeline_close(pipeline *line) {
    device_close(&line->gpu); /* while the last pictures are written */
    writer_finish(&line->files);
    console_clear_progress();
}

/* ---- Before loading ---- */

bool pipeline_check(pipeline *line, const job *task, app_error *error) {
    outputs first;
    return guard_claim(line->guard, task, sequence_given_count(&task->wanted.options), true,
                       error) &&
           job_name_frame(task, 0, &first, error) &&
           outputs_check_folders(&first, line->flags.make_folders, error);
}

static bool is_up_to_date(pipeline *line, job *task, uint32_t frame) {
    outputs names;
    app_error unused;
    bool current = line->flags.resume && !outputs_use_pipe(&task->to) &&
                   job_name_frame(task, frame, &names, &unused);
    for (size_t i = 0; current && i < OUTPUT_COUNT; i++) {
        const char *path = names.paths[i];
        journal_record record;
        current = !*path ||
                  (!writer_has(&line->files, path) &&
                   journal_find(&line->guard->journals, path, &record) && record.recipe &&
                   record.recipe == job_recipe(task, i, frame) && journal_confirm(path, &record));
    }
    return current;
}

bool pipeline_can_skip(pipeline *line, job *task) {
    const render_options *options = &task->wanted.options;
    const uint32_t frames = sequence_given_count(options);
    bool current = !options->frames_all;
    for (uint32_t frame = 0; current && frame < frames; frame++)
        current = is_up_to_date(line, task, frame);
    task->frames = current ? frames : 0;
    return current;
}

/* ---- Drawing ---- */

static bool render_frame(pipeline *line, pen_renderer *renderer, sequence *frames,
                         frame_files *frame, app_error *error) {
    pen_camera_desc camera;
    frames->name = frame->to.paths[frame->images[0].content];
    show_progress(line, 0);
    if (!sequence_render(frames, renderer, line->frame, frame->images, frame->image_count, &camera,
                         error))
        return false;
    /* The renderer says so only to the job for which it uploads them. */
    if (frames->stats.reduced_textures && !line->renderer_warned)
        job_warn(line->drawing, "textures are reduced to fit the adapter: %u of them",
                 frames->stats.reduced_textures);
    for (size_t i = 0; i < frame->image_count; i++)
        if (outputs_lose_depth(&frame->to, &frame->images[i]))
            job_warn(line->drawing, "depth: a PNG holds 0 for what is farther than 65.535 units. "
                                    "Write .npy or .exr, or scale the model to metres");
    if (!*frame->to.paths[OUTPUT_CAMERA])
        return true;
    frame->camera_json =
        camera_json(frames, renderer, &camera, frame->images, frame->image_count, error);
    return frame->camera_json != NULL;
}

static bool draw_frame(pipeline *line, job *task, sequence *frames, app_error *error) {
    outputs names;
    if (!job_name_frame(task, line->frame, &names, error))
        return false;
    pen_renderer *renderer = device_get(&line->gpu, frames->options.adapter, error);
    frame_files *frame = renderer ? frame_files_create(&names, frames->options.size, error) : NULL;
    if (!frame)
        return false;
    line->drawing = task;
    watch_start(&task->limits);
    bool ok = render_frame(line, renderer, frames, frame, error);
    line->drawing = NULL;
    const bool lost =
        !ok && (error->result == PEN_ERROR_DEVICE_LOST || error->result == PEN_ERROR_GPU);
    ok = watch_check(&task->limits, error) && ok;
    watch_stop(&task->limits);
    if (lost) /* the jobs that follow get a new one */
        device_close(&line->gpu);
    if (!ok) {
        frame_files_destroy(frame);
        return false;
    }
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        frame->recipes[i] = task->journal_inputs[i] ? job_recipe(task, i, line->frame) : 0;
    task->drawn++;
    line->frames_drawn++;
    writer_submit(&line->files, frame, task, line->is_frugal ? 0 : MOST_BYTES_WAITING);
    return true;
}

/* An earlier job may have drawn one of its inputs, or be writing it still. */
static bool load(pipeline *line, scene_slot *slot, job *task, app_error *error) {
    bool may_be_stale = slot->user == task;
    if (slot->user != task)
        slot_load(slot, task);
    for (size_t i = 0; i < task->inputs.count; i++)
        if (writer_has(&line->files, task->inputs.items[i].path)) {
            writer_finish(&line->files);
            may_be_stale = true;
        }
    if (may_be_stale && !watch_is_late(&task->limits) && !inputs_are_unchanged(&task->inputs))
        slot_load(slot, task);
    return guard_note_inputs(line->guard, task, error) &&
           (slot->loaded || (*error = slot->error, false));
}

/* A single picture leaves no hidden file beside it, unless it is to be resumed. */
static bool prepare_records(const pipeline *line, job *task, app_error *error) {
    if (!task->line && !line->flags.resume && !sequence_is_wanted(&task->wanted.options))
        return true;
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        if (outputs_is_file(&task->to, i) &&
            !(task->journal_inputs[i] = journal_format_inputs(task->to.paths[i], &task->inputs)))
            return app_out_of_memory(error);
    return true;
}

static bool plan(pipeline *line, scene_slot *slot, job *task, sequence *frames, app_error *error) {
    watch_start(&task->limits);
    const bool ok =
        sequence_plan(frames, slot->shown, &slot->options, error) &&
        (!slot->options.frames_all || guard_claim(line->guard, task, frames->count, true, error)) &&
        guard_check_outputs(line->guard, task, frames->count, error) &&
        prepare_records(line, task, error);
    watch_stop(&task->limits);
    task->frames = ok ? frames->count : 0;
    return ok;
}

void pipeline_draw(pipeline *line, scene_slot *slot, job *task) {
    sequence frames;
    app_error error = {0};
    bool ok = load(line, slot, task, &error) && plan(line, slot, task, &frames, &error);
    if (ok && frames.desc.background == PEN_BACKGROUND_TRANSPARENT && outputs_drop_alpha(&task->to))
        job_warn(task,
                 "%s: JPEG has no alpha, so the transparent background is white. Write a .png, or "
                 "choose a colour",
                 task->to.paths[PEN_CONTENT_PICTURE]);
    line->renderer_warned = false;
    for (line->frame = 0; ok && !task->failed && line->frame < task->frames; line->frame++)
        ok = is_up_to_date(line, task, line->frame) || draw_frame(line, task, &frames, &error);
    slot->user = NULL;
    if (!ok)
        job_fail(task, &error);
}
