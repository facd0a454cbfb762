/* What a program that embeds the library does with meshes, textures and models. */
#include "driver.h"

static pen_scene *scene;

static int make_scene(void **state) {
    (void)state;
    return (int)pen_scene_create(&scene);
}

static int destroy_scene(void **state) {
    (void)state;
    pen_scene_destroy(scene);
    return 0;
}

static pen_scene_info scene_info(void) {
    pen_scene_info info = PEN_SCENE_INFO_INIT;
    assert_ok(pen_scene_get_info(scene, &info));
    return info;
}

static float right_of(pen_model_id model) {
    float low[3], high[3];
    assert_ok(pen_scene_get_model_bounds(scene, model, low, high));
    return high[0];
}

static void interleaved_vertices_are_unpacked(void **state) {
    (void)state;
    struct vertex {
        float position[3], unused, uv[2];
    } vertices[3] = {{{1, 2, 3}, NAN, {0, 0}}, {{4, 5, 6}, NAN, {1, 0}}, {{7, 8, 9}, NAN, {0, 1}}};
    pen_mesh_desc desc = {.struct_size = sizeof desc,
                          .vertex_count = 3,
                          .positions = vertices[0].position,
                          .uvs = {vertices[0].uv},
                          .position_stride = sizeof *vertices,
                          .uv_strides = {sizeof *vertices}};
    pen_mesh_id id;
    pen_mesh_desc stored = PEN_MESH_DESC_INIT;
    assert_ok(pen_scene_add_mesh(scene, &desc, &id));
    assert_ok(pen_scene_get_mesh(scene, id, &stored));
    assert_memory_equal(stored.positions, ((float[]){1, 2, 3, 4, 5, 6, 7, 8, 9}),
                        9 * sizeof(float));
    assert_memory_equal(stored.uvs[0], ((float[]){0, 0, 1, 0, 0, 1}), 6 * sizeof(float));
    vertices[2].position[1] = -8;
    assert_ok(pen_scene_deform_mesh(scene, id, &desc));
    assert_ok(pen_scene_get_mesh(scene, id, &stored));
    assert_near(stored.positions[7], -8, 0);
    desc.position_stride = 8;
    assert_fails(pen_scene_add_mesh(scene, &desc, &id), PEN_ERROR_INVALID_ARGUMENT, "positions");
}

static void a_texture_comes_from_encoded_bytes(void **state) {
    (void)state;
    size_t size;
    uint8_t *bytes =
        get_bytes(put_png("two.png", 2, 1, (uint32_t[]){0x102030ff, 0x40506070}), &size);
    pen_texture_id id;
    assert_ok(pen_scene_load_texture_memory(scene, bytes, size, NULL, PEN_TEXTURE_SRGB, NULL, &id));
    assert_int_equal(texel_at(pen_pool_find(&scene->textures, id.value), 1), 0x40506070);
    assert_fails(pen_scene_load_texture_memory(scene, bytes, 20, "cut.png", 0, NULL, &id),
                 PEN_ERROR_BAD_FILE, "cut.png");
    free(bytes);
}

static void a_model_lists_its_own_parts(void **state) {
    (void)state;
    pen_model_id floor, model;
    assert_ok(pen_scene_load_file(scene, "floor.gltf", NULL, &floor));
    assert_ok(pen_scene_load_file(scene, "stage.gltf", NULL, &model));
    pen_instance_id instances[3] = {0};
    pen_light_id light;
    pen_material_id material;
    assert_ok(pen_scene_list_model_instances(scene, model, instances, 3));
    assert_ok(pen_scene_list_model_lights(scene, model, &light, 1));
    assert_ok(pen_scene_list_model_materials(scene, model, &material, 1));
    assert_string_equal(pen_scene_get_name(scene, instances[1].value), "slab");
    assert_int_equal(instances[2].value, 0);
    assert_string_equal(pen_scene_get_name(scene, light.value), "bulb");
    assert_string_equal(pen_scene_get_name(scene, material.value), "red");
    assert_near(right_of(model), 1.5, 1e-6);
    assert_near(right_of(floor), 1, 1e-6);

    assert_ok(pen_scene_remove_instances(scene, &instances[1], 1));
    pen_model_info info = PEN_MODEL_INFO_INIT;
    assert_ok(pen_scene_get_model_info(scene, model, &info));
    assert_true(info.instance_count == 1 && info.light_count == 1 && info.material_count == 3);
    assert_near(right_of(model), 0.5, 1e-6);
}

static void a_copy_shares_meshes_and_lives_its_own_life(void **state) {
    (void)state;
    pen_model_id first, second;
    assert_ok(pen_scene_load_file(scene, "stage.gltf", NULL, &first));
    uint32_t meshes = scene_info().mesh_count;
    assert_ok(pen_scene_copy_model(scene, first, &second));
    assert_true(scene_info().mesh_count == meshes && scene_info().light_count == 2);
    assert_ok(pen_scene_set_model_pose(scene, second, 0, 1));
    assert_near(right_of(first), 1.5, 1e-6);
    assert_near(right_of(second), 4.5, 1e-6);

    assert_ok(pen_scene_remove_model(scene, first));
    assert_ok(pen_scene_set_model_pose(scene, second, 0, 0.5f));
    assert_ok(pen_scene_set_model_variant(scene, second, 0));
    assert_near(right_of(second), 2.5, 1e-6);
    pen_instance_id cube;
    pen_instance_desc desc = PEN_INSTANCE_DESC_INIT;
    assert_ok(pen_scene_list_model_instances(scene, second, &cube, 1));
    assert_ok(pen_scene_get_instance(scene, cube, &desc));
    assert_string_equal(pen_scene_get_name(scene, desc.material.value), "blue");
    assert_ok(pen_scene_remove_model(scene, second));
    assert_true(!scene_info().mesh_count && !scene_info().material_count);
}

static void a_skinned_copy_is_posed_apart(void **state) {
    (void)state;
    pen_model_id first, second;
    assert_ok(pen_scene_load_file(scene, outside_file("corpus/gltf/SimpleSkin/SimpleSkin.gltf"),
                                  NULL, &first));
    assert_ok(pen_scene_copy_model(scene, first, &second));
    float at_rest = right_of(first);
    assert_ok(pen_scene_set_model_pose(scene, second, 0, 4));
    assert_near(right_of(first), at_rest, 0);
    assert_true(right_of(second) > at_rest + 0.2);
    assert_ok(pen_scene_set_model_pose(scene, first, 0, 4));
    assert_near(right_of(first), right_of(second), 0);
}

#define WITH_SCENE(test) cmocka_unit_test_setup_teardown(test, make_scene, destroy_scene)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SCENE(interleaved_vertices_are_unpacked),
        WITH_SCENE(a_texture_comes_from_encoded_bytes),
        WITH_SCENE(a_model_lists_its_own_parts),
        WITH_SCENE(a_copy_shares_meshes_and_lives_its_own_life),
        WITH_SCENE(a_skinned_copy_is_posed_apart),
    };
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
