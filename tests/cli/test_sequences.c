/* Turntables and animations. */
#include "driver.h"

#include <stdio.h>

enum { SIDE = 32, FRAME_BYTES = SIDE * SIDE * 4 };

#define RENDER "penumbra render stage.gltf --size 32x32 --samples 1 --background transparent "

static void assert_every_frame_is_whole(int count) {
    assert_int_equal(last_run.out_size, count * FRAME_BYTES);
    for (int i = 0; i < count; i++) {
        outline seen = find_outline(last_run.out + i * FRAME_BYTES, SIDE, SIDE);
        require(seen.area > 40 && seen.left > 0 && seen.top > 0 && seen.right < SIDE - 1 &&
                    seen.bottom < SIDE - 1,
                "frame %d is cut off or empty", i);
    }
}

typedef struct view {
    vector eye, target;
    double exposure, time;
} view;

static vector json_vector(pen_json object, const char *key) {
    pen_json array = pen_json_get(object, key);
    return vec(pen_json_double(json_at(array, 0)), pen_json_double(json_at(array, 1)),
               pen_json_double(json_at(array, 2)));
}

static view view_of(int frame) {
    char name[32];
    snprintf(name, sizeof name, "view%02d.json", frame);
    pen_json camera = read_json(name);
    return (view){json_vector(camera, "eye"), json_vector(camera, "target"),
                  json_number(camera, "exposure"), json_number(camera, "time")};
}

static void a_turntable_circles_at_one_distance_and_exposure(void **state) {
    (void)state;
    assert_runs(RENDER "--turntable 8 --orbit 0,30 --camera-json view%%02d.json -o -");
    assert_every_frame_is_whole(8);
    view first = view_of(0);
    double distance = length(minus(first.eye, first.target));
    for (int i = 0; i < 8; i++) {
        view each = view_of(i);
        double azimuth = i * M_PI / 4, level = cos(M_PI / 6);
        vector expected = scaled(vec(sin(azimuth) * level, 0.5, cos(azimuth) * level), distance);
        assert_near(length(minus(minus(each.eye, first.target), expected)), 0, 1e-4);
        assert_near(length(minus(each.target, first.target)), 0, 1e-5);
        assert_near(each.exposure, first.exposure, 0);
    }
}

static void an_animation_keeps_its_camera_and_exposure(void **state) {
    (void)state;
    assert_runs(RENDER "--frames all --fps 5 --camera-json 'view##.json' -o -");
    assert_every_frame_is_whole(5);
    view first = view_of(0), last = view_of(4);
    assert_near(last.time, 0.8, 1e-6);
    assert_near(length(minus(first.eye, last.eye)), 0, 0);
    assert_near(first.exposure, last.exposure, 0);
}

static void a_frame_equals_the_still_of_its_time(void **state) {
    (void)state;
    assert_runs(RENDER "--eye 2,2,9 --target 2,0,0 --exposure 0 --time 0.25 --frames 3 --fps 4 "
                       "-o run.png && ls run*");
    assert_string_equal(last_run.out, "run_0000.png\nrun_0001.png\nrun_0002.png\n");
    assert_runs(RENDER "--eye 2,2,9 --target 2,0,0 --exposure 0 --time 0.75 -o still.png");
    assert_same_files("run_0002.png", "still.png");
    assert_int_equal(shell("cmp run_0001.png still.png"), 1);
}

static void a_resumed_sequence_draws_only_what_is_missing(void **state) {
    (void)state;
    assert_runs(RENDER "--turntable 3 --make-folders -o turn/%%d.png && mv turn/2.png before.png");
    assert_exits(0, "wrote 1 of the 3", RENDER "--turntable 3 --resume -o turn/%%d.png");
    assert_same_files("turn/2.png", "before.png");
}

static void a_percent_sign_is_not_always_a_pattern(void **state) {
    (void)state;
    assert_runs(
        "mkdir names && for name in my%%20dog 100%%done a%%3db b%%%%d%%02d c%%3d 'd%%%%%%d'; "
        "do " RENDER "--turntable 1 -o names/$name.png || exit; done; LC_ALL=C ls names");
    assert_string_equal(last_run.out, "100%done_0000.png\na%3db_0000.png\nb%d00.png\nc000.png\n"
                                      "d%0.png\nmy%20dog_0000.png\n");
}

static void a_closed_pipe_is_an_error(void **state) {
    (void)state;
    assert_runs("{ " RENDER "--turntable 1000 -o -; echo status $? >&2; } | head -c 1");
    assert_holds(last_run.err, "standard output");
    assert_holds(last_run.err, "status 1");
}

/* Without its slab and turned on its side, the stage is a cube that rises from y = -0.5. */
static void the_ground_stays_put_under_what_rises(void **state) {
    (void)state;
    assert_runs("sed 's/\"mesh\":1/\"extras\":1/' stage.gltf > cube.gltf");
    put_text("rising.json", "{\"models\": [{\"input\": \"cube.gltf\", \"rotation\": [0, 0, 90]}]}");
#define RISING                                                                                     \
    "penumbra render rising.json --size 32x32 --samples 1 --exposure 0 --eye 0,4,9 --target "      \
    "0,1,0 --ground --light 'directional direction=0,-1,0' "
    assert_runs(RISING "--frames 2 --fps 2 -o 'rise #1.png'");
    assert_runs(RISING "--time 0.5 --ground-y -0.5 -o fixed.png");
    assert_runs(RISING "--time 0.5 -o following.png");
    assert_same_files("'rise #1_0001.png'", "fixed.png");
    assert_int_equal(shell("cmp fixed.png following.png"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ground_stays_put_under_what_rises),
        cmocka_unit_test(a_turntable_circles_at_one_distance_and_exposure),
        cmocka_unit_test(an_animation_keeps_its_camera_and_exposure),
        cmocka_unit_test(a_frame_equals_the_still_of_its_time),
        cmocka_unit_test(a_resumed_sequence_draws_only_what_is_missing),
        cmocka_unit_test(a_percent_sign_is_not_always_a_pattern),
        cmocka_unit_test(a_closed_pipe_is_an_error),
    };
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
