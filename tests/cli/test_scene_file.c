/* Scene files: reading, saving what was edited, and drawing them again. */
#include "driver.h"
#include "scenes.h"
#include "showcase_stage.h"

#include <stage.h>

static app_error error;

#define assert_done(call) require(call, "%s", error.text)

static stage *open_stage(const char *path, const char *flag, render_options *options) {
    setup wanted;
    setup_init(&wanted);
    if (flag)
        assert_done(params_assign(&option_params, &wanted.options, &wanted.given, flag, &error));
    stage *shown = showcase_stage_create(NULL, &error);
    assert_done(setup_add_input(&wanted, path, &error) &&
                stage_load(shown, &wanted, options, &error));
    setup_free(&wanted);
    return shown;
}

static pen_light_desc light_at(const stage *shown, size_t index, pen_light_id *id) {
    pen_light_id ids[8];
    pen_light_desc light = {.struct_size = sizeof light};
    assert_ok(pen_scene_list_lights(stage_scene(shown), ids, 8));
    assert_ok(pen_scene_get_light(stage_scene(shown), ids[index], &light));
    if (id)
        *id = ids[index];
    return light;
}

static void faults_are_named_with_their_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{\n\"sise\": 1}", "bad.json:2:1: unknown key \"sise\" (did you mean \"size\"?)"},
        {"{\"modles\": []}", "did you mean \"models\""},
        {"{\"models\": [\n\n{\"postion\": 1}]}", ":3:2: unknown key \"postion\""},
        {"{\"lights\": [{\"type\": \"spot\", \"Outer\": 1}]}", "did you mean \"outer\""},
        {"{\"lights\": [{\"intensity\": 1}]}", "needs a type"},
        {"{\"fov\": [1,\n]}", "bad.json:2:1: not valid JSON"},
        {"{\"fov\": null}", "fov: expected auto|DEG, not null"},
        {"{\"version\": 3, \"novelty\": 1}", "needs a later Penumbra"},
        {"{\"output\": \"a.png\"}", "give -o"},
        {"{\"models\": [\"bad.json\"]}", "cannot be a model"},
        {"{\"asset\": {}}", "name it .gltf"},
        {"[]", "must be an object"},
        {"{\"models\": [{\"input\": \"stage.gltf\", \"materials\": [{\"name\": \"rde\"}]}]}",
         "stage.gltf has no material \"rde\" (did you mean \"red\"?)"},
        {"{\"models\": [{\"input\": \"stage.gltf\", \"lights\": [{\"index\": 1}]}]}",
         "no light 1; it has 1"},
    };
    for (size_t i = 0; i < APP_COUNT_OF(cases); i++) {
        put_text("bad.json", cases[i][0]);
        assert_exits(1, cases[i][1], "penumbra info bad.json");
    }
}

/* What version 1 means is fixed: this file must read the same in every later release. */
static const char version_1[] =
    "{\"version\": 1, \"comment\": \"é\",\n"
    " \"models\": [{\"input\": \"..\\\\stage.gltf\", \"position\": [10, 0, 0],\n"
    "   \"rotation\": [0, 90, 0], \"scale\": 2, \"lights\": [{\"name\": \"bulb\", \"range\": 9}],\n"
    "   \"materials\": [{\"name\": \"red\", \"roughness\": 0.25}]}],\n"
    " \"lights\": [\"directional intensity=2\", {\"type\": \"spot\", \"outer\": 30}],\n"
    " \"size\": \"64x32\", \"eye\": [1, 2, 3], \"target\": \"0,1,0\", \"shadows\": false}\n";

static void files_are_read_as_editors_save_them(void **state) {
    (void)state;
    static const char *const savers[] = {"cat", "sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/'",
                                         "iconv -f UTF-8 -t UTF-16"};
    put_text("sets/clean.json", version_1);
    for (size_t i = 0; i < APP_COUNT_OF(savers); i++) {
        assert_runs("%s < sets/clean.json > sets/SAVED.JSON", savers[i]);
        render_options options;
        stage *shown = open_stage("sets/SAVED.JSON", NULL, &options);
        pen_light_desc bulb = light_at(shown, 0, NULL);
        assert_near(length(minus(from_floats(bulb.position), vec(14, 6, -2))), 0, 1e-5);
        assert_near(bulb.range, 9, 0);
        assert_near(bulb.intensity, 40, 0);
        assert_near(light_at(shown, 1, NULL).intensity, 2, 0);
        assert_near(light_at(shown, 2, NULL).outer_angle, M_PI / 6, 1e-7);
        assert_int_equal(options.size[1], 32);
        assert_int_equal(options.shadows, OPTION_SHADOWS_OFF);
        assert_near(options.target[1], 1, 0);
        stage_destroy(shown);
    }
}

static void flags_win_over_the_file(void **state) {
    (void)state;
    put_text("sets/clean.json", version_1);
    render_options options;
    stage *shown = open_stage("sets/clean.json", "orbit=90,0", &options);
    pen_camera_desc camera;
    assert_done(stage_get_camera(shown, &options, &camera, &error));
    vector back = unit(minus(from_floats(camera.eye), from_floats(camera.target)));
    assert_near(back.x, 1, 1e-6);
    assert_int_equal(options.size[0], 64);
    stage_destroy(shown);
}

static void edit_as_a_viewer_would(stage *shown) {
    pen_scene *scene = stage_scene(shown);
    pen_light_id id;
    pen_light_desc bulb = light_at(shown, 0, &id);
    bulb.color[1] = 0.3f, bulb.position[0] = -1.2345678f;
    assert_ok(pen_scene_set_light(scene, id, &bulb));
    light_at(shown, 1, &id);
    assert_ok(pen_scene_remove_lights(scene, &id, 1));
    add_light(scene, spot_light(vec(2, 3, 1), vec(0.1, 0, 0), 77, 0.1234567, 0.4321));
    pen_light_desc sun = sun_light(vec(1, -2, -1), 0.7);
    sun.radius = 0.0123f, sun.flags = 0;
    add_light(scene, sun);

    pen_material_id material;
    pen_material_desc desc = {.struct_size = sizeof desc};
    assert_ok(pen_scene_list_materials(scene, &material, 1));
    assert_ok(pen_scene_get_material(scene, material, &desc));
    desc.roughness = 0.31f, desc.base_color[1] = 0.6f;
    assert_ok(pen_scene_set_material(scene, material, &desc));
}

static void a_saved_scene_draws_identically(void **state) {
    (void)state;
    put_text("two.json", "{\"models\": [\"stage.gltf\", {\"input\": \"stage.gltf\", "
                         "\"position\": [0, 0, -3], \"rotation\": [0, 33, 0]}], \"samples\": 2}");
    render_options options;
    stage *shown = open_stage("two.json", "size=40x24", &options);
    edit_as_a_viewer_would(shown);
    assert_done(params_assign(&option_params, &options, NULL, "time=0.25", &error) &&
                params_assign(&option_params, &options, NULL, "env-rotation=12.3", &error) &&
                stage_apply(shown, &options, &error));
    /* The animation dims the bulb, and leaves the edits to it. */
    assert_near(light_at(shown, 0, NULL).intensity, 32.5, 1e-4);
    assert_near(light_at(shown, 0, NULL).position[0], -1.2345678f, 0);
    pen_camera_desc camera = camera_at(vec(3.1, 2.7, 4.3), vec(0.1, -0.2, -1));
    options_set_camera(&options, &camera);
    assert_runs("mkdir -p saved/deep");
    assert_done(stage_save(shown, &options, "saved/deep/scene.json", &error));

    uint8_t pixels[40 * 24 * 4];
    pen_image_desc image = {.struct_size = sizeof image,
                            .width = 40,
                            .height = 24,
                            .pixels = pixels,
                            .pixels_size = sizeof pixels};
    pen_render_desc desc = stage_render_desc(shown, &options);
    pen_renderer *renderer;
    assert_ok(pen_renderer_create(NULL, &renderer));
    assert_ok(pen_render(renderer, stage_scene(shown), &camera, &desc, &image, 1));
    pen_renderer_destroy(renderer);
    stage_destroy(shown);

    assert_runs("grep '\"../../stage.gltf\"' saved/deep/scene.json");
    assert_runs("cd saved && penumbra render deep/scene.json -o -");
    assert_int_equal(last_run.out_size, sizeof pixels);
    assert_memory_equal(last_run.out, pixels, sizeof pixels);

    shown = open_stage("saved/deep/scene.json", NULL, &options);
    assert_done(stage_save(shown, &options, "saved/deep/again.json", &error));
    stage_destroy(shown);
    assert_runs("diff saved/deep/scene.json saved/deep/again.json >&2");
}

static void the_showcase_keeps_its_look_under_a_file(void **state) {
    (void)state;
    put_text("show.json", "{\"showcase-lights\": 20, \"tonemap\": \"agx\"}");
    render_options options, again;
    stage *shown = open_stage("show.json", NULL, &options);
    assert_string_equal(options.env, "sky");
    assert_int_equal(options.tonemap, PEN_TONEMAP_AGX);
    options.showcase_lights = 30;
    options.exposure_auto = 1;
    assert_done(stage_apply(shown, &options, &error) &&
                stage_save(shown, &options, "shown.json", &error));
    assert_false(pen_json_exists(pen_json_get(read_json("shown.json"), "lights")));
    stage *reopened = open_stage("shown.json", NULL, &again);
    assert_int_equal(params_compare(&option_params, &options, &again), 0);
    assert_int_equal(info_of(stage_scene(reopened)).light_count,
                     info_of(stage_scene(shown)).light_count);
    stage_destroy(shown);
    stage_destroy(reopened);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_are_named_with_their_line),
        cmocka_unit_test(files_are_read_as_editors_save_them),
        cmocka_unit_test(flags_win_over_the_file),
        cmocka_unit_test(a_saved_scene_draws_identically),
        cmocka_unit_test(the_showcase_keeps_its_look_under_a_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
