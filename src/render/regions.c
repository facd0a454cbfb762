/* The parts in which a picture is drawn. Most pictures are one region. */
#include "render/renderer.h"

#include <string.h>

enum { METERING_SIDE = 256 };

/* The region's own pixels along one axis, without its margins. */
static void own_span(const pen_job *job, int axis, uint32_t *start, uint32_t *end) {
    const pen_plan *plan = &job->plan;
    uint32_t columns = plan->region_counts[0];
    *start = (axis ? job->region / columns : job->region % columns) * plan->region_size[axis];
    *end = PEN_MIN(*start + plan->region_size[axis], plan->frame.picture_size[axis]);
}

static void select_small_copy(pen_frame_uniform *frame) {
    const uint32_t height = frame->picture_size[1];
    const uint32_t longest = PEN_MAX(PEN_MAX(frame->picture_size[0], height), METERING_SIDE);
    for (int axis = 0; axis < 2; axis++)
        frame->size[axis] = frame->picture_size[axis] =
            PEN_MAX(frame->picture_size[axis] * METERING_SIDE / longest, 1);
    frame->pixel_size *= (float)longest / METERING_SIDE;
}

void pen_region_select(pen_job *job) {
    pen_frame_uniform *frame = &job->frame;
    *frame = job->plan.frame;
    if (job->metering)
        select_small_copy(frame);
    for (int axis = 0; axis < 2 && !job->metering; axis++) {
        uint32_t start = 0, end = 0;
        own_span(job, axis, &start, &end);
        frame->origin[axis] = start - PEN_MIN(start, job->plan.margin);
        frame->size[axis] =
            PEN_MIN(end + job->plan.margin, frame->picture_size[axis]) - frame->origin[axis];
    }
    for (size_t plane = 0; plane < PLANE_COUNT; plane++)
        frame->planes[plane / 4][plane % 4] *= frame->size[0] * frame->size[1];
}

void pen_region_deliver(const pen_job *job, const pen_image_desc *image, const void *pixels) {
    const pen_frame_uniform *frame = &job->frame;
    const size_t pixel_bytes = pen_format_bytes(image->format);
    uint32_t left = 0, right = 0, top = 0, bottom = 0;
    own_span(job, 0, &left, &right);
    own_span(job, 1, &top, &bottom);
    for (size_t y = top; y < bottom; y++) {
        size_t from = (y - frame->origin[1]) * frame->size[0] + left - frame->origin[0];
        memcpy((char *)image->pixels + (y * image->width + left) * pixel_bytes,
               (const char *)pixels + from * pixel_bytes, (right - left) * pixel_bytes);
    }
}
