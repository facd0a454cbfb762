/* Numbers in the JSON that land in floats of a struct, described once for reading and animating. */
#ifndef PEN_IMPORT_GLTF_PROPERTIES_H
#define PEN_IMPORT_GLTF_PROPERTIES_H

#include "import/gltf/reader.h"
#include "scene/animation.h"

typedef enum pen_gltf_conversion {
    GLTF_AS_IS,
    GLTF_COMPLEMENT, /* 1 - value */
    GLTF_DOUBLED,    /* a half extent, of either sign */
    GLTF_UNBOUNDED   /* 0, or a number past any float, stands for `most` */
} pen_gltf_conversion;

/* A table of them ends with one that has no path. */
typedef struct pen_gltf_property {
    const char *path;
    uint32_t offset, width;
    float least, most; /* after the conversion */
    pen_gltf_conversion conversion;
} pen_gltf_property;

/* What an animation channel drives. With a width of 0 it drives nothing. */
typedef struct pen_gltf_aim {
    pen_target target;
    pen_gltf_conversion conversion;
} pen_gltf_aim;

/* Sets the floats whose properties the object has. One out of range is clamped, with a warning. */
bool pen_gltf_read_properties(pen_gltf *gltf, pen_json object, const pen_gltf_property *table,
                              void *holder);
/* If the table has this path, aims at it in the `index`th holder of this kind. */
bool pen_gltf_aim_at(const pen_gltf_property *table, const char *path, pen_target_kind kind,
                     uint32_t index, pen_gltf_aim *aim);
void pen_gltf_conversion_factors(pen_gltf_conversion conversion, float *scale, float *bias);

#endif
