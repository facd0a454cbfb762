/* The traced still at default quality: adaptive samples, the denoiser, and a doll's house. */
#include "bench.h"
#include "render/renderer.h"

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

static void a_sheet_that_the_camera_sees_through_hides_no_sky(void **state) {
    bench *b = start_still(state);
    add_sky(b, 1, 1);
    add(b, lambertian(0.5f), (placing){.shape = PEN_SHAPE_PLANE, .size = {2, 2}});
    add(b, one_sided(lambertian(0)), (placing){PEN_SHAPE_PLANE, {2, 2}, {0, 0, 0.1f}, (float)M_PI});
    draw(b);
    assert_near(mean(b, 1), 0.5, 0.01);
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

/* The sky has a bright and a dark half, so the light is noisy, and each texel is one pixel. */
static void a_texture_keeps_its_contrast(void **state) {
    static uint32_t texels[SIDE][SIDE];
    uint64_t seed = 3;
    for (int i = 0; i < SIDE * SIDE; i++)
        texels[i / SIDE][i % SIDE] = random_between(&seed, 0, 1) < 0.5 ? 0xffffffff : 0xff333333;
    const pen_texture_desc texture = {.struct_size = sizeof texture,
                                      .format = PEN_FORMAT_RGBA8,
                                      .width = SIDE,
                                      .height = SIDE,
                                      .pixels = texels};
    pen_map_desc map = PEN_MAP_DESC_INIT;
    bench *b = start_still(state);
    add_sky(b, 1.8f, 0.2f);
    assert_ok(pen_scene_add_texture(b->scene, &texture, &map.texture));
    const pen_material_id sheet =
        add(b, lambertian(1), (placing){.shape = PEN_SHAPE_PLANE, .size = {1, 1}});
    assert_ok(pen_scene_set_material_map(b->scene, sheet, PEN_MAP_BASE_COLOR, &map));
    draw(b);
    const bench still = *b;
    b->desc.flags = PEN_RENDER_NO_DENOISE;
    b->desc.samples = 256;
    draw(b);
    assert_near(deviation(&still, mean(&still, 1)) / deviation(b, mean(b, 1)), 1, 0.04);
}

/* A mirror at 45 degrees shows a wall that sees both halves of the sky. */
static void what_a_mirror_shows_is_denoised(void **state) {
    bench *b = start_still(state);
    pen_material_desc mirror = lambertian(1);
    mirror.metallic = 1;
    mirror.roughness = 0;
    add_sky(b, 1.8f, 0.2f);
    add(b, mirror, (placing){PEN_SHAPE_PLANE, {2, 2}, {0}, (float)M_PI / 4});
    add(b, lambertian(0.5f), (placing){PEN_SHAPE_PLANE, {9, 9}, {50, 0, 0}, (float)-M_PI / 2});
    b->desc.samples = 4;
    draw(b);
    const double left = deviation(b, 0.5);
    b->desc.flags = PEN_RENDER_NO_DENOISE;
    draw(b);
    require(left < deviation(b, 0.5) / 4, "%g is left of %g", left, deviation(b, 0.5));
}

/* The floor runs on under a thin wall, and one side has no light at all. */
static void the_radiance_cache_carries_no_light_through_a_wall(void **state) {
    bench *b = start_still(state);
    add(b, lambertian(0.7f), (placing){.shape = PEN_SHAPE_BOX, .size = {1.1f, 1.1f, 1}});
    add(b, lambertian(0.7f), (placing){PEN_SHAPE_BOX, {0.01f, 2, 2}, {0, 0, 0}, 0});
    add(b, glowing(), (placing){PEN_SHAPE_SPHERE, {0.05f}, {-0.3f, 0, 0.4f}, 0});
    b->camera.eye[2] = 0.3f;
    draw(b);
    double sides[2] = {0};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < MIDDLE - 4; x++) {
            sides[0] += b->pixels[y][x][1];
            sides[1] += b->pixels[y][SIDE - 1 - x][1];
        }
    assert_near(sides[1] / sides[0], 0, 0.002);
}

/* Seen from above, a board hides a growing share of a rect: the shadow is a ramp along X. */
static void an_area_lights_shadow_on_the_ground_is_smooth_at_four_samples(void **state) {
    bench *b = start_still(state);
    pen_light_desc rect = PEN_LIGHT_DESC_INIT;
    rect.type = PEN_LIGHT_RECT;
    rect.position[1] = 40;
    rect.size[0] = rect.size[1] = 1;
    memcpy(rect.direction, (float[]){0, -1, 0}, sizeof rect.direction);
    assert_ok(pen_scene_add_lights(b->scene, &rect, 1, NULL));
    add(b, lambertian(0), (placing){PEN_SHAPE_BOX, {8, 0.01f, 8}, {4, 20, 0}, 0});
    memcpy(b->camera.eye, (float[]){0, 1, 0}, sizeof b->camera.eye);
    memcpy(b->camera.up, (float[]){0, 0, -1}, sizeof b->camera.up);
    memcpy(b->desc.background_color, (float[]){1, 1, 1}, sizeof b->desc.background_color);
    b->desc.flags = PEN_RENDER_GROUND | PEN_RENDER_FIXED_GROUND;
    b->desc.samples = 4;
    draw(b);
    for (int y = 8; y < SIDE - 8; y++)
        for (int x = 8; x < SIDE - 8; x++)
            assert_near(b->pixels[y][x][1], 1 - (x + 0.5) / SIDE, 0.03);
}

/* Walls that glow alike have one radiance everywhere, in their corners too. */
static void our_own_filter_leaves_no_specks_in_corners(void **state) {
    bench *b = start_still(state);
    pen_material_desc walls = lambertian(0.8f);
    walls.emissive[0] = walls.emissive[1] = walls.emissive[2] = 0.2f;
    add(b, walls, (placing){.shape = PEN_SHAPE_BOX, .size = {2, 2, 2}});
    b->camera = (pen_camera_desc){.struct_size = sizeof b->camera, .eye = {0.6f, 0.5f, 0.7f}};
    b->desc.samples = 8;
    b->renderer->lacks_denoiser = true;
    draw(b);
    b->renderer->lacks_denoiser = false;
    double worst = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        worst = fmax(worst, fabs(b->pixels[i / SIDE][i % SIDE][1] - 1.0));
    assert_near(worst, 0, 0.07);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sky_enters_a_dolls_house_through_the_wall_that_is_cut_away),
        cmocka_unit_test(a_sheet_that_the_camera_sees_through_hides_no_sky),
        cmocka_unit_test(samples_go_where_the_noise_is_and_repeat),
        cmocka_unit_test(the_radiance_cache_keeps_the_light_at_any_scale),
        cmocka_unit_test(the_radiance_cache_owes_nothing_to_threads_or_earlier_pictures),
        cmocka_unit_test(the_radiance_cache_carries_no_light_through_a_wall),
        cmocka_unit_test(a_texture_keeps_its_contrast),
        cmocka_unit_test(what_a_mirror_shows_is_denoised),
        cmocka_unit_test(an_area_lights_shadow_on_the_ground_is_smooth_at_four_samples),
        cmocka_unit_test(our_own_filter_leaves_no_specks_in_corners),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
