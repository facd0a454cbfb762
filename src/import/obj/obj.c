/* Imports Wavefront OBJ: one instance for each combination of object or group and material. */
#include "import/formats.h"
#include "import/obj/convert.h"
#include "import/obj/regroup.h"
#include "scene/model.h"

#include <string.h>

typedef struct material_forms {
    pen_material_id lit, unlit, one_sided; /* null until a part needs it */
} material_forms;

typedef struct importer {
    pen_import *import;
    pen_obj obj;
    pen_mtl_set library;
    pen_obj_textures textures;
    pen_obj_mesher mesher;
    material_forms *materials; /* for each of obj.materials */
} importer;

static pen_result parse(pen_import *import, const uint8_t *bytes, size_t size, pen_obj *obj) {
    pen_lines lines;
    pen_result result = pen_lines_open(&lines, import, NULL, bytes, size);
    if (!result)
        result = pen_obj_read_vertices(obj, &lines);
    if (!result)
        result = pen_obj_read_elements(obj, &lines);
    pen_lines_close(&lines);
    pen_import_drop_file(import);
    return result;
}

static pen_result get_material(importer *state, const pen_obj_part *part, bool lit,
                               pen_material_id *id) {
    uint32_t index = part->material;
    material_forms *forms = &state->materials[index];
    if (!forms->lit.value)
        PEN_TRY(pen_obj_add_material(&state->textures, &state->library.materials[index],
                                     state->obj.materials.texts.items[index],
                                     state->obj.colors.count > 0, &forms->lit));
    if (!lit && !forms->unlit.value)
        PEN_TRY(pen_obj_add_unlit_twin(state->textures.model, forms->lit, &forms->unlit));
    if (part->one_sided && !forms->one_sided.value)
        PEN_TRY(pen_obj_add_one_sided_twin(state->textures.model, forms->lit, &forms->one_sided));
    *id = part->one_sided ? forms->one_sided : lit ? forms->lit : forms->unlit;
    return PEN_OK;
}

static pen_result add_part(importer *state, pen_model *model, const pen_obj_part *part) {
    pen_mesh_desc mesh;
    PEN_TRY(
        pen_obj_make_mesh(&state->mesher, part, &state->library.materials[part->material], &mesh));
    bool lit = mesh.topology == PEN_TOPOLOGY_TRIANGLES || mesh.normals;
    pen_part_desc placed = {.name = mesh.name};
    pen_result result = pen_model_adopt_mesh(model, &mesh, &placed.mesh);
    if (result)
        return pen_import_fail(state->import, result, "%s", pen_last_error());
    PEN_TRY(get_material(state, part, lit, &placed.material));
    return pen_model_add_part(model, &placed);
}

static pen_result build(importer *state, pen_model *model) {
    const pen_obj *obj = &state->obj;
    state->textures.model = model;
    state->materials = calloc(state->library.count, sizeof *state->materials);
    if (!state->materials)
        return pen_out_of_memory();
    pen_node_pose pose = PEN_NODE_POSE_INIT;
    memcpy(pose.translation, obj->origin, sizeof pose.translation);
    PEN_TRY(pen_model_add_node(model, PEN_INDEX_NONE, &pose, NULL));
    for (size_t i = 0; i < obj->parts.count; i++) {
        PEN_TRY(
            pen_import_progress(state->import, 0.85f + 0.15f * (float)i / (float)obj->parts.count));
        PEN_TRY(add_part(state, model, &obj->parts.items[i]));
    }
    PEN_TRY(pen_model_finish(model, NULL));
    return pen_import_progress(state->import, 1);
}

static pen_result import_all(importer *state, const uint8_t *bytes, size_t size, pen_model_id *id) {
    pen_import *import = state->import;
    PEN_TRY(parse(import, bytes, size, &state->obj));
    PEN_TRY(pen_mtl_read_libraries(import, &state->obj, &state->library));
    PEN_TRY(pen_obj_split_tiles(import, &state->obj, &state->library));
    PEN_TRY(pen_obj_split_sides(import, &state->obj));
    PEN_TRY(pen_obj_smooth(import, &state->obj));
    PEN_TRY(pen_import_progress(import, 0.8f));
    PEN_TRY(pen_obj_textures_read(&state->textures, &state->library));
    pen_model *model;
    PEN_TRY(pen_model_create(import->scene, &model, id));
    return build(state, model);
}

pen_result pen_import_obj(pen_import *import, const uint8_t *bytes, size_t size, pen_model_id *id) {
    importer state = {.import = import,
                      .textures.import = import,
                      .mesher = {.import = import, .obj = &state.obj}};
    pen_result result = import_all(&state, bytes, size, id);
    free(state.materials);
    pen_obj_mesher_release(&state.mesher);
    pen_obj_textures_release(&state.textures);
    pen_mtl_release(&state.library);
    pen_obj_release(&state.obj);
    return result;
}
