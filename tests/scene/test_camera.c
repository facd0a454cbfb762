#include "scenes.h"

static const pen_material_id no_material = {0};

static vector project(const pen_camera_desc *camera, float aspect, vector point) {
    float view[16], clip[16];
    assert_ok(pen_camera_get_matrices(camera, aspect, view, clip));
    vector seen = transformed_point(view, point);
    return scaled(transformed_point(clip, seen), 1 / (clip[11] * seen.z + clip[15]));
}

static void depth_is_reversed(void **state) {
    (void)state;
    pen_camera_desc camera = camera_at(vec(5, 0, 0), all(0));
    camera.fov_y = (float)M_PI_2;
    camera.z_near = 0.5f;
    assert_near(length(minus(project(&camera, 2, vec(1, 4, -4)), vec(0.5, 1, 0.125))), 0, 1e-6);
    camera.z_far = 9;
    camera.height = 8;
    for (camera.projection = 0; camera.projection < 2; camera.projection++) {
        assert_near(project(&camera, 2, vec(4.5, 0, 0)).z, 1, 1e-6);
        assert_near(project(&camera, 2, vec(-4, 0, 0)).z, 0, 1e-6);
        assert_near(project(&camera, 2, vec(1, 4, 0)).y, 1, 1e-6);
    }
}

static void looking_straight_down_keeps_x_to_the_right(void **state) {
    (void)state;
    pen_camera_desc camera = camera_at(vec(0, 5, 0), all(0));
    assert_near(project(&camera, 1, vec(1, 0, 0)).x, 0.2 / tan(M_PI / 8), 1e-6);
}

static void bad_cameras_are_refused(void **state) {
    (void)state;
    pen_camera_desc camera = camera_at(all(1), all(1));
    assert_fails(pen_camera_get_matrices(&camera, 1, NULL, NULL), PEN_ERROR_INVALID_ARGUMENT,
                 "same point");
    camera.target[0] = 0;
    assert_fails(pen_camera_get_matrices(&camera, 0, NULL, NULL), PEN_ERROR_INVALID_ARGUMENT,
                 "aspect");
    camera.fov_y = 45;
    assert_fails(pen_camera_get_matrices(&camera, 1, NULL, NULL), PEN_ERROR_INVALID_ARGUMENT,
                 "fov_y is 45");
}

static vector random_vector(uint64_t *seed, double reach) {
    double x = random_between(seed, -reach, reach), y = random_between(seed, -reach, reach);
    return vec(x, y, random_between(seed, -reach, reach));
}

static void check_framing(uint64_t seed, double size, uint32_t projection) {
    enum { POINTS = 30 };
    float positions[POINTS][3], aspect = (float)exp(random_between(&seed, -1, 1));
    for (int i = 0; i < POINTS; i++)
        to_floats(random_vector(&seed, 1), positions[i]);
    pen_mesh_desc desc = {
        .struct_size = sizeof desc, .vertex_count = POINTS, .positions = *positions};
    pen_scene *scene;
    pen_mesh_id mesh;
    assert_ok(pen_scene_create(&scene));
    assert_ok(pen_scene_add_mesh(scene, &desc, &mesh));
    vector at = random_vector(&seed, 20 * size), flattened = vec(size, size, seed % 3 ? size : 0);
    pen_instance_desc instance = placed(mesh, no_material, at, 0.5, 1, flattened);
    add_instance(scene, instance);
    vector direction = unit(random_vector(&seed, 1));
    pen_camera_desc camera = camera_at(all(0), direction);
    camera.projection = projection;
    assert_ok(pen_scene_frame_camera(scene, aspect, &camera));
    pen_scene_destroy(scene);

    vector low = all(INFINITY), high = all(-INFINITY);
    for (int i = 0; i < POINTS; i++) {
        vector p = project(&camera, aspect,
                           transformed_point(instance.transform, from_floats(positions[i])));
        assert_true(p.z > 0 && p.z < 1);
        low = vec(fmin(low.x, p.x), fmin(low.y, p.y), 0);
        high = vec(fmax(high.x, p.x), fmax(high.y, p.y), 0);
    }
    assert_near(fmax(high.x, high.y), 0.9, 0.001);
    assert_near(length(plus(low, high)), 0, 0.01);
    assert_near(dot(unit(minus(from_floats(camera.target), from_floats(camera.eye))), direction), 1,
                1e-6);
}

static void framing_is_tight_and_centred_at_any_scale(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++)
        check_framing(seed, pow(10, (double)(seed % 25) - 12), seed % 2);
}

static void nothing_and_a_point_can_be_framed(void **state) {
    pen_mesh_desc desc = {.struct_size = sizeof desc,
                          .topology = PEN_TOPOLOGY_POINTS,
                          .vertex_count = 1,
                          .positions = (float[]){3, 4, 5}};
    pen_mesh_id mesh;
    assert_ok(pen_scene_add_mesh(*state, &desc, &mesh));
    for (int points = 0; points < 2; points++) {
        for (uint32_t projection = 0; projection < 2; projection++) {
            pen_camera_desc camera = camera_at(vec(1, 2, 3), all(0));
            camera.projection = projection;
            assert_ok(pen_scene_frame_camera(*state, 1, &camera));
            vector seen = project(&camera, 1, scaled(vec(3, 4, 5), points));
            assert_near(hypot(seen.x, seen.y), 0, 1e-3);
            assert_true(seen.z > 0 && seen.z < 1);
        }
        add_at(*state, mesh, no_material, all(0));
    }
}

static void a_huge_mesh_is_framed_as_tightly_as_a_small_one(void **state) {
    enum { INDICES = 9000000 };
    uint32_t *indices = calloc(INDICES, sizeof *indices);
    memcpy(indices, (uint32_t[]){0, 1, 2}, sizeof(uint32_t[3]));
    pen_mesh_desc desc = {.struct_size = sizeof desc,
                          .vertex_count = 3,
                          .positions = (float[]){1, 0, 0, 0, 1, 0, 0, 0, 1},
                          .indices = indices};
    pen_camera_desc cameras[2];
    for (int huge = 0; huge < 2; huge++) {
        pen_mesh_id mesh;
        desc.index_count = huge ? INDICES : 3;
        assert_ok(pen_scene_add_mesh(*state, &desc, &mesh));
        pen_instance_id instance = add_at(*state, mesh, no_material, all(0));
        cameras[huge] = camera_at(vec(1, 2, 3), all(0));
        assert_ok(pen_scene_frame_camera(*state, 1, &cameras[huge]));
        assert_ok(pen_scene_remove_instances(*state, &instance, 1));
    }
    assert_memory_equal(cameras[0].eye, cameras[1].eye, sizeof cameras->eye);
    free(indices);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(depth_is_reversed),
                                       cmocka_unit_test(looking_straight_down_keeps_x_to_the_right),
                                       cmocka_unit_test(bad_cameras_are_refused),
                                       cmocka_unit_test(framing_is_tight_and_centred_at_any_scale),
                                       scene_test(a_huge_mesh_is_framed_as_tightly_as_a_small_one),
                                       scene_test(nothing_and_a_point_can_be_framed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
