/* Materials and their extensions. */
#ifndef PEN_IMPORT_GLTF_MATERIALS_H
#define PEN_IMPORT_GLTF_MATERIALS_H

#include "import/gltf/properties.h"

/* PEN_INDEX_NONE gives glTF's default material. The id is null on failure. */
pen_material_id pen_gltf_material(pen_gltf *gltf, uint32_t index);
/* The UVs that a material which has been added needs tangents for, or PEN_INDEX_NONE. It is
 * PEN_INDEX_ALL if its map is turned: shading then derives a frame that turns with the map. */
uint32_t pen_gltf_tangent_uv_set(pen_gltf *gltf, uint32_t index);
/* Returns whether `path` is that of something in a material that can be animated. */
bool pen_gltf_aim_at_material(pen_gltf *gltf, uint32_t index, const char *path, pen_gltf_aim *aim);

#endif
