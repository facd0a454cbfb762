/* The materials that an OBJ file uses, as its libraries state them. */
#ifndef PEN_IMPORT_OBJ_MTL_H
#define PEN_IMPORT_OBJ_MTL_H

#include "import/obj/geometry.h"

typedef enum pen_mtl_color {
    PEN_MTL_KD,
    PEN_MTL_KS,
    PEN_MTL_KE,
    PEN_MTL_PS,
    PEN_MTL_TF,
    PEN_MTL_COLOR_COUNT
} pen_mtl_color;

typedef enum pen_mtl_number {
    PEN_MTL_NS,
    PEN_MTL_NI,
    PEN_MTL_D,
    PEN_MTL_TR,
    PEN_MTL_ILLUM,
    PEN_MTL_PR,
    PEN_MTL_PM,
    PEN_MTL_PC,
    PEN_MTL_PCR,
    PEN_MTL_ANISO,
    PEN_MTL_ANISOR,
    PEN_MTL_NUMBER_COUNT
} pen_mtl_number;

typedef enum pen_mtl_slot {
    PEN_MTL_MAP_KD,
    PEN_MTL_MAP_KS,
    PEN_MTL_MAP_KE,
    PEN_MTL_MAP_PS,
    PEN_MTL_MAP_D,
    PEN_MTL_MAP_PR,
    PEN_MTL_MAP_PM,
    PEN_MTL_MAP_BUMP,
    PEN_MTL_MAP_NORM,
    PEN_MTL_MAP_COUNT
} pen_mtl_slot;

typedef struct pen_mtl_map {
    char *file;     /* NULL if there is no such map */
    uint32_t image; /* once read: 1 + its index among the images, or 0 */
    uint32_t line;
    float offset[2], scale[2], bump_scale;
    bool clamp;
    char channel; /* as -imfchan names it, or 0 */
} pen_mtl_map;

/* A colour or a number that the library does not state is NaN. */
typedef struct pen_mtl {
    const char *library; /* its path, or NULL if none defines this material */
    uint32_t line;
    float colors[PEN_MTL_COLOR_COUNT][3];
    float numbers[PEN_MTL_NUMBER_COUNT];
    pen_mtl_map maps[PEN_MTL_MAP_COUNT];
} pen_mtl;

/* Empty when zeroed. */
typedef struct pen_mtl_set {
    pen_mtl *materials; /* one for each of pen_obj.materials */
    size_t count;
    pen_names paths; /* of the libraries that were read */
} pen_mtl_set;

pen_result pen_mtl_read_libraries(pen_import *import, const pen_obj *obj, pen_mtl_set *set);
void pen_mtl_release(pen_mtl_set *set);

#endif
