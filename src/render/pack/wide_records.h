/* Writes a fitted hierarchy as the records of wide_layout.h. */
#ifndef PEN_RENDER_WIDE_RECORDS_H
#define PEN_RENDER_WIDE_RECORDS_H

#include "render/pack/bvh_records.h"

/* If the form packs, the items are triangles, and write a GPU's record. Otherwise they are
 * instances, and write a pen_wide_instance. */
typedef struct pen_wide_bvh {
    const pen_bvh *shape;
    pen_bvh_form form;
    const pen_bvh_items *items;
    pen_bvh_fit *fits;
} pen_wide_bvh;

/* Sets the fits' offsets, and gives the cells that it needs in the heap. */
uint64_t pen_wide_lay_out(const pen_wide_bvh *bvh);
/* After that, into the room that starts at `address`. */
pen_result pen_wide_write(const pen_wide_bvh *bvh, pen_heap *heap, pen_device *device,
                          uint32_t address);
/* The link to a hierarchy over that many items, in the room at `address`. */
uint32_t pen_wide_root(pen_bvh_form form, uint32_t items, uint32_t address);

#endif
