/* The outside of a glTF file: the GLB container, the JSON, its version and its extensions. */
#ifndef PEN_IMPORT_GLTF_CONTAINER_H
#define PEN_IMPORT_GLTF_CONTAINER_H

#include "import/gltf/reader.h"

/* Sets the root and the binary chunk. The document is the caller's to free, on failure too. */
bool pen_gltf_open(pen_gltf *gltf, pen_gltf_span file, pen_json_document **document);

#endif
