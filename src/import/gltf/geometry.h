/* A glTF primitive's vertices and indices become a mesh. */
#ifndef PEN_IMPORT_GLTF_GEOMETRY_H
#define PEN_IMPORT_GLTF_GEOMETRY_H

#include "import/gltf/reader.h"

/* What a primitive needs to be deformed. */
typedef struct pen_gltf_shape {
    bool known;
    uint32_t index;         /* in the model's rig */
    uint32_t joints_needed; /* how many its skin must have; 0 if it has no joints */
} pen_gltf_shape;

/* Each gives a null id for a primitive that draws nothing. The first shares one mesh between
 * primitives with the same accessors. The second makes a new mesh, and `shape` if it is not known.
 * `tangent_uv_set` is as for pen_gltf_open_vertices(). */
pen_mesh_id pen_gltf_shared_mesh(pen_gltf *gltf, pen_json primitive, uint32_t tangent_uv_set,
                                 const char *name);
pen_mesh_id pen_gltf_deformable_mesh(pen_gltf *gltf, pen_json primitive, uint32_t tangent_uv_set,
                                     const char *name, pen_gltf_shape *shape);

#endif
