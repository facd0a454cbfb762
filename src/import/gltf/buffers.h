/* The bytes that a glTF file holds or names. They last as long as the import. */
#ifndef PEN_IMPORT_GLTF_BUFFERS_H
#define PEN_IMPORT_GLTF_BUFFERS_H

#include "import/gltf/reader.h"

typedef struct pen_gltf_view {
    pen_gltf_span bytes; /* decompressed */
    uint32_t stride;     /* 0: tightly packed */
} pen_gltf_view;

/* The view that the object's "bufferView" names, or NULL on failure. */
const pen_gltf_view *pen_gltf_need_view(pen_gltf *gltf, pen_json object);

bool pen_gltf_is_data_uri(pen_json uri);
typedef enum pen_gltf_file { GLTF_BUFFER_FILE, GLTF_IMAGE_FILE, GLTF_PROFILE_FILE } pen_gltf_file;

/* A file that cannot be read is a warning unless it is a buffer; its data is then NULL. */
bool pen_gltf_read_uri(pen_gltf *gltf, pen_json uri, pen_gltf_file kind, pen_gltf_span *bytes);

#endif
