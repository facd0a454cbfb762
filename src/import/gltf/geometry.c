#include "import/gltf/geometry.h"

#include "import/gltf/accessors.h"
#include "import/gltf/vertices.h"
#include "scene/rig.h"

#include <stdio.h>
#include <string.h>

static const char *const rig_attributes[PEN_RIG_ATTRIBUTE_COUNT] = {"POSITION", "NORMAL",
                                                                    "TANGENT"};
static const char *const uv_attributes[PEN_UV_SET_COUNT] = {"TEXCOORD_0", "TEXCOORD_1",
                                                            "TEXCOORD_2", "TEXCOORD_3"};

/* ---- Meshes */

static pen_mesh_id add_mesh(pen_gltf *gltf, pen_json primitive, pen_gltf_vertices *vertices,
                            const char *name) {
    enum { COLORS = PEN_RIG_ATTRIBUTE_COUNT, UVS, ARRAY_COUNT = UVS + PEN_UV_SET_COUNT };
    float *arrays[ARRAY_COUNT] = {vertices->positions, vertices->normals, vertices->tangents};
    vertices->positions = vertices->normals = vertices->tangents = NULL;
    arrays[COLORS] = pen_gltf_read_attribute(gltf, vertices, "COLOR_0", 4);
    pen_mesh_desc desc = {.struct_size = sizeof desc,
                          .topology = vertices->topology,
                          .vertex_count = vertices->count,
                          .index_count = vertices->index_count,
                          .positions = arrays[PEN_RIG_POSITIONS],
                          .normals = arrays[PEN_RIG_NORMALS],
                          .tangents = arrays[PEN_RIG_TANGENTS],
                          .colors = arrays[COLORS],
                          .indices = vertices->indices,
                          .name = name};
    for (int i = 0; i < PEN_UV_SET_COUNT; i++)
        desc.uvs[i] = arrays[UVS + i] =
            pen_gltf_read_attribute(gltf, vertices, uv_attributes[i], 2);
    pen_mesh_id id = {0};
    if (!pen_gltf_spend(gltf, primitive, sizeof(pen_mesh) + strlen(name))) {
        for (int i = 0; i < ARRAY_COUNT; i++)
            free(arrays[i]);
        return id;
    }
    vertices->indices = NULL;
    pen_result result = pen_model_adopt_mesh(gltf->model, &desc, &id);
    if (result)
        pen_gltf_fail(gltf, result, primitive, "%s", pen_last_error());
    return result ? (pen_mesh_id){0} : id;
}

/* ---- Sharing */

enum { SIGNATURE_LENGTH = 5 + PEN_RIG_ATTRIBUTE_COUNT + PEN_UV_SET_COUNT };

typedef struct pen_gltf_geometry {
    uint32_t signature[SIGNATURE_LENGTH];
    pen_mesh_id mesh;
} pen_gltf_geometry;

/* All that decides what add_mesh() makes of a primitive. */
static void sign(pen_gltf *gltf, pen_json primitive, uint32_t *signature) {
    static const char *const paths[] = {"mode", "indices", "attributes/COLOR_0",
                                        "extensions/KHR_draco_mesh_compression/bufferView"};
    pen_json attributes = pen_gltf_get(gltf, primitive, "attributes", PEN_JSON_OBJECT);
    for (size_t i = 0; i < PEN_COUNT_OF(paths); i++)
        *signature++ = pen_gltf_get_whole(gltf, primitive, paths[i], PEN_INDEX_NONE);
    for (size_t i = 0; i < PEN_RIG_ATTRIBUTE_COUNT; i++)
        *signature++ = pen_gltf_get_whole(gltf, attributes, rig_attributes[i], PEN_INDEX_NONE);
    for (size_t i = 0; i < PEN_UV_SET_COUNT; i++)
        *signature++ = pen_gltf_get_whole(gltf, attributes, uv_attributes[i], PEN_INDEX_NONE);
}

/* The accessors of positions and indices each remember the latest mesh that was made with them. */
pen_mesh_id pen_gltf_shared_mesh(pen_gltf *gltf, pen_json primitive, uint32_t tangent_uv_set,
                                 const char *name) {
    pen_gltf_geometry wanted = {.signature = {tangent_uv_set}};
    sign(gltf, primitive, wanted.signature + 1);
    pen_gltf_accessor *keys[2];
    keys[0] = pen_gltf_find_accessor(
        gltf, pen_gltf_get(gltf, primitive, "attributes/POSITION", PEN_JSON_NUMBER), 3, 3);
    keys[1] = pen_gltf_find_accessor(
        gltf, pen_gltf_get(gltf, primitive, "indices", PEN_JSON_NUMBER), 1, 1);
    for (int i = 0; i < 2; i++) {
        const pen_gltf_geometry *known = keys[i] ? keys[i]->geometry : NULL;
        if (known && !memcmp(known->signature, wanted.signature, sizeof wanted.signature))
            return known->mesh;
    }
    pen_gltf_vertices vertices;
    if (pen_gltf_open_vertices(gltf, primitive, tangent_uv_set, &vertices))
        wanted.mesh = add_mesh(gltf, primitive, &vertices, name);
    pen_gltf_close_vertices(&vertices);
    pen_gltf_geometry *made = pen_gltf_temporary(gltf, primitive, 1, sizeof *made);
    if (made)
        *made = wanted;
    for (int i = 0; i < 2; i++)
        if (keys[i])
            keys[i]->geometry = made;
    return wanted.mesh;
}

/* ---- Morph targets and joints */

static void read_targets(pen_gltf *gltf, pen_json primitive, const pen_gltf_vertices *vertices,
                         pen_rest_shape *shape) {
    pen_json targets = pen_gltf_get(gltf, primitive, "targets", PEN_JSON_ARRAY);
    shape->targets =
        pen_gltf_allocate(gltf, targets, pen_json_count(targets), sizeof *shape->targets);
    bool morphs_more = false;
    PEN_JSON_EACH (target, targets) {
        if (!pen_gltf_expect(gltf, target, PEN_JSON_OBJECT))
            return;
        pen_morph_target *morph = &shape->targets[shape->target_count++];
        for (int i = 0; i < PEN_RIG_ATTRIBUTE_COUNT && shape->attributes[i]; i++)
            morph->offsets[i] = pen_gltf_read_offsets(gltf, vertices, target, rig_attributes[i]);
        morphs_more |= pen_json_exists(pen_json_get(target, "COLOR_0"));
        for (int i = 0; i < PEN_UV_SET_COUNT; i++)
            morphs_more |= pen_json_exists(pen_json_get(target, uv_attributes[i]));
    }
    if (morphs_more)
        pen_gltf_warn(gltf, PEN_ERROR_UNSUPPORTED, targets, "colours and UVs are not morphed");
}

typedef struct set_name {
    char text[24];
} set_name;

static set_name name_set(const char *prefix, uint32_t set) {
    set_name name;
    snprintf(name.text, sizeof name.text, "%s_%u", prefix, set);
    return name;
}

static bool has_influence_set(const pen_gltf_vertices *vertices, uint32_t set) {
    return pen_json_exists(pen_json_get(vertices->attributes, name_set("JOINTS", set).text)) &&
           pen_json_exists(pen_json_get(vertices->attributes, name_set("WEIGHTS", set).text));
}

static void read_influence_set(pen_gltf *gltf, const pen_gltf_vertices *vertices, uint32_t set,
                               pen_rest_shape *shape) {
    const float past_any_skin = 1e9f;
    float *joints = pen_gltf_read_attribute(gltf, vertices, name_set("JOINTS", set).text, 4);
    float *weights = pen_gltf_read_attribute(gltf, vertices, name_set("WEIGHTS", set).text, 4);
    for (size_t i = 0; joints && weights && i < (size_t)vertices->count * 4; i++) {
        float joint = joints[i] >= 0 && joints[i] < past_any_skin ? joints[i] : past_any_skin;
        if (weights[i] > 0) /* exporters leave any number beside a weight of 0 */
            shape->influences[i / 4 * shape->influences_per_vertex + 4 * set + i % 4] =
                (pen_influence){(uint32_t)joint, weights[i]};
    }
    free(joints);
    free(weights);
}

/* Returns the highest joint. A vertex with no weight at all follows the first joint. */
static uint32_t normalize_influences(pen_influence *influences, uint32_t count) {
    double total = 0;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += influences[i].weight;
        highest = PEN_MAX(highest, influences[i].joint);
    }
    for (uint32_t i = 0; i < count; i++)
        influences[i].weight = (float)(total > 0 ? influences[i].weight / total : i == 0);
    return highest;
}

/* Returns how many joints a skin needs for them. */
static uint32_t read_influences(pen_gltf *gltf, const pen_gltf_vertices *vertices,
                                pen_rest_shape *shape) {
    uint32_t sets = 0, highest = 0;
    while (has_influence_set(vertices, sets))
        sets++;
    if (!sets)
        return 0;
    uint32_t count = shape->influences_per_vertex = 4 * sets;
    shape->influences = pen_gltf_allocate(gltf, vertices->attributes, vertices->count,
                                          count * sizeof *shape->influences);
    if (!shape->influences)
        return 0;
    for (uint32_t set = 0; set < sets; set++)
        read_influence_set(gltf, vertices, set, shape);
    for (size_t vertex = 0; vertex < vertices->count; vertex++) {
        uint32_t joint = normalize_influences(shape->influences + vertex * count, count);
        highest = PEN_MAX(highest, joint);
    }
    return highest + 1;
}

static void add_shape(pen_gltf *gltf, pen_json primitive, const pen_gltf_vertices *vertices,
                      pen_gltf_shape *shape) {
    pen_rest_shape rest = {.vertex_count = vertices->count};
    const float *sources[] = {vertices->positions, vertices->normals, vertices->tangents};
    for (int i = 0; i < PEN_RIG_ATTRIBUTE_COUNT && sources[i]; i++) {
        size_t size = (i == PEN_RIG_TANGENTS ? 4 : 3) * sizeof(float);
        if ((rest.attributes[i] = pen_gltf_allocate(gltf, primitive, vertices->count, size)))
            memcpy(rest.attributes[i], sources[i], vertices->count * size);
    }
    read_targets(gltf, primitive, vertices, &rest);
    shape->joints_needed = read_influences(gltf, vertices, &rest);
    if (gltf->result)
        pen_rest_shape_free(&rest);
    else
        shape->known = pen_gltf_check(gltf, pen_rig_adopt_shape(gltf->model, &rest, &shape->index));
}

pen_mesh_id pen_gltf_deformable_mesh(pen_gltf *gltf, pen_json primitive, uint32_t tangent_uv_set,
                                     const char *name, pen_gltf_shape *shape) {
    pen_mesh_id mesh = {0};
    pen_gltf_vertices vertices;
    if (pen_gltf_open_vertices(gltf, primitive, tangent_uv_set, &vertices)) {
        if (!shape->known)
            add_shape(gltf, primitive, &vertices, shape);
        mesh = add_mesh(gltf, primitive, &vertices, name);
    }
    pen_gltf_close_vertices(&vertices);
    return mesh;
}
