/* Interactive frames: sampled light, reused over space and time. */
#include "render/passes/passes.h"

/* How many samples a pixel's history may stand for. It is short for a while after a change, so that
 * what was too faint to tell from noise fades soon too. */
enum { MOST_SAMPLES = 32, MOST_WHILE_CHANGING = 4, SETTLING_FRAMES = 8 };

/* What decides which light is sampled. */
static const pen_features LIGHTING = PEN_PATH_FEATURES | FEATURE_SHADOWS;

pen_reuse pen_reuse_begin(const pen_reuse *last, pen_device *device, const pen_plan *plan,
                          pen_scene_version scene) {
    pen_reuse next = {.frame = pen_region_frame(plan, 0),
                      .scene = scene,
                      .lighting = plan->features & LIGHTING,
                      .has_penumbras =
                          plan->denoises_penumbras && !(plan->features & FEATURE_BUDGET),
                      .number = last->number + 1};
    const uint64_t halves = 2 * pen_frame_pixels(&next.frame) * sizeof(float[4]);
    pen_device_buffer(device, "light_steps", 2 * halves);
    bool fresh = pen_device_buffer(device, "light_history", 2 * halves);
    fresh |= pen_device_buffer(device, "guide_history", halves);
    pen_device_buffer(device, "last_result", halves / 2);
    pen_device_write_uniform(device, "reused_frame", &last->frame, sizeof last->frame);
    next.has_history = !fresh && last->scene.identity == scene.identity &&
                       last->lighting == next.lighting && last->frame.view == next.frame.view &&
                       last->frame.bounces == next.frame.bounces;
    next.has_direct_history = last->has_penumbras == next.has_penumbras;
    next.settled_frames = !next.has_history ? SETTLING_FRAMES
                          : last->scene.revision != scene.revision
                              ? 0
                              : PEN_MIN(last->settled_frames + 1, SETTLING_FRAMES);
    return next;
}

/* The reach follows the picture's size, so that it covers about the same part of a room. */
static uint32_t widest_stride(const pen_frame_uniform *frame) {
    uint32_t stride = 8;
    while (stride < 64 && (uint64_t)stride * stride * 150 < pen_frame_pixels(frame))
        stride *= 2;
    return stride;
}

static void reuse_over_time(const pen_recorder *recorder, pen_step step, pen_reuse_args args) {
    const pen_frame_uniform *frame = recorder->frame;
    pen_record_pixels(recorder, "reuse", "passes/reuse.wgsl:reproject", PEN_WITH_ARGS(step, args));
    /* With no history they are of no use, but are compiled then, and not at the first change. */
    if (args.flags & REUSE_CHANGED || !recorder->reuse->has_history) {
        pen_device_dispatch(recorder->device, "passes/reuse.wgsl:compare", recorder->plan->features,
                            PEN_WITH_ARGS(step, args),
                            (uint32_t)pen_divide_up(pen_tile_columns(frame), TILE_SIZE),
                            (uint32_t)pen_divide_up(pen_tile_rows(frame), TILE_SIZE));
        pen_device_dispatch(recorder->device, "passes/reuse.wgsl:survey", recorder->plan->features,
                            PEN_WITH_ARGS(step, args), 1, 1);
    }
    pen_record_pixels(recorder, "reuse", "passes/reuse.wgsl:blend", PEN_WITH_ARGS(step, args));
}

static void reuse_over_space(const pen_recorder *recorder, pen_step step, pen_reuse_args args) {
    const uint32_t widest = widest_stride(recorder->frame);
    for (args.stride = 1; args.stride <= widest; args.stride *= 2) {
        pen_record_pixels(recorder, "reuse", "passes/reuse.wgsl:spread", PEN_WITH_ARGS(step, args));
        args.source = 1 - args.source;
    }
    /* Wide steps leave a lattice where some of their taps are blocked. */
    args.stride = 1;
    args.result_share = 2 / ((float)step.sample + 2);
    pen_record_pixels(recorder, "reuse", "passes/reuse.wgsl:spread", PEN_WITH_ARGS(step, args));
}

void pen_record_reuse(const pen_recorder *recorder, pen_step step) {
    const pen_reuse *reuse = recorder->reuse;
    const int allowed =
        reuse->settled_frames < SETTLING_FRAMES ? MOST_WHILE_CHANGING : MOST_SAMPLES;
    const float most = reuse->has_history ? (float)allowed : 1;
    const pen_reuse_args args = {.most_samples = {reuse->has_direct_history ? most : 1, most},
                                 .half = reuse->number % 2,
                                 .flags = (recorder->plan->moving ? REUSE_MOVING : 0) |
                                          (reuse->settled_frames == 0 ? REUSE_CHANGED : 0)};
    pen_record_smoothing_beyond(recorder, step);
    reuse_over_time(recorder, step, args);
    reuse_over_space(recorder, step, args);
}
