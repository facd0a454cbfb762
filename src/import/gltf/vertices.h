/* One primitive's indices and attributes, whether they are in accessors or in Draco data. */
#ifndef PEN_IMPORT_GLTF_VERTICES_H
#define PEN_IMPORT_GLTF_VERTICES_H

#include "import/gltf/draco.h"
#include "import/gltf/reader.h"

typedef struct pen_gltf_vertices {
    pen_json attributes, draco_attributes;
    pen_draco_mesh *draco;
    uint32_t stored_count; /* in each accessor */
    /* Where many primitives share long accessors, each takes only the vertices that it uses. */
    uint32_t count, *picks;
    uint32_t topology, index_count, *indices; /* of lists: no strips, loops or fans */
    float *positions, *normals, *tangents;    /* the last two may be NULL */
    bool normals_turned;                      /* they opposed the winding */
} pen_gltf_vertices;

/* Returns false on failure, and if the primitive draws nothing. It must be closed either way.
 * Tangents that the file lacks are made for `tangent_uv_set`, unless that is PEN_INDEX_NONE. */
bool pen_gltf_open_vertices(pen_gltf *gltf, pen_json primitive, uint32_t tangent_uv_set,
                            pen_gltf_vertices *vertices);
void pen_gltf_close_vertices(pen_gltf_vertices *vertices);

/* `width` floats for each vertex, to be freed; NULL if there is no such attribute, or on failure.
 * A damaged one counts as absent.
 * The second reads a morph target's. */
float *pen_gltf_read_attribute(pen_gltf *gltf, const pen_gltf_vertices *vertices, const char *name,
                               uint32_t width);
float *pen_gltf_read_offsets(pen_gltf *gltf, const pen_gltf_vertices *vertices, pen_json target,
                             const char *name);

#endif
