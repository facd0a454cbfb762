/* The traced still at default quality: adaptive samples, the denoiser, and a doll's house. */
#include "bench.h"

static bench *start_still(void **state) {
    bench *b = start(state);
    b->desc.shadows = PEN_SHADOWS_ALL;
    b->desc.bounces = 32;
    b->desc.samples = b->desc.flags = 0;
    return b;
}

static uint32_t samples_taken(const bench *b) {
    pen_frame_stats stats = {.struct_size = sizeof stats};
    assert_ok(pen_renderer_get_stats(b->renderer, &stats));
    return stats.samples;
}

/* A cube of side 2 whose walls face inwards. Only the far one reflects. */
static void add_room(bench *b) {
    for (int wall = 0; wall < 4; wall++) {
        const float turn = (float)(wall * M_PI / 2);
        add(b, one_sided(lambertian(wall ? 0 : 0.5f)),
            (placing){PEN_SHAPE_PLANE, {2, 2}, {-sinf(turn), 0, -cosf(turn)}, turn});
    }
    for (int side = -1; side <= 1; side += 2)
        add(b, lambertian(0), (placing){PEN_SHAPE_BOX, {2, 0.01f, 2}, {0, (float)side, 0}, 0});
}

/* The far wall's middle sees the near one with the form factor of a parallel square. */
static void the_sky_enters_a_dolls_house_through_the_wall_that_is_cut_away(void **state) {
    bench *b = start_still(state);
    add_sky(b, 1, 1);
    add_room(b);
    b->camera.projection = PEN_PROJECTION_PERSPECTIVE;
    b->camera.fov_y = 0.01f;
    b->desc.flags = PEN_RENDER_NO_DENOISE;
    b->desc.samples = 32;
    draw(b);
    const double sine = 1 / sqrt(5);
    assert_near(mean(b, 1), 0.5 * 4 / M_PI * sine * atan(sine), 0.003);
    b->camera.eye[2] = 0.5f;
    draw(b);
    assert_near(mean(b, 1), 0, 1e-4);
}

static void samples_go_where_the_noise_is_and_repeat(void **state) {
    bench *b = start_still(state);
    add_sky(b, 1, 1);
    add(b, lambertian(0.5f), (placing){.shape = PEN_SHAPE_PLANE, .size = {9, 9}});
    b->camera.eye[2] = 0.5f;
    b->camera.height = 0.01f;
    draw(b);
    assert_true(samples_taken(b) <= 8);
    assert_near(mean(b, 1), 0.5, 0.005);

    /* It hides a quarter of the sky. */
    add(b, lambertian(0), (placing){.shape = PEN_SHAPE_SPHERE, .size = {1}, .at = {0, 0, 2}});
    draw(b);
    const bench first = *b;
    assert_true(samples_taken(b) > 8);
    assert_near(deviation(b, 0.375), 0, 0.005);
    draw(b);
    assert_memory_equal(b->pixels, first.pixels, sizeof first.pixels);
}

static void add_lit_room(bench *b) {
    add(b, lambertian(0.8f), (placing){.shape = PEN_SHAPE_SPHERE, .size = {10}});
    add_bulb(b, 0);
    b->camera.projection = PEN_PROJECTION_PERSPECTIVE;
}

/* With an albedo of 0.8, four fifths of the light have bounced. */
static void the_radiance_cache_keeps_the_light_at_any_scale(void **state) {
    for (int decade = -9; decade <= 12; decade += 7) {
        bench *b = start_still(state);
        add(b, lambertian(0.8f), (placing){.shape = PEN_SHAPE_SPHERE, .size = {10}});
        pen_light_desc bulb = PEN_LIGHT_DESC_INIT;
        bulb.intensity = powf(10, (float)decade);
        assert_ok(pen_scene_add_lights(b->scene, &bulb, 1, NULL));
        b->camera.projection = PEN_PROJECTION_PERSPECTIVE;
        draw(b);
        assert_near(mean(b, 1) * 100 * M_PI / bulb.intensity / (0.8 / 0.2), 1, 0.02);
    }
}

static void the_radiance_cache_owes_nothing_to_threads_or_earlier_pictures(void **state) {
    bench *b = start_still(state);
    add_lit_room(b);
    draw(b);
    const bench first = *b;
    add_bulb(b, 3);
    draw(b);
    add_lit_room(start_still(state));
    assert_ok(pen_set_thread_count(5));
    draw(b);
    assert_ok(pen_set_thread_count(0));
    assert_memory_equal(b->pixels, first.pixels, sizeof first.pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sky_enters_a_dolls_house_through_the_wall_that_is_cut_away),
        cmocka_unit_test(samples_go_where_the_noise_is_and_repeat),
        cmocka_unit_test(the_radiance_cache_keeps_the_light_at_any_scale),
        cmocka_unit_test(the_radiance_cache_owes_nothing_to_threads_or_earlier_pictures),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
