/* Flaws in a mesh's arrays that exporters of any format leave. */
#ifndef PEN_IMPORT_MESH_REPAIR_H
#define PEN_IMPORT_MESH_REPAIR_H

#include "base/array.h"

#include <stdbool.h>

/* Whether the normals point against the winding in nearly every triangle. */
bool pen_normals_oppose_winding(const float *positions, const float *normals,
                                const uint32_t *indices, size_t index_count);
void pen_negate(float *values, size_t count);

/* An RGBA colour that is not finite becomes that of a vertex in the same primitive, or else white.
 * A primitive has `corners` indices. */
void pen_mend_colors(float *colors, size_t vertex_count, const uint32_t *indices,
                     size_t index_count, size_t corners);
bool pen_colors_are_black(const float *colors, size_t vertex_count);

#endif
