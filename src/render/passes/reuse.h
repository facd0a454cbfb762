/* Interactive frames: sampled light, reused over space and time. */
#ifndef PEN_RENDER_REUSE_H
#define PEN_RENDER_REUSE_H

#include "render/plan.h"

/* A frame that adds to the history. Empty when zeroed. */
typedef struct pen_reuse {
    pen_frame_uniform frame;
    pen_scene_version scene;
    pen_features lighting;
    uint32_t number;         /* seeds the rays, and tells the two halves of the history apart */
    uint32_t settled_frames; /* since the scene last changed */
    bool has_penumbras;      /* among its direct light: the ray budget filters them by itself */
    bool has_history, has_direct_history;
} pen_reuse;

/* Describes the frame that follows `last`, the latest to have been finished, and makes its room. */
pen_reuse pen_reuse_begin(const pen_reuse *last, pen_device *device, const pen_plan *plan,
                          pen_scene_version scene);

#endif
