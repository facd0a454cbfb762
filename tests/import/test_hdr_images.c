/* Radiance files are written byte by byte from the format, and EXR files by OpenEXR. */
#include "exr_files.h"
#include "image_files.h"

#include <stdio.h>

static void assert_floats_are(size_t index, float r, float g, float b) {
    assert_int_equal(last_image->format, PEN_FORMAT_RGBA32F);
    assert_memory_equal((float *)last_image->pixels + 4 * index, ((float[]){r, g, b, 1}), 16);
}

static void radiance_flat_and_in_runs(void **state) {
    (void)state;
    static const char flat[] = "#?RGBE\r\n\r\n+Y 2 +X 1\r\n\x80\x40\x20\x81\x80\0\0\x84";
    assert_ok(load_image(BYTES(flat)));
    assert_floats_are(0, 8, 0, 0);
    assert_floats_are(1, 1, 0.5f, 0.25f);
    static const char runs[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\x08"
                               "\x86\x80\2\x40\x20\x88\x40\x88\0\x88\x82";
    assert_ok(load_image(BYTES(runs)));
    assert_floats_are(5, 2, 1, 0);
    assert_floats_are(7, 0.5f, 1, 0);
    assert_truncations_fail(BYTES(runs));
}

static void assert_near_rgb(size_t index, const float wanted[3], double tolerance) {
    for (size_t c = 0; c < 3; c++)
        assert_near(((float *)last_image->pixels)[4 * index + c], wanted[c], tolerance);
}

static void radiance_undoes_exposure_and_colour_correction(void **state) {
    (void)state;
    assert_ok(load_image(BYTES("#?RADIANCE\nEXPOSURE=  2.000000e+00\nEXPOSURE=0\nEXPOSURE=2\n"
                               "COLORCORR=1 2 0.5\n\tEXPOSURE=9\n\n-Y 1 +X 1\n\x80\x80\x80\x81")));
    assert_floats_are(0, 0.25f, 0.125f, 0.5f);
}

static void radiance_in_all_eight_orders(void **state) {
    (void)state;
    /* The picture is 1 2 3 above 4 5 6. */
    static const char *const cases[][2] = {{"-Y 2 +X 3", "123456"}, {"-Y 2 -X 3", "321654"},
                                           {"+Y 2 +X 3", "456123"}, {"+Y 2 -X 3", "654321"},
                                           {"+X 3 -Y 2", "142536"}, {"+X 3 +Y 2", "415263"},
                                           {"-X 3 -Y 2", "362514"}, {"-X 3 +Y 2", "635241"}};
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        char file[64], *out = file + sprintf(file, "#?RADIANCE\n\n%s\n", cases[i][0]);
        for (const char *digit = cases[i][1]; *digit; digit++)
            out = mempcpy(out, (uint8_t[]){(uint8_t)(*digit - '0'), 0, 0, 136}, 4);
        assert_ok(load_image(file, (size_t)(out - file)));
        assert_int_equal(last_image->width, 3);
        for (size_t pixel = 0; pixel < 6; pixel++)
            assert_floats_are(pixel, (float)pixel + 1, 0, 0);
    }
}

static void radiance_has_its_primaries(void **state) {
    (void)state;
    /* ITU-R BT.2407's matrix from Rec. 2020, times (1, 0.5, 0.25). */
    assert_ok(load_image(BYTES("#?RADIANCE\nPRIMARIES= .708 .292 .170 .797 .131 .046 .3127 .3290\n"
                               "\n-Y 1 +X 1\n\x80\x40\x20\x81")));
    assert_near_rgb(0, (float[]){1.3485f, 0.4398f, 0.2112f}, 0.001);
    /* D65 is (0.9505, 1, 1.089). */
    assert_ok(
        load_image(BYTES("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n\xbe\xc8\xda\x88")));
    assert_near_rgb(0, (float[]){200, 200, 200}, 0.5);
    assert_ok(
        load_image(BYTES("#?AUTOPANO\nPRIMARIES=0 0 0 0 0 0 0 0\n\n-Y 1 +X 1\n\x80\x40\x20\x81")));
    assert_floats_are(0, 1, 0.5f, 0.25f);
}

enum { WIDTH = 24, HEIGHT = 300, COUNT = WIDTH * HEIGHT, ZIP = 3, COMPRESSIONS = 10 };
#define RGB .channels = {"R", "G", "B"}

static float ramps[COUNT][4];

static pen_result load_exr(exr_form form) {
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            memcpy(ramps[y * WIDTH + x], (float[]){1 + (float)x / 64, 1 + (float)y / 512, 0.5f, 1},
                   16);
    form.width = WIDTH;
    form.height = HEIGHT;
    write_exr(scratch_file("a.exr"), &form, ramps[0]);
    return load_image_file(scratch_file("a.exr"));
}

static void assert_exr_has_the_ramps(exr_form form, double tolerance) {
    assert_ok(load_exr(form));
    assert_true(last_image->width == WIDTH && last_image->height == HEIGHT);
    for (size_t i = 0; i < COUNT; i++)
        assert_near_rgb(i, ramps[i], tolerance);
}

static void exr_in_every_compression_and_order(void **state) {
    (void)state;
    for (int compression = 0; compression < COMPRESSIONS; compression++)
        for (int kind = 0; kind < 4; kind++)
            assert_exr_has_the_ramps(
                (exr_form){RGB, .compression = compression, .corner = compression % 3 * 7 - 7,
                           .bottom_first = kind & 1, .tile_side = kind & 2 ? 20 : 0},
                compression > 5 /* B44 and DWA lose some */ ? 0.02 : 0);
    assert_exr_has_the_ramps((exr_form){RGB, .as_floats = true}, 0);
}

static void exr_with_other_channels(void **state) {
    (void)state;
    assert_exr_has_the_ramps((exr_form){.as_chroma = true, .compression = ZIP}, 0.02);
    assert_exr_has_the_ramps(
        (exr_form){.channels = {"View.Combined.R", "View.Combined.G", "View.Combined.B", "Mist.Z"}},
        0);
    assert_ok(load_exr((exr_form){.channels = {"Y"}}));
    assert_floats_are(16, 1.25f, 1.25f, 1.25f);
    assert_fails(load_exr((exr_form){.channels = {"u", "v"}}), PEN_ERROR_UNSUPPORTED,
                 "no channels R, G and B");
}

static void exr_has_its_primaries(void **state) {
    (void)state;
    static const float acescg[] = {0.713f, 0.293f, 0.165f,   0.830f,
                                   0.128f, 0.044f, 0.32168f, 0.33767f};
    static const float rec709[] = {0.64f, 0.33f, 0.3f, 0.6f, 0.15f, 0.06f, 0.3127f, 0.329f};
    static const float pixels[] = {1, 1, 1, 1, 1, 0.5f, 0.25f, 1, 1, 0, 0, 1};
    write_exr(scratch_file("a.exr"), &(exr_form){3, 1, RGB, .chromaticities = acescg}, pixels);
    assert_ok(load_image_file(scratch_file("a.exr")));
    /* ACES's own matrix has the rows (1.7051 -0.6218 -0.0833), (-0.1303 1.1408 -0.0105) and
     * (-0.0240 -0.1290 1.1530). */
    assert_near_rgb(0, (float[]){1, 1, 1}, 0.001);
    assert_near_rgb(1, (float[]){1.3734f, 0.4375f, 0.1998f}, 0.001);
    assert_near_rgb(2, (float[]){1.7051f, 0, 0}, 0.001);
    assert_exr_has_the_ramps((exr_form){RGB, .chromaticities = rec709}, 0);
}

static void exr_of_halves_with_an_overflowed_sun(void **state) {
    (void)state;
    const float rgba[] = {1, 0.5f, 0.25f, 1, INFINITY, NAN, 2, 1};
    write_exr(scratch_file("a.exr"), &(exr_form){2, 1, RGB, .compression = ZIP}, rgba);
    size_t size;
    uint8_t *exr = get_bytes(scratch_file("a.exr"), &size);
    assert_ok(load_image(exr, size));
    assert_floats_are(0, 1, 0.5f, 0.25f);
    assert_floats_are(1, 65504, 0, 2);
    assert_truncations_fail(exr, size);
    free(exr);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(radiance_flat_and_in_runs),
        cmocka_unit_test(radiance_undoes_exposure_and_colour_correction),
        cmocka_unit_test(radiance_in_all_eight_orders),
        cmocka_unit_test(radiance_has_its_primaries),
        cmocka_unit_test(exr_in_every_compression_and_order),
        cmocka_unit_test(exr_with_other_channels),
        cmocka_unit_test(exr_has_its_primaries),
        cmocka_unit_test(exr_of_halves_with_an_overflowed_sun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
