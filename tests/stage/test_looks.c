/* Exposure, hiding and colours, and how scene files of each version keep their look. */
#include "fixture.h"

#include <stdio.h>

/* From a scene file's text, with single quotes for double ones. */
static pen_stage *stage_of(const char *single_quoted) {
    char *text = strdup(single_quoted);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    put_text("scene.json", text);
    free(text);
    pen_stage *stage;
    assert_ok(pen_stage_create(NULL, &stage));
    assert_ok(pen_stage_set(stage, "size", "16x16"));
    assert_ok(pen_stage_add(stage, "scene.json"));
    return stage;
}

static pen_render_desc desc_of(pen_stage *stage) {
    pen_render_desc desc = {.struct_size = sizeof desc};
    assert_ok(pen_stage_prepare(stage, 0, NULL, &desc));
    return desc;
}

static pen_render_desc desc_from(const char *single_quoted) {
    pen_stage *stage = stage_of(single_quoted);
    pen_render_desc desc = desc_of(stage);
    pen_stage_destroy(stage);
    return desc;
}

static const uint8_t *draw(pen_stage *stage) {
    pen_image_desc image = PEN_IMAGE_DESC_INIT;
    assert_ok(pen_stage_render(stage, renderer, 0, &image, 1));
    return image.pixels;
}

static pen_scene_info info_from(pen_stage *stage) {
    pen_scene *scene;
    pen_scene_info info = PEN_SCENE_INFO_INIT;
    assert_ok(pen_stage_get_scene(stage, &scene));
    assert_ok(pen_scene_get_info(scene, &info));
    return info;
}

static double linear(uint8_t srgb) {
    return pow((srgb / 255.0 + 0.055) / 1.055, 2.4);
}

static void the_studio_shows_a_base_colour_as_itself(void **state) {
    (void)state;
    static const uint8_t colours[][3] = {
        {200, 90, 40}, {128, 128, 128}, {40, 40, 40}, {30, 70, 160}};
    for (size_t i = 0; i < sizeof colours / sizeof *colours; i++) {
        char text[400];
        snprintf(text, sizeof text,
                 "{'models': {'input': 'floor.gltf', 'rotation': [90, 0, 0], 'materials': "
                 "[{'base-color': '#%02x%02x%02x', "
                 "'custom-specular': false}]}, 'background': '#3366fF'}",
                 colours[i][0], colours[i][1], colours[i][2]);
        pen_stage *stage = stage_of(text);
        const uint8_t *pixels = draw(stage);
        assert_memory_equal(pixels, "\x33\x66\xff\xff", 4);
        /* The tone map takes off the 0.04 that gloss adds in even light; here it adds half that. */
        for (int channel = 0; channel < 3; channel++) {
            double base = linear(colours[i][channel]);
            assert_near(linear(pixels[(8 * 16 + 8) * 4 + channel]), base, 0.02 + 0.05 * base);
        }
        pen_stage_destroy(stage);
    }
}

static bool meters(const char *single_quoted) {
    return desc_from(single_quoted).flags & PEN_RENDER_AUTO_EXPOSURE;
}

static void only_a_picture_that_is_lit_otherwise_is_metered(void **state) {
    (void)state;
    assert_false(meters("{'models': 'floor.gltf'}"));
    assert_false(meters("{'models': 'stage.gltf', 'model-lights': false}"));
    assert_false(
        meters("{'models': {'input': 'stage.gltf', 'lights': [{'type': 'directional'}]}}"));
    assert_false(
        meters("{'models': {'input': 'stage.gltf', 'lights': [{'position': [1, 0, 1]}]}}"));
    assert_true(meters("{'models': 'stage.gltf'}"));
    assert_true(meters("{'models': 'floor.gltf', 'lights': 'spot'}"));
    assert_true(meters("{'models': 'floor.gltf', 'exposure': 'meter'}"));
    assert_true(meters("{'models': 'floor.gltf', 'env': 'none', 'ambient': 1}"));
    assert_true(meters("{'models': {'input': 'floor.gltf', 'materials': [{'emissive': 500}]}}"));
    assert_true(meters(
        "{'models': 'stage.gltf', 'model-lights': false, 'eye': [0, 0, 0], 'target': [0, 0, 1]}"));
    assert_near(desc_from("{'models': 'floor.gltf', 'env-intensity': 4}").exposure_ev,
                desc_from("{'models': 'floor.gltf'}").exposure_ev - 2, 1e-6);
}

static void parts_are_hidden_by_name_and_kind(void **state) {
    (void)state;
    put_text("wire.obj", "v 0 0 0\nv 0 9 0\nl 1 2\n");
    assert_runs("sed 's/\"name\":\"cube\",/&\"children\":[1],/; s/\\[0,1,2,3\\]/[0,2,3]/' "
                "stage.gltf > nested.gltf");
    pen_stage *stage =
        stage_of("{'models': ['stage.gltf', 'wire.obj'], 'hide': ['lines', 'slab']}");
    assert_true(info_from(stage).bounds_max[1] == 0.5f && info_from(stage).bounds_max[0] == 0.5f);
    assert_ok(pen_stage_set(stage, "hide", "red")); /* a material, in place of the file's list */
    assert_true(info_from(stage).triangle_count == 12 && info_from(stage).bounds_max[0] == 1.5f);
    assert_ok(pen_stage_set(stage, "hide", "grey"));
    assert_int_equal(info_from(stage).triangle_count, 0);
    assert_ok(pen_stage_set(stage, "hide", "slob"));
    assert_fails(pen_stage_prepare(stage, 0, NULL, NULL), PEN_ERROR_INVALID_ARGUMENT,
                 "\"slob\" (did you mean \"slab\"?)");
    assert_ok(pen_stage_set(stage, "hide", NULL));
    assert_int_equal(info_from(stage).triangle_count, 12);
    pen_stage_destroy(stage);
    stage = stage_of("{'models': 'nested.gltf', 'hide': 'cube'}");
    assert_int_equal(info_from(stage).triangle_count, 0);
    pen_stage_destroy(stage);
}

static void model_lights_off_is_as_if_it_had_none(void **state) {
    (void)state;
    pen_stage *off = stage_of("{'models': 'stage.gltf', 'samples': 1}");
    pen_stage *none =
        stage_of("{'models': {'input': 'stage.gltf', 'lights': [{'remove': true}]}, 'samples': 1}");
    assert_memory_not_equal(draw(off), draw(none), 1024);
    assert_ok(pen_stage_set(off, "model-lights", "off"));
    assert_memory_equal(draw(off), draw(none), 1024);
    pen_stage_destroy(off);
    pen_stage_destroy(none);
}

static void a_world_with_z_up_is_the_same_world_turned(void **state) {
    (void)state;
    static const char *const cases[] = {
        "'shadows': 'lights', 'env-rotation': 40, 'background': 'env'",
        "'shadows': 'lights', 'env': 'daylight', 'ground': true, 'framing': 'all'",
        "'shadows': 'lights', 'lights': 'rect size=1,3', 'ground': true, 'ground-y': -1",
        "'shadows': 'all', 'bounces': 0, 'ground': true"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pen_stage *stages[2];
        for (int z = 0; z < 2; z++) {
            char text[512];
            snprintf(text, sizeof text,
                     "{'models': {'input': 'stage.gltf', 'position': [0, %d, %d], 'rotation': [%d, "
                     "0, 0]}, "
                     "'world-up': '%c', 'model-lights': false, 'hide': 'slab', 'samples': 64, "
                     "'margin': 0.2, 'denoise': false, %s}",
                     3 * !z, 3 * z, 90 * z, "yz"[z], cases[i]);
            stages[z] = stage_of(text);
        }
        const uint8_t *y = draw(stages[0]), *z = draw(stages[1]);
        double difference = 0;
        for (int byte = 0; byte < 1024; byte++)
            difference += abs(y[byte] - z[byte]) / 768.0;
        require(difference < 1, "%s: a mean difference of %g levels", cases[i], difference);
        pen_stage_destroy(stages[0]);
        pen_stage_destroy(stages[1]);
    }
}

static void a_closed_room_with_no_light_is_not_black(void **state) {
    (void)state;
#define CORNERS                                                                                    \
    "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n"
#define WALLS "f 4 8 7 3\nf 5 6 2 1\nf 2 4 3 1\nf 6 8 4 2\nf 3 7 5 1\n"
    put_text("closed.obj", CORNERS WALLS "f 7 8 6 5\n");
    put_text("ajar.obj", CORNERS WALLS "f 7 8 6\n");
    const char *inside = "--samples 4 --size 8x8 --eye 0,0,0.5 --target 0,0,0 -o -";
    assert_exits(0, "closed room", "penumbra render closed.obj %s", inside);
    assert_true(find_outline(last_run.out, 8, 8).brightness > 100);
    assert_runs("penumbra render ajar.obj %s", inside);
    assert_null(strstr(last_run.err, "closed room"));
}

/* Its faces are wound both ways, so framing takes it for a stray piece and not for a dome. */
static void a_dome_in_the_subjects_mesh_does_not_black_it_out(void **state) {
    (void)state;
    FILE *obj = fopen("dome.obj", "w");
    assert_non_null(obj);
    for (int i = 0; i < 8; i++)
        fprintf(obj, "v %d %d %d\n", i & 1 ? 200 : -200, i & 2 ? 200 : -200, i & 4 ? 200 : -200);
    fputs("f 4 8 7 3\nf 5 6 2 1\nf 2 4 3 1\nf 2 4 8 6\nf 1 5 7 3\nf 5 6 8 7\nf", obj);
    enum { RIM = 64 }; /* the subject is a disc */
    for (int i = 0; i < RIM; i++)
        fprintf(obj, " %d", 9 + i);
    for (int i = 0; i < RIM; i++)
        fprintf(obj, "\nv %f %f 0", cos(2 * M_PI * i / RIM), sin(2 * M_PI * i / RIM));
    fclose(obj);
    assert_exits(0, "far from the main body", "penumbra render dome.obj --size 8x8 -o -");
    assert_true(find_outline(last_run.out, 8, 8).brightness > 100);
}

static void the_quality_flags_combine(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        uint32_t shadows, bounces;
    } cases[] = {{"'version': 2", PEN_SHADOWS_ALL, 32},
                 {"'samples': 1", PEN_SHADOWS_LIGHTS, 0},
                 {"'shadows': 'auto'", PEN_SHADOWS_ALL, 32},
                 {"'shadows': 'auto', 'samples': 2", PEN_SHADOWS_ALL, 32},
                 {"'shadows': 'auto', 'samples': 1", PEN_SHADOWS_LIGHTS, 0},
                 {"'shadows': 'auto', 'bounces': 0", PEN_SHADOWS_LIGHTS, 0},
                 {"'shadows': 'auto', 'samples': 1, 'bounces': 2", PEN_SHADOWS_ALL, 2},
                 {"'shadows': 'all', 'samples': 1", PEN_SHADOWS_ALL, 32},
                 {"'shadows': 'all', 'bounces': 0", PEN_SHADOWS_ALL, 0},
                 {"'shadows': 'lights'", PEN_SHADOWS_LIGHTS, 0},
                 {"'shadows': 'lights', 'bounces': 2", PEN_SHADOWS_LIGHTS, 2},
                 {"'shadows': 'off'", PEN_SHADOWS_OFF, 0},
                 {"'version': 1, 'samples': 4", PEN_SHADOWS_LIGHTS, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[256];
        snprintf(text, sizeof text, "{'models': [], %s}", cases[i].keys);
        const pen_render_desc desc = desc_from(text);
        require(desc.shadows == cases[i].shadows && desc.bounces == cases[i].bounces,
                "%s gives shadows %u and %u bounces", text, desc.shadows, desc.bounces);
    }
    const pen_render_desc library = PEN_RENDER_DESC_INIT,
                          command = desc_from("{'models': [], 'exposure': 'meter'}");
    assert_true(library.shadows == command.shadows && library.bounces == command.bounces &&
                library.samples == command.samples && library.flags == command.flags);
    assert_int_equal(desc_from("{'models': [], 'seed': 4000000000}").seed, 4000000000);
}

static void version_1_keeps_its_defaults(void **state) {
    (void)state;
    pen_render_desc old = desc_from("{'version': 1, 'models': 'floor.gltf'}");
    assert_true(old.shadows == PEN_SHADOWS_LIGHTS && !old.bounces &&
                old.flags & PEN_RENDER_AUTO_EXPOSURE);
    assert_true(meters("{'version': 1, 'models': 'floor.gltf', 'exposure': 'auto'}"));
    assert_int_equal(
        desc_from("{'version': 1, 'models': [], 'shadows': 'all', 'bounces': 5}").bounces, 5);
    pen_stage *stage = stage_of("{'version': 1, 'models': ['stage.gltf', {'input': 'floor.gltf', "
                                "'position': [900, 0, 0]}], 'shadows': 'all'}");
    pen_camera_desc camera = PEN_CAMERA_DESC_INIT;
    assert_ok(pen_stage_prepare(stage, 0, &camera, &old));
    assert_true(old.bounces == 3 && camera.target[0] > 300);
    assert_ok(pen_stage_set(stage, "shadows", "lights"));
    assert_int_equal(desc_of(stage).bounces, 0);
    pen_stage_destroy(stage);
}

static void a_saved_file_has_every_option_and_edit(void **state) {
    (void)state;
    pen_stage *stage = stage_of("{'version': 1, 'time': 0.5, 'hide': ['points', 'bulb'], 'models': "
                                "[{'input': 'stage.gltf', 'objects': "
                                "[{'name': 'cube', 'move': [0, 2, 0], 'rotation': [0, 0, 45]}, "
                                "{'index': 1, 'hidden': true}]}, "
                                "{'input': 'floor.gltf', 'hidden': true}]}");
    pen_scene_info info = info_from(stage);
    assert_int_equal(info.triangle_count, 12);
    /* The slide of 2 along X is turned with the cube. */
    assert_near(info.bounds_max[1], 2 + M_SQRT2 + M_SQRT1_2, 1e-5);
    assert_ok(pen_stage_save(stage, "saved.json"));
    pen_json saved = read_json("saved.json");
    assert_near(json_number(saved, "version"), 2, 0);
    assert_true(pen_json_equals(pen_json_get(saved, "shadows"), "lights") &&
                pen_json_equals(pen_json_get(saved, "tonemap"), "neutral"));
    assert_false(pen_json_exists(pen_json_get(saved, "adapter")));
    pen_stage *again;
    assert_ok(pen_stage_create(NULL, &again));
    assert_ok(pen_stage_add(again, "saved.json"));
    assert_memory_equal(draw(stage), draw(again), 1024);
    pen_stage_destroy(stage);
    pen_stage_destroy(again);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_studio_shows_a_base_colour_as_itself),
        cmocka_unit_test(only_a_picture_that_is_lit_otherwise_is_metered),
        cmocka_unit_test(parts_are_hidden_by_name_and_kind),
        cmocka_unit_test(model_lights_off_is_as_if_it_had_none),
        cmocka_unit_test(a_world_with_z_up_is_the_same_world_turned),
        cmocka_unit_test(a_closed_room_with_no_light_is_not_black),
        cmocka_unit_test(a_dome_in_the_subjects_mesh_does_not_black_it_out),
        cmocka_unit_test(the_quality_flags_combine),
        cmocka_unit_test(version_1_keeps_its_defaults),
        cmocka_unit_test(a_saved_file_has_every_option_and_edit),
    };
    return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}
