#include "comparing.h"
#include "sample_scene.h"

static pen_render_desc interactive(uint32_t width, uint32_t height) {
    pen_render_desc desc = shadowed(width, height);
    desc.flags = PEN_RENDER_INTERACTIVE;
    return desc;
}

static picture draw_until_converged(const pen_scene *scene, pen_camera_desc camera,
                                    pen_render_desc desc) {
    for (int frame = 0; frame < 2000; frame++) {
        picture drawn = draw(scene, camera, desc);
        if (last_stats().converged)
            return drawn;
    }
    fail_msg("the picture does not converge");
    abort();
}

static void a_resting_view_converges_to_the_exact_picture(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    scatter_lights(&place, 1, 300, 4);
    pen_render_desc desc = interactive(48, 32);
    for (int move = 0; move < 2; move++) {
        draw(*state, place.camera, desc);
        assert_int_equal(last_stats().converged, 0);
        picture settled = draw_until_converged(*state, place.camera, desc);
        assert_alike(settled, draw_reference(*state, place.camera, desc), FLOAT_TOLERANCE,
                     ALL_BUT_EDGES);
        picture again = draw(*state, place.camera, desc);
        assert_same_bytes(again, settled);
        add_light(*state, sun_light(vec(1, -1, 0), 2));
    }
}

/* The camera trembles, so that every frame is a first one and stays within its budget. */
static picture mean_of_moving_frames(const sample_scene *place, pen_render_desc desc, int frames) {
    picture mean = blank_picture(desc.width, desc.height);
    pen_camera_desc camera = place->camera;
    for (int frame = 0; frame < frames; frame++) {
        camera.eye[0] = nextafterf(camera.eye[0], INFINITY);
        picture drawn = draw(place->scene, camera, desc);
        for (size_t i = 0; i < 4 * mean.count; i++)
            mean.pixels[i / 4][i % 4] += drawn.pixels[i / 4][i % 4] / (float)frames;
    }
    return mean;
}

static void thousands_of_rangeless_lights_are_sampled_without_bias(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    /* Above the boxes: a light that all but touches a surface has no bound on its variance. */
    sample_scene overhead = place;
    overhead.origin.y = 2.5;
    scatter_lights(&overhead, 2, 1000, PEN_RANGE_UNLIMITED);
    /* A faint, distant crowd that a cut-off would lose. It gives much of the light. */
    for (int i = 0; i < 1000; i++)
        add_light(*state, point_light(vec(300 * sin(i), 400, 300 * cos(i)), 2000));
    pen_render_desc desc = interactive(24, 16);
    picture wanted = draw_reference(*state, place.camera, desc);
    assert_near(mean_of(mean_of_moving_frames(&place, desc, 20)) / mean_of(wanted), 1, 0.05);
    desc.flags |= PEN_RENDER_NO_DENOISE;
    desc.ray_budget = 4;
    picture mean = mean_of_moving_frames(&place, desc, 200);
    assert_near(mean_of(mean) / mean_of(wanted), 1, 0.01);
    assert_alike(mean, wanted, 0.2, 0.95);
}

static void a_light_that_goes_leaves_no_ghost(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    scatter_lights(&place, 3, 100, 5);
    pen_light_id sun = add_light(*state, sun_light(vec(1, -1, 0), 50));
    pen_render_desc desc = interactive(48, 32);
    mean_of_moving_frames(&place, desc, 10);
    assert_ok(pen_scene_remove_lights(*state, &sun, 1));
    mean_of_moving_frames(&place, desc, 2);
    assert_near(mean_of(mean_of_moving_frames(&place, desc, 1)) /
                    mean_of(draw_reference(*state, place.camera, desc)),
                1, 0.1);
}

/* Or the picture would jump when the view comes to rest, and lie beside what a host draws. */
static void a_moving_frame_is_taken_near_the_pixels_centres(void **state) {
    pen_material_desc glowing = matt(all(0));
    to_floats(all(1), glowing.emissive);
    add_level_square(*state, add_material(*state, glowing), all(0), 0.2);
    pen_camera_desc camera = camera_at(vec(0, 1, 0), all(0));
    camera.projection = PEN_PROJECTION_ORTHOGRAPHIC;
    camera.height = 1;
    pen_render_desc desc = interactive(1, 1);
    desc.samples = 0;
    picture drawn = draw(*state, camera, desc);
    assert_near(mean_of(drawn), 1, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_resting_view_converges_to_the_exact_picture),
        scene_test(thousands_of_rangeless_lights_are_sampled_without_bias),
        scene_test(a_light_that_goes_leaves_no_ghost),
        scene_test(a_moving_frame_is_taken_near_the_pixels_centres)};
    return run_with_renderer(tests);
}
