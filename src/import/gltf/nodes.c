#include "import/gltf/nodes.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <string.h>

static const pen_gltf_property node_properties[] = {
    {"translation", offsetof(pen_node_pose, translation), 3, -FLT_MAX, FLT_MAX, GLTF_AS_IS},
    {"rotation", offsetof(pen_node_pose, rotation), 4, -FLT_MAX, FLT_MAX, GLTF_AS_IS},
    {"scale", offsetof(pen_node_pose, scale), 3, -FLT_MAX, FLT_MAX, GLTF_AS_IS},
    {"extensions/KHR_node_visibility/visible", offsetof(pen_node_pose, visible), 1, 0, 1,
     GLTF_AS_IS},
    {0}};

/* ---- Hierarchy */

static pen_json children_of(pen_gltf *gltf, uint32_t node) {
    return pen_gltf_get(gltf, gltf->objects[GLTF_NODES][node], "children", PEN_JSON_ARRAY);
}

static bool link_parents(pen_gltf *gltf, pen_gltf_node *nodes) {
    for (uint32_t i = 0; i < gltf->counts[GLTF_NODES]; i++)
        nodes[i].parent = nodes[i].in_model = PEN_INDEX_NONE;
    for (uint32_t i = 0; i < gltf->counts[GLTF_NODES]; i++) {
        PEN_JSON_EACH (reference, children_of(gltf, i)) {
            uint32_t child = pen_gltf_index(gltf, reference, GLTF_NODES);
            if (child == PEN_INDEX_NONE)
                return false;
            if (nodes[child].parent != PEN_INDEX_NONE && nodes[child].parent != i)
                return pen_gltf_bad(gltf, reference,
                                    "nodes[%u] is already a child of nodes[%u]: nodes must form "
                                    "trees, with one parent each and no cycle",
                                    child, nodes[child].parent);
            nodes[child].parent = i;
        }
    }
    return !gltf->result;
}

/* A node that no root reaches is in a cycle or below one, so climbing long enough ends in it. */
static bool report_cycle(pen_gltf *gltf, const pen_gltf_node *nodes) {
    uint32_t node = 0;
    while (nodes[node].in_model != PEN_INDEX_NONE)
        node++;
    for (uint32_t i = 0; i < gltf->counts[GLTF_NODES]; i++)
        node = nodes[node].parent;
    return pen_gltf_bad(gltf, children_of(gltf, node),
                        "the node is its own descendant: the hierarchy has a cycle");
}

/* Breadth first, with `order` as the queue. */
static bool sort_nodes(pen_gltf *gltf, pen_gltf_node *nodes, uint32_t *order) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < gltf->counts[GLTF_NODES]; i++)
        if (nodes[i].parent == PEN_INDEX_NONE)
            order[nodes[i].in_model = count++] = i;
    for (uint32_t next = 0; next < count; next++) {
        PEN_JSON_EACH (reference, children_of(gltf, order[next])) {
            uint32_t child = pen_gltf_whole(gltf, reference, 0);
            if (nodes[child].in_model == PEN_INDEX_NONE)
                order[nodes[child].in_model = count++] = child;
        }
    }
    return count == gltf->counts[GLTF_NODES] || report_cycle(gltf, nodes);
}

/* ---- Scenes */

/* A number that is spelled in digits alone, or PEN_INDEX_NONE. */
static uint32_t parse_index(const char *text) {
    size_t digits = strspn(text, "0123456789");
    return digits && digits < 10 && !text[digits] ? (uint32_t)strtoul(text, NULL, 10)
                                                  : PEN_INDEX_NONE;
}

static uint32_t find_scene(pen_gltf *gltf, const char *wanted) {
    uint32_t count = gltf->counts[GLTF_SCENES];
    for (uint32_t i = 0; i < count; i++)
        if (pen_json_equals(pen_json_get(gltf->objects[GLTF_SCENES][i], "name"), wanted))
            return i;
    if (parse_index(wanted) < PEN_MAX(count, 1))
        return parse_index(wanted);
    char known[400] = "";
    for (size_t i = 0, length = 0; i < count && length < sizeof known; i++)
        length +=
            (size_t)snprintf(known + length, sizeof known - length, "%s%zu \"%s\"", i ? ", " : ": ",
                             i, pen_gltf_name_of(gltf, gltf->objects[GLTF_SCENES][i]).text);
    pen_gltf_fail(gltf, PEN_ERROR_INVALID_ARGUMENT, gltf->root,
                  "there is no scene \"%.100s\"; the file has %u%s", wanted, count, known);
    return 0;
}

static void mark_meshes(pen_gltf *gltf, pen_gltf_node *nodes, const uint32_t *order) {
    for (uint32_t i = gltf->counts[GLTF_NODES]; i--;) {
        pen_gltf_node *node = &nodes[order[i]];
        pen_json mesh = pen_json_get(gltf->objects[GLTF_NODES][order[i]], "mesh");
        node->leads_to_mesh |= pen_json_type_of(mesh) == PEN_JSON_NUMBER;
        if (node->parent != PEN_INDEX_NONE)
            nodes[node->parent].leads_to_mesh |= node->leads_to_mesh;
    }
}

static bool has_meshes(pen_gltf *gltf, const pen_gltf_node *nodes, uint32_t scene) {
    pen_json object = gltf->objects[GLTF_SCENES][scene];
    PEN_JSON_EACH (reference, pen_gltf_get(gltf, object, "nodes", PEN_JSON_ARRAY)) {
        uint32_t node = pen_gltf_index(gltf, reference, GLTF_NODES);
        if (node != PEN_INDEX_NONE && nodes[node].leads_to_mesh)
            return true;
    }
    return false;
}

/* Exporters write every scene of a project, and name as the default one that was left empty. */
static uint32_t default_scene(pen_gltf *gltf, const pen_gltf_node *nodes) {
    uint32_t named = pen_gltf_get_index(gltf, gltf->root, "scene", GLTF_SCENES);
    named = named == PEN_INDEX_NONE ? 0 : named;
    if (has_meshes(gltf, nodes, named))
        return named;
    for (uint32_t i = 0; i < gltf->counts[GLTF_SCENES]; i++)
        if (has_meshes(gltf, nodes, i)) {
            pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, gltf->objects[GLTF_SCENES][named],
                          "the default scene has no meshes, so scene %u \"%s\" is shown", i,
                          pen_gltf_name_of(gltf, gltf->objects[GLTF_SCENES][i]).text);
            return i;
        }
    return named;
}

/* A file with no scenes shows all its nodes. */
static bool mark_roots(pen_gltf *gltf, pen_gltf_node *nodes) {
    const char *wanted = gltf->import->desc.scene;
    uint32_t count = gltf->counts[GLTF_SCENES];
    uint32_t scene = wanted ? find_scene(gltf, wanted) : count ? default_scene(gltf, nodes) : 0;
    gltf->model->scene_count = PEN_MAX(count, 1);
    if (!count) {
        for (uint32_t i = 0; i < gltf->counts[GLTF_NODES]; i++)
            nodes[i].in_scene = true;
        return !gltf->result;
    }
    pen_json object = gltf->objects[GLTF_SCENES][scene];
    PEN_JSON_EACH (reference, pen_gltf_get(gltf, object, "nodes", PEN_JSON_ARRAY)) {
        uint32_t node = pen_gltf_index(gltf, reference, GLTF_NODES);
        if (node == PEN_INDEX_NONE)
            return false;
        nodes[node].in_scene = true;
    }
    return !gltf->result;
}

/* ---- Transforms */

/* An animated node may not have a matrix, but some exporters give it one. */
static void decompose(mat4 matrix, pen_node_pose *pose) {
    mat3 turn;
    glm_mat4_pick3(matrix, turn);
    bool mirrors = glm_mat3_det(turn) < 0;
    for (int i = 0; i < 3; i++) {
        pose->translation[i] = matrix[3][i];
        pose->scale[i] = glm_vec3_norm(turn[i]) * (mirrors && i == 0 ? -1.0f : 1.0f);
        if (pose->scale[i] != 0)
            glm_vec3_divs(turn[i], pose->scale[i], turn[i]);
    }
    versor rotation;
    glm_mat3_quat(turn, rotation);
    memcpy(pose->rotation, rotation, sizeof pose->rotation);
}

static bool add_node(pen_gltf *gltf, pen_json object, uint32_t parent, bool moves) {
    pen_node_pose pose = PEN_NODE_POSE_INIT;
    pen_gltf_get_floats(gltf, object, "translation", 3, pose.translation);
    pen_gltf_get_floats(gltf, object, "rotation", 4, pose.rotation);
    pen_gltf_get_floats(gltf, object, "scale", 3, pose.scale);
    pen_json visible =
        pen_gltf_get(gltf, object, "extensions/KHR_node_visibility/visible", PEN_JSON_BOOLEAN);
    if (pen_json_exists(visible) && !pen_json_is_true(visible))
        pose.visible = 0;

    union {
        float flat[16];
        mat4 columns;
    } matrix = {.columns = GLM_MAT4_IDENTITY_INIT};
    const float *m = matrix.flat;
    bool has_matrix = pen_gltf_get_floats(gltf, object, "matrix", 16, matrix.flat);
    if (fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1) > 1e-3f)
        pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, pen_json_get(object, "matrix"),
                      "the last row is taken as 0, 0, 0, 1 (matrices are column-major)");
    if (has_matrix && moves)
        decompose(matrix.columns, &pose);
    pen_affine affine = pen_affine_from_matrix(m);
    char name[256];
    pen_json_copy_string(pen_json_get(object, "name"), name, sizeof name);
    return pen_gltf_spend(gltf, object, sizeof(pen_node)) &&
           pen_gltf_check(gltf, pen_model_add_node(gltf->model, parent, &pose,
                                                   has_matrix && !moves ? &affine : NULL)) &&
           (!*name || pen_gltf_check(gltf, pen_model_name_last_node(gltf->model, name)));
}

/* CESIUM_RTC moves the whole model. Gives the node that does so, or PEN_INDEX_NONE. */
static uint32_t add_center(pen_gltf *gltf) {
    pen_node_pose pose = PEN_NODE_POSE_INIT;
    bool added = pen_gltf_get_floats(gltf, gltf->root, "extensions/CESIUM_RTC/center", 3,
                                     pose.translation) &&
                 pen_gltf_check(gltf, pen_model_add_node(gltf->model, PEN_INDEX_NONE, &pose, NULL));
    return added ? 0 : PEN_INDEX_NONE;
}

bool pen_gltf_load_nodes(pen_gltf *gltf) {
    uint32_t count = gltf->counts[GLTF_NODES];
    pen_gltf_node *nodes = pen_gltf_nodes(gltf);
    uint32_t *order = pen_gltf_temporary(gltf, gltf->root, count, sizeof *order);
    if (!nodes || !order || !link_parents(gltf, nodes) || !sort_nodes(gltf, nodes, order))
        return false;
    mark_meshes(gltf, nodes, order);
    uint32_t center = add_center(gltf);
    if (!mark_roots(gltf, nodes))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        pen_gltf_node *node = &nodes[order[i]];
        const pen_gltf_node *parent = node->parent == PEN_INDEX_NONE ? NULL : &nodes[node->parent];
        node->in_model = (uint32_t)gltf->model->nodes.count;
        node->in_scene |= parent && parent->in_scene;
        if (!add_node(gltf, gltf->objects[GLTF_NODES][order[i]], parent ? parent->in_model : center,
                      node->moves))
            return false;
    }
    return true;
}

bool pen_gltf_finish_nodes(pen_gltf *gltf) {
    const pen_gltf_node *nodes = pen_gltf_nodes(gltf);
    uint32_t bad_node, index = 0;
    if (!nodes || !pen_model_finish(gltf->model, &bad_node))
        return !gltf->result;
    while (nodes[index].in_model != bad_node)
        index++;
    return pen_gltf_bad(gltf, gltf->objects[GLTF_NODES][index], "%s", pen_last_error());
}

/* ---- Animation */

static bool aim_at_weights(const pen_gltf_node *node, const char *rest, pen_gltf_aim *aim) {
    uint32_t one = *rest == '/' ? parse_index(rest + 1) : PEN_INDEX_NONE;
    if (!node->weight_count) /* exporters animate the weights of meshes that have no targets */
        return true;
    if (*rest && one >= node->weight_count)
        return false;
    aim->target = (pen_target){.kind = PEN_TARGET_WEIGHTS,
                               .index = node->first_weight,
                               .offset = *rest ? one * (uint32_t)sizeof(float) : 0,
                               .width = *rest ? 1 : node->weight_count,
                               .least = -FLT_MAX,
                               .most = FLT_MAX};
    return true;
}

bool pen_gltf_aim_at_node(const pen_gltf_node *node, const char *path, pen_gltf_aim *aim) {
    if (!strncmp(path, "weights", strlen("weights")))
        return aim_at_weights(node, path + strlen("weights"), aim);
    if (!pen_gltf_aim_at(node_properties, path, PEN_TARGET_NODE, node->in_model, aim))
        return false;
    aim->target.is_rotation = aim->target.offset == offsetof(pen_node_pose, rotation);
    return true;
}
