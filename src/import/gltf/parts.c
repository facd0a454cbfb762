#include "import/gltf/parts.h"

#include "import/gltf/accessors.h"
#include "import/gltf/geometry.h"
#include "import/gltf/materials.h"
#include "import/gltf/nodes.h"
#include "scene/rig.h"

#include <string.h>

typedef struct primitive {
    pen_json object;
    pen_material_id material;
    uint32_t first_choice, choice_count;
    uint32_t tangent_uv_set; /* that its material or a variant needs tangents for */
    bool has_targets, has_joints;
    pen_gltf_shape shape;
    pen_mesh_id shared; /* by all nodes that leave it as the mesh has it */
    bool shared_is_made;
} primitive;

typedef struct mesh {
    primitive *primitives;
    uint32_t primitive_count, target_count;
    bool weighted; /* by default, some target is in force */
} mesh;

typedef struct skin {
    uint32_t in_rig, joint_count;
} skin;

/* What one node does with its mesh. */
typedef struct placement {
    pen_json object;
    pen_gltf_node *node;
    pen_part_desc part;
    const char *mesh_name;
    const skin *skin; /* or NULL */
    bool own_weights;
} placement;

/* ---- Meshes */

static pen_material_id read_material(pen_gltf *gltf, pen_json holder, primitive *each) {
    uint32_t index = pen_gltf_get_index(gltf, holder, "material", GLTF_MATERIALS);
    pen_material_id material = pen_gltf_material(gltf, index);
    if (each->tangent_uv_set == PEN_INDEX_NONE)
        each->tangent_uv_set = pen_gltf_tangent_uv_set(gltf, index);
    return material;
}

static void read_choices(pen_gltf *gltf, primitive *each) {
    pen_model *model = gltf->model;
    each->first_choice = (uint32_t)model->choices.count;
    PEN_JSON_EACH (mapping,
                   pen_gltf_get(gltf, each->object, "extensions/KHR_materials_variants/mappings",
                                PEN_JSON_ARRAY)) {
        if (!pen_gltf_expect(gltf, mapping, PEN_JSON_OBJECT))
            return;
        pen_material_id material = read_material(gltf, mapping, each);
        PEN_JSON_EACH (variant, pen_gltf_get(gltf, mapping, "variants", PEN_JSON_ARRAY)) {
            pen_material_choice choice = {pen_gltf_index(gltf, variant, GLTF_VARIANTS), material};
            if (!pen_gltf_check(gltf, PEN_PUSH(model->choices, choice)))
                return;
            each->choice_count++;
        }
    }
}

static bool read_mesh(pen_gltf *gltf, pen_json object, mesh *made) {
    pen_json primitives = pen_gltf_get(gltf, object, "primitives", PEN_JSON_ARRAY);
    made->primitives =
        pen_gltf_temporary(gltf, object, pen_json_count(primitives), sizeof *made->primitives);
    PEN_JSON_EACH (item, primitives) {
        if (!pen_gltf_expect(gltf, item, PEN_JSON_OBJECT))
            return false;
        primitive *each = &made->primitives[made->primitive_count++];
        uint32_t targets = pen_json_count(pen_gltf_get(gltf, item, "targets", PEN_JSON_ARRAY));
        made->target_count = PEN_MAX(made->target_count, targets);
        each->object = item;
        each->has_targets = targets > 0;
        each->has_joints =
            pen_json_exists(pen_gltf_get(gltf, item, "attributes/JOINTS_0", PEN_JSON_NUMBER));
        each->tangent_uv_set = PEN_INDEX_NONE;
        each->material = read_material(gltf, item, each);
        read_choices(gltf, each);
    }
    PEN_JSON_EACH (weight, pen_gltf_get(gltf, object, "weights", PEN_JSON_ARRAY)) {
        made->weighted |= pen_gltf_float(gltf, weight) != 0;
    }
    return !gltf->result;
}

/* ---- Skins and morph weights */

static bool read_joints(pen_gltf *gltf, pen_json object, pen_json list, pen_joint *joints) {
    const pen_gltf_node *nodes = pen_gltf_nodes(gltf);
    pen_json reference = pen_gltf_get(gltf, object, "inverseBindMatrices", PEN_JSON_NUMBER);
    const pen_gltf_accessor *matrices = pen_gltf_find_accessor(gltf, reference, 16, 16);
    if (matrices && matrices->count < pen_json_count(list))
        return pen_gltf_bad(gltf, reference, "has %u matrices for %u joints", matrices->count,
                            pen_json_count(list));
    uint32_t count = 0;
    PEN_JSON_EACH (joint, list) {
        uint32_t node = pen_gltf_index(gltf, joint, GLTF_NODES);
        float matrix[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
        if (node == PEN_INDEX_NONE)
            return false;
        bool is_finite = !matrices || pen_gltf_read_floats(matrices, &count, 1, 16, matrix);
        if (!is_finite) /* exporters invert bones that have no length */
            pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, reference,
                          "matrix %u is not finite, and is taken as the identity", count);
        joints[count++] = (pen_joint){
            nodes[node].in_model, is_finite ? pen_affine_from_matrix(matrix) : PEN_AFFINE_IDENTITY};
    }
    return !gltf->result;
}

static const skin *find_skin(pen_gltf *gltf, pen_json node) {
    uint32_t index = pen_gltf_get_index(gltf, node, "skin", GLTF_SKINS);
    skin *skins = pen_gltf_states(gltf, GLTF_SKINS, sizeof *skins);
    if (!skins || index == PEN_INDEX_NONE)
        return NULL;
    skin *found = &skins[index];
    if (found->joint_count)
        return found;
    pen_json object = gltf->objects[GLTF_SKINS][index];
    pen_json list = pen_gltf_need(gltf, object, "joints", PEN_JSON_ARRAY);
    found->joint_count = pen_json_count(list);
    if (!found->joint_count)
        pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, list, "is empty");
    pen_joint *joints = pen_gltf_allocate(gltf, list, found->joint_count, sizeof *joints);
    if (joints && read_joints(gltf, object, list, joints))
        pen_gltf_check(gltf,
                       pen_rig_add_skin(gltf->model, joints, found->joint_count, &found->in_rig));
    free(joints);
    return gltf->result ? NULL : found;
}

/* Weights that the list lacks are 0. */
static bool add_weights(pen_gltf *gltf, const placement *place, uint32_t count, pen_json list) {
    pen_gltf_node *node = place->node;
    if (!pen_gltf_spend(gltf, place->object, (uint64_t)count * sizeof(float)) ||
        !pen_gltf_check(gltf, pen_rig_add_weights(gltf->model, count, &node->first_weight)))
        return false;
    node->weight_count = count;
    pen_json weight = pen_json_first(list);
    for (uint32_t i = 0; i < count && pen_json_exists(weight); i++, weight = pen_json_next(weight))
        gltf->model->rig->weights.items[node->first_weight + i] = pen_gltf_float(gltf, weight);
    return !gltf->result;
}

/* ---- Instancing */

static const char *const instance_attributes[] = {"TRANSLATION", "ROTATION", "SCALE"};

typedef struct instancing {
    pen_json attributes;
    const pen_gltf_accessor *accessors[3];
    bool in_use;
    uint32_t count;
} instancing;

static instancing find_instancing(pen_gltf *gltf, pen_json node) {
    instancing found = {.attributes = pen_gltf_get(gltf, node,
                                                   "extensions/EXT_mesh_gpu_instancing/attributes",
                                                   PEN_JSON_OBJECT)};
    for (int i = 0; i < 3; i++) {
        pen_json reference =
            pen_gltf_get(gltf, found.attributes, instance_attributes[i], PEN_JSON_NUMBER);
        uint32_t width = i == 1 ? 4 : 3;
        const pen_gltf_accessor *accessor = pen_gltf_find_accessor(gltf, reference, width, width);
        if (!accessor)
            continue;
        if (found.in_use && accessor->count != found.count)
            pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, reference, "has %u elements for %u instances",
                          accessor->count, found.count);
        found.accessors[i] = accessor;
        found.count = accessor->count;
        found.in_use = true;
    }
    return found;
}

/* Returns false on failure, and if there are to be no instances at all. */
static bool read_instances(pen_gltf *gltf, placement *place) {
    instancing copies = find_instancing(gltf, place->object);
    pen_model *model = gltf->model;
    if (!pen_gltf_spend(gltf, copies.attributes, (uint64_t)copies.count * sizeof(pen_affine)) ||
        !pen_gltf_check(gltf, PEN_RESERVE(model->matrices, model->matrices.count + copies.count)))
        return false;
    place->part.first_matrix = (uint32_t)model->matrices.count;

    for (uint32_t instance = 0; instance < copies.count; instance++) {
        float values[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        bool finite = true;
        for (int i = 0; i < 3; i++) {
            const pen_gltf_accessor *source = copies.accessors[i];
            finite &=
                !source || pen_gltf_read_floats(source, &instance, 1, source->width, values[i]);
        }
        if (finite)
            model->matrices.items[model->matrices.count++] =
                pen_affine_compose(values[0], values[1], values[2]);
    }
    uint32_t kept = place->part.matrix_count =
        (uint32_t)model->matrices.count - place->part.first_matrix;
    if (kept < copies.count)
        pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, copies.attributes,
                      "%u of %u instances are not finite, and are left out", copies.count - kept,
                      copies.count);
    return !gltf->result && (kept || !copies.in_use);
}

/* ---- Parts */

static bool add_part(pen_gltf *gltf, const placement *place, const primitive *each,
                     pen_mesh_id mesh_id) {
    pen_part_desc part = place->part;
    part.mesh = mesh_id;
    part.material = each->material;
    part.first_choice = each->first_choice;
    part.choice_count = each->choice_count;
    uint64_t names = (uint64_t)PEN_MAX(part.matrix_count, 1) * strlen(part.name);
    return pen_gltf_spend(gltf, place->object, names + part.choice_count) && mesh_id.value &&
           pen_gltf_check(gltf, pen_model_add_part(gltf->model, &part));
}

static pen_mesh_id add_deformed_part(pen_gltf *gltf, const placement *place, primitive *each) {
    pen_mesh_id made = pen_gltf_deformable_mesh(gltf, each->object, each->tangent_uv_set,
                                                place->mesh_name, &each->shape);
    if (!add_part(gltf, place, each, made))
        return made;
    uint32_t needed = each->shape.joints_needed;
    const skin *bound = needed ? place->skin : NULL;
    if (bound && needed > bound->joint_count)
        pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, pen_json_get(each->object, "attributes"),
                      "a vertex has joint %u, but the node's skin has %u joints", needed - 1,
                      bound->joint_count);
    const pen_rest_shape *shape = &gltf->model->rig->shapes.items[each->shape.index];
    uint64_t work = ((uint64_t)shape->vertex_count + sizeof(float)) *
                    (shape->target_count + shape->influences_per_vertex);
    if (pen_gltf_spend(gltf, place->object, work))
        pen_gltf_check(gltf, pen_rig_deform_last_part(gltf->model, made, each->shape.index,
                                                      bound ? bound->in_rig : PEN_INDEX_NONE,
                                                      place->node->first_weight));
    return made;
}

static void place_primitive(pen_gltf *gltf, const placement *place, const mesh *owner,
                            primitive *each) {
    if ((place->skin && each->has_joints) || (place->own_weights && each->has_targets)) {
        add_deformed_part(gltf, place, each);
    } else if (!each->shared_is_made && owner->weighted && each->has_targets) {
        each->shared = add_deformed_part(gltf, place, each);
        each->shared_is_made = true;
    } else {
        if (!each->shared_is_made)
            each->shared =
                pen_gltf_shared_mesh(gltf, each->object, each->tangent_uv_set, place->mesh_name);
        each->shared_is_made = true;
        add_part(gltf, place, each, each->shared);
    }
}

static void place_mesh(pen_gltf *gltf, pen_json object, pen_gltf_node *node) {
    uint32_t index = pen_gltf_get_index(gltf, object, "mesh", GLTF_MESHES);
    mesh *meshes = pen_gltf_states(gltf, GLTF_MESHES, sizeof *meshes);
    if (!meshes || index == PEN_INDEX_NONE)
        return;
    pen_json mesh_object = gltf->objects[GLTF_MESHES][index];
    mesh *placed = &meshes[index];
    if (!placed->primitives && !read_mesh(gltf, mesh_object, placed))
        return;
    pen_gltf_name name = pen_gltf_name_of(gltf, object);
    pen_gltf_name mesh_name = pen_gltf_name_of(gltf, mesh_object);
    pen_json weights = pen_gltf_get(gltf, object, "weights", PEN_JSON_ARRAY);
    placement place = {
        .object = object,
        .node = node,
        .part = {.node = node->in_model, .name = *name.text ? name.text : mesh_name.text},
        .mesh_name = mesh_name.text,
        .skin = find_skin(gltf, object),
        .own_weights = node->morphs || pen_json_count(weights)};
    if (!pen_json_count(weights))
        weights = pen_gltf_get(gltf, mesh_object, "weights", PEN_JSON_ARRAY);
    if ((placed->target_count && !add_weights(gltf, &place, placed->target_count, weights)) ||
        !read_instances(gltf, &place))
        return;
    for (uint32_t i = 0; i < placed->primitive_count && !gltf->result; i++)
        place_primitive(gltf, &place, placed, &placed->primitives[i]);
}

/* A few nodes, primitives and GPU instances can multiply to a great many: they are counted before
 * any is made. */
static bool spend_on_instances(pen_gltf *gltf, const pen_gltf_node *nodes) {
    enum { INSTANCE_BYTES = sizeof(pen_instance) + sizeof(pen_part) + 32 /* for its ids */ };
    double total = 0;
    for (uint32_t i = 0; i < gltf->counts[GLTF_NODES]; i++) {
        pen_json node = gltf->objects[GLTF_NODES][i];
        uint32_t index = nodes[i].in_scene ? pen_gltf_get_index(gltf, node, "mesh", GLTF_MESHES)
                                           : PEN_INDEX_NONE;
        if (index == PEN_INDEX_NONE)
            continue;
        instancing copies = find_instancing(gltf, node);
        pen_json primitives =
            pen_gltf_get(gltf, gltf->objects[GLTF_MESHES][index], "primitives", PEN_JSON_ARRAY);
        total += (double)pen_json_count(primitives) * PEN_MAX(copies.count, 1);
        if (total * INSTANCE_BYTES > (double)pen_gltf_allowance(gltf))
            return pen_gltf_fail(
                gltf, PEN_ERROR_LIMIT, node,
                "this brings the scene to %.0f instances, too many for a file of its size", total);
    }
    return pen_gltf_spend(gltf, gltf->root, (uint64_t)total * INSTANCE_BYTES);
}

bool pen_gltf_load_parts(pen_gltf *gltf, float share) {
    for (uint32_t i = 0; i < gltf->counts[GLTF_VARIANTS] && !gltf->result; i++) {
        pen_gltf_name name = pen_gltf_name_of(gltf, gltf->objects[GLTF_VARIANTS][i]);
        pen_gltf_check(gltf, pen_model_add_variant(gltf->model, name.text));
    }
    pen_gltf_node *nodes = pen_gltf_nodes(gltf);
    uint32_t count = gltf->counts[GLTF_NODES];
    if (!nodes || !spend_on_instances(gltf, nodes))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (nodes[i].in_scene)
            place_mesh(gltf, gltf->objects[GLTF_NODES][i], &nodes[i]);
        float done = share * (float)(i + 1) / (float)count;
        if (gltf->result || !pen_gltf_check(gltf, pen_import_progress(gltf->import, done)))
            return false;
    }
    if (gltf->counts[GLTF_MESHES] && !gltf->model->parts.count)
        pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, gltf->root,
                      "the scene shows none of the file's meshes");
    return !gltf->result;
}
