#include "adaptive_resolution.h"

#include <math.h>

#define FRAME_BUDGET_SECONDS 0.05
#define SETTLE_SECONDS 0.25
/* Doubling the pixels at most doubles the time; the rest is a margin against see-sawing. */
#define REFINE_BELOW_SECONDS (0.4 * FRAME_BUDGET_SECONDS)

enum { MAX_LEVEL = 5 };

void resolution_note_motion(adaptive_resolution *resolution, double now) {
    resolution->moving_until = now + SETTLE_SECONDS;
}

bool resolution_is_moving(const adaptive_resolution *resolution, double now) {
    return now < resolution->moving_until;
}

bool resolution_is_reduced(const adaptive_resolution *resolution) {
    return resolution->frame_level > 0;
}

void resolution_begin_frame(adaptive_resolution *resolution, double now, pen_render_desc *desc) {
    resolution->frame_start = now;
    resolution->frame_level = resolution_is_moving(resolution, now) ? resolution->moving_level : 0;
    double scale = exp2(-0.5 * resolution->frame_level);
    desc->width = (uint32_t)ceil(desc->width * scale);
    desc->height = (uint32_t)ceil(desc->height * scale);
}

void resolution_end_frame(adaptive_resolution *resolution, double now,
                          const pen_frame_stats *stats) {
    bool compiled = stats->pipelines_compiled != resolution->pipelines_compiled;
    resolution->pipelines_compiled = stats->pipelines_compiled;
    /* A frame that compiled tells nothing of later ones, but until one has been measured it is the
     * only hint that the adapter is slow. */
    if (compiled && resolution->moving_level > 0)
        return;
    double seconds = now - resolution->frame_start;
    int level = resolution->frame_level;
    if (seconds > FRAME_BUDGET_SECONDS)
        level += compiled ? 2 : (int)ceil(log2(seconds / FRAME_BUDGET_SECONDS));
    else if (seconds < REFINE_BELOW_SECONDS)
        level--;
    resolution->moving_level = level < 0 ? 0 : level > MAX_LEVEL ? MAX_LEVEL : level;
}
