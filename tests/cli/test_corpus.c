/* Public models, drawn by the command and checked against what their authors say they show. */
#include "driver.h"

enum { SIDE = 96, PIXELS = SIDE * SIDE };

/* Scene-linear RGBA, to be freed. */
static float *draw_linear(const char *model, const char *flags) {
    assert_runs(
        "penumbra render '%s' --size 96x96 --samples 1 --background transparent %s -o a.npy",
        outside_file(model), flags);
    return read_npy("a.npy", "<f4", "(96, 96, 4)", 4 * PIXELS);
}

/* The pixel that shows (x, y) in an orthographic view from +Z that is centred on the origin. */
static vector seen_at(const float *pixels, double height, double x, double y) {
    int column = (int)floor(SIDE * (0.5 + x / height)), row = (int)floor(SIDE * (0.5 - y / height));
    return from_floats(pixels + 4 * (row * SIDE + column));
}

static void assert_same_color(vector got, vector want, double share) {
    require(length(minus(got, want)) <= share * length(want), "%g,%g,%g is not %g,%g,%g", got.x,
            got.y, got.z, want.x, want.y, want.z);
}

static void colour_and_intensity_multiply(void **state) {
    (void)state;
    /* Pixels are 1/12 wide, so every lamp has the same place among them. */
    float *pixels = draw_linear("corpus/gltf/PointLightIntensityTest/PointLightIntensityTest.gltf",
                                "--env none --eye 0,0,9 --target 0,0,0 --ortho-height 8");
    double x = 0.3, y = 0.04;
    vector white = seen_at(pixels, 8, x, y - 2.5);
    assert_true(white.x > 0.1);
    assert_same_color(seen_at(pixels, 8, x - 2.25, y - 2.5), white, 0.005);
    assert_same_color(seen_at(pixels, 8, x + 2.25, y - 2.5), scaled(white, 0.5), 0.005);
    assert_same_color(seen_at(pixels, 8, x - 2.25, y), vec(white.x, 0, 0), 0.005);
    assert_same_color(seen_at(pixels, 8, x, y), vec(0, white.y, 0), 0.005);
    assert_same_color(seen_at(pixels, 8, x + 2.25, y), vec(0, 0, white.z), 0.005);
    free(pixels);
}

static void highlights_have_the_hue_of_the_sun(void **state) {
    (void)state;
    float *pixels = draw_linear("corpus/gltf/DirectionalLight/DirectionalLight.gltf",
                                "--env none --eye 0,0,2 --target 0,0,0 --ortho-height 1.8");
    for (int sphere = -1; sphere <= 1; sphere++) {
        vector highlight = seen_at(pixels, 1.8, 0.6 * sphere + 0.001, 0.001);
        assert_true(highlight.x > 0.05);
        assert_same_color(unit(highlight), unit(vec(0.9, 0.8, 0.1)), 0.02);
    }
    free(pixels);
}

static void each_row_of_encodings_looks_the_same(void **state) {
    (void)state;
    float *pixels = draw_linear("corpus/gltf/TextureEncodingTest/TextureEncodingTest.glb",
                                "--eye 0,0,9 --target 0,0,0 --ortho-height 16");
    for (int row = 0; row < 3; row++) {
        vector first = seen_at(pixels, 16, -2.7, 2.1 - 3 * row);
        assert_true(length(first) > 0.01);
        for (int column = 1; column < 4; column++)
            assert_same_color(seen_at(pixels, 16, -2.7 + 3 * column, 2.1 - 3 * row), first, 0.02);
    }
    free(pixels);
}

/* The share of the model's pixels in which one channel is well above another. */
static double share_with_more(int channel, int other) {
    const uint8_t *pixel = (const uint8_t *)last_run.out;
    int count = 0;
    for (int i = 0; i < PIXELS; i++, pixel += 4)
        count += pixel[3] >= 128 && pixel[channel] > 60 && pixel[channel] > 1.15 * pixel[other];
    return (double)count / find_outline(last_run.out, SIDE, SIDE).area;
}

static void draw_with_defaults(const char *model) {
    assert_runs("penumbra render '%s' --size 96x96 --samples 2 --background transparent -o -",
                outside_file(model));
    outline seen = find_outline(last_run.out, SIDE, SIDE);
    require(seen.left > 0 && seen.top > 0 && seen.right < SIDE - 1 && seen.bottom < SIDE - 1 &&
                fmax(seen.right - seen.left, seen.bottom - seen.top) > 0.75 * SIDE,
            "%s is badly framed", model);
    require(seen.brightness > 40 && seen.brightness < 220, "%s has brightness %g", model,
            seen.brightness);
}

static void models_show_their_own_lights_with_no_flags(void **state) {
    (void)state;
    enum { RED, GREEN, BLUE };
    draw_with_defaults("corpus/gltf/Lights/Lights.glb");
    assert_true(share_with_more(BLUE, RED) > 0.2);
    assert_true(share_with_more(GREEN, BLUE) > 0.01);
    draw_with_defaults("corpus/gltf/GeometryCameraLight/geometry-camera-light.glb");
    assert_true(share_with_more(BLUE, RED) > 0.05);
    /* Within the warm spot, the two add up to nearly white. */
    assert_true(share_with_more(BLUE, RED) < 0.8);
    draw_with_defaults("corpus/gltf/DirectionalLight/DirectionalLight.gltf");
    assert_true(share_with_more(RED, BLUE) > 0.4);
    draw_with_defaults("corpus/gltf/LightsPunctualLamp/LightsPunctualLamp.gltf");
    assert_true(share_with_more(RED, BLUE) > 0.1);
    draw_with_defaults("corpus/gltf/Suzanne/Suzanne.gltf");
    double golden = share_with_more(RED, BLUE);
    assert_true(golden > 0.003 && golden < 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colour_and_intensity_multiply),
        cmocka_unit_test(highlights_have_the_hue_of_the_sun),
        cmocka_unit_test(each_row_of_encodings_looks_the_same),
        cmocka_unit_test(models_show_their_own_lights_with_no_flags),
    };
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
