/* MikkTSpace tangents (Mikkelsen 2008), which normal maps are baked for and glTF prescribes. */
#ifndef PEN_IMPORT_MESH_TANGENTS_H
#define PEN_IMPORT_MESH_TANGENTS_H

#include "import/import.h"

/* What pen_tangents_generate() needs while it works, at most. */
enum { PEN_TANGENT_BYTES_PER_VERTEX = 48, PEN_TANGENT_BYTES_PER_INDEX = 48 };

/* Triangles with finite attributes, and v running down the image. */
typedef struct pen_tangent_input {
    pen_import *import; /* which may be cancelled */
    const float *positions, *normals, *uvs;
    uint32_t vertex_count, index_count;
    uint32_t *indices;
} pen_tangent_input;

/* A vertex that needs several tangents is split: the copies follow the mesh's own vertices. */
typedef struct pen_tangents {
    PEN_ARRAY(float) values;     /* xyz and a sign, for the vertices and their copies */
    PEN_ARRAY(uint32_t) sources; /* for each copy, its vertex */
} pen_tangents;

/* Points the indices at the copies. Free both arrays, even if this fails. */
pen_result pen_tangents_generate(const pen_tangent_input *mesh, pen_tangents *tangents);

#endif
