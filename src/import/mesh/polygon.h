/* Cuts a polygon into triangles that keep its winding. */
#ifndef PEN_IMPORT_MESH_POLYGON_H
#define PEN_IMPORT_MESH_POLYGON_H

#include "base/array.h"

enum { PEN_MOST_POLYGON_CORNERS = 1 << 20 };

/* Working memory, kept from one polygon to the next. Empty when zeroed. */
typedef struct pen_triangulator {
    PEN_ARRAY(uint32_t) triangles; /* the result: 3 (count - 2) places in the polygon */
    PEN_ARRAY(struct pen_ring_corner) ring;
    PEN_ARRAY(struct pen_blocker) blockers;
    PEN_ARRAY(uint32_t) queue;
} pen_triangulator;

/* Corner i lies at positions[3 * corners[i]]; there are at least three. The polygon may be concave,
 * not quite flat, or reach around holes through doubled edges. One that crosses itself is covered
 * somehow, or gives PEN_ERROR_LIMIT if that would take long. */
pen_result pen_triangulate(pen_triangulator *work, const float *positions, const uint32_t *corners,
                           uint32_t count);
void pen_triangulator_release(pen_triangulator *work);

#endif
