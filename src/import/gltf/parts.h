/* The meshes at the scene's nodes, with their materials, variants, instances, skins and weights. */
#ifndef PEN_IMPORT_GLTF_PARTS_H
#define PEN_IMPORT_GLTF_PARTS_H

#include "import/gltf/reader.h"

/* Reports progress from 0 to `share`. */
bool pen_gltf_load_parts(pen_gltf *gltf, float share);

#endif
