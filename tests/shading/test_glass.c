/* Glass among other things: on them, before them, and between them and a light. Each of its faces
 * passes 96% head on. */
#include "bench.h"

static void add_slab(bench *b, pen_material_desc material, float low, float high) {
    add(b, material,
        (placing){
            .shape = PEN_SHAPE_BOX, .size = {4, 4, high - low}, .at = {0, 0, (low + high) / 2}});
}

static void a_back_face_stays_unseen_through_it(void **state) {
    for (int blends = 0; blends < 2; blends++) {
        bench *b = start(state);
        pen_material_desc black = one_sided(lambertian(0));
        add_slab(b, glass(1), 1.5f, 2.5f);
        add(b, blends ? blended(black, 0.5f) : black,
            (placing){.size = {2, 2}, .at = {0, 0, 1}, .turn = (float)M_PI});
        add(b, glowing(), (placing){.size = {2, 2}});
        draw(b);
        assert_near(mean(b, 1), 0.96 * 0.96, 0.003);
    }
}

static void what_it_rests_on_shows_through_it(void **state) {
    bench *b = start(state);
    add_slab(b, glass(1), 0, 0.5f);
    add(b, glowing(), (placing){.size = {9, 9}});
    draw(b);
    assert_true(deviation(b, 0.96 * 0.96) < 0.003);
}

/* The mirror sends the view along -X, to a wall that a decal half covers. */
static void a_decal_in_a_mirror_lies_on_its_wall(void **state) {
    bench *b = start(state);
    pen_material_desc mirror = lambertian(1);
    mirror.metallic = 1;
    mirror.roughness = 0;
    const placing wall = {.size = {4, 4}, .at = {-3, 0, 0}, .turn = (float)M_PI / 2};
    add(b, mirror, (placing){.size = {2, 2}, .turn = (float)-M_PI / 4});
    add(b, glowing(), wall);
    add(b, blended(lambertian(0), 0.5f), wall);
    b->desc.bounces = 1;
    b->desc.samples = 16;
    draw(b);
    assert_near(mean(b, 1), 0.5, 0.02);
}

static void a_wall_behind_many_panes_hides_the_background(void **state) {
    bench *b = start(state);
    for (int pane = 1; pane <= 8; pane++)
        add_slab(b, glass(1), 0.4f * (float)pane, 0.4f * (float)pane + 0.2f);
    add(b, glowing(), (placing){.size = {9, 9}});
    draw(b);
    assert_near(mean(b, 1), pow(0.96, 16), 0.003);
}

/* The camera is between a white floor and a slab that halves green in each 0.25 units. */
static double floor_under_amber(void **state, float thickness, float bulb) {
    bench *b = start(state);
    pen_material_desc amber = glass(thickness);
    memcpy(amber.attenuation_color, (float[]){1, 0.5f, 0}, sizeof amber.attenuation_color);
    amber.attenuation_distance = 0.25f;
    add(b, lambertian(1), (placing){.size = {2, 2}});
    add_slab(b, amber, 1, 1.5f);
    add_bulb(b, bulb);
    b->camera.eye[2] = 0.5f;
    b->camera.height = 0.01f;
    b->desc.shadows = PEN_SHADOWS_LIGHTS;
    draw(b);
    assert_near(mean(b, 2), 0, 1e-9);
    return mean(b, 1) * M_PI * bulb * bulb;
}

static void a_shadow_takes_beers_law_over_the_real_distance(void **state) {
    assert_near(floor_under_amber(state, 0.01f, 2), 0.96 * 0.96 * 0.25, 1e-3);
    assert_near(floor_under_amber(state, 9, 2), 0.96 * 0.96 * 0.25, 1e-3);
    assert_near(floor_under_amber(state, 1, 1.25f), 0.96 * 0.5, 1e-3);
}

/* The camera is 0.5 above the bottom of a slab that halves green in each 0.25 units. */
static void a_camera_in_a_volume_sees_through_it(void **state) {
    for (int test = 0; test < 8; test++) {
        bench *b = start(state);
        pen_material_desc amber = glass(1);
        memcpy(amber.attenuation_color, (float[]){1, 0.5f, 1}, sizeof amber.attenuation_color);
        amber.attenuation_distance = 0.25f;
        add_slab(b, test & 1 ? one_sided(amber) : amber, 1, 3);
        const bool lies_within = test & 2;
        add(b, glowing(), (placing){.size = {2, 2}, .at = {0, 0, lies_within ? 1.25f : 0}});
        b->camera.eye[2] = 1.5f;
        b->desc.visibility = test & 4 ? PEN_VISIBILITY_RASTER : PEN_VISIBILITY_RAYS;
        draw(b);
        assert_near(mean(b, 1) / mean(b, 0), lies_within ? 0.5 : 0.25, 1e-3);
        assert_near(mean(b, 0), lies_within ? 1 : 0.96, 0.003);
    }
}

/* The camera looks down through a slab, from under a roof that hides the sun. */
static void the_ground_keeps_its_shadow_behind_it(void **state) {
    bench *b = start(state);
    add(b, glass(1), (placing){.shape = PEN_SHAPE_BOX, .size = {2, 0.2f, 2}, .at = {0, 0.5f, 0}});
    add(b, lambertian(0), (placing){.shape = PEN_SHAPE_BOX, .size = {4, 0.2f, 4}, .at = {0, 2, 0}});
    pen_light_desc sun = PEN_LIGHT_DESC_INIT;
    sun.type = PEN_LIGHT_DIRECTIONAL;
    memcpy(sun.direction, (float[]){0, -1, 0}, sizeof sun.direction);
    assert_ok(pen_scene_add_lights(b->scene, &sun, 1, NULL));
    memcpy(b->camera.eye, (float[]){0, 1, 0}, sizeof b->camera.eye);
    b->camera.up[2] = 1;
    b->desc.shadows = PEN_SHADOWS_LIGHTS;
    b->desc.background_color[1] = 1;
    draw(b);
    assert_near(mean(b, 1), 0.96 * 0.96, 0.003);
    b->desc.flags |= PEN_RENDER_GROUND | PEN_RENDER_FIXED_GROUND;
    draw(b);
    assert_near(mean(b, 1), 0, 0.003);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_back_face_stays_unseen_through_it),
        cmocka_unit_test(what_it_rests_on_shows_through_it),
        cmocka_unit_test(a_decal_in_a_mirror_lies_on_its_wall),
        cmocka_unit_test(a_wall_behind_many_panes_hides_the_background),
        cmocka_unit_test(a_shadow_takes_beers_law_over_the_real_distance),
        cmocka_unit_test(a_camera_in_a_volume_sees_through_it),
        cmocka_unit_test(the_ground_keeps_its_shadow_behind_it),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
