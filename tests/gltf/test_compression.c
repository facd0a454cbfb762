/* Draco and meshopt. */
#include "document.h"

#include "draco_encoder.h"

#include <meshoptimizer.h>

/* What element() gives for 260 elements, as meshoptimizer 1.3 encodes it in version 1: two blocks,
 * and a channel of each mode. */
static const char version_1_stream[] =
    "oYAAolRVVVUBAAIBAAIBAAIBAAIBAAIBAAIBAAIBAAIBAAIBAAIBAAIBAAIBAAIBAAIBAAIFAAAA/v8CDiZKerb+"
    "rU0eluVVRu4BAF0RRBBBAgARAAMSEQMAEhEAAxIRAwASEQADEhEDABIR/wEAAA7e3t7e3t7e3t7e3t7e3t7e3t7e"
    "3t7e3t7e3t7e3t7eAQABAAEAAAEAAv8BAAAO3t7e3t7e3t7e3t7e3t7e3t7e3t7e3t7e3t7e3t7e3gEAAQABAAAB"
    "AAL/AQAAAxMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMBAAGrqqoCAAAAAAAAAAAAAAAAAAAJAPoA+gAA"
    "AAAAAAES";

static const float triangle[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};

static void element(uint32_t i, uint32_t words[3]) {
    words[0] = i >> 4 | (i < 16 ? i * i * i & 255 : 0) << 8 | (i % 40 ? 0 : 9) << 16;
    words[1] = (i < 64 ? 250 + i % 2 * 7 : 0) * 0x10001;
    words[2] = (i < 64 ? i * 7 % 4 : 0) << 7;
}

/* Its fallback buffer is not there to be read. */
static int add_meshopt_view(const char *prefix, const uint8_t *bytes, size_t size, size_t count,
                            size_t stride, const char *mode, const char *filter) {
    size_t offset = doc.data_size;
    add_view(bytes, size, "");
    return add_view_json("'buffer':1,'byteLength':%zu,'extensions':{'%s_meshopt_compression':{"
                         "'buffer':0,'byteOffset':%zu,'byteLength':%zu,'count':%zu,"
                         "'byteStride':%zu,'mode':'%s','filter':'%s'}}",
                         count * stride, prefix, offset, size, count, stride, mode, filter);
}

static int add_packed(const void *data, size_t stride, const char *filter, const char *layout) {
    uint8_t packed[512];
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, data, 3, stride);
    return add_accessor_json("'bufferView':%d,'count':3,%s",
                             add_meshopt_view("KHR", packed, size, 3, stride, "ATTRIBUTES", filter),
                             layout);
}

#define PRIMITIVE(members) "'meshes':[{'primitives':[{" members "}]}]," ONE_NODE
#define FLOATS "'type':'VEC3','componentType':5126"
#define NORMALIZED(type) "'type':'VEC4','normalized':true,'componentType':" #type

static void meshopt_vertices_and_indices(void **state) {
    (void)state;
    int positions = add_packed(triangle, 12, "NONE", FLOATS);
    const unsigned indices[] = {0, 1, 2};
    for (int sequence = 0; sequence < 2; sequence++) {
        uint8_t packed[64];
        size_t size = sequence ? meshopt_encodeIndexSequence(packed, sizeof packed, indices, 3)
                               : meshopt_encodeIndexBuffer(packed, sizeof packed, indices, 3);
        int view =
            add_meshopt_view("EXT", packed, size, 3, 2, sequence ? "INDICES" : "TRIANGLES", "NONE");
        assert_loads(PRIMITIVE("'attributes':{'POSITION':%d},'indices':%d"), positions,
                     add_accessor_json(
                         "'bufferView':%d,'count':3,'type':'SCALAR','componentType':5123", view));
        assert_is_triangle();
    }
}

static void assert_close(const float *got, const float *want, size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_near(got[i], want[i], 0.01);
}

static void meshopt_filters(void **state) {
    (void)state;
    const float tangents[12] = {0.6f, 0, -0.8f, 1, 0, 1, 0, -1, 0, 0, 1, 1};
    const float colors[12] = {1, 0.2f, 0, 0.6f, 0, 0.4f, 1, 1, 0.5f, 0.5f, 0.5f, 0};
    const uint8_t ycocg_8[] = {89, 127, 218, 204, 115, 129, 243, 255, 128, 0, 0, 128};
    const uint16_t ycocg_12[] = {1433,  2047, 64922, 3276, 1843, 63489,
                                 65331, 4095, 2048,  0,    0,    2048};
    uint32_t exponents[9], octahedral[6], quaternions[6];
    meshopt_encodeFilterExp(exponents, 3, 12, 16, triangle, meshopt_EncodeExpSeparate);
    meshopt_encodeFilterOct(octahedral, 3, 8, 12, tangents);
    meshopt_encodeFilterQuat(quaternions, 3, 8, 12,
                             (float[12]){0.8f, 0, 0, 0.6f, 0, 1, 0, 0, 0, 0, 0, 1});
    assert_loads(PRIMITIVE("'attributes':{'POSITION':%d,'NORMAL':0,'TANGENT':%d,'COLOR_0':%d}"),
                 add_packed(exponents, 12, "EXPONENTIAL", FLOATS),
                 add_packed(octahedral, 8, "OCTAHEDRAL", NORMALIZED(5122)),
                 add_packed(quaternions, 8, "QUATERNION", NORMALIZED(5122)));
    assert_is_triangle();
    assert_close(mesh_of(0)->tangents, tangents, 12);
    assert_close(mesh_of(0)->colors, (float[]){0.8f, 0, 0, 0.6f}, 4);
    int encoded[] = {add_packed(ycocg_8, 4, "COLOR", NORMALIZED(5121)),
                     add_packed(ycocg_12, 8, "COLOR", NORMALIZED(5123))};
    for (size_t i = 0; i < PEN_COUNT_OF(encoded); i++) {
        assert_loads(PRIMITIVE("'attributes':{'POSITION':0,'COLOR_0':%d}"), encoded[i]);
        assert_close(mesh_of(0)->colors, colors, 12);
    }
}

static pen_result load_version_1(size_t size) {
    doc.views[0] = doc.accessors[0] = 0;
    add_view_json(
        "'buffer':1,'byteLength':3120,'extensions':{'KHR_meshopt_compression':{'buffer':0,"
        "'byteLength':%zu,'count':260,'byteStride':12,'mode':'ATTRIBUTES'}}",
        size);
    add_accessor_json("'bufferView':0,'count':1040,'type':'VEC3','componentType':5121");
    return load(MESH(",'mode':0") "," ONE_NODE ",'buffers':[{'uri':'data:;base64,%s'}]",
                version_1_stream);
}

static void meshopt_version_1(void **state) {
    (void)state;
    const size_t size = strlen(version_1_stream) / 4 * 3;
    assert_ok(load_version_1(size));
    for (uint32_t i = 0; i < 260; i++) {
        uint32_t words[3];
        element(i, words);
        for (size_t byte = 0; byte < sizeof words; byte++)
            assert_near(mesh_of(0)->positions[i * sizeof words + byte], ((uint8_t *)words)[byte],
                        0);
    }
    for (size_t shorter = 0; shorter < size; shorter++)
        assert_fails(load_version_1(shorter), PEN_ERROR_BAD_FILE, "the compressed data is damaged");
}

static pen_result load_meshopt(size_t count, size_t stride, const char *mode, const char *filter) {
    int view = add_meshopt_view("EXT", (const uint8_t *)"\xA0", 1, count, stride, mode, filter);
    return load(PRIMITIVE("'attributes':{'POSITION':%d}"),
                add_accessor_json("'bufferView':%d,'count':3," FLOATS, view));
}

static void meshopt_parameters_are_checked(void **state) {
    (void)state;
    assert_fails(load_meshopt(3, 12, "ATTRIBUTES", "NONE"), PEN_ERROR_BAD_FILE,
                 "extensions.EXT_meshopt_compression: the compressed data is damaged");
    assert_fails(load_meshopt(3, 260, "ATTRIBUTES", "NONE"), PEN_ERROR_BAD_FILE, "does not suit");
    assert_fails(load_meshopt(3, 4, "ATTRIBUTES", "QUATERNION"), PEN_ERROR_BAD_FILE,
                 "does not suit");
    assert_fails(load_meshopt(4, 4, "TRIANGLES", "NONE"), PEN_ERROR_BAD_FILE,
                 "not whole triangles");
    assert_fails(load_meshopt(4000000000, 256, "ATTRIBUTES", "NONE"), PEN_ERROR_LIMIT, "expands");
}

static pen_result load_draco(const uint8_t *bytes, size_t size, int color_id) {
    close_document(NULL);
    open_document(NULL);
    doc.desc.flags = PEN_LOAD_STRICT; /* or a bad colour would be a warning */
    return load(PRIMITIVE("'attributes':{'POSITION':%d,'COLOR_0':%d,'NORMAL':0},'extensions':{"
                          "'KHR_draco_mesh_compression':{'bufferView':%d,"
                          "'attributes':{'POSITION':0,'COLOR_0':%d}}}"),
                add_accessor_json("'count':3," FLOATS),
                add_accessor_json("'count':3," NORMALIZED(5121)), add_view(bytes, size, ""),
                color_id);
}

static void draco_meshes(void **state) {
    (void)state;
    const uint8_t colors[12] = {0, 0, 51, 255, 255, 0, 51, 255, 0, 255, 51, 255};
    uint8_t bytes[512];
    for (int sequential = 0; sequential < 2; sequential++) {
        size_t size = encode_draco_triangle(triangle, colors, sequential, bytes, sizeof bytes);
        assert_ok(load_draco(bytes, size, 1));
        assert_is_triangle();
        for (size_t i = 0; i < 3; i++) {
            const float *position = mesh_of(0)->positions + 3 * i;
            assert_floats(mesh_of(0)->colors + 4 * i, position[0], position[1], 0.2f, 1);
        }
        assert_floats(mesh_of(0)->normals, 0, 0, 0, 1, 0, 0, 0, 1, 0);
        assert_fails(load_draco(bytes, size, 7), PEN_ERROR_BAD_FILE,
                     "COLOR_0: the Draco data has no attribute 7");
        assert_fails(load_draco(bytes, size, 0), PEN_ERROR_BAD_FILE, "with 4 components");
        for (size_t shorter = 0; shorter < size; shorter++)
            assert_fails(load_draco(bytes, shorter, 1), PEN_ERROR_BAD_FILE,
                         "KHR_draco_mesh_compression: the Draco data is damaged");
    }
    const uint8_t bomb[] = "DRACO\2\2\1\0\0\0\xFF\xFF\xFF\x7F\3";
    assert_fails(load_draco(bomb, sizeof bomb, 1), PEN_ERROR_LIMIT, "claims 268435455");
}

/* Draco 1.5.5 takes a mesh with more vertices than corners for damaged. */
static void draco_with_a_vertex_that_no_face_uses(void **state) {
    (void)state;
    pen_load_desc desc = {.struct_size = sizeof desc, .flags = PEN_LOAD_STRICT};
    assert_ok(pen_scene_create(&doc.scene));
    assert_ok(pen_scene_load_file(
        doc.scene, TEST_SOURCE_DIR "/tests/fuzz/seeds/gltf/draco-spare-vertex", &desc, NULL));
    assert_corner(0, 0, -1, -1, 0);
    assert_int_equal(mesh_of(0)->index_count, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {document_test(meshopt_vertices_and_indices),
                                       document_test(meshopt_filters),
                                       document_test(meshopt_version_1),
                                       document_test(meshopt_parameters_are_checked),
                                       document_test(draco_meshes),
                                       document_test(draco_with_a_vertex_that_no_face_uses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
