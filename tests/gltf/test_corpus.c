/* Public models, where they are at hand. */
#include "document.h"

#include <glob.h>
#include <stdio.h>

static void load_path(const char *path) {
    pen_load_desc strict = {.struct_size = sizeof strict, .flags = PEN_LOAD_STRICT};
    pen_scene_destroy(doc.scene);
    assert_ok(pen_scene_create(&doc.scene));
    assert_ok(pen_scene_load_file(doc.scene, path, &strict, &doc.model));
}

static void every_model_loads_without_a_warning(void **state) {
    (void)state;
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/*/*.gl[tb]*", outside_file("corpus/gltf"));
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        load_path(found.gl_pathv[i]);
        require(scene_info().triangle_count, "%s has no triangles", found.gl_pathv[i]);
        assert_ok(pen_scene_set_model_pose(doc.scene, doc.model, PEN_INDEX_ALL, 0.3f));
        assert_ok(pen_scene_remove_model(doc.scene, doc.model));
        pen_scene_info left = scene_info();
        assert_int_equal(left.mesh_count + left.texture_count + left.material_count +
                             left.instance_count + left.light_count,
                         0);
    }
    globfree(&found);
}

static void counts_are_as_their_authors_state(void **state) {
    (void)state;
    load_path(outside_file("corpus/gltf/DreamApartment/dream-apartment.glb"));
    assert_int_equal(scene_info().triangle_count, 177934);
    load_path(outside_file("corpus/gltf/SimpleInstancing/SimpleInstancing.glb"));
    assert_int_equal(scene_info().instance_count, 125);
    load_path(outside_file("corpus/gltf/Fox/Fox.glb"));
    assert_int_equal(model_info().animation_count, 3);
    load_path(outside_file("corpus/gltf/GlamVelvetSofa/GlamVelvetSofa.glb"));
    assert_int_equal(model_info().variant_count, 5);
}

/* The model's name for the extension, once spoilt, leaves the loader with the fallback buffer. */
static int read_without_meshopt(void *user, const char *path, const void **bytes, size_t *size) {
    static char text[1 << 20];
    (void)user;
    FILE *file = fopen(path, "rb");
    if (!file)
        return 1;
    *size = fread(text, 1, sizeof text, file);
    *bytes = text;
    fclose(file);
    for (char *name; (name = memmem(text, *size, "KHR_meshopt", 11));)
        *name = 'X';
    return 0;
}

static void assert_same(const float *a, const float *b, size_t count, double tolerance) {
    assert_true(!a == !b);
    for (size_t i = 0; a && b && i < count; i++)
        assert_near(a[i], b[i], tolerance);
}

static void meshopt_streams_equal_their_fallback(void **state) {
    (void)state;
    const char *path = outside_file("corpus/gltf/MeshoptCubeTest/MeshoptCubeTest.gltf");
    load_path(path);
    size_t count = scene_info().instance_count;
    doc.desc.read = read_without_meshopt;
    assert_ok(pen_scene_load_file(doc.scene, path, &doc.desc, NULL));
    assert_int_equal(doc.warning_count, 1);
    for (size_t i = 0; i < count; i++) {
        const pen_mesh *decoded = mesh_of(i), *plain = mesh_of(count + i);
        size_t vertices = plain->vertex_count;
        assert_int_equal(decoded->vertex_count, vertices);
        assert_same(decoded->positions, plain->positions, 3 * vertices, 0);
        assert_same(decoded->normals, plain->normals, 3 * vertices, 1.01 / 127);
        assert_same(decoded->colors, plain->colors, 4 * vertices, 1.01 / 255);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {document_test(every_model_loads_without_a_warning),
                                       document_test(counts_are_as_their_authors_state),
                                       document_test(meshopt_streams_equal_their_fallback)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
