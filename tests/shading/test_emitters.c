/* Traced pictures sample emissive meshes and lights that have no range, and lose none of either. */
#include "lamps.h"

static const vector DOWN = {0, 0, -1};

static bench *start_traced(void **state, pen_material_desc floor, uint32_t samples) {
    bench *b = start_with_floor(state, floor);
    b->desc.shadows = PEN_SHADOWS_ALL;
    b->desc.bounces = 1;
    b->desc.samples = samples;
    return b;
}

/* Scattered rays would meet the small one once in 10,000. */
static void a_glowing_quad_follows_lamberts_formula_as_it_moves(void **state) {
    bench *b = start_traced(state, lambertian(1), 32);
    pen_light_desc rect = lamp(PEN_LIGHT_RECT, vec(0.1, 0, 0.5), DOWN, 0.8, 0.3);
    const pen_instance_id quad = add_glowing_twin(b, &rect);
    for (b->desc.bounces = 0; b->desc.bounces < 2; b->desc.bounces++) {
        draw(b);
        assert_lux(b, 8, 0.01, rect_lux, &rect);
    }
    b->desc.bounces = 1;
    rect = lamp(PEN_LIGHT_RECT, vec(-0.3, 0.2, 0.6), DOWN, 0.01, 0.01);
    const float moved[16] = {0.01f, 0, 0, 0, 0, 0.01f, 0, 0, 0, 0, -1, 0, -0.3f, 0.2f, 0.6f, 1};
    assert_ok(pen_scene_set_instance_transforms(b->scene, &quad, 1, moved, 0));
    draw(b);
    assert_lux(b, 1, 0.01, rect_lux, &rect);
}

static void instances_of_many_triangles_sum_to_the_panel_that_they_tile(void **state) {
    bench *b = start_traced(state, lambertian(1), 64);
    const pen_mesh_id tile = add_shape(b->scene, PEN_SHAPE_PLANE, all(0.1), 40, 40);
    const pen_material_id glow = add_material(b->scene, glowing());
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 8; column++)
            add_at(b->scene, tile, glow, vec(0.1 * column - 0.35, 0.1 * row - 0.15, 0.4));
    draw(b);
    const pen_light_desc rect = lamp(PEN_LIGHT_RECT, vec(0, 0, 0.4), DOWN, 0.8, 0.4);
    assert_lux(b, 8, 0.01, rect_lux, &rect);
}

static void a_texture_says_which_part_glows(void **state) {
    bench *b = start_traced(state, lambertian(1), 2048);
    const pen_material_id glow =
        add(b, glowing(),
            (placing){.shape = PEN_SHAPE_PLANE, .size = {0.8f, 0.4f}, .at = {0, 0, 0.5f}});
    uint32_t texels[64] = {0};
    for (int i = 0; i < 16; i++)
        texels[i] = UINT32_MAX;
    pen_map_desc map = PEN_MAP_DESC_INIT;
    map.texture = add_texture(b->scene, 64, 1, PEN_TEXTURE_SRGB, texels);
    map.wrap[0] = PEN_WRAP_CLAMP;
    assert_ok(pen_scene_set_material_map(b->scene, glow, PEN_MAP_EMISSIVE, &map));
    draw(b);
    const pen_light_desc rect = lamp(PEN_LIGHT_RECT, vec(-0.3, 0, 0.5), DOWN, 0.2, 0.4);
    assert_lux(b, 16, 0.01, rect_lux, &rect);
}

/* The light on the floor under a glowing ball, over that of a true sphere. */
static double share_under_ball(void **state, pen_material_desc floor, uint32_t flags) {
    bench *b = start_traced(state, floor, 32);
    b->camera.height = 0.01f;
    pen_instance_desc ball = placed(add_shape(b->scene, PEN_SHAPE_SPHERE, all(0.1), 96, 48),
                                    add_material(b->scene, glowing()), vec(0, 0, 1), 0, 0, all(1));
    ball.flags = flags;
    add_instance(b->scene, ball);
    draw(b);
    return mean(b, 1) / (floor.metallic > 0 ? 1 : 0.01);
}

static void a_ball_shines_from_its_near_side_unless_it_only_glows(void **state) {
    assert_near(share_under_ball(state, lambertian(1), 0), 1, 0.01);
    assert_near(share_under_ball(state, lambertian(1), PEN_INSTANCE_NO_SHADOW), 1, 0.01);
    assert_near(share_under_ball(state, lambertian(1), PEN_INSTANCE_NO_LIGHT), 0, 0);
    assert_true(share_under_ball(state, ggx(all(1), 1, 0), PEN_INSTANCE_NO_LIGHT) > 0.9);
}

static void a_closed_box_reaches_its_light_over_one_less_its_albedo(void **state) {
    pen_material_desc walls = lambertian(0.7f);
    to_floats(all(1), walls.emissive);
    bench *b = start_in_cube(state, walls);
    b->desc.bounces = 32;
    b->desc.samples = 8;
    assert_near(mean_over_walls(b, 1) * (1 - 0.7), 1, 0.01);

    /* The same from a rect and a glowing quad, which shines both ways and blocks next to nothing.
     */
    b = start_in_cube(state, lambertian(0.7f));
    add_light(b->scene, lamp(PEN_LIGHT_RECT, vec(0, 0.1, 0.2), DOWN, 0.02, 0.01));
    const pen_light_desc twin = lamp(PEN_LIGHT_RECT, vec(0.2, 0, -0.1), DOWN, 0.01, 0.01);
    add_glowing_twin(b, &twin);
    b->desc.bounces = 32;
    b->desc.samples = 16;
    const double direct_lux = M_PI * 4e-4 / 6;
    assert_near(M_PI * mean_over_walls(b, 1) / 0.7 * (1 - 0.7) / direct_lux, 1, 0.01);
}

static void add_crowd(bench *b, int count) {
    uint64_t seed = 7;
    for (int i = 0; i < count; i++) {
        const vector at = {random_between(&seed, -1, 1), random_between(&seed, -1, 1),
                           random_between(&seed, 0.3, 1)};
        pen_light_desc light = lamp((uint32_t)i % 6, at, vec(at.y, at.x, -1), 0.05, 0.1);
        light.type = light.type == PEN_LIGHT_DIRECTIONAL ? PEN_LIGHT_POINT : light.type;
        light.radius *= (float)(i % 6 != 0);
        light.unit = PEN_UNIT_LUMENS;
        light.intensity = (float)pow(10, random_between(&seed, -1, 1));
        light.range = i % 50 ? PEN_RANGE_UNLIMITED : 2;
        add_light(b->scene, light);
    }
}

static void lights_with_no_range_are_sampled_without_bias(void **state) {
    const pen_material_desc floors[] = {lambertian(1), ggx(all(0.5), 0, 0.3)};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        bench *b = start_with_floor(state, floors[i]);
        add_crowd(b, 300);
        draw(b);
        const bench exact = *b;
        b->desc.shadows = PEN_SHADOWS_ALL;
        b->desc.bounces = 1;
        draw(b);
        require(deviation(b, mean(b, 1)) > 1.5 * deviation(&exact, mean(&exact, 1)),
                "they are summed, not sampled");
        b->desc.samples = 128;
        draw(b);
        assert_near(mean(b, 1) / mean(&exact, 1), 1, 0.01);
    }
}

/* The noise of 8 samples under a ceiling of these, over their exact sum. */
static double noise_under_ceiling(bench *b, pen_light_desc light) {
    for (int row = 0; row < 20; row++) {
        for (int column = 0; column < 20; column++) {
            to_floats(vec(0.1 * column - 0.95, 0.1 * row - 0.95, 0.15), light.position);
            add_light(b->scene, light);
        }
    }
    b->desc.samples = 8;
    draw(b);
    const bench exact = *b;
    b->desc.shadows = PEN_SHADOWS_ALL;
    b->desc.bounces = 1;
    draw(b);
    assert_near(mean(b, 1) / mean(&exact, 1), 1, 0.02);
    double squares = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            squares += pow(b->pixels[y][x][1] - exact.pixels[y][x][1], 2);
    return sqrt(squares) / SIDE / mean(&exact, 1);
}

/* Only one in a hundred lights a point: picking them evenly would give a noise of 3.5. */
static void downlights_are_picked_by_where_they_shine(void **state) {
    static const char BEAM[] = "TILT=NONE\n1 -1 1 3 1 1 2 0 0 0 1 1 9\n0 25 45\n0\n9 4 0\n";
    pen_light_desc spot = lamp(PEN_LIGHT_SPOT, all(0), DOWN, 0, 0);
    spot.unit = PEN_UNIT_DEFAULT;
    assert_near(noise_under_ceiling(start_with_floor(state, lambertian(1)), spot), 0, 0.35);

    bench *b = start_with_floor(state, lambertian(1));
    pen_light_desc luminaire = spot;
    luminaire.type = PEN_LIGHT_POINT;
    assert_ok(pen_scene_load_profile_memory(b->scene, BEAM, sizeof BEAM - 1, "beam", NULL,
                                            &luminaire.profile));
    assert_near(noise_under_ceiling(b, luminaire), 0, 0.35);

    /* Narrow cones leave a pixel few enough to sum. */
    spot.outer_angle = 0.25f;
    assert_near(noise_under_ceiling(start_with_floor(state, lambertian(1)), spot), 0, 0.001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_glowing_quad_follows_lamberts_formula_as_it_moves),
        cmocka_unit_test(instances_of_many_triangles_sum_to_the_panel_that_they_tile),
        cmocka_unit_test(a_texture_says_which_part_glows),
        cmocka_unit_test(a_ball_shines_from_its_near_side_unless_it_only_glows),
        cmocka_unit_test(a_closed_box_reaches_its_light_over_one_less_its_albedo),
        cmocka_unit_test(lights_with_no_range_are_sampled_without_bias),
        cmocka_unit_test(downlights_are_picked_by_where_they_shine),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
