/* Which corners of a list of triangles meet. Both steps take time in proportion to their input. */
#ifndef PEN_IMPORT_MESH_ADJACENCY_H
#define PEN_IMPORT_MESH_ADJACENCY_H

#include "base/array.h"

typedef struct pen_attribute {
    const float *values;
    size_t width;
} pen_attribute;

/* For each vertex, the first that equals it in all these attributes; to be freed. NULL if memory
 * ran out. */
uint32_t *pen_weld(const pen_attribute *attributes, size_t attribute_count, size_t vertex_count);

/* The corners at vertex v are corners[starts[v]] up to corners[starts[v + 1]]. */
typedef struct pen_fans {
    uint32_t *starts, *corners;
} pen_fans;

/* Corner c is at vertex welded[indices[c]], or indices[c] if `welded` is NULL. Release the fans
 * even if this fails. */
pen_result pen_fans_build(pen_fans *fans, const uint32_t *indices, size_t index_count,
                          const uint32_t *welded, size_t vertex_count);
void pen_fans_release(pen_fans *fans);

static inline uint32_t pen_next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t pen_previous_corner(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

/* By its winding, and as long as twice its area. */
void pen_triangle_normal(const float *positions, const uint32_t triangle[3], double normal[3]);

#endif
