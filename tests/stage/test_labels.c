/* One id for each placed model, with its pose, boxes and pixels. */
#include "driver.h"

#include <spng.h>

/* Seen from +Z at 10 pixels to a unit, with the origin at pixel (50, 20). Each model is a cube of
 * side 1 on a slab. The second is turned and doubled, and the third is out of sight. */
static const char SCENE[] =
    "{\"models\": [{\"input\": \"stage.gltf\", \"position\": [-3, 0, 0]},"
    "  {\"input\": \"stage.gltf\", \"position\": [2, 0, 0], \"rotation\": [0, 90, 0], \"scale\": "
    "2},"
    "  {\"input\": \"stage.gltf\", \"position\": [0, 9, 0], \"rotation\": [0, 45, 0]}],"
    " \"hide\": \"slab\", \"size\": [100, 40], \"eye\": [0, 0, 9], \"target\": [0, 0, 0],"
    " \"ortho-height\": 4, \"samples\": 1}";

static int set_up(void **state) {
    return enter_scratch(state) || !put_text("three.json", SCENE);
}

/* Of an array, or of an array of arrays. Returns how many it compared. */
static size_t assert_numbers(pen_json array, const double *wanted) {
    size_t count = 0;
    PEN_JSON_EACH (item, array) {
        if (pen_json_type_of(item) == PEN_JSON_NUMBER)
            assert_near(pen_json_double(item), wanted[count], 1e-5);
        count +=
            pen_json_type_of(item) == PEN_JSON_NUMBER ? 1 : assert_numbers(item, wanted + count);
    }
    return count;
}

#define assert_member(object, key, ...)                                                            \
    assert_int_equal(assert_numbers(pen_json_get(object, key), (double[]){__VA_ARGS__}),           \
                     sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static void copies_of_a_model_have_an_id_each(void **state) {
    (void)state;
    assert_runs("penumbra render three.json --objects objects.npy --camera-json with.json");
    uint32_t *ids = read_npy("objects.npy", "<u4", "(40, 100)", 4000);
    for (int i = 0; i < 4000; i++) {
        const int x = i % 100, y = i / 100;
        assert_int_equal(ids[i], x >= 15 && x < 25 && y >= 15 && y < 25   ? 1
                                 : x >= 60 && x < 80 && y >= 10 && y < 30 ? 2
                                                                          : 0);
    }
    free(ids);

    pen_json objects = pen_json_get(read_json("with.json"), "objects");
    pen_json first = pen_json_get(objects, "1"), second = pen_json_get(objects, "2"),
             third = pen_json_get(objects, "3");
    assert_int_equal(pen_json_count(objects), 3);
    assert_true(pen_json_equals(pen_json_get(first, "name"), "stage.gltf"));
    assert_true(json_number(first, "pixel_count") == 100 &&
                json_number(second, "pixel_count") == 400);
    assert_member(first, "box_2d", 15, 15, 10, 10);
    assert_member(second, "box_2d", 60, 10, 20, 20);
    assert_member(second, "ids", 3, 4);
    assert_member(second, "world_from_object", 0, 0, 2, 2, 0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 0, 1);
    assert_member(second, "bounds", 1, -1, -1, 3, 1, 1);
    assert_member(second, "corners", 1, -1, 1, 1, -1, -1, 1, 1, 1, 1, 1, -1, 3, -1, 1, 3, -1, -1, 3,
                  1, 1, 3, 1, -1);
    assert_member(third, "box_3d", -0.5, -0.5, -0.5, 0.5, 0.5, 0.5);
    assert_member(third, "bounds", -M_SQRT1_2, 8.5, -M_SQRT1_2, M_SQRT1_2, 9.5, M_SQRT1_2);
    assert_true(json_number(third, "pixel_count") == 0);
    assert_int_equal(pen_json_type_of(pen_json_get(third, "box_2d")), PEN_JSON_NULL);
}

/* The samples of a 16-bit grey PNG of the scene's size. Free them. */
static uint16_t *read_png16(const char *path) {
    size_t size;
    uint8_t *file = get_bytes(path, &size);
    uint16_t *samples = calloc(4000, sizeof *samples);
    struct spng_ihdr header;
    spng_ctx *decoder = spng_ctx_new(0);
    assert_int_equal(spng_set_png_buffer(decoder, file, size), 0);
    assert_int_equal(spng_get_ihdr(decoder, &header), 0);
    assert_true(header.bit_depth == 16 && header.color_type == SPNG_COLOR_TYPE_GRAYSCALE);
    assert_int_equal(spng_decode_image(decoder, samples, 4000 * sizeof *samples, SPNG_FMT_PNG, 0),
                     0);
    spng_ctx_free(decoder);
    free(file);
    return samples;
}

static void depth_and_masks_go_to_png(void **state) {
    (void)state;
    assert_runs("penumbra render three.json --depth d.png --objects o.png --ids i.png");
    uint16_t *depth = read_png16("d.png"), *objects = read_png16("o.png"),
             *ids = read_png16("i.png");
    assert_true(depth[0] == 0 && depth[2020] == 8500 && depth[2070] == 8000);
    assert_true(objects[0] == 0 && objects[2020] == 1 && objects[2070] == 2 && ids[2070] == 3);
    free(depth);
    free(objects);
    free(ids);
    assert_null(strstr(last_run.err, "warning"));
    assert_exits(0, "farther than 65.535", "penumbra render three.json --eye 0,0,99 --depth d.png");
}

static void the_json_needs_no_mask_and_is_the_same_from_c(void **state) {
    (void)state;
    assert_runs("penumbra render three.json --objects objects.npy --camera-json with.json && "
                "penumbra render three.json -o a.png --camera-json without.json");
    assert_same_files("with.json", "without.json");
    pen_stage *stage;
    const char *json;
    assert_ok(pen_stage_create(NULL, &stage));
    assert_ok(pen_stage_add(stage, "three.json"));
    assert_fails(pen_stage_get_camera_json(stage, NULL, &json), PEN_ERROR_INVALID_ARGUMENT,
                 "drawn nothing");
    assert_ok(pen_stage_render(stage, NULL, 0, NULL, 0));
    assert_ok(pen_stage_get_camera_json(stage, NULL, &json));
    put_text("library.json", json);
    assert_same_files("with.json", "library.json");
    pen_stage_destroy(stage);
}

static void an_instance_of_no_model_is_an_object_too(void **state) {
    (void)state;
    pen_stage *stage;
    pen_scene *scene;
    assert_ok(pen_stage_create(NULL, &stage));
    assert_ok(pen_stage_get_scene(stage, &scene));
    pen_shape_desc square = PEN_SHAPE_DESC_INIT;
    pen_instance_desc instance = {.struct_size = sizeof instance,
                                  .transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 5, 1}};
    pen_instance_id id;
    assert_ok(pen_scene_add_shape(scene, &square, &instance.mesh));
    assert_ok(pen_scene_add_instances(scene, &instance, 1, &id));
    assert_ok(pen_stage_add(stage, "three.json"));
    pen_image_desc image = {
        .struct_size = sizeof image, .content = PEN_CONTENT_OBJECT, .format = PEN_FORMAT_R32U};
    assert_ok(pen_stage_render(stage, NULL, 0, &image, 1));

    pen_label labels[4] = {PEN_LABEL_INIT};
    size_t count;
    assert_ok(pen_scene_get_labels(scene, &image, labels, 4, &count));
    assert_int_equal(count, 4);
    assert_true(labels[3].id == 4 && labels[3].instance.value == id.value &&
                !labels[3].model.value);
    assert_memory_equal(labels[3].rect, ((uint32_t[]){55, 15, 10, 10}), sizeof labels[3].rect);
    assert_true(labels[3].bounds_min[0] == 0.5 && labels[3].box_min[0] == -0.5);
    assert_int_equal(labels[1].pixel_count, 400 - 50); /* the square hides some of it */

    assert_ok(pen_scene_remove_instances(scene, &id, 1));
    assert_fails(pen_scene_get_labels(scene, &image, labels, 4, &count), PEN_ERROR_INVALID_ARGUMENT,
                 "holds the id 4");
    pen_stage_destroy(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_of_a_model_have_an_id_each),
        cmocka_unit_test(depth_and_masks_go_to_png),
        cmocka_unit_test(the_json_needs_no_mask_and_is_the_same_from_c),
        cmocka_unit_test(an_instance_of_no_model_is_an_object_too),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
