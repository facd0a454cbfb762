/* The stage's public calls. */
#include "fixture.h"

#include <locale.h>
#include <penumbra/penumbra.h>

static pen_stage *open_stage(const char *path) {
    pen_stage *stage;
    assert_ok(pen_stage_create(NULL, &stage));
    if (path)
        assert_ok(pen_stage_add(stage, path));
    assert_ok(pen_stage_set(stage, "size", "48x32"));
    return stage;
}

static void save_frame(pen_stage *stage, uint32_t frame, const char *path) {
    pen_image_desc image = PEN_IMAGE_DESC_INIT;
    assert_ok(pen_stage_render(stage, renderer, frame, &image, 1));
    assert_ok(pen_image_save(&image, path));
}

static const char *value_of(pen_stage *stage, const char *name) {
    const char *value;
    assert_ok(pen_stage_get(stage, name, &value));
    return value;
}

static pen_scene_info info_of_stage(pen_stage *stage) {
    pen_scene *scene;
    pen_scene_info info = PEN_SCENE_INFO_INIT;
    assert_ok(pen_stage_get_scene(stage, &scene));
    assert_ok(pen_scene_get_info(scene, &info));
    return info;
}

static void five_calls_give_the_commands_bytes(void **state) {
    (void)state;
    assert_runs("penumbra render stage.gltf --size 48x32 -o command.png");
    pen_stage *stage = open_stage("stage.gltf");
    pen_image_desc image = PEN_IMAGE_DESC_INIT;
    assert_ok(pen_stage_render(stage, NULL, 0, &image, 1));
    assert_ok(pen_image_save(&image, "library.png"));
    pen_stage_destroy(stage);
    assert_same_files("command.png", "library.png");
}

static void the_first_example_gives_them_too(void **state) {
    (void)state;
    put_text("quick.json", "{\"input\": \"stage.gltf\", \"samples\": 1}");
    assert_runs("penumbra render quick.json --size 320x240 -o command.png && "
                "'%s/examples/first_picture' quick.json example.png",
                TEST_BINARY_DIR);
    assert_same_files("command.png", "example.png");
}

static void options_scene_files_and_sequences_match_the_command(void **state) {
    (void)state;
    put_text("two.json", "{\"models\": [\"stage.gltf\", {\"input\": \"floor.gltf\", \"position\": "
                         "[0, 2, 0]}], \"eye\": [1, 2, 9], \"tonemap\": \"agx\"}");
    assert_runs("penumbra render two.json --size 48x32 --orbit 10,30 --variant blue --turntable 3 "
                "--shadows lights --light 'spot outer=30' -o turn_%%d.png");
    pen_stage *stage = open_stage(NULL);
    assert_ok(pen_stage_set(stage, "variant", "blue"));
    assert_ok(pen_stage_set(stage, "light", "spot outer=30"));
    assert_ok(pen_stage_add(stage, "two.json"));
    assert_ok(pen_stage_set(stage, "orbit", "10,30"));
    assert_ok(pen_stage_set(stage, "turntable", "3"));
    assert_ok(pen_stage_set(stage, "shadows", "lights"));
    pen_stage_info info = PEN_STAGE_INFO_INIT;
    assert_ok(pen_stage_get_info(stage, &info));
    assert_true(info.frame_count == 3 && info.model_count == 2 && info.width == 48);
    save_frame(stage, 2, "library.png");
    assert_same_files("turn_2.png", "library.png");
    assert_fails(pen_stage_render(stage, renderer, 3, NULL, 0), PEN_ERROR_INVALID_ARGUMENT,
                 "no frame 3");

    assert_ok(pen_stage_set(stage, "orbit", NULL));
    assert_string_equal(value_of(stage, "eye"), "1,2,9");
    pen_stage_destroy(stage);
}

static void a_call_that_fails_changes_nothing(void **state) {
    (void)state;
    pen_stage *stage = open_stage("stage.gltf");
    pen_model_id before, after;
    assert_ok(pen_stage_get_model(stage, 0, &before));
    uint32_t instances = info_of_stage(stage).instance_count;
    put_text("half.json",
             "{\"fov\": 20, \"lights\": \"point\", \"models\": [\"floor.gltf\", \"absent.glb\"]}");
    put_text("typo.json", "{\"sise\": 1}");
    put_text("show.json", "{\"models\": {\"showcase\": true}}");
    assert_fails(pen_stage_add(stage, "half.json"), PEN_ERROR_IO, "absent.glb");
    assert_fails(pen_stage_add(stage, "absent.json"), PEN_ERROR_IO, "absent.json");
    assert_fails(pen_stage_add(stage, "typo.json"), PEN_ERROR_BAD_FILE, "typo.json:1:2");
    assert_fails(pen_stage_add(stage, "show.json"), PEN_ERROR_UNSUPPORTED, "showcase");
    assert_fails(pen_stage_set(stage, "size", "big"), PEN_ERROR_INVALID_ARGUMENT, "size: expected");
    assert_fails(pen_stage_set(stage, "smaples", "4"), PEN_ERROR_INVALID_ARGUMENT, "mean samples");
    assert_fails(pen_stage_set(stage, "zebra", "4"), PEN_ERROR_INVALID_ARGUMENT, "zebra");
    assert_null(strstr(pen_last_error(), "did you mean"));
    assert_string_equal(value_of(stage, "fov"), "auto");
    assert_string_equal(value_of(stage, "size"), "48x32");
    assert_int_equal(info_of_stage(stage).instance_count, instances);
    assert_int_equal(info_of_stage(stage).light_count, 1);
    assert_ok(pen_stage_add(stage, "floor.gltf"));
    assert_ok(pen_stage_get_model(stage, 0, &after));
    assert_int_equal(before.value, after.value);
    pen_stage_destroy(stage);
}

static void what_the_program_adds_is_framed_lit_and_kept(void **state) {
    (void)state;
    pen_stage *stage = open_stage(NULL);
    pen_scene *scene;
    assert_ok(pen_stage_get_scene(stage, &scene));
    pen_shape_desc ball = {.struct_size = sizeof ball, .shape = PEN_SHAPE_SPHERE, .size = {50}};
    pen_instance_desc instance = PEN_INSTANCE_DESC_INIT;
    assert_ok(pen_scene_add_shape(scene, &ball, &instance.mesh));
    assert_ok(pen_scene_add_instances(scene, &instance, 1, NULL));
    assert_ok(pen_stage_add(stage, "floor.gltf"));
    assert_ok(pen_stage_set(stage, "strict", "on"));
    assert_ok(pen_stage_set(stage, "background", "transparent"));
    pen_image_desc image = PEN_IMAGE_DESC_INIT;
    for (int height = 32; height <= 40; height += 8) {
        assert_ok(pen_stage_set(stage, "size", height == 32 ? "48x32" : "48x40"));
        assert_ok(pen_stage_render(stage, renderer, 0, &image, 1));
        assert_int_equal(image.height, height);
        outline seen = find_outline(image.pixels, 48, height);
        assert_near(seen.bottom - seen.top + 1, 0.9 * height, 1.5);
        assert_true(seen.brightness > 120);
    }
    assert_int_equal(info_of_stage(stage).instance_count, 2);
    pen_stage_destroy(stage);
}

static void edits_by_id_give_the_flags_picture(void **state) {
    (void)state;
    pen_stage *stage = open_stage("stage.gltf");
    assert_ok(pen_stage_add(stage, "floor.gltf"));
    pen_model_id first, floor, left;
    pen_light_id light;
    assert_ok(pen_stage_get_model(stage, 0, &first));
    assert_ok(pen_stage_get_model(stage, 1, &floor));
    assert_ok(pen_stage_place_model(stage, first, (float[16]){2, [5] = 2, [10] = 2, [15] = 1}));
    assert_ok(pen_stage_remove_model(stage, first));
    assert_ok(pen_stage_add_light(stage, "spot outer=20", &light));
    assert_ok(pen_stage_set_keys(stage, light.value, (const char *[]){"outer=10", "lumens=5"}, 2));
    assert_fails(pen_stage_set_keys(stage, light.value, (const char *[]){"outer=5", "lumen=1"}, 2),
                 PEN_ERROR_INVALID_ARGUMENT, "lumens");
    const char *value;
    assert_ok(pen_stage_get_key(stage, light.value, "outer", &value));
    assert_string_equal(value, "10");
    assert_fails(pen_stage_get_key(stage, floor.value, "outer", &value), PEN_ERROR_STALE_ID,
                 "no such");
    save_frame(stage, 0, "edited.png");
    assert_ok(pen_stage_get_model(stage, 0, &left));
    assert_int_equal(left.value, floor.value);
    pen_stage_destroy(stage);
    assert_runs(
        "penumbra render floor.gltf --size 48x32 --light 'spot outer=10 lumens=5' -o flags.png");
    assert_same_files("edited.png", "flags.png");
}

static void count_darkness(void *count, uint32_t level, const char *message) {
    *(int *)count += level == PEN_LOG_WARNING && strstr(message, "no light");
}

static void a_picture_with_no_light_warns(void **state) {
    (void)state;
    int warnings = 0;
    pen_renderer *logged;
    pen_renderer_desc hooks = {
        .struct_size = sizeof hooks, .log = count_darkness, .user = &warnings};
    assert_ok(pen_renderer_create(&hooks, &logged));
    enum { NOTHING, LIGHT, LIGHT_OFF, AMBIENT, GLOW, UNLIT, DATA_VIEW, CASES };
    for (int with = 0; with < CASES; with++) {
        pen_scene *scene;
        pen_shape_desc square = PEN_SHAPE_DESC_INIT;
        pen_instance_desc instance = PEN_INSTANCE_DESC_INIT;
        pen_material_desc material = PEN_MATERIAL_DESC_INIT;
        pen_light_desc light = PEN_LIGHT_DESC_INIT;
        pen_environment_desc around = {.struct_size = sizeof around,
                                       .ambient = {with == AMBIENT ? 1 : 0}};
        material.emissive[1] = with == GLOW ? 1 : 0;
        material.shading = with == UNLIT ? PEN_SHADING_UNLIT : PEN_SHADING_GGX;
        light.flags = with == LIGHT_OFF ? PEN_LIGHT_HIDDEN : 0;
        assert_ok(pen_scene_create(&scene));
        assert_ok(pen_scene_add_shape(scene, &square, &instance.mesh));
        assert_ok(pen_scene_add_material(scene, &material, NULL, &instance.material));
        assert_ok(pen_scene_add_instances(scene, &instance, 1, NULL));
        assert_ok(pen_scene_add_lights(scene, &light, with == LIGHT || with == LIGHT_OFF, NULL));
        assert_ok(pen_scene_set_environment(scene, &around));
        const pen_camera_desc camera = PEN_CAMERA_DESC_INIT;
        const pen_render_desc desc = {.struct_size = sizeof desc,
                                      .width = 8,
                                      .height = 8,
                                      .samples = 1,
                                      .view = with == DATA_VIEW ? PEN_VIEW_DEPTH : 0};
        warnings = 0;
        for (int frame = 0; frame < 2; frame++)
            assert_ok(pen_render(logged, scene, &camera, &desc, NULL, 0));
        require(warnings == (with == NOTHING || with == LIGHT_OFF), "case %d: %d", with, warnings);
        pen_scene_destroy(scene);
    }
    pen_renderer_destroy(logged);
    assert_exits(0, "no light", "penumbra render floor.gltf --env none --size 8x8 -o dark.png");
}

static void every_struct_has_an_initialiser(void **state) {
    (void)state;
    assert_runs(
        "header='%s/include/penumbra/penumbra.h'; "
        "for name in $(sed -n 's/^typedef struct \\(pen_[a-z_]*\\) {$/\\1/p' \"$header\"); do "
        "echo $name; grep -qi \"^#define ${name}_INIT \" \"$header\" || "
        "{ echo $name >&2; exit 1; }; done",
        TEST_SOURCE_DIR);
    assert_holds(last_run.out, "pen_render_desc");
}

static void every_listed_default_can_be_set(void **state) {
    (void)state;
    pen_option_info infos[64] = {PEN_OPTION_INFO_INIT};
    size_t count;
    assert_ok(pen_list_options(PEN_OPTIONS_STAGE, infos, 64, &count));
    assert_true(count > 30 && count <= 64);
    assert_true(!strcmp(infos[0].name, "size") && infos[0].kind == PEN_OPTION_SIZE);
    pen_stage *stage;
    assert_ok(pen_stage_create(NULL, &stage));
    for (const pen_option_info *info = infos; info < infos + count; info++) {
        assert_true(*info->help && *info->group);
        if (!*info->initial)
            continue;
        assert_string_equal(value_of(stage, info->name), info->initial);
        assert_ok(pen_stage_set(stage, info->name, info->initial));
    }
    pen_stage_destroy(stage);
}

static void numbers_keep_their_point_in_any_locale(void **state) {
    (void)state;
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8"))
        skip();
    pen_stage *stage = open_stage(NULL);
    assert_ok(pen_stage_set(stage, "eye", "0.5,1.25,3"));
    assert_string_equal(value_of(stage, "eye"), "0.5,1.25,3");
    pen_stage_destroy(stage);
    setlocale(LC_NUMERIC, "C");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_calls_give_the_commands_bytes),
        cmocka_unit_test(the_first_example_gives_them_too),
        cmocka_unit_test(options_scene_files_and_sequences_match_the_command),
        cmocka_unit_test(a_call_that_fails_changes_nothing),
        cmocka_unit_test(what_the_program_adds_is_framed_lit_and_kept),
        cmocka_unit_test(edits_by_id_give_the_flags_picture),
        cmocka_unit_test(a_picture_with_no_light_warns),
        cmocka_unit_test(every_struct_has_an_initialiser),
        cmocka_unit_test(every_listed_default_can_be_set),
        cmocka_unit_test(numbers_keep_their_point_in_any_locale),
    };
    return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}
