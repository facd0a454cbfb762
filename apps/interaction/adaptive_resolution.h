/* Draws fewer pixels while things move, if that is what keeps frames coming, and as a last
 * resort no bounces. */
#ifndef ADAPTIVE_RESOLUTION_H
#define ADAPTIVE_RESOLUTION_H

#include <penumbra.h>
#include <stdbool.h>

/* Zero it to begin. Times are seconds on any one clock. */
typedef struct adaptive_resolution {
    double moving_until, frame_start;
    int moving_level, frame_level, lowest_level; /* each level halves the number of pixels */
    int slow_frames;                             /* in a row, at the lowest level */
    bool frame_moves;
    uint32_t pipelines_compiled;
} adaptive_resolution;

/* The picture is changing from frame to frame: a drag, a slider, an animation. */
void resolution_note_motion(adaptive_resolution *resolution, double now);
/* Call as a frame begins, with the still's `desc`, which this may reduce. */
void resolution_begin_frame(adaptive_resolution *resolution, double now, pen_render_desc *desc);
/* Call as that frame ends, with its statistics. */
void resolution_end_frame(adaptive_resolution *resolution, double now,
                          const pen_frame_stats *stats);

/* Whether the last frame was reduced, so that a full one is owed. */
bool resolution_is_reduced(const adaptive_resolution *resolution);
/* Whether a frame that began now would be drawn as one in motion. */
bool resolution_is_moving(const adaptive_resolution *resolution, double now);

/* Whether interactive frames that have converged are the very still, so that one more of them can
 * stand for it. Direct light alone may differ in its edges, and is quick to draw anew. */
bool rest_ends_in_the_still(const pen_render_desc *desc);

#endif
