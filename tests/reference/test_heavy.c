/* Thousands of lights and long rays. An argument names a driver's file: without it, this skips. */
#include "comparing.h"
#include "sample_scene.h"

#include <unistd.h>

static void five_thousand_scattered_lights(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    scatter_lights(&place, 1, 5000, 1.5);
    assert_matches_reference(*state, place.camera, shadowless(64, 48));
}

static void two_thousand_lights_over_one_spot(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    for (int i = 0; i < 2000; i++) {
        /* Half of them are at the very same point. */
        pen_light_desc light = point_light(vec(1.4 + i % 2 * 1e-4 * i, 2.5, 1.3), 0.01);
        light.range = 5;
        light.color[i % 3] = 0;
        add_light(*state, light);
    }
    assert_matches_reference(*state, place.camera, shadowless(32, 24));
    assert_matches_reference(*state, place.camera, shadowed(20, 16));
}

static void lights_with_no_range_are_never_cut_off(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    scatter_lights(&place, 2, 3000, PEN_RANGE_UNLIMITED);
    add_light(*state, point_light(vec(1e6, 2e6, 0), 2e14));
    assert_matches_reference(*state, place.camera, shadowless(32, 24));
}

static void more_lights_at_a_pixel_than_a_driver_will_loop(void **state) {
    enum { LIGHTS = 70000 };
    add_level_square(*state, add_material(*state, matt(all(1))), all(0), 1);
    for (int i = 0; i < LIGHTS; i++)
        add_light(*state, point_light(vec(600 * sin(i), 800, 600 * cos(i)), 1e6 / LIGHTS));
    picture drawn = draw(*state, camera_at(vec(0, 1, 0), all(0)), shadowless(4, 4));
    assert_near(mean_of(drawn), 0.8, 1e-3);
}

static void five_hundred_shadows_at_any_scale_and_place(void **state) {
    (void)state;
    const double scales[] = {1, 0.001, 100000, 1};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        pen_scene *scene;
        assert_ok(pen_scene_create(&scene));
        sample_scene place =
            make_sample_scene_at(scene, BOXES, scales[i], i == 3 ? vec(1e5, -2e4, 3e5) : all(0));
        scatter_lights(&place, 3 + i, 490, 4);
        scatter_lights(&place, 9, 7, PEN_RANGE_UNLIMITED);
        for (int k = 0; k < 3; k++)
            add_light(scene, sun_light(vec(sin(2 * k), -0.4 - k, cos(2 * k)), 1));
        assert_matches_reference(scene, place.camera, shadowed(64, 48));
        pen_scene_destroy(scene);
    }
}

/* Slivers have large boxes, so every ray takes hundreds of steps, for each of hundreds of lights.
 */
static void long_rays_to_many_lights(void **state) {
    enum { SLIVERS = 400 };
    static float corners[SLIVERS][3][3];
    uint64_t seed = 5;
    for (int i = 0; i < SLIVERS; i++) {
        double angle = random_between(&seed, 0, 2 * M_PI), y = random_between(&seed, 2, 3);
        vector end = vec(5 * sin(angle), y, 5 * cos(angle));
        to_floats(end, corners[i][0]);
        to_floats(plus(end, vec(0.004, 0, 0.004)), corners[i][1]);
        to_floats(vec(5 * sin(angle + 2.8), 5 - y, 5 * cos(angle + 2.8)), corners[i][2]);
    }
    pen_mesh_desc desc = {
        .struct_size = sizeof desc, .vertex_count = 3 * SLIVERS, .positions = **corners};
    pen_mesh_id thicket;
    assert_ok(pen_scene_add_mesh(*state, &desc, &thicket));
    pen_material_id white = add_material(*state, matt(all(1)));
    add_at(*state, thicket, white, all(0));
    add_level_square(*state, white, all(0), 10);
    for (int i = 0; i < 600; i++)
        add_light(*state, point_light(vec(0.004 * i * sin(i), 5, 0.004 * i * cos(i)), 0.04));
    assert_matches_reference(*state, camera_at(vec(0, 1.5, 0.5), all(0)), shadowed(8, 8));
}

int main(int argc, char **argv) {
    if (argc > 1 && access(argv[1], R_OK) != 0) {
        print_message("skipped: there is no %s\n", argv[1]);
        return 77;
    }
    const struct CMUnitTest tests[] = {scene_test(five_thousand_scattered_lights),
                                       scene_test(two_thousand_lights_over_one_spot),
                                       scene_test(lights_with_no_range_are_never_cut_off),
                                       scene_test(more_lights_at_a_pixel_than_a_driver_will_loop),
                                       scene_test(five_hundred_shadows_at_any_scale_and_place),
                                       scene_test(long_rays_to_many_lights)};
    return run_with_renderer(tests);
}
