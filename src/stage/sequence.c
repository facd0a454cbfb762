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

static float angle_of(const sequence *frames, uint32_t frame) {
    uint32_t steps = frames->options.turntable;
    return steps ? (float)(2 * M_PI * (frame % steps) / steps) : 0;
}

static void turn(const sequence *frames, uint32_t frame, pen_camera_desc *camera) {
    framing_turn(camera, frames->pivot, frames->options.up, angle_of(frames, frame));
}

/* What is framed in this frame, and where its origin lies from the sequence's. */
static bool find_subject(sequence *frames, uint32_t frame, subject *framed, float shift[3],
                         app_error *error) {
    if (!set_time(frames, frame, error) ||
        !stage_get_subject(frames->shown, &frames->options, framed, error))
        return false;
    for (int axis = 0; axis < 3; axis++)
        shift[axis] = (float)(framed->origin[axis] - frames->origin[axis]);
    return true;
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
        subject framed;
        float shift[3];
        if (!find_subject(frames, spread(frames, i, poses), &framed, shift, error))
            return false;
        for (int axis = 0; axis < 3; axis++) {
            all.bounds_min[axis] = fminf(framed.bounds.bounds_min[axis] + shift[axis],
                                         i ? all.bounds_min[axis] : FLT_MAX);
            all.bounds_max[axis] = fmaxf(framed.bounds.bounds_max[axis] + shift[axis],
                                         i ? all.bounds_max[axis] : -FLT_MAX);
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
        subject framed;
        float pivot[3];
        if (!find_subject(frames, frame, &framed, pivot, error) ||
            !subject_fit(&framed, aspect, options_margins(options).each, &fitted, error))
            return false;
        for (int axis = 0; axis < 3; axis++)
            pivot[axis] = frames->pivot[axis] - pivot[axis];
        framing_reach reach = framing_reach_from(&fitted, pivot, aspect);
        widest = (framing_reach){fmaxf(widest.distance, reach.distance),
                                 fmaxf(widest.height, reach.height)};
    }
    if (!options->ortho_height_auto)
        widest.height = options->ortho_height;
    framing_place(&frames->camera, frames->pivot, widest);
    framing_lift(&frames->camera, options->up, options_margins(options).lift);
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

/* One camera for all frames, measured from the first one's subject. */
static bool plan_framing(sequence *frames, app_error *error) {
    const render_options *options = &frames->options;
    subject framed;
    if (!stage_get_subject(frames->shown, options, &framed, error) ||
        !stage_frame_subject(&framed, options, &frames->camera, error))
        return false;
    if (framed.has_strays)
        stage_warn(frames->shown, "some pieces lie far from the main body, and are left out of the "
                                  "frame. --framing all takes them in");
    memcpy(frames->origin, framed.origin, sizeof frames->origin);
    memcpy(frames->pivot, frames->camera.target, sizeof frames->pivot);
    if (frames->count == 1)
        return true;
    pen_scene_info all;
    if (options->target_auto) {
        if (!measure(frames, &all, error))
            return false;
        framing_middle(&all, frames->pivot);
    }
    return frame_all(frames, error);
}

static bool plan_camera(sequence *frames, app_error *error) {
    const render_options *options = &frames->options;
    /* A file's camera may itself be animated. */
    frames->holds_frame = !stage_uses_model_camera(frames->shown, options);
    if (stage_frames_scene(frames->shown, options))
        return plan_framing(frames, error);
    if (!stage_get_camera(frames->shown, options, &frames->camera, error))
        return false;
    if (frames->holds_frame && options->pose_auto)
        memcpy(frames->pivot, frames->camera.target, sizeof frames->pivot);
    else
        stage_get_middle(frames->shown, options, frames->pivot);
    return true;
}

/* A floor that followed each pose would stick to whatever jumps. */
static bool plan_ground(sequence *frames, app_error *error) {
    const render_options *options = &frames->options;
    const int vertical = stage_z_is_up(frames->shown, options) ? 2 : 1;
    if (options->ground && !options_place_eye(options, NULL) && !*options->camera &&
        options->up[vertical] <= 0)
        stage_warn(frames->shown,
                   "the ground faces +%c, whatever is up for the camera: see --world-up",
                   "XYZ"[vertical]);
    if (!options->ground || !options->ground_y_auto || !is_animated(options))
        return true;
    pen_scene_info all;
    if (!measure(frames, &all, error))
        return false;
    frames->desc.flags |= PEN_RENDER_FIXED_GROUND;
    frames->desc.ground_y = (float)(all.bounds_min[vertical] + frames->origin[vertical]);
    return true;
}

bool sequence_plan(sequence *frames, stage *shown, const render_options *options,
                   app_error *error) {
    *frames = (sequence){
        .shown = shown, .options = *options, .start = options->time_rest ? 0 : options->time};
    if (!stage_turn_models(shown, NULL, NULL, 0, error) || !count_frames(frames, error) ||
        !set_time(frames, 0, error))
        return false;
    stage_warn_of_idle(shown, options);
    frames->desc = stage_render_desc(shown, &frames->options);
    return plan_camera(frames, error) && plan_ground(frames, error);
}

bool sequence_pose(sequence *frames, uint32_t frame, pen_camera_desc *camera, app_error *error) {
    const render_options *options = &frames->options;
    *camera = frames->camera;
    if (!set_time(frames, frame, error))
        return false;
    if (!frames->holds_frame && (!stage_turn_models(frames->shown, NULL, NULL, 0, error) ||
                                 !stage_get_camera(frames->shown, options, camera, error)))
        return false;
    const double pivot[] = {frames->origin[0] + frames->pivot[0],
                            frames->origin[1] + frames->pivot[1],
                            frames->origin[2] + frames->pivot[2]};
    if (options->turn == OPTION_TURN_CAMERA)
        turn(frames, frame, camera);
    else if (!stage_turn_models(frames->shown, pivot, options->up, -angle_of(frames, frame), error))
        return false;
    framing_to_world(camera, frames->origin);
    return true;
}
