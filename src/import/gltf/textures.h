/* Textures, samplers and images. */
#ifndef PEN_IMPORT_GLTF_TEXTURES_H
#define PEN_IMPORT_GLTF_TEXTURES_H

#include "import/gltf/reader.h"

typedef enum pen_gltf_encoding {
    GLTF_LINEAR,
    GLTF_SRGB,
    GLTF_EITHER /* only alpha is read */
} pen_gltf_encoding;

typedef struct pen_gltf_map {
    pen_material_id material;
    uint32_t slot, image;
    uint32_t fallback; /* shown if the image cannot be read; or PEN_INDEX_NONE */
    pen_gltf_encoding encoding;
    pen_map_desc desc;
} pen_gltf_map;

/* Completes a map from the texture that a textureInfo object names, and queues it. */
bool pen_gltf_queue_map(pen_gltf *gltf, pen_json info, pen_gltf_map map);
/* Decodes the images that the queued maps need, and sets the maps. */
bool pen_gltf_load_textures(pen_gltf *gltf);

#endif
