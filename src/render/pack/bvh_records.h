/* Fits a hierarchy's boxes to its items, and writes it as the records that trace.wgsl reads. */
#ifndef PEN_RENDER_BVH_RECORDS_H
#define PEN_RENDER_BVH_RECORDS_H

#include "render/pack/bvh.h"
#include "render/pack/geometry_heap.h"

/* What the leaves of a hierarchy are. The functions are called from several threads. */
typedef struct pen_bvh_items {
    const void *context;
    uint32_t count;
    pen_box_fn *box_of;
    /* Which BVH_FOR_* rays can hit the item; NULL if all can. */
    uint32_t (*rays_of)(const void *context, uint32_t item);
    void (*write)(const void *context, uint32_t item, pen_cell *record);
} pen_bvh_items;

/* What lies at or below a link. */
typedef struct pen_bvh_fit {
    pen_box box;
    uint32_t rays;
    uint32_t offset; /* for wide_records.h */
} pen_bvh_fit;

/* Fills one fit for each link. Returns the mean count of nodes that a ray through the root meets.
 */
double pen_bvh_refit(const pen_bvh *bvh, const pen_bvh_items *items, pen_bvh_fit *fits);

/* Writes `count` records, from that of link `first`, of a hierarchy that starts at `address`. */
void pen_bvh_write(const pen_bvh *bvh, const pen_bvh_items *items, const pen_bvh_fit *fits,
                   uint32_t address, uint32_t first, uint32_t count, pen_cell *records);

#endif
