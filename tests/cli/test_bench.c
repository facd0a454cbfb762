/* `penumbra bench`: what it reports and refuses. Nothing here depends on how long a frame takes. */
#include "driver.h"

#define SMALL "--size 48x32 --frames 1 --json"

static void the_field_uploads_only_the_lights_places(void **state) {
    (void)state;
    assert_runs("penumbra bench field --lights 100 -o field.png " SMALL " && test -s field.png");
    pen_json report = parse_json(last_run.out);
    assert_near(json_number(report, "triangles"), 400 * 960 + 2, 0);
    assert_near(json_number(report, "lights"), 100, 0);
    assert_near(json_number(report, "uploaded_bytes"), 100 * sizeof(float[3]), 0);
    assert_near(json_number(report, "allocations"), 0, 0);
    assert_true(json_number(report, "median_ms") >= json_number(report, "cpu_ms"));
    assert_holds(last_run.out, "\"adapter\": \"");

    assert_runs("penumbra bench field --lights 100 --still " SMALL);
    assert_near(json_number(parse_json(last_run.out), "uploaded_bytes"), 0, 0);
}

static void moving_instances_allocate_nothing(void **state) {
    (void)state;
    assert_runs("penumbra bench geometry --instances 9000 --visibility rays " SMALL);
    pen_json report = parse_json(last_run.out);
    assert_near(json_number(report, "instances"), 9001, 0);
    assert_near(json_number(report, "allocations"), 0, 0);
    assert_true(json_number(report, "bvh_bytes") > 0);
}

static void an_interior_is_checked_against_brute_force(void **state) {
    (void)state;
    assert_runs("penumbra bench interior stage.gltf --shadows off --eye-share 1,2,1 "
                "--target-share 0.5,0,0.5 " SMALL);
    assert_near(json_number(parse_json(last_run.out), "light"), 1, 0.005);
}

static void a_walk_through_a_scene_file_is_scored_against_the_still(void **state) {
    (void)state;
    assert_runs("penumbra bench walk %s/bench/rooms/panels.json --converged-samples 64 " SMALL,
                TEST_SOURCE_DIR);
    pen_json report = parse_json(last_run.out);
    assert_near(json_number(report, "light"), 1, 0.05);
    assert_in_range(json_number(report, "psnr_db"), 20, 40);
    assert_near(json_number(report, "compilations"), 0, 0);
    assert_near(json_number(report, "uploaded_bytes"), 0, 0);
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_exits(2, "field, geometry, interior or walk", "penumbra bench meadow");
    assert_exits(2, "NAME=VALUE", "penumbra bench walk floor.gltf --set env");
    assert_exits(2, "is for a walk", "penumbra bench field --set env=none");
    assert_exits(2, "one model file", "penumbra bench interior");
    assert_exits(2, "are for geometry", "penumbra bench field --triangles 9");
    assert_exits(2, "field.bmp", "penumbra bench field -o field.bmp");
    assert_exits(2, "--ray-budget", "penumbra bench field --ray-budget 5");
    assert_exits(1, "its folder does not exist", "penumbra bench field -o nowhere/field.png");
    assert_exits(1, "floor.gltf: it is flat", "penumbra bench interior floor.gltf");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_field_uploads_only_the_lights_places),
        cmocka_unit_test(moving_instances_allocate_nothing),
        cmocka_unit_test(an_interior_is_checked_against_brute_force),
        cmocka_unit_test(a_walk_through_a_scene_file_is_scored_against_the_still),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
