/* The textures that an OBJ file's materials need, each made once. */
#ifndef PEN_IMPORT_OBJ_TEXTURES_H
#define PEN_IMPORT_OBJ_TEXTURES_H

#include "import/image.h"
#include "import/obj/mtl.h"

/* What a texture is made of: one map or two. */
typedef enum pen_obj_recipe {
    PEN_OBJ_COLOR,              /* a colour; an opacity */
    PEN_OBJ_ROUGHNESS_METALLIC, /* a roughness; a metalness */
    PEN_OBJ_NORMALS,
    PEN_OBJ_BUMP /* heights or, as many exporters write it, normals */
} pen_obj_recipe;

typedef struct pen_obj_texture {
    pen_texture_id id;
    uint32_t alpha_mode; /* that its opacity map calls for */
} pen_obj_texture;

/* Set the first two and zero the rest. */
typedef struct pen_obj_textures {
    pen_import *import;
    struct pen_model *model;
    pen_names references;
    pen_obj_indices reference_images; /* for each reference, as pen_mtl_map.image */
    pen_names paths;
    PEN_ARRAY(pen_image_job) images; /* for each path */
    pen_obj_indices uses;            /* for each image, the maps that have yet to ask for it */
    pen_names recipes;
    PEN_ARRAY(pen_obj_texture) made; /* for each recipe */

} pen_obj_textures;

/* Reads and decodes every map's image, and sets its `image`. */
pen_result pen_obj_textures_read(pen_obj_textures *textures, pen_mtl_set *set);
/* One of the two usable maps may be NULL, and each is asked for once at most. */
pen_result pen_obj_textures_get(pen_obj_textures *textures, pen_obj_recipe recipe,
                                const pen_mtl_map *first, const pen_mtl_map *second,
                                pen_obj_texture *texture);
/* The map, or NULL if it is absent or its image could not be read. */
const pen_mtl_map *pen_obj_usable_map(const pen_obj_textures *textures, const pen_mtl *material,
                                      pen_mtl_slot slot);
void pen_obj_textures_release(pen_obj_textures *textures);

#endif
