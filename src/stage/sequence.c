#include "sequence.h"

#include "framing.h"

#include <math.h>
#include <string.h>

/* The scene is framed in this many poses and from this many sides. */
enum { FRAMED_POSES = 64, FRAMED_SIDES = 48 };
enum { MOST_FRAMES = 1000000 };

static bool is_animated(const render_options *options) {
    return options->frames || options->frames_all;
}

bool sequence_is_wanted(const render_options *options) {
    return options->turntable || is_animated(options);
}

uint32_t sequence_given_count(const render_options *options) {
    return options->frames ? options->frames : options->turntable ? options->turntable : 1;
}

static bool set_time(sequence *frames, uint32_t frame, app_error *error) {
    render_options *options = &frames->options;
    if (!is_animated(options))
        return true;
    options->time = (float)(frames->start + frame / (double)options->fps);
    options->time_rest = 0;
    return stage_apply(frames->shown, options, error);
}

static void turn(const sequence *frames, uint32_t frame, pen_camera_desc *camera) {
    uint32_t steps = frames->options.turntable;
    if (steps)
        framing_turn(camera, frames->pivot, frames->options.up,
                     (float)(2 * M_PI * (frame % steps) / steps));
}

/* The frame for one of `samples` that are spread from the first frame to the last. */
static uint32_t spread(const sequence *frames, uint32_t sample, uint32_t samples) {
    return samples > 1 ? (uint32_t)((uint64_t)sample * (frames->count - 1) / (samples - 1)) : 0;
}

static uint32_t at_most(uint32_t count, uint32_t limit) {
    return count < limit ? count : limit;
}

/* The bounds over all poses. */
static bool measure(sequence *frames, pen_scene_info *bounds, app_error *error) {
    uint32_t poses = is_animated(&frames->options) ? at_most(frames->count, FRAMED_POSES) : 1;
    pen_scene_info all = {0};
    for (uint32_t i = 0; i < poses; i++) {
        pen_scene_info info = {.struct_size = sizeof info};
        if (!set_time(frames, spread(frames, i, poses), error))
            return false;
        pen_scene_get_info(stage_scene(frames->shown), &info);
        for (int axis = 0; axis < 3; axis++) {
            all.bounds_min[axis] = fminf(info.bounds_min[axis], i ? all.bounds_min[axis] : FLT_MAX);
            all.bounds_max[axis] =
                fmaxf(info.bounds_max[axis], i ? all.bounds_max[axis] : -FLT_MAX);
        }
    }
    *bounds = all;
    return true;
}

/* Backs the camera away from the pivot until it sees every frame whole. */
static bool frame_all(sequence *frames, app_error *error) {
    const render_options *options = &frames->options;
    uint32_t samples = at_most(frames->count, is_animated(options) ? FRAMED_POSES : FRAMED_SIDES);
    float aspect = (float)options->size[0] / (float)options->size[1];
    framing_reach widest = {0};
    for (uint32_t i = 0; i < samples; i++) {
        pen_camera_desc fitted = frames->camera;
        uint32_t frame = spread(frames, i, samples);
        turn(frames, frame, &fitted);
        if (!set_time(frames, frame, error) ||
            !app_check(pen_scene_frame_camera(stage_scene(frames->shown), aspect, &fitted), error))
            return false;
        framing_reach reach = framing_reach_from(&fitted, frames->pivot, aspect);
        widest = (framing_reach){fmaxf(widest.distance, reach.distance),
                                 fmaxf(widest.height, reach.height)};
    }
    if (!options->ortho_height_auto)
        widest.height = options->ortho_height;
    framing_place(&frames->camera, frames->pivot, widest);
    return true;
}

static bool count_frames(sequence *frames, app_error *error) {
    const render_options *options = &frames->options;
    frames->count = sequence_given_count(options);
    if (!options->frames_all)
        return true;
    /* The end is left out, since a loop's last pose is its first. */
    double count = ceil((stage_duration(frames->shown) - frames->start) * options->fps - 1e-3);
    if (count < 1)
        return app_fail(error, "frames: there is no animation after %g s", frames->start);
    if (count > MOST_FRAMES)
        return app_fail(error, "frames: the animation has more than the limit of %d", MOST_FRAMES);
    frames->count = (uint32_t)count;
    return true;
}

bool sequence_plan(sequence *frames, stage *shown, const render_options *options,
                   app_error *error) {
    *frames = (sequence){.shown = shown,
                         .options = *options,
                         .start = options->time_rest ? 0 : options->time,
                         .desc = options_render_desc(options)};
    if (!count_frames(frames, error))
        return false;
    if (options->ground && options->eye_auto && !*options->camera && options->up[1] <= 0)
        stage_warn(shown, "the ground faces +Y, whatever is up. Turn the model in a scene file");
    const bool framed = frames->count > 1 && stage_frames_scene(shown, options);
    const bool centred = framed && options->target_auto;
    /* A floor that followed each pose would stick to whatever jumps. */
    const bool holds_ground = options->ground && options->ground_y_auto && is_animated(options);
    pen_scene_info all = {0};
    if ((centred || holds_ground) && !measure(frames, &all, error))
        return false;
    if (holds_ground) {
        frames->desc.flags |= PEN_RENDER_FIXED_GROUND;
        frames->desc.ground_y = all.bounds_min[1];
    }
    if (!set_time(frames, 0, error) ||
        !stage_get_camera(shown, &frames->options, &frames->camera, error))
        return false;
    /* A file's camera may itself be animated. */
    frames->holds_frame = !*options->camera;
    if (centred)
        framing_middle(&all, frames->pivot);
    else if (*options->camera)
        stage_get_middle(shown, frames->pivot);
    else
        memcpy(frames->pivot, frames->camera.target, sizeof frames->pivot);
    return !framed || frame_all(frames, error);
}

bool sequence_pose(sequence *frames, uint32_t frame, pen_camera_desc *camera, app_error *error) {
    *camera = frames->camera;
    if (!set_time(frames, frame, error) ||
        (!frames->holds_frame && !stage_get_camera(frames->shown, &frames->options, camera, error)))
        return false;
    turn(frames, frame, camera);
    return true;
}
