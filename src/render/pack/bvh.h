/* The shape of a bounding volume hierarchy, with one item in each leaf. */
#ifndef PEN_RENDER_BVH_H
#define PEN_RENDER_BVH_H

#include "base/array.h"

#include <stdbool.h>

enum {
    PEN_BVH_DEPTH = 16, /* nodes on the way to a leaf; a traversal's stack holds two such ways */
    PEN_BVH_WIDTH = 4,  /* of a GPU's nodes */
    PEN_BVH_WIDEST = 16,
    PEN_BVH_MOST_ITEMS = 1 << 26
};

typedef struct pen_bvh_form {
    uint32_t width; /* the most children of a node */
    bool packs;     /* `width` items cost a ray no more than one, so they are kept together */
} pen_bvh_form;

typedef struct pen_box {
    float min[3], max[3];
} pen_box;

/* Empty when zeroed; release with free(links). */
typedef struct pen_bvh {
    /* The root comes first, and a node's children lie side by side, somewhere after it. */
    uint32_t *links;
    uint32_t count;
} pen_bvh;

/* 0 for a leaf. */
static inline uint32_t pen_link_children(uint32_t link) {
    return link & 31;
}

/* A node's first child, or a leaf's item. */
static inline uint32_t pen_link_target(uint32_t link) {
    return link >> 5;
}

/* Gives a box within 1e30 of the origin. It is called from several threads. */
typedef pen_box pen_box_fn(const void *context, uint32_t item);

/* Replaces the hierarchy with one over 1 or more items, chosen by the surface area heuristic. The
 * result depends on the boxes alone. False if memory ran out, or it was cancelled. */
bool pen_bvh_build(pen_bvh *bvh, pen_bvh_form form, uint32_t count, pen_box_fn *box_of,
                   const void *context);

#endif
