/* How much work goes into one submission: enough that waiting costs little, and so little that a
 * frame can be cancelled promptly and never trips a desktop driver's watchdog. */
#ifndef PEN_RENDER_PACE_H
#define PEN_RENDER_PACE_H

#include "render/plan.h"

/* Empty when zeroed. It lasts from frame to frame, and never changes a picture. */
typedef struct pen_pace {
    double pixel_samples; /* that the next submission should hold */
    /* Until a whole sample has been timed, a quick stretch may be only an empty one, and the pace
     * stays below this. Then it is 0. */
    double ceiling;
    /* Of the current sample's bands: their pixel samples, and the most that one of those took. */
    double timed, slowest_ms;
    uint64_t scene_identity;
    double most_rays; /* of the plan that it was measured with */
} pen_pace;

/* Keeps what was measured on the same scene. Another starts from its worst case. */
void pen_pace_begin(pen_pace *pace, const pen_plan_input *input, const pen_plan *plan);
/* After each submission. `ends_sample` tells that its last band was the picture's last. */
void pen_pace_measure(pen_pace *pace, double pixel_samples, double ms, bool ends_sample);

#endif
