/* The one table of the formats that are read, and of those that are known only to be refused. */
#ifndef PEN_IMPORT_FORMATS_H
#define PEN_IMPORT_FORMATS_H

#include "import/codecs/codecs.h"

/* Adds one model, and sets `id` as soon as that exists: after a failure, the caller removes it.
 * `bytes` is the whole file, unaligned, with nothing promised after it. */
typedef pen_result pen_importer(pen_import *import, const uint8_t *bytes, size_t size,
                                pen_model_id *id);

pen_importer pen_import_gltf, pen_import_obj, pen_import_stl, pen_import_ply;

/* A model has `import`, an image `measure` and `decode`, and any other file neither. */
typedef struct pen_file_format {
    const char *what; /* completes "it is ...", with advice where there is any */
    const char *extensions[3];

    /* How it is told, in the order in which these are tried. A model's extension counts before a
     * guess at an image. */
    bool (*is_certain)(const uint8_t *bytes, size_t size);
    struct {
        size_t offset, size;
        const char *bytes;
    } signatures[3];
    bool (*is_likely)(const uint8_t *bytes, size_t size);

    pen_importer *import;
    pen_codec_step *measure, *decode;
    uint32_t pixel_format;
    uint32_t densest; /* pixels that one byte can hold, which exposes a header that lies */
    bool names_are_uris;
    bool is_hollow; /* what is left when a download or a copy went wrong */
} pen_file_format;

/* NULL if nothing tells. `name` is that of a file that should be a model, and otherwise NULL. */
const pen_file_format *pen_identify(const uint8_t *bytes, size_t size, const char *name);

bool pen_is_binary_stl(const uint8_t *bytes, size_t size);

#endif
