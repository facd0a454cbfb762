/* From the file's terms to the scene's. */
#ifndef PEN_IMPORT_OBJ_CONVERT_H
#define PEN_IMPORT_OBJ_CONVERT_H

#include "import/obj/textures.h"

/* With `vertex_colored`, a material that states no colour is white. */
pen_result pen_obj_add_material(pen_obj_textures *textures, const pen_mtl *source, const char *name,
                                bool vertex_colored, pen_material_id *id);
/* Lines and points without normals show their base colour as it is, so for them a Blinn-Phong
 * material needs a twin that is not divided by pi. Any other is its own twin. */
pen_result pen_obj_add_unlit_twin(struct pen_model *model, pen_material_id lit,
                                  pen_material_id *id);

/* The same material, for faces that show from the front alone. */
pen_result pen_obj_add_one_sided_twin(struct pen_model *model, pen_material_id both,
                                      pen_material_id *id);

/* Working memory for meshes. Set the first two and zero the rest. */
typedef struct pen_obj_mesher {
    pen_import *import;
    const pen_obj *obj;
    uint32_t *latest; /* for each position, the last vertex that was made of it */
    PEN_ARRAY(struct pen_obj_vertex) vertices;
    float color_scale;
    bool all_black; /* every vertex colour in the file */
    bool warned_of_normals, warned_of_black;
} pen_obj_mesher;

/* The desc's arrays are malloc'ed, for the scene to adopt. */
pen_result pen_obj_make_mesh(pen_obj_mesher *mesher, const pen_obj_part *part,
                             const pen_mtl *material, pen_mesh_desc *desc);
void pen_obj_mesher_release(pen_obj_mesher *mesher);

#endif
