/* What the automatic camera looks at. Nothing is drawn: the subject's corners are projected. */
#include "driver.h"

#include <stdio.h>

static pen_stage *stage;
static pen_scene *scene;
static int warnings;

static void count_warning(void *user, uint32_t level, const char *message) {
    (void)user;
    warnings += level == PEN_LOG_WARNING && strstr(message, "far from the main body");
}

static int open_stage(void **state) {
    (void)state;
    warnings = 0;
    assert_ok(pen_stage_create(
        &(pen_stage_desc){.struct_size = sizeof(pen_stage_desc), .log = count_warning}, &stage));
    assert_ok(pen_stage_set(stage, "size", "100x100"));
    return (int)pen_stage_get_scene(stage, &scene);
}

static int close_stage(void **state) {
    (void)state;
    pen_stage_destroy(stage);
    return 0;
}

static void place(pen_mesh_id mesh, const pen_material_desc *material, float x, float y, float z) {
    pen_instance_desc instance = {.struct_size = sizeof instance,
                                  .mesh = mesh,
                                  .transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}};
    if (material)
        assert_ok(pen_scene_add_material(scene, material, NULL, &instance.material));
    assert_ok(pen_scene_add_instances(scene, &instance, 1, NULL));
}

static pen_mesh_id shape(uint32_t kind, float x, float y, float z, uint32_t cells) {
    pen_mesh_id id;
    pen_shape_desc desc = {sizeof desc, kind, {x, y, z}, {cells, cells}};
    assert_ok(pen_scene_add_shape(scene, &desc, &id));
    return id;
}

static pen_mesh_id box_mesh(float x, float y, float z) {
    return shape(PEN_SHAPE_BOX, x, y, z, 0);
}

/* The subject of most tests: a ball of radius 1. */
static void add_ball(uint32_t cells, float x, float y, float z) {
    place(shape(PEN_SHAPE_SPHERE, 1, 0, 0, cells), NULL, x, y, z);
}

static pen_camera_desc camera_of(uint32_t frame) {
    pen_camera_desc camera = PEN_CAMERA_DESC_INIT;
    assert_ok(pen_stage_prepare(stage, frame, &camera, NULL));
    return camera;
}

static vector from_eye(const pen_camera_desc *camera, double x, double y, double z) {
    return (vector){x - camera->eye[0], y - camera->eye[1], z - camera->eye[2]};
}

/* How much of the picture's height the ball spans, or 0 if it is off the middle by 3% of that. */
static double span_in(uint32_t frame, double x, double y, double z) {
    pen_camera_desc camera = camera_of(frame);
    vector to = from_eye(&camera, x, y, z);
    vector ahead = unit(from_eye(&camera, camera.target[0], camera.target[1], camera.target[2]));
    double half = tan(camera.fov_y / 2.0), off = length(cross(unit(to), ahead));
    return off < 0.06 * half ? tan(asin(1 / length(to))) / half : 0;
}

#define assert_ball_is_framed() assert_near(span_in(0, 0, 0, 0), 0.9, 0.02)

static void the_margin_is_a_share_of_each_side(void **state) {
    (void)state;
    add_ball(48, 0, 0, 0);
    assert_ball_is_framed();
    assert_ok(pen_stage_set(stage, "margin", "0.25"));
    assert_near(span_in(0, 0, 0, 0), 0.5, 0.005);
    assert_ok(pen_stage_set(stage, "turntable", "5"));
    assert_near(span_in(3, 0, 0, 0), 0.5, 0.005);
    assert_ok(pen_stage_set(stage, "projection", "orthographic"));
    assert_near(camera_of(0).height, 4, 0.04);
}

static void what_cannot_be_seen_is_not_framed(void **state) {
    (void)state;
    add_ball(48, 0, 0, 0);
    pen_material_desc clear = PEN_MATERIAL_DESC_INIT;
    clear.alpha_mode = PEN_ALPHA_BLEND;
    clear.opacity = 0;
    place(box_mesh(5, 5, 5), &clear, 1, 0, 0);
    pen_mesh_desc sliver = {.struct_size = sizeof sliver,
                            .vertex_count = 3,
                            .positions = (float[]){0, 0, 0, 0, 0, 0, 300, 20, 9}};
    pen_mesh_id id;
    assert_ok(pen_scene_add_mesh(scene, &sliver, &id));
    place(id, NULL, 0, 0, 0);
    assert_ball_is_framed();
    assert_int_equal(warnings, 0);
}

static void a_stray_piece_is_left_out_with_a_warning(void **state) {
    (void)state;
    add_ball(200, 0, 0, 0); /* more triangles than are sampled */
    place(box_mesh(1, 1, 1), NULL, 500, -40, 0);
    assert_ok(pen_stage_set(stage, "ground", "on"));
    assert_ok(pen_stage_set(stage, "margin", "0.05"));
    assert_ball_is_framed();
    assert_int_equal(warnings, 1);
    pen_render_desc desc = {.struct_size = sizeof desc};
    assert_ok(pen_stage_prepare(stage, 0, NULL, &desc));
    assert_true(desc.flags & PEN_RENDER_FIXED_GROUND);
    assert_near(desc.ground_y, -1, 1e-3);
    assert_ok(pen_stage_set(stage, "framing", "all"));
    assert_near(span_in(0, 0, 0, 0), 0, 0.01);
}

static void a_clouds_outliers_are_left_out(void **state) {
    (void)state;
    enum { POINTS = 20000 };
    static float points[POINTS][3];
    uint64_t seed = 1;
    for (int i = 0; i < POINTS; i++) {
        vector p = unit((vector){random_between(&seed, -1, 1), random_between(&seed, -1, 1),
                                 random_between(&seed, -1, 1)});
        double radius = i % 200 ? 1 : random_between(&seed, 10, 400);
        memcpy(points[i],
               (float[]){(float)(p.x * radius), (float)(p.y * radius), (float)(p.z * radius)},
               sizeof *points);
    }
    pen_mesh_desc cloud = {.struct_size = sizeof cloud,
                           .topology = PEN_TOPOLOGY_POINTS,
                           .vertex_count = POINTS,
                           .positions = *points};
    pen_mesh_id id;
    assert_ok(pen_scene_add_mesh(scene, &cloud, &id));
    place(id, NULL, 0, 0, 0);
    assert_ball_is_framed();
    assert_int_equal(warnings, 1);
}

static void a_lamp_keeps_its_cord(void **state) {
    (void)state;
    add_ball(200, 0, 0, 0);
    place(box_mesh(0.01f, 30, 0.01f), NULL, 0, 16, 0);
    place(box_mesh(0.5f, 0.1f, 0.5f), NULL, 0, 31, 0);
    assert_near(camera_of(0).target[1], 15, 2);
    assert_int_equal(warnings, 0);
}

static void a_ground_and_a_sky_are_backdrops(void **state) {
    (void)state;
    add_ball(48, 0, 0, 0);
    place(box_mesh(200, 0.1f, 200), NULL, 0, -1.05f, 0);
    assert_ball_is_framed();
    pen_material_desc sky = PEN_MATERIAL_DESC_INIT;
    sky.shading = PEN_SHADING_UNLIT;
    sky.flags = PEN_MATERIAL_DOUBLE_SIDED;
    place(shape(PEN_SHAPE_SPHERE, 80, 0, 0, 100), &sky, 0, 0, 0);
    assert_ball_is_framed();
    assert_int_equal(warnings, 0);
}

/* A ground of 200 by 200 in 32 by 32 cells, which rises by `rise` at the back. With `ball`, one
 * mesh holds both, as a scan's does. */
static void add_divided_ground(float rise, const pen_mesh_desc *ball) {
    enum { CELLS = 32, MOST = 6 * CELLS * CELLS + 6 * 48 * 48 };
    static float corners[MOST][3];
    uint32_t count = 0;
    for (; count < 6 * CELLS * CELLS; count++) {
        const uint32_t column = count / 6 % CELLS + ("001011"[count % 6] - '0'),
                       row = count / 6 / CELLS + ("011010"[count % 6] - '0');
        const float z = 200.0f * (float)row / CELLS - 100, back = fmaxf(-z / 50 - 1, 0);
        memcpy(corners[count],
               (float[]){200.0f * (float)column / CELLS - 100, rise * back * back - 1, z},
               sizeof *corners);
    }
    for (size_t i = 0; ball && i < ball->index_count; i++)
        memcpy(corners[count++], ball->positions + 3 * (size_t)ball->indices[i], sizeof *corners);
    pen_mesh_desc mesh = {.struct_size = sizeof mesh, .vertex_count = count, .positions = *corners};
    pen_mesh_id id;
    assert_ok(pen_scene_add_mesh(scene, &mesh, &id));
    place(id, NULL, 0, 0, 0);
}

static void a_ground_in_the_subjects_own_mesh_is_a_backdrop(void **state) {
    (void)state;
    pen_mesh_desc ball = PEN_MESH_DESC_INIT;
    assert_ok(pen_scene_get_mesh(scene, shape(PEN_SHAPE_SPHERE, 1, 0, 0, 48), &ball));
    add_divided_ground(0, &ball);
    assert_ball_is_framed();
}

static void a_studios_sweep_is_a_backdrop(void **state) {
    (void)state;
    add_ball(48, 0, 0, 0);
    add_divided_ground(80, NULL);
    assert_ball_is_framed();
}

static void a_sky_that_gives_no_light_lets_the_studio_in(void **state) {
    (void)state;
    add_ball(48, 0, 0, 0);
    pen_material_desc sky = PEN_MATERIAL_DESC_INIT;
    sky.flags = PEN_MATERIAL_DOUBLE_SIDED;
    place(box_mesh(300, 300, 300), &sky, 0, 0, 0);
    assert_ball_is_framed();
    assert_int_equal(warnings, 0);
    pen_render_desc desc = PEN_RENDER_DESC_INIT;
    assert_ok(pen_stage_prepare(stage, 0, NULL, &desc));
    assert_true(desc.shadows == PEN_SHADOWS_LIGHTS && !desc.bounces);
    assert_ok(pen_stage_set(stage, "light", "point position=2,2,2"));
    assert_ok(pen_stage_prepare(stage, 0, NULL, &desc));
    assert_int_equal(desc.shadows, PEN_SHADOWS_ALL);
}

static void a_room_with_no_ceiling_is_seen_from_above(void **state) {
    (void)state;
    place(box_mesh(4, 0.1f, 4), NULL, 0, -1, 0);
    for (int side = -2; side <= 2; side += 4) {
        place(box_mesh(4, 2, 0.1f), NULL, 0, 0, (float)side);
        place(box_mesh(0.1f, 2, 4), NULL, (float)side, 0, 0);
    }
    const pen_camera_desc camera = camera_of(0);
    assert_true(camera.eye[1] > hypotf(camera.eye[0], camera.eye[2]));
}

static void the_ground_gets_room_unless_a_margin_is_given(void **state) {
    (void)state;
    add_ball(48, 0, 0, 0);
    assert_ok(pen_stage_set(stage, "ground", "on"));
    static const char *const steps[][2] = {{"orbit", "0,0"}, {"turntable", "3"}, {"turn", "model"}};
    for (size_t i = 0; i < 3; i++) {
        assert_ok(pen_stage_set(stage, steps[i][0], steps[i][1]));
        const pen_camera_desc camera = camera_of(i ? 2 : 0);
        const double across = hypotf(camera.eye[0], camera.eye[2]);
        const double middle = atan2(-camera.eye[1], across),
                     half = asin(1 / hypot(across, camera.eye[1])), top = tan(camera.fov_y / 2.0);
        assert_near((1 - tan(middle + half) / top) / 2, 0.07, 0.01);
        assert_near((1 + tan(middle - half) / top) / 2, 0.17, 0.01);
    }
    assert_ok(pen_stage_set(stage, "margin", "0.05"));
    assert_ball_is_framed();
}

static void a_small_part_of_a_product_is_not_its_subject(void **state) {
    (void)state;
    add_ball(48, 0, 0, 0);
    place(box_mesh(0.02f, 0.02f, 0.02f), NULL, 0, 0, 0); /* a pivot's marker, inside */
    assert_ball_is_framed();
    place(box_mesh(0.1f, 0.1f, 0.01f), NULL, 0, 0, 0.99f); /* a label */
    assert_ball_is_framed();
}

static void far_from_the_origin_the_frame_is_the_same(void **state) {
    (void)state;
    add_ball(48, 512345, 120, -5412345);
    assert_near(span_in(0, 512345, 120, -5412345), 0.9, 0.02);
    assert_ok(pen_stage_set(stage, "turntable", "7"));
    for (uint32_t frame = 0; frame < 7; frame++)
        assert_near(span_in(frame, 512345, 120, -5412345), 0.9, 0.03);
}

static void a_room_is_seen_from_its_open_side(void **state) {
    (void)state;
    static const float walls[][6] = {{4, 0.1f, 4, 0, -2, 0},
                                     {4, 0.1f, 4, 0, 2, 0},
                                     {4, 4, 0.1f, 0, 0, 2},
                                     {4, 4, 0.1f, 0, 0, -2},
                                     {0.1f, 4, 4, 2, 0, 0}};
    for (size_t i = 0; i < 5; i++)
        place(box_mesh(walls[i][0], walls[i][1], walls[i][2]), NULL, walls[i][3], walls[i][4],
              walls[i][5]);
    pen_camera_desc camera = camera_of(0);
    assert_true(camera.eye[0] < -2 && fabsf(camera.eye[2]) < -camera.eye[0] / 2);
    place(box_mesh(0.1f, 4, 4), NULL, -2, 0, 0);
    assert_true(camera_of(0).eye[0] > 2);
}

static void a_room_is_drawn_from_its_own_camera(void **state) {
    (void)state;
    assert_ok(pen_stage_add(stage, "stage.gltf"));
    assert_true(camera_of(0).eye[0] > 1); /* its camera, at 0,0,5, stands in the open */
    place(box_mesh(12, 6, 12), NULL, 0, 2, 0);
    assert_memory_equal(camera_of(0).eye, ((float[]){0, 0, 5}), 3 * sizeof(float));
    assert_ok(pen_stage_set(stage, "orbit", "90,0"));
    assert_true(camera_of(0).eye[0] > 1);
}

static void a_turntable_can_turn_the_model(void **state) {
    (void)state;
    put_text("moved.json", "{\"models\": {\"input\": \"stage.gltf\", \"objects\": [{\"name\": "
                           "\"cube\", \"move\": [1, 0, 0]}],"
                           "\"lights\": [{\"position\": [1, 2, 0]}]}, \"eye\": [0, 0, 9], "
                           "\"target\": [0, 0, 0], \"turntable\": 4, \"turn\": \"model\"}");
    assert_ok(pen_stage_add(stage, "moved.json"));
    pen_instance_id cube;
    pen_light_id bulb;
    pen_instance_desc instance = PEN_INSTANCE_DESC_INIT;
    pen_light_desc light = PEN_LIGHT_DESC_INIT;
    assert_ok(pen_scene_list_instances(scene, &cube, 1));
    assert_ok(pen_scene_list_lights(scene, &bulb, 1));
    for (uint32_t frame = 0; frame < 5; frame++) {
        assert_near(camera_of(frame % 4).eye[2], 9, 0);
        assert_ok(pen_scene_get_instance(scene, cube, &instance));
        assert_ok(pen_scene_get_light(scene, bulb, &light));
        /* The side that a turning camera would come round to is brought to the front. */
        assert_near(instance.transform[12], cos(frame * M_PI_2), 1e-5);
        assert_near(instance.transform[14], sin(frame * M_PI_2), 1e-5);
        assert_near(light.position[2], sin(frame * M_PI_2), 1e-5);
    }
}

#define WITH_STAGE(test) cmocka_unit_test_setup_teardown(test, open_stage, close_stage)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_STAGE(the_margin_is_a_share_of_each_side),
        WITH_STAGE(what_cannot_be_seen_is_not_framed),
        WITH_STAGE(a_stray_piece_is_left_out_with_a_warning),
        WITH_STAGE(a_clouds_outliers_are_left_out),
        WITH_STAGE(a_lamp_keeps_its_cord),
        WITH_STAGE(a_ground_and_a_sky_are_backdrops),
        WITH_STAGE(a_ground_in_the_subjects_own_mesh_is_a_backdrop),
        WITH_STAGE(a_studios_sweep_is_a_backdrop),
        WITH_STAGE(a_sky_that_gives_no_light_lets_the_studio_in),
        WITH_STAGE(a_room_with_no_ceiling_is_seen_from_above),
        WITH_STAGE(the_ground_gets_room_unless_a_margin_is_given),
        WITH_STAGE(a_small_part_of_a_product_is_not_its_subject),
        WITH_STAGE(far_from_the_origin_the_frame_is_the_same),
        WITH_STAGE(a_room_is_seen_from_its_open_side),
        WITH_STAGE(a_room_is_drawn_from_its_own_camera),
        WITH_STAGE(a_turntable_can_turn_the_model),
    };
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
