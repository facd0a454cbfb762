/* Which way surfaces face, on the whole: out of solids, or into rooms. */
#ifndef PEN_RENDER_ENCLOSURE_H
#define PEN_RENDER_ENCLOSURE_H

#include "render/pack/geometry.h"

/* Sums over a mesh's triangles, about its origin. By the divergence theorem, each diagonal entry of
 * `flux` is the volume of a closed mesh, and negative if it faces inwards. */
typedef struct pen_enclosure {
    float flux[3][3];        /* of each centroid times each area vector */
    float area[3];           /* of the area vectors */
    float inside_out_radius; /* around the origin, if it is closed and faces inwards; else 0 */
    bool is_hollow;          /* it bulges nowhere on the whole: it is a sheet, or faces inwards */
} pen_enclosure;

pen_enclosure pen_enclosure_of(const pen_mesh *mesh, const float origin[3]);

/* After a sync: whether the scene is a doll's house, whose one-sided walls face inwards, and the
 * eye is outside it. */
bool pen_looks_into_room(pen_geometry *geometry, const pen_scene *scene, const float eye[3]);

#endif
