/* Meshes, textures, materials, instances and the environment: lifetimes and refusals. */
#include "scene/scene.h"
#include "scenes.h"

static const pen_material_id no_material = {0};
static const float triangle[] = {0, 0, 0, 1, 0, 0, 0, 2, 0};
static const uint8_t grey[] = {128, 128, 128, 255};

#define assert_refused(call, result, text)                                                         \
    do {                                                                                           \
        uint64_t revision_ = scene->revision;                                                      \
        assert_fails(call, result, text);                                                          \
        assert_int_equal(scene->revision, revision_);                                              \
    } while (0)
#define assert_invalid(call, text) assert_refused(call, PEN_ERROR_INVALID_ARGUMENT, text)

static pen_mesh_desc triangle_desc(void) {
    return (pen_mesh_desc){
        .struct_size = sizeof(pen_mesh_desc), .vertex_count = 3, .positions = triangle};
}

static pen_mesh_id add_triangle(pen_scene *scene) {
    pen_mesh_desc desc = triangle_desc();
    pen_mesh_id id;
    assert_ok(pen_scene_add_mesh(scene, &desc, &id));
    return id;
}

static void bad_meshes_are_refused_by_field_and_place(void **state) {
    pen_scene *scene = *state;
    pen_mesh_id id;
    pen_mesh_desc desc = triangle_desc();
    desc.uvs[2] = (float[]){0, 0, 0, NAN, 0, 0};
    assert_invalid(pen_scene_add_mesh(scene, &desc, &id), "uvs[2]: vertex 1");
    desc = triangle_desc();
    desc.index_count = 3;
    assert_invalid(pen_scene_add_mesh(scene, &desc, &id), "indices is NULL");
    desc.indices = (uint32_t[]){0, 1, 3};
    assert_invalid(pen_scene_add_mesh(scene, &desc, &id), "indices[2] is 3");
    desc.topology = PEN_TOPOLOGY_LINES;
    assert_invalid(pen_scene_add_mesh(scene, &desc, &id), "whole number of lines");
    desc.vertex_count = (1u << 28) + 1;
    assert_refused(pen_scene_add_mesh(scene, &desc, &id), PEN_ERROR_LIMIT, "2^28");
    desc.struct_size = 0;
    assert_invalid(pen_scene_add_mesh(scene, &desc, &id), "sizeof(pen_mesh_desc)");
    assert_invalid(pen_scene_add_mesh(scene, NULL, &id), "NULL");
    assert_int_equal(info_of(scene).mesh_count, 0);
}

static void deforming_is_all_or_nothing(void **state) {
    pen_scene *scene = *state;
    pen_mesh_id id = add_triangle(scene);
    add_at(scene, id, no_material, vec(10, 0, 0));
    const float taller[] = {0, 0, 0, 1, 0, 0, 0, 5, 0};
    assert_invalid(pen_scene_set_mesh_vertices(scene, id, taller, taller, NULL), "without normals");
    assert_near(info_of(scene).bounds_max[1], 2, 0);
    assert_ok(pen_scene_set_mesh_vertices(scene, id, taller, NULL, NULL));
    assert_near(info_of(scene).bounds_max[1], 5, 0);
    assert_near(info_of(scene).bounds_min[0], 10, 0);
    assert_int_equal(((pen_mesh *)scene->meshes.items)->revision, scene->revision);
}

static void bounds_hold_only_what_shows(void **state) {
    pen_scene *scene = *state;
    pen_mesh_desc desc = triangle_desc();
    desc.positions = (float[]){0, 0, 0, 1, 0, 0, 0, 2, 0, 99, 99, 99};
    desc.vertex_count = 4;
    desc.indices = (uint32_t[]){0, 1, 2};
    desc.index_count = 3;
    pen_mesh_id part, ball = add_shape(scene, PEN_SHAPE_SPHERE, all(3), 0, 0);
    assert_ok(pen_scene_add_mesh(scene, &desc, &part));
    add_at(scene, part, no_material, all(0));
    add_instance(scene, placed(ball, no_material, all(0), 0.7, 0.8, all(1)));
    pen_instance_desc hidden = placed(ball, no_material, all(50), 0, 0, all(1));
    hidden.flags = PEN_INSTANCE_HIDDEN;
    add_instance(scene, hidden);

    pen_scene_info info = info_of(scene);
    assert_int_equal(info.triangle_count, 1 + 2 * 48 * 23);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(info.bounds_min[axis], -3, 0.02);
        assert_near(info.bounds_max[axis], 3, 0.02);
    }
}

static void textures_are_packed_and_checked(void **state) {
    pen_scene *scene = *state;
    pen_texture_desc desc = {.struct_size = sizeof desc,
                             .width = 1,
                             .height = 2,
                             .row_bytes = 6,
                             .pixels = "abcd--efgh"};
    pen_texture_id id, other;
    assert_ok(pen_scene_add_texture(scene, &desc, &id));
    assert_memory_equal(((pen_texture *)scene->textures.items)->pixels, "abcdefgh", 8);
    desc.width = 2;
    assert_invalid(pen_scene_set_texture(scene, id, &desc), "row_bytes is 6");
    desc.width = 65537;
    assert_refused(pen_scene_add_texture(scene, &desc, &other), PEN_ERROR_LIMIT, "65,536");
    desc = (pen_texture_desc){.struct_size = sizeof desc,
                              .format = PEN_FORMAT_RGBA32F,
                              .width = 1,
                              .height = 2,
                              .pixels = (float[]){0, 0, 0, 1, 0, INFINITY, 0, 1}};
    assert_invalid(pen_scene_add_texture(scene, &desc, &other), "row 1");
    assert_invalid(pen_scene_set_texture(scene, id, &desc), "format");
}

static void what_is_used_cannot_be_removed(void **state) {
    pen_scene *scene = *state;
    pen_mesh_id mesh = add_triangle(scene);
    pen_material_id material = add_material(scene, matt(all(1)));
    pen_map_desc map = PEN_MAP_DESC_INIT;
    map.texture = add_texture(scene, 1, 1, 0, grey);
    pen_environment_desc sky = {
        .struct_size = sizeof sky, .source = PEN_ENVIRONMENT_TEXTURE, .texture = map.texture};
    assert_ok(pen_scene_set_material_map(scene, material, PEN_MAP_NORMAL, &map));
    assert_ok(pen_scene_set_material_map(scene, material, PEN_MAP_NORMAL, &map));
    assert_ok(pen_scene_set_environment(scene, &sky));
    pen_instance_id instance = add_at(scene, mesh, material, all(0));
    assert_refused(pen_scene_remove_mesh(scene, mesh), PEN_ERROR_IN_USE, "in 1 place");
    assert_refused(pen_scene_remove_material(scene, material), PEN_ERROR_IN_USE, "material");
    assert_refused(pen_scene_remove_texture(scene, map.texture), PEN_ERROR_IN_USE, "in 2 places");

    pen_instance_desc plain = placed(mesh, no_material, all(0), 0, 0, all(1));
    assert_ok(pen_scene_set_instance(scene, instance, &plain));
    assert_ok(pen_scene_remove_material(scene, material));
    assert_ok(pen_scene_set_environment(scene, &(pen_environment_desc){.struct_size = sizeof sky}));
    assert_ok(pen_scene_remove_texture(scene, map.texture));
    assert_ok(pen_scene_remove_instances(scene, &instance, 1));
    assert_ok(pen_scene_remove_mesh(scene, mesh));
}

static void ids_of_the_removed_or_of_others_are_stale(void **state) {
    pen_scene *scene = *state, *other;
    assert_ok(pen_scene_create(&other));
    pen_mesh_id foreign = add_triangle(other), removed = add_triangle(scene);
    pen_scene_destroy(other);
    pen_mesh_id wrong_kind = {add_material(scene, matt(all(1))).value};
    assert_refused(pen_scene_remove_mesh(scene, foreign), PEN_ERROR_STALE_ID, "mesh");
    assert_refused(pen_scene_remove_mesh(scene, wrong_kind), PEN_ERROR_STALE_ID, "mesh");
    assert_ok(pen_scene_remove_mesh(scene, removed));
    pen_mesh_id successor = add_triangle(scene);
    assert_refused(pen_scene_remove_mesh(scene, removed), PEN_ERROR_STALE_ID, "stale");
    assert_refused(pen_scene_remove_mesh(scene, (pen_mesh_id){0}), PEN_ERROR_STALE_ID, "null");
    assert_null(pen_scene_get_name(scene, removed.value));
    assert_string_equal(pen_scene_get_name(scene, successor.value), "");
}

static void a_material_keeps_its_name_and_maps(void **state) {
    pen_scene *scene = *state;
    pen_material_desc desc = PEN_MATERIAL_DESC_INIT, read = {.struct_size = sizeof read};
    pen_material_id id;
    assert_ok(pen_scene_add_material(scene, &desc, "brass", &id));
    pen_map_desc map = PEN_MAP_DESC_INIT, read_map = {.struct_size = sizeof read_map};
    map.texture = add_texture(scene, 1, 1, 0, grey);
    map.rotation = 2;
    assert_ok(pen_scene_set_material_map(scene, id, PEN_MAP_EMISSIVE, &map));
    desc.metallic = 1;
    assert_ok(pen_scene_set_material(scene, id, &desc));
    assert_ok(pen_scene_get_material(scene, id, &read));
    assert_ok(pen_scene_get_material_map(scene, id, PEN_MAP_EMISSIVE, &read_map));
    assert_near(read.metallic, 1, 0);
    assert_near(read_map.rotation, 2, 0);
    assert_string_equal(pen_scene_get_name(scene, id.value), "brass");

    assert_invalid(pen_scene_set_material_map(scene, id, 99, &map), "slot is 99");
    assert_ok(pen_scene_set_material_map(scene, id, PEN_MAP_EMISSIVE, NULL));
    assert_ok(pen_scene_get_material_map(scene, id, PEN_MAP_EMISSIVE, &read_map));
    assert_int_equal(read_map.texture.value, 0);
    assert_null(((pen_material *)scene->materials.items)->maps);
}

static void no_field_of_a_material_takes_nan(void **state) {
    pen_scene *scene = *state;
    pen_material_id id;
    const float nan = NAN;
    for (size_t offset = 4; offset < sizeof(pen_material_desc); offset += 4) {
        pen_material_desc desc = PEN_MATERIAL_DESC_INIT;
        memcpy((char *)&desc + offset, &nan, sizeof nan);
        assert_invalid(pen_scene_add_material(scene, &desc, NULL, &id), "pen_material_desc.");
    }
    pen_material_desc desc = ggx(all(1), 0, 1.5);
    assert_invalid(pen_scene_add_material(scene, &desc, NULL, &id),
                   "roughness is 1.5: it must be from 0 to 1");
}

static void bulk_instance_calls_are_all_or_nothing(void **state) {
    pen_scene *scene = *state;
    pen_instance_desc desc = {.struct_size = sizeof desc, .mesh = add_triangle(scene)};
    pen_instance_desc descs[] = {desc, desc, desc};
    pen_instance_id ids[3], listed[3];
    descs[2].transform[3] = descs[2].transform[15] = 1;
    assert_invalid(pen_scene_add_instances(scene, descs, 3, ids),
                   "descs[2]: pen_instance_desc.transform is not affine");
    assert_int_equal(info_of(scene).instance_count, 0);
    descs[2] = placed(desc.mesh, no_material, vec(7, 0, 0), 0, 0, all(1));
    assert_ok(pen_scene_add_instances(scene, descs, 3, ids));

    descs[0] = descs[2];
    descs[1].transform[5] = NAN;
    assert_invalid(pen_scene_set_instance_transforms(scene, ids, 2, descs->transform, sizeof desc),
                   "matrices[1]: transform[5] is NaN");
    assert_ok(pen_scene_get_instance(scene, ids[0], &desc));
    assert_near(desc.transform[0], 1, 0);
    assert_near(desc.transform[12], 0, 0);
    assert_ok(pen_scene_set_instance_transforms(scene, ids, 1, descs->transform, 0));
    assert_ok(pen_scene_get_instance(scene, ids[0], &desc));
    assert_near(desc.transform[12], 7, 0);

    assert_invalid(
        pen_scene_remove_instances(scene, (pen_instance_id[]){ids[1], ids[0], ids[1]}, 3),
        "ids[2]: the instance is listed twice");
    assert_ok(pen_scene_list_instances(scene, listed, 3));
    assert_memory_equal(listed, ids, sizeof ids);
}

int main(void) {
    const struct CMUnitTest tests[] = {scene_test(bad_meshes_are_refused_by_field_and_place),
                                       scene_test(deforming_is_all_or_nothing),
                                       scene_test(bounds_hold_only_what_shows),
                                       scene_test(textures_are_packed_and_checked),
                                       scene_test(what_is_used_cannot_be_removed),
                                       scene_test(ids_of_the_removed_or_of_others_are_stale),
                                       scene_test(a_material_keeps_its_name_and_maps),
                                       scene_test(no_field_of_a_material_takes_nan),
                                       scene_test(bulk_instance_calls_are_all_or_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
