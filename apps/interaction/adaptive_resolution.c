#include "adaptive_resolution.h"

#include <math.h>

#define FRAME_BUDGET_SECONDS 0.05
#define SETTLE_SECONDS 0.25
/* Doubling the pixels at most doubles the time; the rest is a margin against see-sawing. */
#define REFINE_BELOW_SECONDS (0.4 * FRAME_BUDGET_SECONDS)
/* A room without its bounces looks like another room, so they go only when steering gets hard. */
#define DROP_BOUNCES_ABOVE_SECONDS 0.4
#define RESTORE_BOUNCES_BELOW_SECONDS (DROP_BOUNCES_ABOVE_SECONDS / 4)

/* Any view may go down this many levels, and a large one until it has about so many pixels. */
enum { LEAST_LEVELS = 4, FEWEST_PIXELS = 20000 };
/* One slow frame may have built a hierarchy, or shared the processor. */
enum { SLOW_FRAMES_TO_DROP = 3 };

void resolution_note_motion(adaptive_resolution *resolution, double now) {
    resolution->moving_until = now + SETTLE_SECONDS;
}

bool resolution_is_moving(const adaptive_resolution *resolution, double now) {
    return now < resolution->moving_until;
}

bool resolution_is_reduced(const adaptive_resolution *resolution) {
    return resolution->frame_level > 0;
}

static bool drops_bounces(const adaptive_resolution *resolution) {
    return resolution->slow_frames >= SLOW_FRAMES_TO_DROP;
}

void resolution_begin_frame(adaptive_resolution *resolution, double now, pen_render_desc *desc) {
    resolution->frame_start = now;
    resolution->frame_moves = resolution_is_moving(resolution, now);
    resolution->lowest_level =
        (int)fmax(LEAST_LEVELS, log2((double)desc->width * desc->height / FEWEST_PIXELS));
    resolution->frame_level =
        resolution->frame_moves ? (int)fmin(resolution->moving_level, resolution->lowest_level) : 0;
    double scale = exp2(-0.5 * resolution->frame_level);
    desc->width = (uint32_t)ceil(desc->width * scale);
    desc->height = (uint32_t)ceil(desc->height * scale);
    if (resolution->frame_moves && drops_bounces(resolution))
        desc->bounces = 0;
}

static int next_level(int level, double seconds, bool compiled) {
    if (seconds > FRAME_BUDGET_SECONDS)
        return level + (compiled ? 2 : (int)ceil(log2(seconds / FRAME_BUDGET_SECONDS)));
    return level - (seconds < REFINE_BELOW_SECONDS && level > 0);
}

void resolution_end_frame(adaptive_resolution *resolution, double now,
                          const pen_frame_stats *stats) {
    bool compiled = stats->pipelines_compiled != resolution->pipelines_compiled;
    resolution->pipelines_compiled = stats->pipelines_compiled;
    /* A resting frame may skip its finished tiles, or denoise. Like one that compiled, it tells
     * nothing of later ones; but until one has been measured, compiling hints at a slow adapter. */
    if (!resolution->frame_moves || (compiled && resolution->moving_level > 0))
        return;
    double seconds = now - resolution->frame_start;
    if (drops_bounces(resolution)) {
        if (seconds < RESTORE_BOUNCES_BELOW_SECONDS)
            resolution->slow_frames = 0;
        return;
    }
    bool too_slow =
        resolution->frame_level == resolution->lowest_level && seconds > DROP_BOUNCES_ABOVE_SECONDS;
    resolution->slow_frames = too_slow ? resolution->slow_frames + 1 : 0;
    resolution->moving_level = next_level(resolution->frame_level, seconds, compiled);
}

bool rest_ends_in_the_still(const pen_render_desc *desc) {
    return desc->shadows == PEN_SHADOWS_ALL && desc->view < PEN_VIEW_ALBEDO;
}
