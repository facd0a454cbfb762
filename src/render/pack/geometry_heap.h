/* Hands out room in the buffer "geometry", and gathers neighbouring writes into one. */
#ifndef PEN_RENDER_GEOMETRY_HEAP_H
#define PEN_RENDER_GEOMETRY_HEAP_H

#include "device/device.h"

/* The unit of addresses and sizes: a vec4u. */
typedef union pen_cell {
    uint32_t words[4];
    float floats[4];
} pen_cell;

enum {
    PEN_HEAP_RESERVED = 3,        /* the cells at address 0 hold the root of the scene's BVH */
    PEN_HEAP_MOST_WRITE = 3 << 18 /* cells in one pen_heap_write() */
};

typedef struct pen_span {
    uint32_t first, count;
} pen_span;

/* Empty when zeroed. */
typedef struct pen_heap {
    PEN_ARRAY(pen_span) gaps; /* in order of address; none touches another, or the end */
    uint32_t used;            /* cells after the reserved ones, gaps included */
    uint32_t generation;      /* changes when the buffer's content is lost */
    PEN_ARRAY(pen_cell) pending;
    uint32_t pending_address;
} pen_heap;

pen_result pen_heap_allocate(pen_heap *heap, const pen_device *gpu, uint64_t cells, pen_span *span);
/* Leaves the span empty. */
pen_result pen_heap_free(pen_heap *heap, pen_span *span);
/* Makes the buffer hold all that was allocated. */
pen_result pen_heap_fit(pen_heap *heap, pen_device *gpu);
/* Lends `count` cells to fill, until the next write or flush. */
pen_result pen_heap_write(pen_heap *heap, pen_device *gpu, uint32_t address, uint32_t count,
                          pen_cell **cells);
void pen_heap_flush(pen_heap *heap, pen_device *gpu);
void pen_heap_release(pen_heap *heap);

#endif
