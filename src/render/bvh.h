/* The shape of a four-way bounding volume hierarchy over boxes, with one box in each leaf. */
#ifndef PEN_RENDER_BVH_H
#define PEN_RENDER_BVH_H

#include "base/array.h"

#include <stdbool.h>

typedef struct pen_box {
    float min[3], max[3];
} pen_box;

/* Empty when zeroed; release with free(links). */
typedef struct pen_bvh {
    /* The root comes first, and a node's children lie side by side, somewhere after it. */
    uint32_t *links;
    uint32_t count;
} pen_bvh;

#endif
