/* Interactive frames: direct light from a few rays a pixel, filtered over space and time. */
#ifndef PEN_RENDER_BUDGET_H
#define PEN_RENDER_BUDGET_H

#include "render/passes/dispatch.h"

/* What one frame leaves for the next. Empty when zeroed. */
typedef struct pen_budget {
    pen_frame_uniform last_frame;
    uint64_t scene_identity;
    uint32_t light_picks;
    uint32_t frames; /* seeds the rays, and tells the two halves of the history apart */
    bool has_history;
} pen_budget;

/* Before a frame's first pass. History is kept only from one moving frame of a scene to the next.
 */
void pen_budget_begin(pen_budget *budget, pen_device *gpu, const pen_frame_uniform *frame,
                      uint64_t scene_identity, uint32_t light_picks, bool moving);
/* Before and after a layer's rounds of shade.wgsl. */
void pen_budget_clear(pen_device *gpu, const pen_frame_uniform *frame);
void pen_budget_filter(const pen_budget *budget, pen_device *gpu, pen_features features,
                       const pen_frame_uniform *frame, pen_step step);

#endif
