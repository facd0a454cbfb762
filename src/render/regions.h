/* The parts in which a picture is drawn. Most pictures are one region. */
#ifndef PEN_RENDER_REGIONS_H
#define PEN_RENDER_REGIONS_H

#include "render/plan.h"

/* What the shaders are told of a region, with its margins. */
pen_frame_uniform pen_region_frame(const pen_plan *plan, uint32_t region);
/* The same for a copy of the whole picture that is at most `side` pixels a side. */
pen_frame_uniform pen_small_frame(const pen_plan *plan, uint32_t side);
/* The size of the largest region, with its margins. */
void pen_largest_region(const pen_plan *plan, uint32_t size[2]);
/* Copies a region's pixels of one image, less the margins, to their place in it. For
 * PEN_CONTENT_OBJECT they are instances' ids, which `object_ids` translates. */
void pen_region_deliver(const pen_plan *plan, uint32_t region, const pen_image_desc *image,
                        const void *pixels, const uint32_t *object_ids);

static inline uint64_t pen_frame_pixels(const pen_frame_uniform *frame) {
    return (uint64_t)frame->size[0] * frame->size[1];
}

static inline uint64_t pen_plane_bytes(const pen_frame_uniform *frame) {
    return pen_frame_pixels(frame) * sizeof(float[4]);
}

/* Of one plane of the denoiser's buffer, for a region of this size. */
static inline uint64_t pen_denoiser_plane_bytes(const uint32_t size[2]) {
    return sizeof(float[4]) * (size[0] + 2 * DENOISER_APRON) * (size[1] + 2 * DENOISER_APRON);
}

static inline uint32_t pen_tile_columns(const pen_frame_uniform *frame) {
    return (uint32_t)pen_divide_up(frame->size[0], TILE_SIZE);
}

static inline uint32_t pen_tile_rows(const pen_frame_uniform *frame) {
    return (uint32_t)pen_divide_up(frame->size[1], TILE_SIZE);
}

#endif
