/* Whole pictures of scenes whose light is known in closed form: sky, bounces, glass, denoising. */
#include "bench.h"

/* A ball of radius r at height d hides (r / d)^2 of a floor's light. The sky's gradient, which
 * gives the sampler something to aim at, averages 1 over any cone around +Z. */
static bench *ball_over_floor(void **state, uint32_t samples) {
    bench *b = start(state);
    add_sky(b, 1.8f, 0.2f);
    add(b, lambertian(0.5f), (placing){.shape = PEN_SHAPE_PLANE, .size = {1, 1}});
    add(b, lambertian(0), (placing){.shape = PEN_SHAPE_SPHERE, .size = {1}, .at = {0, 0, 2}});
    b->camera.eye[2] = 0.5f;
    b->camera.height = 0.01f;
    b->desc.shadows = PEN_SHADOWS_ALL;
    b->desc.bounces = 1;
    b->desc.samples = samples;
    return b;
}

static void the_sky_is_shadowed(void **state) {
    bench *b = ball_over_floor(state, 32);
    draw(b);
    assert_near(mean(b, 1), 0.5 * 0.75, 0.003);
    b->desc.bounces = 0;
    draw(b);
    assert_near(mean(b, 1), 0.5 * 0.75, 0.003);
    b->desc.shadows = PEN_SHADOWS_LIGHTS;
    draw(b);
    assert_near(mean(b, 1), 0.5, 0.003);
}

static void the_denoiser_takes_noise_and_keeps_the_light(void **state) {
    for (uint32_t samples = 1; samples <= 16; samples *= 4) {
        bench *b = ball_over_floor(state, samples);
        draw(b);
        const double noise = deviation(b, 0.375), light = mean(b, 1);
        b->desc.flags = 0;
        draw(b);
        require(deviation(b, 0.375) < noise / 4, "%g is left of %g", deviation(b, 0.375), noise);
        assert_near(mean(b, 1) / light, 1, 0.03);
    }
}

static void the_denoiser_leaves_direct_light_alone(void **state) {
    bench *b = start(state);
    add(b, lambertian(0.5f), (placing){.shape = PEN_SHAPE_PLANE, .size = {2, 2}});
    add_bulb(b, 0.05f);
    b->desc.bounces = 1;
    b->desc.samples = 4;
    draw(b);
    const bench plain = *b;
    b->desc.flags = 0;
    draw(b);
    assert_memory_equal(b->pixels, plain.pixels, sizeof plain.pixels);
}

static void sampled_pictures_repeat(void **state) {
    bench *b = ball_over_floor(state, 4);
    draw(b);
    const bench first = *b;
    draw(ball_over_floor(state, 4));
    assert_memory_equal(b->pixels, first.pixels, sizeof first.pixels);
}

/* In a closed ball around a bulb, each bounce adds the light before it times the albedo. */
static void bounces_sum_as_a_geometric_series(void **state) {
    bench *b = start(state);
    add(b, lambertian(0.5f), (placing){.shape = PEN_SHAPE_SPHERE, .size = {10}});
    add_bulb(b, 0);
    b->desc.samples = 8;
    for (b->desc.bounces = 1; b->desc.bounces <= 4; b->desc.bounces += 3) {
        draw(b);
        assert_near(mean(b, 1) * 100 * M_PI, 1 - pow(0.5, b->desc.bounces + 1), 0.01);
    }
}

static void a_glowing_ball_lights_the_floor(void **state) {
    bench *b = start(state);
    add(b, lambertian(1), (placing){.shape = PEN_SHAPE_PLANE, .size = {1, 1}});
    add(b, glowing(), (placing){.shape = PEN_SHAPE_SPHERE, .size = {1}, .at = {0, 0, 2}});
    b->camera.eye[2] = 0.5f;
    b->camera.height = 0.01f;
    b->desc.bounces = 1;
    b->desc.samples = 32;
    draw(b);
    assert_near(mean(b, 1), 0.25, 0.003);
}

static void white_things_that_light_each_other_vanish_in_a_furnace(void **state) {
    bench *b = start(state);
    pen_material_desc metal = lambertian(1), frosted = glass(1);
    metal.metallic = 1;
    metal.roughness = frosted.roughness = 0.4f;
    add_sky(b, 1, 1);
    add(b, lambertian(1),
        (placing){.shape = PEN_SHAPE_BOX, .size = {1, 1, 0.1f}, .at = {0, 0, -0.4f}});
    add(b, metal, (placing){.shape = PEN_SHAPE_TORUS, .size = {0.35f, 0.12f}});
    add(b, frosted, (placing){.shape = PEN_SHAPE_SPHERE, .size = {0.2f}});
    b->desc.shadows = PEN_SHADOWS_ALL;
    b->desc.bounces = 16;
    b->desc.samples = 128;
    draw(b);
    assert_near(mean(b, 1), 1, 0.01);
    assert_near(deviation(b, 1), 0, 0.05);
}

static void a_slab_absorbs_by_beers_law_without_noise(void **state) {
    bench *b = start(state);
    pen_material_desc tinted = glass(1);
    memcpy(tinted.attenuation_color, (float[]){1, 0.5f, 0.1f}, sizeof tinted.attenuation_color);
    tinted.attenuation_distance = 0.25f;
    add(b, tinted, (placing){.shape = PEN_SHAPE_BOX, .size = {2, 2, 0.5f}});
    add(b, glowing(), (placing){.shape = PEN_SHAPE_PLANE, .size = {9, 9}, .at = {0, 0, -2}});
    draw(b);
    assert_near(mean(b, 0), 0.96 * 0.96, 1e-3);
    assert_true(deviation(b, 0.96 * 0.96 * 0.25) < 1e-3);
}

static void a_tilted_slab_shifts_the_view_by_snells_law(void **state) {
    bench *b = start(state);
    const float tilt = 0.9f, inside = asinf(sinf(tilt) / 1.5f);
    add(b, glass(1), (placing){.shape = PEN_SHAPE_BOX, .size = {6, 2, 1}, .turn = tilt});
    add(b, glowing(), (placing){.shape = PEN_SHAPE_PLANE, .size = {9, 9}, .at = {4.5f, 0, -5}});
    draw(b);
    int dark = 0;
    for (int x = 0; x < SIDE; x++)
        dark += b->pixels[MIDDLE][x][1] < 0.1f;
    assert_near(dark, SIDE * (0.5 + sinf(tilt - inside) / cosf(inside)), 0.5);
}

/* Rays enter a rod's end at 40 degrees, meet its side past the critical angle, and leave by the
 * far end. Glass that let them out at the side would show the glowing wall there. */
static void a_rod_guides_light_by_total_internal_reflection(void **state) {
    bench *b = start(state);
    add(b, glass(1), (placing){.shape = PEN_SHAPE_BOX, .size = {1, 1, 2}, .at = {0, 0, -1}});
    add(b, glowing(),
        (placing){.shape = PEN_SHAPE_PLANE,
                  .size = {20, 20},
                  .at = {2, 0, -12},
                  .turn = (float)M_PI / 2});
    memcpy(b->camera.eye, (float[]){5 * sinf(0.7f), 0, 5 * cosf(0.7f)}, sizeof b->camera.eye);
    b->camera.height = 0.05f;
    draw(b);
    assert_near(mean(b, 1), 0.96 * 0.96, 0.005);
}

static void a_colour_background_shows_through_tinted_glass(void **state) {
    bench *b = start(state);
    pen_material_desc tinted = glass(0);
    tinted.base_color[1] = 0.5f;
    add(b, tinted, (placing){.shape = PEN_SHAPE_PLANE, .size = {2, 2}});
    memcpy(b->desc.background_color, (float[]){0.2f, 0.6f, 1}, sizeof b->desc.background_color);
    draw(b);
    assert_near(mean(b, 0), 0.2 * 0.96, 1e-3);
    assert_near(mean(b, 1), 0.3 * 0.96, 1e-3);
}

static void a_bulb_in_a_glass_shade_lights_the_room(void **state) {
    bench *b = start(state);
    pen_material_desc shade = glass(0);
    shade.base_color[1] = 0.5f;
    add(b, lambertian(1), (placing){.shape = PEN_SHAPE_PLANE, .size = {1, 1}});
    add(b, shade, (placing){.shape = PEN_SHAPE_SPHERE, .size = {0.3f}, .at = {0, 0, 1}});
    add_bulb(b, 1);
    b->camera.eye[2] = 0.5f;
    b->camera.height = 0.01f;
    draw(b);
    assert_near(mean(b, 1), 0.5 * 0.96 / M_PI, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sky_is_shadowed),
        cmocka_unit_test(the_denoiser_takes_noise_and_keeps_the_light),
        cmocka_unit_test(the_denoiser_leaves_direct_light_alone),
        cmocka_unit_test(sampled_pictures_repeat),
        cmocka_unit_test(bounces_sum_as_a_geometric_series),
        cmocka_unit_test(a_glowing_ball_lights_the_floor),
        cmocka_unit_test(white_things_that_light_each_other_vanish_in_a_furnace),
        cmocka_unit_test(a_slab_absorbs_by_beers_law_without_noise),
        cmocka_unit_test(a_tilted_slab_shifts_the_view_by_snells_law),
        cmocka_unit_test(a_rod_guides_light_by_total_internal_reflection),
        cmocka_unit_test(a_colour_background_shows_through_tinted_glass),
        cmocka_unit_test(a_bulb_in_a_glass_shade_lights_the_room),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
