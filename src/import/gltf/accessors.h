/* Typed arrays in a glTF file's buffers. */
#ifndef PEN_IMPORT_GLTF_ACCESSORS_H
#define PEN_IMPORT_GLTF_ACCESSORS_H

#include "import/gltf/reader.h"

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_INT = 5124,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126
};

/* Sparse ones have been made dense, and those without data repeat a zero. */
typedef struct pen_gltf_accessor {
    const uint8_t *data; /* unaligned */
    size_t stride;
    uint32_t count, width, component_type;
    bool is_signed;
    float divisor; /* what a normalised integer is divided by, and else 1 */

    /* So that what is made from it is made once. */
    const struct pen_gltf_geometry *geometry;
    const float *keys;
    bool keys_rise;
} pen_gltf_accessor;

/* The accessor that a number refers to, which must have from `narrowest` to `widest` components.
 * NULL if the number is missing, or on failure. */
pen_gltf_accessor *pen_gltf_find_accessor(pen_gltf *gltf, pen_json reference, uint32_t narrowest,
                                          uint32_t widest);

/* Writes `width` floats for each of `count` elements: the first ones, or those in `picks` if it is
 * not NULL. Components that the accessor lacks are 1. Returns false if any is not finite. */
bool pen_gltf_read_floats(const pen_gltf_accessor *accessor, const uint32_t *picks, size_t count,
                          uint32_t width, float *out);
/* All of an accessor's floats, to be freed; NULL on failure, as when one is not finite. */
float *pen_gltf_copy_floats(pen_gltf *gltf, pen_json reference, const pen_gltf_accessor *accessor);
/* Of an accessor of integers, taken as unsigned. */
void pen_gltf_read_indices(const pen_gltf_accessor *accessor, uint32_t *out);

#endif
