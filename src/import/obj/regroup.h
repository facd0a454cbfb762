/* Steps between reading an OBJ file and making its meshes, which move faces to other parts. */
#ifndef PEN_IMPORT_OBJ_REGROUP_H
#define PEN_IMPORT_OBJ_REGROUP_H

#include "import/obj/mtl.h"

/* Changes the material or the sidedness of the triangle, line or point that begins at `corner`. */
typedef pen_result pen_obj_sorter(void *context, uint32_t corner, pen_obj_part *part);
/* Splits the parts as the sorter says. */
pen_result pen_obj_regroup(pen_obj *obj, pen_obj_sorter *sort, void *context);

/* Gives each tile of a material with UDIM maps a material of its own, with that tile's images. */
pen_result pen_obj_split_tiles(pen_import *import, pen_obj *obj, pen_mtl_set *set);
/* Makes faces that lie back to back one-sided, so that the one which is turned to the eye shows. */
pen_result pen_obj_split_sides(pen_import *import, pen_obj *obj);

#endif
