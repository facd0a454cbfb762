#include "testing.h"

#include "scene/light_profile.h"

#include <stdio.h>

#define HEAD "IESNA:LM-63-2002\n[TEST] TILT=NONE is no line's start here\nTILT=NONE\n"
/* 100 cd every way. */
#define BALL "1 -1 1 2 1 1 2 0 0 0\n1 1 9\n0 180\n0\n100 100\n"

static pen_scene *scene;
static pen_profile_id id;

static int open_scene(void **state) {
    (void)state;
    return (int)pen_scene_create(&scene);
}

static int close_scene(void **state) {
    (void)state;
    pen_scene_destroy(scene);
    return 0;
}

static pen_result load(const char *text) {
    const pen_load_desc strict = {.struct_size = sizeof strict, .flags = PEN_LOAD_STRICT};
    return pen_scene_load_profile_memory(scene, text, strlen(text), "lamp.ies", &strict, &id);
}

/* Of the latest profile, at degrees that lie on its grid. */
static float candelas(double polar, double azimuth) {
    const pen_profile *profile = pen_pool_find(&scene->profiles, id.value);
    return profile->candelas[lround(polar / 180 * (profile->rows - 1)) * profile->columns +
                             lround(azimuth / 360 * profile->columns) % profile->columns];
}

static float lumens(void) {
    pen_light_desc light = PEN_LIGHT_DESC_INIT;
    light.profile = id;
    float flux;
    assert_ok(pen_scene_convert_light_intensity(scene, &light, PEN_UNIT_LUMENS, &flux));
    return flux;
}

static void files_as_people_save_them_give_the_same_light(void **state) {
    (void)state;
    static const char *const files[] = {
        HEAD BALL,
        "\xef\xbb\xbfIESNA:LM-63-1995\r\n[MANUFAC] B\xe4r\r\n\r\n tilt = none \r\n" BALL "\x1a",
        "IES:LM-63-2019\rTILT=NONE\r1\r-1\r1\r2\r1\r1\r2\r0\r0\r0\r1\r1.11\r9\r0\r180\r0\r100\r100",
        "free text of 1986\nTILT=NONE\n1 1000 2 2 1 1 1 0 0 0 0.5 0.5 9 0 180 0 2e2 200 END",
        "TILT=NONE\n" BALL,
        HEAD "1,-1,1.0,2,1,1,2,0,0,0\n1,1,9\n0,180\n0\n100,100,\n",
        HEAD "1,-1,1,2,1,1,2,0,0,0\n1,1,9\n0,180\n0\n100,100\n",
        HEAD "1 -1 0,5 2 1 1 2 0,1 0 0\n1,00 1 9\n0,0 180,0\n0\n200,0 200,0\n",
        HEAD "1\t-1 1 2.0 1 1 2-0.1-0.1 0\n0 0 0\n0 180\n0\n+100 100.\n",
        HEAD "1 -1 4 2 1 1 2 0 0 0\n0.25 7 9\n0 180\n0\n100 100\n",
    };
    for (size_t i = 0; i < PEN_COUNT_OF(files); i++) {
        require(!load(files[i]), "file %zu: %s", i, pen_last_error());
        require(fabs(lumens() - 400 * M_PI) < 0.01, "file %zu gives %g lm", i, lumens());
    }
}

static void type_c_follows_each_symmetry(void **state) {
    (void)state;
    static const struct {
        int count;
        const char *planes;
        float every_45[8];
    } cases[] = {
        {2, "0 90  10 10 30 30", {10, 20, 30, 20, 10, 20, 30, 20}},
        {3, "0 90 180  10 10 30 30 70 70", {10, 20, 30, 50, 70, 50, 30, 20}},
        {3, "90 180 270  10 10 30 30 70 70", {30, 20, 10, 20, 30, 50, 70, 50}},
        {3, "-90 0 90  10 10 30 30 70 70", {30, 50, 70, 50, 30, 20, 10, 20}},
        {5, "0 90 180 270 360  10 10 30 30 70 70 90 90 10 10", {10, 20, 30, 50, 70, 80, 90, 50}},
        {4, "0 90 180 270  10 10 30 30 70 70 90 90", {10, 20, 30, 50, 70, 80, 90, 50}},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, HEAD "1 -1 1 2 %d 1 2 0 0 0 1 1 9  0 90 %s", cases[i].count,
                 cases[i].planes);
        assert_ok(load(text));
        for (int step = 0; step < 8; step++) {
            assert_near(candelas(60, 45 * step), cases[i].every_45[step], 1e-3);
            assert_near(candelas(91, 45 * step), 0, 0);
        }
    }
    assert_ok(load(HEAD "1 -1 1 2 1 1 2 0 0 0 1 1 9  90 180  0  10 30"));
    assert_near(candelas(89, 0), 0, 0);
    assert_near(candelas(135, 0), 20, 1e-3);
}

static void types_a_and_b_turn_about_different_axes(void **state) {
    (void)state;
    /* 300 + V + 2 H candelas. */
#define SLOPE(type) HEAD "1 -1 1 2 2 " type " 2 0 0 0 1 1 9  -90 90  -90 90  30 210 390 570"
    const double diagonal = asin(sqrt(1 / 3.0)) * 180 / M_PI; /* of a cube, over a face */
    assert_ok(load(SLOPE("2")));
    assert_near(candelas(30, 0), 330, 0.01);
    assert_near(candelas(30, 90), 240, 0.01);
    assert_near(candelas(90 - diagonal, 315), 300 + 45 + 2 * diagonal, 0.1);
    assert_near(lumens(), 300 * 2 * M_PI, 0.005 * 300 * 2 * M_PI);
    assert_ok(load(SLOPE("3")));
    assert_near(candelas(90 - diagonal, 315), 300 + diagonal + 2 * 45, 0.1);
    assert_ok(load(HEAD "1 -1 1 2 2 2 2 0 0 0 1 1 9  -90 90  0 90  90 90 0 0"));
    assert_near(candelas(30, 90), 60, 0.01);
    assert_near(candelas(30, 270), 60, 0.01);
}

static void a_broken_file_gets_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "lamp.ies: line 1: the file ends with no TILT="},
        {"\xff\xfeI", "UTF-16"},
        {HEAD "1 -1 1 2 1 7 2 0 0 0\n", "line 4: the photometric type is 7"},
        {HEAD "1 -1 1 2.5 1 1 2 0 0 0\n", "line 4: the number of vertical angles is 2.5"},
        {HEAD "1 -1 1 3 1 1 2 0 0 0\r\n1 1 9\r\n0 90 45\r\n",
         "line 6: a vertical angle is 45 after"},
        {HEAD "1 -1 1 2 1 1 2 0 0 0\n1 1 9\n0 90\n400\n", "line 7: a horizontal angle is 400"},
        {HEAD "1 -1 1 2 1 1 2 0 0 0\n1 1 9\n0 90\n0\n1 1O0\n", "line 8: a candela value should be"},
        {HEAD "1 -1 1 2 1 1 2 0 0 0\n1 1 9\n0 90\n0\n1\n\n",
         "line 8: the file ends where a candela"},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++)
        assert_fails(load(cases[i][0]), PEN_ERROR_BAD_FILE, cases[i][1]);
    assert_fails(load(HEAD "1 -1 1 99999 1"), PEN_ERROR_LIMIT, "line 4");
    assert_fails(load(HEAD BALL "5"), PEN_ERROR_UNSUPPORTED, "more numbers");
    assert_fails(load("TILT=INCLUDE\n1\n2\n0 90\n1 0.9\n" BALL), PEN_ERROR_UNSUPPORTED, "TILT");
}

static void a_profile_stays_while_a_light_has_it(void **state) {
    (void)state;
    assert_ok(load(HEAD BALL));
    pen_light_desc light = PEN_LIGHT_DESC_INIT;
    light.profile = id;
    pen_light_id added;
    assert_ok(pen_scene_add_lights(scene, &light, 1, &added));
    assert_fails(pen_scene_remove_profile(scene, id), PEN_ERROR_IN_USE, "lamp.ies");
    assert_ok(pen_scene_remove_lights(scene, &added, 1));
    assert_ok(pen_scene_remove_profile(scene, id));
    assert_fails(pen_scene_add_lights(scene, &light, 1, NULL), PEN_ERROR_STALE_ID, "profile");
}

/* These two state their flux in a comment. */
static void manufacturers_files_give_their_stated_lumens(void **state) {
    (void)state;
    const char *path = outside_file("corpus/ies/007cfb11e343e2f42e3b476be4ab684e.ies");
    assert_ok(pen_scene_load_profile(scene, path, NULL, &id));
    assert_near(lumens(), 321, 3.21);
    path = outside_file("corpus/ies/02a7562c650498ebb301153dbbf59207.ies");
    assert_ok(pen_scene_load_profile(scene, path, NULL, &id));
    assert_near(lumens(), 9600, 96);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_give_the_same_light),
        cmocka_unit_test(type_c_follows_each_symmetry),
        cmocka_unit_test(types_a_and_b_turn_about_different_axes),
        cmocka_unit_test(a_broken_file_gets_its_line),
        cmocka_unit_test(a_profile_stays_while_a_light_has_it),
        cmocka_unit_test(manufacturers_files_give_their_stated_lumens),
    };
    return cmocka_run_group_tests(tests, open_scene, close_scene);
}
