/* The Draco decoder. Failures leave a message with the cause alone. */
#ifndef PEN_IMPORT_GLTF_DRACO_H
#define PEN_IMPORT_GLTF_DRACO_H

#ifdef __cplusplus
extern "C" {
#endif

#include "base/error.h"

typedef struct pen_draco_mesh pen_draco_mesh;

/* Gives PEN_ERROR_LIMIT, before it allocates, if the data claims more than `most` vertices or
 * triangles; or PEN_ERROR_BAD_FILE, _UNSUPPORTED or _OUT_OF_MEMORY. */
pen_result pen_draco_decode(const uint8_t *bytes, size_t size, size_t most, pen_draco_mesh **mesh,
                            uint32_t *vertex_count, uint32_t *triangle_count);
void pen_draco_free(pen_draco_mesh *mesh);

/* Writes three indices for each triangle. */
void pen_draco_read_indices(const pen_draco_mesh *mesh, uint32_t *indices);
/* Writes `width` floats for each vertex, from the attribute with this unique id. Integers keep
 * their values: they are not normalised. Gives PEN_ERROR_BAD_FILE if there is no such attribute, or
 * if it has another width. */
pen_result pen_draco_read_attribute(const pen_draco_mesh *mesh, uint32_t id, uint32_t width,
                                    float *values);

#ifdef __cplusplus
}
#endif

#endif
