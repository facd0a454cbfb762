/* Finds the points of a cloud that lie nearest to one of them. */
#ifndef PEN_IMPORT_MESH_KD_TREE_H
#define PEN_IMPORT_MESH_KD_TREE_H

#include <stddef.h>
#include <stdint.h>

/* The tree is the order of an array: a range's middle point splits it along that point's axis. */
typedef struct pen_kd_point {
    float position[3];
    uint32_t index : 30, axis : 2; /* the index is the caller's */
} pen_kd_point;

enum { PEN_NEIGHBOURS = 12 };

/* Nearest first. */
typedef struct pen_neighbours {
    size_t count;
    const pen_kd_point *points[PEN_NEIGHBOURS];
    float squared_distances[PEN_NEIGHBOURS];
} pen_neighbours;

void pen_kd_tree_build(pen_kd_point *points, size_t count);

/* Only points whose squared distance is above `beyond` count. The search is cut short where a cloud
 * would make it slow, and then gives the nearest that it has seen. */
pen_neighbours pen_kd_tree_nearest(const pen_kd_point *points, size_t count,
                                   const float position[3], float beyond);

#endif
