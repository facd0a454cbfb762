/* The CPU's BVH, whose records are as wide as its vectors: a ray meets all of a node's children, or
 * a whole pack of triangles, at once. Records lie in the geometry heap, as rows of a word a lane.
 *
 *   node      3 rows of low bounds, 3 of high bounds, the children's links, their BVH_FOR_* bits
 *   pack      9 rows of the corners' coordinates, and the primitives' numbers
 *   instance  pen_wide_instance
 *
 * A link is a record's address, in pairs of cells, above a tag. The heap's first word links to the
 * scene's root, or is 0. */
#ifndef PEN_RENDER_WIDE_LAYOUT_H
#define PEN_RENDER_WIDE_LAYOUT_H

#include <stdint.h>

enum { WIDE_LOW = 0, WIDE_HIGH = 3, WIDE_LINKS = 6, WIDE_RAYS = 7, WIDE_NODE_ROWS = 8 };
enum { WIDE_PRIMITIVES = 9, WIDE_PACK_ROWS = 10 };
/* Any other tag is the number of a pack's triangles. */
enum { WIDE_NODE = 0, WIDE_INSTANCE = 31, WIDE_TAG_BITS = 5 };

/* A box is larger by this share of its coordinates, and a ray by this share of its origin's. */
#define WIDE_ROUNDING 0x1p-21f

typedef struct pen_wide_instance {
    float mesh_from_world[3][4];
    uint32_t root; /* a link */
    uint32_t index, flags;
    uint32_t rays; /* BVH_FOR_* */
} pen_wide_instance;

static inline uint32_t pen_wide_link(uint32_t cell, uint32_t tag) {
    return cell / 2 << WIDE_TAG_BITS | tag;
}

static inline uint32_t pen_wide_tag(uint32_t link) {
    return link & ((1u << WIDE_TAG_BITS) - 1);
}

static inline const void *pen_wide_record(const uint32_t *heap, uint32_t link) {
    return heap + (uint64_t)(link >> WIDE_TAG_BITS) * 8;
}

#endif
