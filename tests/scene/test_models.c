/* Placing, posing and removing models, and what that leaves alone. */
#include "testing.h"

#include "scene/animation.h"

/* Two nodes, each with a part and a light; an animation slides the first and dims its light. */
typedef struct fixture {
    pen_scene *scene;
    pen_model *model;
    pen_model_id id;
} fixture;

static void add_channel(pen_model *model, pen_target_kind kind, uint32_t offset) {
    static const float times[] = {0, 2}, values[] = {0, 8};
    pen_target target = {.kind = kind, .offset = offset, .width = 1, .most = FLT_MAX};
    pen_curve curve = {PEN_INTERPOLATION_LINEAR, 2, times, values, 1, 0};
    assert_ok(pen_model_add_channel(model, &target, &curve));
}

static void add_model(fixture *made) {
    assert_ok(pen_model_create(made->scene, &made->model, &made->id));
    pen_model *model = made->model;
    pen_mesh_desc mesh = {
        .struct_size = sizeof mesh, .vertex_count = 3, .positions = calloc(9, sizeof(float))};
    pen_part_desc part = {0};
    assert_ok(pen_model_adopt_mesh(model, &mesh, &part.mesh));
    assert_ok(pen_model_add_material(model, &(pen_material_desc)PEN_MATERIAL_DESC_INIT, NULL,
                                     &part.material));
    for (part.node = 0; part.node < 2; part.node++) {
        assert_ok(pen_model_add_node(model, PEN_INDEX_NONE, NULL, NULL));
        assert_ok(pen_model_add_part(model, &part));
        assert_ok(
            pen_model_add_light(model, part.node, &(pen_light_desc)PEN_LIGHT_DESC_INIT, NULL));
    }
    assert_ok(pen_model_add_camera(
        model, 0, &(pen_camera_desc){.struct_size = sizeof(pen_camera_desc)}, NULL, NULL));
    assert_ok(pen_model_add_animation(model, "slide", 2));
    add_channel(model, PEN_TARGET_NODE, offsetof(pen_node_pose, translation));
    add_channel(model, PEN_TARGET_LIGHT, offsetof(pen_light_desc, intensity));
    assert_ok(pen_model_finish_animations(model));
    assert_ok(pen_model_finish(model, NULL));
}

static int set_up(void **state) {
    static fixture made;
    assert_ok(pen_scene_create(&made.scene));
    add_model(&made);
    *state = &made;
    return 0;
}

static int tear_down(void **state) {
    pen_scene_destroy(((fixture *)*state)->scene);
    return 0;
}

static pen_light_desc light_of(const fixture *made, size_t index) {
    pen_light_desc light = {.struct_size = sizeof light};
    assert_ok(pen_scene_get_light(made->scene, made->model->lights.items[index].id, &light));
    return light;
}

static pen_instance_desc instance_of(const fixture *made, size_t index) {
    pen_instance_desc instance = {.struct_size = sizeof instance};
    assert_ok(pen_scene_get_instance(made->scene, made->model->instances.items[index], &instance));
    return instance;
}

static void the_transform_places_instances_lights_and_cameras(void **state) {
    const fixture *made = *state;
    float doubled_and_raised[16] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 5, 0, 1};
    assert_ok(pen_scene_set_model_transform(made->scene, made->id, doubled_and_raised));
    assert_ok(pen_scene_set_model_pose(made->scene, made->id, 0, 1));
    pen_camera_desc camera = {.struct_size = sizeof camera};
    assert_ok(pen_scene_get_model_camera(made->scene, made->id, 0, NULL, &camera));
    pen_instance_desc instance = instance_of(made, 0);
    pen_light_desc light = light_of(made, 0);
    const float *places[] = {instance.transform + 12, light.position, camera.eye};
    for (size_t i = 0; i < PEN_COUNT_OF(places); i++)
        assert_memory_equal(places[i], ((float[]){8, 5, 0}), 3 * sizeof(float));
    assert_near(light_of(made, 1).position[1], 5, 0);
    doubled_and_raised[3] = 1;
    assert_fails(pen_scene_set_model_transform(made->scene, made->id, doubled_and_raised),
                 PEN_ERROR_INVALID_ARGUMENT, "not affine");
}

static void posing_keeps_edits_to_what_it_does_not_animate(void **state) {
    const fixture *made = *state;
    pen_light_id lights[] = {made->model->lights.items[0].id, made->model->lights.items[1].id};
    assert_ok(pen_scene_set_light_colors(made->scene, &lights[0], 1, (float[]){1, 0.5f, 0}, 0));
    assert_ok(pen_scene_set_light_positions(made->scene, &lights[1], 1, (float[]){7, 7, 7}, 0));
    pen_instance_desc instance = instance_of(made, 0);
    instance.flags = PEN_INSTANCE_HIDDEN;
    assert_ok(pen_scene_set_instance(made->scene, made->model->instances.items[0], &instance));

    assert_ok(pen_scene_set_model_pose(made->scene, made->id, PEN_INDEX_ALL, 0.5f));
    assert_near(light_of(made, 0).intensity, 2, 0);
    assert_ok(pen_scene_set_model_pose(made->scene, made->id, PEN_INDEX_NONE, 0));
    assert_near(light_of(made, 0).intensity, 1, 0);
    assert_near(light_of(made, 0).color[1], 0.5, 0);
    assert_near(light_of(made, 1).position[0], 7, 0);
    assert_int_equal(instance_of(made, 0).flags, PEN_INSTANCE_HIDDEN);
}

static void a_held_pose_changes_nothing(void **state) {
    const fixture *made = *state;
    assert_ok(pen_scene_set_model_pose(made->scene, made->id, 0, 2));
    uint64_t revision = made->scene->revision;
    assert_ok(pen_scene_set_model_pose(made->scene, made->id, 0, 3));
    assert_fails(pen_scene_set_model_pose(made->scene, made->id, 1, 0), PEN_ERROR_INVALID_ARGUMENT,
                 "no animation 1");
    assert_fails(pen_scene_set_model_pose(made->scene, made->id, 0, NAN),
                 PEN_ERROR_INVALID_ARGUMENT, "NaN");
    assert_int_equal(made->scene->revision, revision);
}

static void what_the_user_removed_is_passed_over(void **state) {
    const fixture *made = *state;
    assert_ok(pen_scene_remove_lights(made->scene, &made->model->lights.items[0].id, 1));
    assert_ok(pen_scene_remove_instances(made->scene, made->model->instances.items, 2));
    assert_fails(pen_scene_remove_mesh(made->scene, made->model->meshes.items[0]), PEN_ERROR_IN_USE,
                 "mesh");
    assert_ok(pen_scene_set_model_pose(made->scene, made->id, 0, 1));
    assert_near(light_of(made, 1).intensity, 1, 0);
    assert_ok(pen_scene_remove_model(made->scene, made->id));
    assert_int_equal(made->scene->lights.count + made->scene->meshes.count, 0);
}

static void removal_spares_what_others_use(void **state) {
    const fixture *first = *state;
    fixture second = {.scene = first->scene};
    add_model(&second);
    pen_instance_desc borrower = {.struct_size = sizeof borrower,
                                  .mesh = second.model->meshes.items[0]};
    assert_ok(pen_scene_add_instances(first->scene, &borrower, 1, NULL));
    assert_ok(pen_scene_remove_model(first->scene, second.id));
    pen_scene_info info = {.struct_size = sizeof info};
    assert_ok(pen_scene_get_info(first->scene, &info));
    assert_true(info.mesh_count == 2 && info.material_count == 1 && info.instance_count == 3 &&
                info.light_count == 2);
    assert_fails(pen_scene_remove_model(first->scene, second.id), PEN_ERROR_STALE_ID, "model");
    assert_ok(pen_scene_set_model_pose(first->scene, first->id, 0, 1));
    assert_near(light_of(first, 0).position[0], 4, 0);
}

#define model_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        model_test(the_transform_places_instances_lights_and_cameras),
        model_test(posing_keeps_edits_to_what_it_does_not_animate),
        model_test(a_held_pose_changes_nothing), model_test(what_the_user_removed_is_passed_over),
        model_test(removal_spares_what_others_use)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
