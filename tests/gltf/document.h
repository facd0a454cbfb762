/* Writes a small glTF file, loads it, and looks at what the scene then holds.
 * JSON is given with single quotes, which become double ones. */
#ifndef GLTF_DOCUMENT_H
#define GLTF_DOCUMENT_H

#include "testing.h"

#include "scene/scene.h"

/* Accessor 0 is always the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0). */
#define MESH(more) "'meshes':[{'primitives':[{'attributes':{'POSITION':0}" more "}]}]"
/* Its UVs are accessor 1, which mapped_test() adds. */
#define MAPPED_MESH(more)                                                                          \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':1,'"         \
    "TEXCOORD_2':1}" more "}]}]"
#define ONE_NODE "'nodes':[{'mesh':0}]"
#define TRIANGLE MESH("") "," ONE_NODE

typedef struct document {
    pen_scene *scene; /* a new one for each load */
    pen_model_id model;
    pen_load_desc desc;
    char warnings[4096]; /* one on each line */
    int warning_count, files_read;
    uint8_t data[1 << 16]; /* the buffer, which the file names as "data.bin" */
    size_t data_size;
    char views[4096], accessors[8192];
    int view_count, accessor_count;
} document;

extern document doc;

/* For cmocka_unit_test_setup_teardown(). */
int open_document(void **state);
int close_document(void **state);
#define document_test(name) cmocka_unit_test_setup_teardown(name, open_document, close_document)
int open_mapped_document(void **state);
#define mapped_test(name)                                                                          \
    cmocka_unit_test_setup_teardown(name, open_mapped_document, close_document)

/* Each returns the index of what it adds. */
int add_view(const void *bytes, size_t size, const char *more_json);
int add_view_json(const char *format, ...) PEN_PRINTF(1);
int add_accessor_json(const char *format, ...) PEN_PRINTF(1);
int add_accessor(const char *type, int component_type, bool normalized, const void *bytes,
                 size_t size);
/* A view of a PNG file of one pixel. */
int add_png(uint8_t red, uint8_t green, uint8_t blue);

#define ARRAY(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})
#define add_floats(type, ...) add_accessor(type, 5126, false, ARRAY(float, __VA_ARGS__))
#define add_indices(...) add_accessor("SCALAR", 5123, false, ARRAY(uint16_t, __VA_ARGS__))

/* The file's JSON, with these members beside the asset, buffers, views and accessors. With no `uri`
 * it is for a GLB. It lasts until the next call. */
char *write_json(const char *members, const char *uri);
pen_result load_bytes(const void *bytes, size_t size);
pen_result load(const char *format, ...) PEN_PRINTF(1);

/* Loads with no warning. */
#define assert_loads(...)                                                                          \
    do {                                                                                           \
        assert_ok(load(__VA_ARGS__));                                                              \
        assert_string_equal(doc.warnings, "");                                                     \
    } while (0)
#define assert_refused(result, text, ...) assert_fails(load(__VA_ARGS__), result, text)
#define assert_bad(text, ...) assert_refused(PEN_ERROR_BAD_FILE, text, __VA_ARGS__)
/* Loads with one warning, which is an error when loading is strict. */
#define assert_warns(text, ...)                                                                    \
    do {                                                                                           \
        doc.desc.flags = PEN_LOAD_STRICT;                                                          \
        require(load(__VA_ARGS__) && strstr(pen_last_error(), text), "strict: %s",                 \
                pen_last_error());                                                                 \
        doc.desc.flags = 0;                                                                        \
        assert_ok(load(__VA_ARGS__));                                                              \
        require(doc.warning_count == 1 && strstr(doc.warnings, text), "warnings: %s",              \
                doc.warnings);                                                                     \
    } while (0)

pen_scene_info scene_info(void);
pen_model_info model_info(void);
const pen_instance *instance_at(size_t index);
const pen_mesh *mesh_of(size_t instance);
const pen_material *material_of(size_t instance);
pen_light_desc model_light(size_t index);
pen_camera_desc model_camera(uint32_t index);

void check_floats(const char *what, const float *got, const float *want, size_t size);
void check_corner(size_t instance, uint32_t corner, const float want[3]);
#define assert_floats(got, ...) check_floats(#got, got, ARRAY(float, __VA_ARGS__))
#define assert_indices(mesh, ...)                                                                  \
    do {                                                                                           \
        assert_int_equal((mesh)->index_count * sizeof(uint32_t),                                   \
                         sizeof((const uint32_t[]){__VA_ARGS__}));                                 \
        assert_memory_equal((mesh)->indices, ((const uint32_t[]){__VA_ARGS__}),                    \
                            (mesh)->index_count * sizeof(uint32_t));                               \
    } while (0)
/* Where an instance's `corner`th index is in the world. */
#define assert_corner(instance, corner, ...)                                                       \
    check_corner(instance, corner, (const float[]){__VA_ARGS__})
/* The scene holds accessor 0's triangle, where it is, and no other. */
void assert_is_triangle(void);

#endif
