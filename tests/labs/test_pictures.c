/* The labs against their definition: other times, cameras and parameters, and each experiment. */
#include "testing.h"

#include "lab.h"
#include "lab_model.h"
#include "likeness.h"

enum { WIDTH = 192, HEIGHT = 108 };

static pen_renderer *renderer;
static lab *lights, *ggx;
static app_error error;
static uint8_t pixels[HEIGHT][WIDTH][4];
static const rgba_picture drawn = {WIDTH, HEIGHT, &pixels[0][0][0]};

static int start(void **state) {
    (void)state;
    pen_renderer_desc desc = {.struct_size = sizeof desc, .adapter = "software"};
    assert_ok(pen_renderer_create(&desc, &renderer));
    lights = lab_create(lab_find("lights", &error), &error);
    ggx = lab_create(lab_find("ggx", &error), &error);
    require(lab_start(lights, renderer, &error) && lab_start(ggx, renderer, &error), "%s",
            error.text);
    return 0;
}

static int stop(void **state) {
    (void)state;
    lab_destroy(lights);
    lab_destroy(ggx);
    pen_renderer_destroy(renderer);
    return 0;
}

static void set(lab *shown, const char *name, double value) {
    char text[64];
    snprintf(text, sizeof text, "%s=%.9g", name, value);
    require(lab_assign(shown, text, &error), "%s", error.text);
}

static void draw(lab *shown) {
    lab_frame frame;
    pen_image_desc image = {.struct_size = sizeof image,
                            .width = WIDTH,
                            .height = HEIGHT,
                            .pixels = pixels,
                            .pixels_size = sizeof pixels};
    require(lab_prepare(shown, (lab_size){WIDTH, HEIGHT}, &frame, &error), "%s", error.text);
    assert_ok(pen_render(renderer, frame.scene, &frame.camera, &frame.desc, &image, 1));
}

typedef void pixel_fn(const void *model, model_pixel pixel, uint8_t rgb[3]);

/* Compares every `step`th pixel each way. */
static void assert_agrees(rgba_picture picture, int step, pixel_fn *define, const void *model,
                          int levels, double share) {
    likeness sum = {0};
    for (int y = 0; y < picture.height; y += step)
        for (int x = 0; x < picture.width; x += step) {
            uint8_t rgb[3];
            define(model, (model_pixel){x, y, picture.width, picture.height}, rgb);
            likeness_add(&sum, picture_at(picture, x, y), rgb);
        }
    require(likeness_within(&sum, levels) >= share, "only %.2f%% of the pixels are within %d",
            100 * likeness_within(&sum, levels), levels);
}

static void assert_lights_show(const lights_model *model) {
    draw(lights);
    lights_model_pose(model);
    assert_agrees(drawn, 1, lights_model_pixel, model, 2, 0.995);
}

static void the_definition_gives_the_references(void **state) {
    (void)state;
    lights_model model = LIGHTS_MODEL_DEFAULTS;
    model.time = 2;
    lights_model_pose(&model);
    rgba_picture reference = picture_read_reference("lights-all");
    assert_agrees(reference, 7, lights_model_pixel, &model, 2, 0.998);
    free(reference.pixels);
    reference = picture_read_reference("ggx-default");
    assert_agrees(reference, 3, ggx_model_pixel, &(ggx_model){true, 0.35, 0, -35, 35, true, true},
                  0, 0.999);
    free(reference.pixels);
}

static void lights_at_other_times_and_from_other_places(void **state) {
    (void)state;
    static const char *const modes[] = {"mode=directional", "mode=point", "mode=spot", "mode=all"};
    uint64_t seed = 3;
    lab_reset(lights);
    for (int i = 0; i < 8; i++) {
        lights_model model = LIGHTS_MODEL_DEFAULTS;
        model.lights = i % 4 == 3 ? MODEL_ALL : 1 << i % 4;
        assert_true(lab_assign(lights, modes[i % 4], &error));
        set(lights, "time", model.time = (float)random_between(&seed, 0, 600));
        set(lights, "theta", model.theta = random_between(&seed, -7, 7));
        set(lights, "phi",
            model.phi = i == 3   ? 0.03
                        : i == 7 ? 1.52
                                 : random_between(&seed, 0.1, 1));
        set(lights, "radius", model.radius = i == 7 ? 16 : random_between(&seed, 4, 16));
        assert_lights_show(&model);
    }
}

static void ggx_with_other_parameters(void **state) {
    (void)state;
    static const char *const views[] = {"view=combined", "view=diffuse", "view=specular"};
    uint64_t seed = 4;
    for (int i = 0; i < 12; i++) {
        ggx_model model = {.diffuse = i % 3 != 2, .specular = i % 3 != 1};
        assert_true(lab_assign(ggx, views[i % 3], &error));
        set(ggx, "texture", model.texture = i % 2);
        set(ggx, "roughness", model.roughness = i ? random_between(&seed, 0.05, 1) : 0.05);
        set(ggx, "metallic", model.metallic = random_between(&seed, 0, 1));
        set(ggx, "azimuth", model.azimuth = random_between(&seed, -150, 150));
        set(ggx, "elevation", model.elevation = random_between(&seed, -90, 90));
        draw(ggx);
        assert_agrees(drawn, 1, ggx_model_pixel, &model, 1, 0.998);
    }
}

static void shadows_come_only_when_switched_on(void **state) {
    (void)state;
    lights_model model = LIGHTS_MODEL_DEFAULTS;
    lab_reset(lights);
    assert_lights_show(&model);
    set(lights, "shadows", model.shadows = true);
    assert_lights_show(&model);
}

static void the_ggx_lab_draws_only_after_a_change(void **state) {
    (void)state;
    lab_size size = {WIDTH, HEIGHT};
    lab_reset(ggx);
    draw(ggx);
    lab_advance(ggx, 1);
    lab_drag(ggx, 10, 10, 100);
    lab_wheel(ggx, 100);
    assert_false(lab_needs_redraw(ggx, size));
    set(ggx, "metallic", 0.5);
    assert_true(lab_needs_redraw(ggx, size));
    draw(ggx);
    lab_request_redraw(ggx);
    assert_true(lab_needs_redraw(ggx, size));

    lab_reset(lights);
    draw(lights);
    lab_advance(lights, 0.016);
    assert_true(lab_needs_redraw(lights, size));
}

/* ---- Experiments ---- */

static bool run_experiment(lab *shown, const char *title) {
    const lab_kind *kind = lab_get_kind(shown);
    size_t index = 0;
    while (index < kind->experiment_count && strcmp(kind->experiments[index].title, title) != 0)
        index++;
    require(index < kind->experiment_count, "there is no experiment \"%s\"", title);
    lab_reset(shown);
    return lab_run_experiment(shown, index, &error);
}

static lights_model begin_experiment(const char *title, int active) {
    require(run_experiment(lights, title), "%s", error.text);
    lights_model model = LIGHTS_MODEL_DEFAULTS;
    model.lights = active;
    return model;
}

static int count_pixels(int red, int green, int blue) {
    int count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const uint8_t *pixel = drawn.pixels + 4 * i;
        count += (red < 0 || pixel[0] == red) && (green < 0 || pixel[1] == green) &&
                 (blue < 0 || pixel[2] == blue);
    }
    return count;
}

static void falloff_experiments(void **state) {
    (void)state;
    lights_model model = begin_experiment("No falloff", MODEL_POINT);
    memcpy(model.point_falloff, (double[]){1, 0, 0}, sizeof model.point_falloff);
    assert_lights_show(&model);

    model = begin_experiment("Inverse-square falloff", MODEL_POINT);
    memcpy(model.point_falloff, (double[]){0.05, 0, 1}, sizeof model.point_falloff);
    model.time = 5.2;
    assert_lights_show(&model);
    assert_true(count_pixels(255, 255, -1) > 10); /* burnt out */
}

static void cone_experiments(void **state) {
    (void)state;
    lights_model model = begin_experiment("A hard rim", MODEL_SPOT);
    model.inner = 23.5;
    assert_lights_show(&model);

    model = begin_experiment("Swapped cone angles", MODEL_SPOT);
    model.inner = 24, model.outer = 15;
    assert_lights_show(&model);
    set(lights, "spot-inner", model.inner = 15);
    assert_lights_show(&model);
}

static void material_experiments(void **state) {
    (void)state;
    lights_model model = begin_experiment("Swapped gloss", MODEL_ALL);
    model.torus_shininess = 8, model.floor_shininess = 256;
    assert_lights_show(&model);

    model = begin_experiment("No diffuse map", MODEL_ALL);
    model.plain = true;
    assert_lights_show(&model);

    model = begin_experiment("One copy of the pattern", MODEL_ALL);
    model.floor_uv_scale = 1;
    assert_lights_show(&model);
}

/* From above, u runs to the right and v up the picture. The pixels lie in four of its squares. */
static void the_uv_test_image_shows_the_orientation(void **state) {
    (void)state;
    begin_experiment("A UV test image", MODEL_ALL);
    static const char *const from_above[] = {"mode=directional", "floor-uv-scale=1,1", "theta=0",
                                             "phi=1.52", "radius=16"};
    for (size_t i = 0; i < APP_COUNT_OF(from_above); i++)
        assert_true(lab_assign(lights, from_above[i], &error));
    draw(lights);
    const uint8_t *left = pixels[90][48], *right = pixels[90][144], *top_left = pixels[12][48];
    assert_true(right[0] > 2 * left[0] && right[0] > 2 * right[1]);
    assert_true(top_left[1] > 2 * left[1] && top_left[1] > 2 * top_left[0]);
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_false(run_experiment(lights, "Too many lights for the list"));
    assert_non_null(strstr(error.text, "3 lights are on, but the list has room for 2"));
    assert_false(run_experiment(lights, "A mistyped name"));
    assert_non_null(strstr(error.text, "\"point-Position\" (did you mean point-position?)"));
    assert_lights_show(&(lights_model)LIGHTS_MODEL_DEFAULTS);
}

static void the_point_light_can_be_held_in_place(void **state) {
    (void)state;
    lights_model model = LIGHTS_MODEL_DEFAULTS;
    model.lights = MODEL_POINT;
    lab_reset(lights);
    assert_true(lab_assign(lights, "mode=point", &error));
    assert_true(lab_assign(lights, "point-position=0,-0.2,0", &error));
    draw(lights);
    const uint8_t *marker = pixels[HEIGHT / 2][WIDTH / 2];
    assert_true(marker[0] == 255 && marker[2] == 56);
    assert_true(lab_assign(lights, "point-position=2.7,-0.35,0", &error));
    assert_lights_show(&model);
}

static void ggx_experiments_that_end_in_black(void **state) {
    (void)state;
    static const char *const titles[] = {"A metal's diffuse term", "Light from behind"};
    for (size_t i = 0; i < APP_COUNT_OF(titles); i++) {
        assert_true(run_experiment(ggx, titles[i]));
        draw(ggx);
        int disc = count_pixels(0, 0, 0);
        assert_int_equal(disc + count_pixels(6, 9, 11), WIDTH * HEIGHT);
        /* The sphere's angular radius has the tangent 1 / sqrt(8). */
        assert_near(disc, M_PI * pow(HEIGHT / 2.0 / sqrt(8) / tan(M_PI / 6), 2), 30);
    }
    for (size_t i = 0; i < lab_get_kind(ggx)->experiment_count; i++)
        assert_true(lab_run_experiment(ggx, i, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_definition_gives_the_references),
        cmocka_unit_test(lights_at_other_times_and_from_other_places),
        cmocka_unit_test(ggx_with_other_parameters),
        cmocka_unit_test(shadows_come_only_when_switched_on),
        cmocka_unit_test(the_ggx_lab_draws_only_after_a_change),
        cmocka_unit_test(falloff_experiments),
        cmocka_unit_test(cone_experiments),
        cmocka_unit_test(material_experiments),
        cmocka_unit_test(the_uv_test_image_shows_the_orientation),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(the_point_light_can_be_held_in_place),
        cmocka_unit_test(ggx_experiments_that_end_in_black),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
