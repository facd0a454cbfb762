#include "render/regions.h"

#include "render/views.h"

#include <string.h>

typedef struct span {
    uint32_t start, end;
} span;

/* The region's own pixels along one axis, without its margins. */
static span own_span(const pen_plan *plan, uint32_t region, int axis) {
    const pen_region_grid *grid = &plan->regions;
    const uint32_t place = axis ? region / grid->counts[0] : region % grid->counts[0];
    const uint32_t start = place * grid->size[axis];
    return (span){start, PEN_MIN(start + grid->size[axis], plan->frame.picture_size[axis])};
}

static pen_frame_uniform with_planes_placed(pen_frame_uniform frame) {
    for (size_t plane = 0; plane < PLANE_COUNT; plane++)
        frame.planes[plane / 4][plane % 4] *= frame.size[0] * frame.size[1];
    return frame;
}

pen_frame_uniform pen_region_frame(const pen_plan *plan, uint32_t region) {
    pen_frame_uniform frame = plan->frame;
    const uint32_t margin = plan->regions.margin;
    for (int axis = 0; axis < 2; axis++) {
        const span own = own_span(plan, region, axis);
        frame.origin[axis] = own.start - PEN_MIN(own.start, margin);
        frame.size[axis] = PEN_MIN(own.end + margin, frame.picture_size[axis]) - frame.origin[axis];
    }
    return with_planes_placed(frame);
}

pen_frame_uniform pen_small_frame(const pen_plan *plan, uint32_t side) {
    pen_frame_uniform frame = plan->frame;
    const uint32_t longest = PEN_MAX(PEN_MAX(frame.picture_size[0], frame.picture_size[1]), side);
    for (int axis = 0; axis < 2; axis++) {
        frame.size[axis] = frame.picture_size[axis] =
            PEN_MAX(frame.picture_size[axis] * side / longest, 1);
        frame.principal_point[axis] *= (float)side / (float)longest;
    }
    frame.pixel_size *= (float)longest / (float)side;
    return with_planes_placed(frame);
}

void pen_largest_region(const pen_plan *plan, uint32_t size[2]) {
    for (int axis = 0; axis < 2; axis++)
        size[axis] = PEN_MIN(plan->regions.size[axis] + 2 * plan->regions.margin,
                             plan->frame.picture_size[axis]);
}

void pen_region_deliver(const pen_plan *plan, uint32_t region, const pen_image_desc *image,
                        const void *pixels, const uint32_t *object_ids) {
    const pen_frame_uniform frame = pen_region_frame(plan, region);
    const size_t pixel_bytes = pen_format_bytes(image->format);
    const span across = own_span(plan, region, 0), down = own_span(plan, region, 1);
    for (size_t y = down.start; y < down.end; y++) {
        size_t from = (y - frame.origin[1]) * frame.size[0] + across.start - frame.origin[0];
        char *row = (char *)image->pixels + y * image->row_stride + across.start * pixel_bytes;
        const size_t count = across.end - across.start;
        if (image->content != PEN_CONTENT_OBJECT)
            memcpy(row, (const char *)pixels + from * pixel_bytes, count * pixel_bytes);
        else
            for (size_t x = 0; x < count; x++)
                memcpy(row + x * pixel_bytes, &object_ids[((const uint32_t *)pixels)[from + x]],
                       pixel_bytes);
    }
}
