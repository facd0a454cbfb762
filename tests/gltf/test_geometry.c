/* Accessors and primitives. */
#include "document.h"

#define WITH(attributes, more)                                                                     \
    "'meshes':[{'primitives':[{'attributes':{" attributes "}" more "}]}]," ONE_NODE
#define POSITIONS_FROM WITH("'POSITION':%d", "")
#define VEC3_FLOATS "'type':'VEC3','componentType':5126"

static void absent_attributes_stay_absent(void **state) {
    (void)state;
    assert_loads(WITH("'POSITION':0,'TANGENT':%d,'_CUSTOM':0", ""),
                 add_floats("VEC4", 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1));
    assert_is_triangle();
    assert_null(mesh_of(0)->normals);
    assert_null(mesh_of(0)->tangents);
    assert_null(mesh_of(0)->colors);
}

static void interleaved_and_unaligned_accessors(void **state) {
    (void)state;
    add_view("x", 1, "");
    int view = add_view(ARRAY(float, .1f, .2f, 0, 0, 0, .3f, .4f, 1, 0, 0, .5f, .6f, 0, 1, 0),
                        ",'byteStride':20");
    int uvs =
        add_accessor_json("'bufferView':%d,'type':'VEC2','componentType':5126,'count':3", view);
    int positions =
        add_accessor_json("'bufferView':%d,'byteOffset':8,'count':3," VEC3_FLOATS, view);
    assert_loads(WITH("'POSITION':%d,'TEXCOORD_0':%d,'TEXCOORD_3':%d", ""), positions, uvs, uvs);
    assert_is_triangle();
    assert_floats(mesh_of(0)->uvs[0], .1f, .2f, .3f, .4f, .5f, .6f);
    assert_floats(mesh_of(0)->uvs[3], .1f, .2f, .3f, .4f, .5f, .6f);
}

static void sparse_accessors_with_and_without_a_view(void **state) {
    (void)state;
    int base = add_view(ARRAY(float, 0, 0, 0, 9, 9, 9, 8, 8, 8), "");
    int indices = add_view(ARRAY(uint8_t, 1, 2), ""), beyond = add_view(ARRAY(uint8_t, 1, 3), "");
#define SPARSE                                                                                     \
    VEC3_FLOATS ",'count':3,'sparse':{'count':2,'indices':{'bufferView':%d,'componentType':5121}," \
                "'values':{'bufferView':0,'byteOffset':12}}"
    assert_loads(POSITIONS_FROM, add_accessor_json("'bufferView':%d," SPARSE, base, indices));
    assert_is_triangle();
    assert_loads(POSITIONS_FROM, add_accessor_json(SPARSE, indices));
    assert_is_triangle();
    assert_bad("accessors[3].sparse.indices: index 1 is 3, but there are 3 elements",
               POSITIONS_FROM, add_accessor_json(SPARSE, beyond));
}

static void quantised_attributes(void **state) {
    (void)state;
    int positions = add_accessor("VEC3", 5122, false, ARRAY(int16_t, -300, 0, 0, 1, 0, 0, 0, 7, 0));
    int normals =
        add_accessor("VEC3", 5120, true, ARRAY(int8_t, -128, 0, 0, 0, -127, 0, 0, 0, 127));
    int tangents = add_accessor("VEC4", 5122, true,
                                ARRAY(int16_t, 32767, 0, 0, -32768, 0, 1, 0, 1, 0, 0, 0, 0));
    int uvs = add_accessor("VEC2", 5123, true, ARRAY(uint16_t, 65535, 13107, 0, 0, 0, 0));
    int colors = add_accessor("VEC3", 5121, false, ARRAY(uint8_t, 255, 51, 0, 0, 0, 0, 0, 0, 0));
    assert_loads(WITH("'POSITION':%d,'NORMAL':%d,'TANGENT':%d,'TEXCOORD_0':%d,'COLOR_0':%d", ""),
                 positions, normals, tangents, uvs, colors);
    assert_floats(mesh_of(0)->positions, -300, 0, 0, 1, 0, 0, 0, 7, 0);
    assert_floats(mesh_of(0)->normals, -1, 0, 0, 0, -1, 0, 0, 0, 1);
    assert_floats(mesh_of(0)->tangents, 1, 0, 0, -1);
    assert_floats(mesh_of(0)->uvs[0], 1, 0.2f);
    assert_floats(mesh_of(0)->colors, 1, 0.2f, 0, 1);
}

static void indices_of_each_width(void **state) {
    (void)state;
    int accessors[] = {add_accessor("SCALAR", 5121, false, ARRAY(uint8_t, 2, 0, 1)),
                       add_indices(2, 0, 1),
                       add_accessor("SCALAR", 5125, false, ARRAY(uint32_t, 2, 0, 1))};
    for (size_t i = 0; i < PEN_COUNT_OF(accessors); i++) {
        assert_loads(WITH("'POSITION':0", ",'indices':%d"), accessors[i]);
        assert_indices(mesh_of(0), 2, 0, 1);
    }
}

static void every_mode_becomes_a_list(void **state) {
    (void)state;
    int six = add_accessor_json("'count':6," VEC3_FLOATS);
#define IN_MODE(mode, kind, ...)                                                                   \
    assert_loads(WITH("'POSITION':%d", ",'mode':%d"), six, mode);                                  \
    assert_int_equal(mesh_of(0)->topology, kind);                                                  \
    assert_indices(mesh_of(0), __VA_ARGS__)
    IN_MODE(0, PEN_TOPOLOGY_POINTS, 0, 1, 2, 3, 4, 5);
    IN_MODE(1, PEN_TOPOLOGY_LINES, 0, 1, 2, 3, 4, 5);
    IN_MODE(2, PEN_TOPOLOGY_LINES, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0);
    IN_MODE(3, PEN_TOPOLOGY_LINES, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5);
    IN_MODE(4, PEN_TOPOLOGY_TRIANGLES, 0, 1, 2, 3, 4, 5);
    IN_MODE(5, PEN_TOPOLOGY_TRIANGLES, 0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4);
    IN_MODE(6, PEN_TOPOLOGY_TRIANGLES, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0);
    assert_bad("primitives[0].mode: 7 is not a primitive mode", WITH("'POSITION':0", ",'mode':7"));
}

static void shared_data_is_not_multiplied(void **state) {
    (void)state;
    assert_loads("'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]},"
                 "{'primitives':[{'attributes':{'POSITION':0},'material':1},"
                 "{'attributes':{'POSITION':0},'mode':0}]}],'materials':[{},{}],"
                 "'nodes':[{'mesh':0},{'mesh':0},{'mesh':1}]");
    assert_int_equal(scene_info().instance_count, 4);
    assert_int_equal(scene_info().mesh_count, 2);
    assert_ptr_not_equal(material_of(0), material_of(2));

    int pool = add_floats("VEC3", 9, 9, 9, 0, 1, 0, 8, 8, 8, 0, 0, 0, 1, 0, 0);
    assert_loads(WITH("'POSITION':%d", ",'indices':%d"), pool, add_indices(3, 4, 1));
    assert_is_triangle();
    assert_int_equal(mesh_of(0)->vertex_count, 3);
}

static void flaws_that_leave_a_picture_are_warnings(void **state) {
    (void)state;
    int ragged = add_indices(0, 1, 2, 0),
        normals = add_floats("VEC3", NAN, NAN, NAN, 0, 0, 1, 0, 0, 1);
    assert_warns("indices: the last triangle lacks a vertex", WITH("'POSITION':0", ",'indices':%d"),
                 ragged);
    assert_is_triangle();
    assert_warns("attributes.NORMAL: holds numbers that are not finite",
                 WITH("'POSITION':0,'NORMAL':%d", ""), normals);
    assert_floats(mesh_of(0)->normals, 0, 0, 0, 0, 0, 1);
    assert_warns("meshes[0].primitives[1]: has no POSITION",
                 MESH("},{'attributes':{}") "," ONE_NODE);
    assert_is_triangle();
    assert_warns("the scene shows none of the file's meshes", MESH(""));
}

static void faults_name_their_place(void **state) {
    (void)state;
    assert_bad("test.gltf: meshes[0].primitives[0].indices: index 2 is 3, but there are 3 vertices",
               WITH("'POSITION':0", ",'indices':%d"), add_indices(0, 1, 3));
    assert_bad("primitives[0].indices: there is no accessor 99",
               WITH("'POSITION':0", ",'indices':99"));
    assert_bad("primitives[0].indices: -1 is not a whole number",
               WITH("'POSITION':0", ",'indices':-1"));
    assert_bad("indices: accessors[0] has the type VEC3, not SCALAR",
               WITH("'POSITION':0", ",'indices':0"));
    assert_bad("indices must be integers", WITH("'POSITION':0", ",'indices':%d"),
               add_floats("SCALAR", 0, 1, 2));
    int one = add_floats("VEC3", 0, 0, 1);
    assert_warns("attributes.NORMAL: has 1 elements for 3 vertices",
                 WITH("'POSITION':0,'NORMAL':%d", ""), one);
    assert_null(mesh_of(0)->normals);
    assert_bad("attributes.POSITION: accessors[4] has the type VEC2", POSITIONS_FROM,
               add_floats("VEC2", 0, 0));
    assert_bad("attributes.POSITION: accessors[5]: a count of 4000000000 ends at byte 48000000000",
               POSITIONS_FROM, add_accessor_json("'bufferView':0,'count':4000000000," VEC3_FLOATS));
    assert_bad("accessors[6]: \"count\" is missing", POSITIONS_FROM,
               add_accessor_json(VEC3_FLOATS));
    assert_bad("accessors[7].componentType: 5130 is not a component type", POSITIONS_FROM,
               add_accessor_json("'type':'VEC3','componentType':5130,'count':3"));
    int outside = add_view_json("'buffer':0,'byteOffset':4294967295,'byteLength':36");
    assert_bad("bufferViews[5]: ends at byte 4294967331", POSITIONS_FROM,
               add_accessor_json("'bufferView':%d,'count':3," VEC3_FLOATS, outside));
    int crowded = add_view_json("'buffer':0,'byteLength':36,'byteStride':8");
    assert_bad("byteStride is 8", POSITIONS_FROM,
               add_accessor_json("'bufferView':%d,'count':3," VEC3_FLOATS, crowded));
}

int main(void) {
    const struct CMUnitTest tests[] = {document_test(absent_attributes_stay_absent),
                                       document_test(interleaved_and_unaligned_accessors),
                                       document_test(sparse_accessors_with_and_without_a_view),
                                       document_test(quantised_attributes),
                                       document_test(indices_of_each_width),
                                       document_test(every_mode_becomes_a_list),
                                       document_test(shared_data_is_not_multiplied),
                                       document_test(flaws_that_leave_a_picture_are_warnings),
                                       document_test(faults_name_their_place)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
