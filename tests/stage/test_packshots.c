/* A product on white, or cut out, with its contact shadow. */
#include "base/array.h"
#include "driver.h"

#include <stdio.h>

enum { SIDE = 64, PIXELS = SIDE * SIDE };

typedef struct shot {
    uint8_t at[SIDE][SIDE][4];
} shot;

/* stage.gltf's cube alone, with these keys in its material. */
static shot cube_with(const char *material, const char *flags) {
    char text[512];
    snprintf(text, sizeof text,
             "{\"models\": {\"input\": \"stage.gltf\", \"materials\": [{%s}]}, \"hide\": \"slab\", "
             "\"model-lights\": false}",
             material);
    put_text("cube.json", text);
    assert_runs("penumbra render cube.json --size 64x64 --samples 8 %s -o -", flags);
    shot taken;
    assert_int_equal(last_run.out_size, sizeof taken);
    memcpy(&taken, last_run.out, sizeof taken);
    return taken;
}

static const char BLUE[] = "\"base-color\": \"blue\"";
static const char GLASS[] = "\"base-color\": 1, \"transmission\": 1, \"roughness\": 0";

static bool is_ground(const uint8_t pixel[4]) {
    return pixel[0] == pixel[2];
}

static void the_shadow_is_dark_at_the_feet_and_gone_before_the_edge(void **state) {
    (void)state;
    const shot taken = cube_with(BLUE, "--ground --background white");
    int darkest = 255;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const uint8_t *pixel = taken.at[y][x];
            const int inset = PEN_MIN(PEN_MIN(x, SIDE - 1 - x), PEN_MIN(y, SIDE - 1 - y));
            require(pixel[0] >= (inset < 1   ? 255
                                 : inset < 3 ? 250
                                             : 0),
                    "%d at %d,%d", pixel[0], x, y);
            darkest = is_ground(pixel) ? PEN_MIN(darkest, pixel[0]) : darkest;
        }
    require(darkest < 200, "the shadow is nowhere darker than %d", darkest);
}

static void a_stray_piece_changes_nothing_of_the_shadow(void **state) {
    (void)state;
    const shot alone = cube_with(BLUE, "--ground --background white");
    put_text("crumb.obj", "v 900 0 0\nv 900.01 0 0\nv 900 0.01 0\nf 1 2 3\n");
    const shot beside = cube_with(BLUE, "--ground --background white crumb.obj");
    double difference = 0;
    for (int i = 0; i < PIXELS; i++)
        difference += abs(alone.at[i / SIDE][i % SIDE][0] - beside.at[i / SIDE][i % SIDE][0]);
    assert_near(difference / PIXELS, 0, 0.5);
}

static void a_long_shadow_fades_before_the_edge(void **state) {
    (void)state;
    const shot taken = cube_with(BLUE, "--ground --background white --orbit 0,60 --margin 0.35 "
                                       "--env none --light 'directional direction=1,-0.2,0'");
    const uint8_t(*row)[4] = taken.at[SIDE / 2 + 4];
    assert_true(is_ground(row[48]) && row[48][0] < 128);
    assert_true(row[SIDE - 5][0] > 200);
    assert_int_equal(row[SIDE - 1][0], 255);
}

static void a_cut_out_over_white_is_the_picture_on_white(void **state) {
    (void)state;
    for (const char *const *material = (const char *[]){BLUE, GLASS, NULL}; *material; material++) {
        const shot white = cube_with(*material, "--ground --background white"),
                   cut = cube_with(*material, "--ground --background transparent");
        assert_int_equal(cut.at[0][0][3], 0);
        for (int i = 0; i < PIXELS * 3; i++) {
            const int y = i / 3 / SIDE, x = i / 3 % SIDE, channel = i % 3;
            const double alpha = cut.at[y][x][3] / 255.0;
            assert_near(cut.at[y][x][channel] * alpha + 255 * (1 - alpha), white.at[y][x][channel],
                        2);
        }
    }
}

static void clear_glass_stays_see_through_in_a_cut_out(void **state) {
    (void)state;
    assert_int_equal(cube_with(BLUE, "--background transparent").at[SIDE / 2][SIDE / 2][3], 255);
    assert_in_range(cube_with(GLASS, "--background transparent").at[SIDE / 2][SIDE / 2][3], 1, 100);
    assert_in_range(cube_with(GLASS, "--background transparent --ground").at[SIDE / 3][SIDE / 2][3],
                    1, 128);
}

static void black_stays_black_and_white_white(void **state) {
    (void)state;
    assert_in_range(cube_with("\"base-color\": 0.01", "").at[SIDE / 2][SIDE / 2][1], 5, 50);
    assert_in_range(cube_with("\"base-color\": 0.9", "").at[SIDE / 2][SIDE / 2][1], 225, 250);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shadow_is_dark_at_the_feet_and_gone_before_the_edge),
        cmocka_unit_test(a_stray_piece_changes_nothing_of_the_shadow),
        cmocka_unit_test(a_long_shadow_fades_before_the_edge),
        cmocka_unit_test(a_cut_out_over_white_is_the_picture_on_white),
        cmocka_unit_test(clear_glass_stays_see_through_in_a_cut_out),
        cmocka_unit_test(black_stays_black_and_white_white),
    };
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
