#include "scene/scene.h"
#include "scenes.h"

static const pen_mesh *make(pen_scene *scene, uint32_t shape, vector size, uint32_t cells) {
    return pen_pool_find(&scene->meshes, add_shape(scene, shape, size, cells, cells).value);
}

/* The volume is signed, so it is positive only if the faces look outwards. */
static void check_surface(const pen_mesh *mesh, double area, double volume, double tolerance) {
    double summed_area = 0, summed_volume = 0;
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        vector p[3];
        for (size_t k = 0; k < 3; k++)
            p[k] = from_floats(mesh->positions + 3 * mesh->indices[i + k]);
        vector normal = cross(minus(p[1], p[0]), minus(p[2], p[0]));
        for (size_t k = 0; k < 3; k++)
            assert_near(dot(unit(normal), from_floats(mesh->normals + 3 * mesh->indices[i + k])), 1,
                        tolerance);
        summed_area += length(normal) / 2;
        summed_volume += dot(p[0], normal) / 6;
    }
    assert_near(summed_area, area, tolerance * area);
    assert_near(summed_volume, volume, tolerance * volume);
}

static void shapes_have_their_area_and_volume(void **state) {
    check_surface(make(*state, PEN_SHAPE_PLANE, vec(2, 3, 0), 5), 6, 0, 1e-6);
    check_surface(make(*state, PEN_SHAPE_BOX, vec(2, 3, 4), 0), 52, 24, 1e-6);
    check_surface(make(*state, PEN_SHAPE_BOX, vec(2, 3, 4), 3), 52, 24, 1e-6);
    check_surface(make(*state, PEN_SHAPE_SPHERE, all(2), 0), 16 * M_PI, 32 * M_PI / 3, 0.01);
    check_surface(make(*state, PEN_SHAPE_TORUS, vec(3, 1, 0), 0), 12 * M_PI * M_PI, 6 * M_PI * M_PI,
                  0.01);
}

static void a_sphere_follows_its_uvs_and_closes(void **state) {
    const pen_mesh *mesh = pen_pool_find(
        &((pen_scene *)*state)->meshes, add_shape(*state, PEN_SHAPE_SPHERE, all(1), 128, 64).value);
    assert_int_equal(mesh->vertex_count, 8385);
    assert_int_equal(mesh->index_count / 3, 16128);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        double u = 2 * M_PI * mesh->uvs[0][2 * i], v = M_PI * mesh->uvs[0][2 * i + 1];
        vector position = from_floats(mesh->positions + 3 * i);
        assert_near(length(minus(position, vec(sin(v) * cos(u), cos(v), sin(v) * sin(u)))), 0,
                    1e-6);
        if (i % 129 == 128)
            assert_near(length(minus(position, from_floats(mesh->positions + 3 * (i - 128)))), 0,
                        0);
    }
}

static void bad_shapes_are_refused(void **state) {
    pen_mesh_id id;
    pen_shape_desc desc = {.struct_size = sizeof desc, .shape = PEN_SHAPE_TORUS, .size = {1}};
    assert_fails(pen_scene_add_shape(*state, &desc, &id), PEN_ERROR_INVALID_ARGUMENT, "size[1]");
    desc.size[1] = 0.5f;
    desc.cells[0] = 2;
    assert_fails(pen_scene_add_shape(*state, &desc, &id), PEN_ERROR_INVALID_ARGUMENT, "cells[0]");
    desc.cells[0] = desc.cells[1] = UINT32_MAX;
    assert_fails(pen_scene_add_shape(*state, &desc, &id), PEN_ERROR_LIMIT, "2^28");
}

int main(void) {
    const struct CMUnitTest tests[] = {scene_test(shapes_have_their_area_and_volume),
                                       scene_test(a_sphere_follows_its_uvs_and_closes),
                                       scene_test(bad_shapes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
