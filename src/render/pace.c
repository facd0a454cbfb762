#include "render/pace.h"

static const double SUBMISSION_MS = 250;
/* About that long on one slow core, and on a slow GPU. */
static const double FIRST_SOFTWARE_RAYS = 1 << 20, FIRST_GPU_RAYS = 1 << 26;
static const double MOST_GROWTH = 4, MOST_UNPROVEN_GROWTH = 8;

void pen_pace_begin(pen_pace *pace, const pen_plan_input *input, const pen_plan *plan) {
    const double rays = input->device.is_software ? FIRST_SOFTWARE_RAYS : FIRST_GPU_RAYS;
    const double first = rays / plan->most_rays;
    const uint64_t identity = input->request.scene.identity;
    if (pace->scene_identity == identity && pace->pixel_samples > 0 && pace->ceiling == 0)
        pace->pixel_samples *= PEN_MIN(pace->most_rays / plan->most_rays, 1);
    else
        *pace = (pen_pace){.pixel_samples = first, .ceiling = first * MOST_UNPROVEN_GROWTH};
    pace->scene_identity = identity;
    pace->most_rays = plan->most_rays;
    pace->timed = pace->slowest_ms = 0;
}

void pen_pace_measure(pen_pace *pace, double pixel_samples, double ms, bool ends_sample) {
    const double each_ms = PEN_MAX(ms, 0.01) / pixel_samples;
    pace->timed += pixel_samples;
    const double grown = PEN_MAX(pace->pixel_samples, MOST_GROWTH * pace->timed);
    /* A small remnant's time is mostly that of submitting it. */
    if (ms > SUBMISSION_MS / 8 || pace->slowest_ms == 0)
        pace->slowest_ms = PEN_MAX(pace->slowest_ms, each_ms);
    if (ends_sample) {
        pace->pixel_samples = PEN_MIN(SUBMISSION_MS / pace->slowest_ms, grown);
        pace->ceiling = pace->timed = pace->slowest_ms = 0;
    } else {
        const double most = pace->ceiling > 0 ? PEN_MIN(grown, pace->ceiling) : pace->pixel_samples;
        pace->pixel_samples = PEN_MIN(SUBMISSION_MS / each_ms, most);
    }
}
