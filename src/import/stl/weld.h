/* STL gives each triangle its own three corners. Those in one place become one vertex. */
#ifndef PEN_IMPORT_STL_WELD_H
#define PEN_IMPORT_STL_WELD_H

#include "import/mesh/surface.h"

/* Empty when zeroed. */
typedef struct pen_welder {
    pen_floats positions;
    pen_indices indices;
    uint32_t *slots; /* a hash table of 1 + a vertex, or 0 */
    unsigned slot_bits;
    uint64_t seed;
} pen_welder;

/* Makes room for a surface of so many triangles, if it is closed. */
pen_result pen_welder_begin(pen_welder *welder, size_t triangles);
/* Adds triangles, as nine finite floats each. */
pen_result pen_welder_add(pen_welder *welder, const float *corners, size_t triangles);
/* Hands the vertices and indices to an empty surface, and leaves the welder empty. */
void pen_welder_finish(pen_welder *welder, pen_surface *surface);

#endif
