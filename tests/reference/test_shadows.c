#include "comparing.h"
#include "sample_scene.h"

#define SMALL shadowed(64, 48)

static void each_kind_of_light_casts_a_shadow(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    pen_light_desc lights[] = {sun_light(vec(1, -0.7, 0.4), 3), point_light(vec(1.5, 1.8, 1.2), 20),
                               spot_light(vec(-5, 4, 4), all(0), 90, 0.3, 0.6)};
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        pen_light_id id = add_light(*state, lights[i]);
        picture wanted = draw_reference(*state, place.camera, SMALL);
        assert_alike(draw(*state, place.camera, SMALL), wanted, FLOAT_TOLERANCE, ALL_BUT_EDGES);
        assert_true(mean_of(wanted) <
                    0.95 * mean_of(draw_reference(*state, place.camera, shadowless(64, 48))));
        assert_ok(pen_scene_remove_lights(*state, &id, 1));
    }
}

static void lights_and_instances_have_switches(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    pen_light_desc fill = point_light(vec(-1.5, 2, 1.2), 20);
    fill.flags = 0;
    add_light(*state, fill);
    add_light(*state, sun_light(vec(1, -0.7, 0.4), 3));
    pen_instance_id ids[10];
    assert_ok(pen_scene_list_instances(*state, ids, COUNT_OF(ids)));
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = 1; i < COUNT_OF(ids); i++) {
            pen_instance_desc desc = {.struct_size = sizeof desc};
            assert_ok(pen_scene_get_instance(*state, ids[i], &desc));
            desc.flags = (i + round) % 3; /* plain, hidden or shadowless */
            assert_ok(pen_scene_set_instance(*state, ids[i], &desc));
        }
        assert_matches_reference(*state, place.camera, SMALL);
    }
}

static void a_closed_box_lets_no_light_in_or_out(void **state) {
    (void)state;
    const double scales[] = {1, 0.001, 100000};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        double s = scales[i];
        pen_scene *scene;
        assert_ok(pen_scene_create(&scene));
        pen_material_desc wall = matt(all(1));
        wall.flags = PEN_MATERIAL_DOUBLE_SIDED;
        pen_material_id white = add_material(scene, wall);
        add_instance(scene, placed(add_shape(scene, PEN_SHAPE_BOX, all(2), 3, 3), white, all(0),
                                   0.3, 0.2, all(s)));
        add_level_square(scene, white, vec(0, -2 * s, 0), 20 * s);
        pen_light_id inner = add_light(scene, point_light(scaled(vec(0.1, 0.2, 0.3), s), s * s));
        assert_near(mean_of(draw(scene, camera_at(all(4 * s), all(0)), SMALL)), 0, 0);
        pen_camera_desc inside = camera_at(all(0.3 * s), all(-s));
        inside.fov_y = 2;
        assert_true(mean_of(draw(scene, inside, SMALL)) > 0.1);

        assert_ok(pen_scene_remove_lights(scene, &inner, 1));
        for (int k = 0; k < 40; k++) {
            vector outward = unit(vec(sin(k), cos(2.3 * k), cos(k)));
            add_light(scene,
                      k % 4 ? point_light(scaled(outward, 1.8 * s), s * s) : sun_light(outward, 1));
        }
        assert_near(mean_of(draw(scene, inside, SMALL)), 0, 0);
        pen_scene_destroy(scene);
    }
}

static void a_vast_floor_under_a_low_sun_has_no_acne(void **state) {
    pen_material_id white = add_material(*state, matt(all(1)));
    pen_instance_desc floor = placed(add_shape(*state, PEN_SHAPE_PLANE, all(2e4), 7, 7), white,
                                     all(0), -1.4, 0.3, all(1));
    add_instance(*state, floor);
    add_light(*state, sun_light(transformed_direction(floor.transform, vec(1, 0.3, -0.02)), 50));
    pen_camera_desc camera = camera_at(vec(0, 2, 5), all(0));
    assert_alike(draw(*state, camera, SMALL), draw_reference(*state, camera, shadowless(64, 48)),
                 FLOAT_TOLERANCE, 1);
}

static void a_coin_on_a_wide_floor_keeps_its_shadow(void **state) {
    pen_material_id white = add_material(*state, matt(all(1)));
    add_level_square(*state, white, all(0), 100);
    add_at(*state, add_shape(*state, PEN_SHAPE_BOX, vec(0.02, 0.002, 0.02), 0, 0), white,
           vec(0, 0.001, 0));
    add_light(*state, sun_light(vec(1, -0.5, 0.6), 1));
    assert_matches_reference(*state, camera_at(vec(0.01, 0.04, 0.03), all(0)), SMALL);
}

/* Rays from its flat faces would darken whole facets, where N.L is still as high as a quarter. */
static void a_coarse_smooth_sphere_has_a_smooth_terminator(void **state) {
    add_at(*state, add_shape(*state, PEN_SHAPE_SPHERE, all(1), 12, 8),
           add_material(*state, matt(all(1))), all(0));
    add_light(*state, sun_light(vec(-1, -0.45, -0.15), 1));
    pen_camera_desc camera = camera_at(vec(0, 0, 3), all(0));
    picture drawn = draw(*state, camera, SMALL), open = draw(*state, camera, shadowless(64, 48));
    assert_true(mean_of(open) > 0.05);
    for (size_t i = 0; i < drawn.count; i++)
        assert_near(drawn.pixels[i][0], open.pixels[i][0], 0.05);
}

/* The share of a unit disc on the near side of a line at distance t from its centre. */
static double disc_share(double t) {
    t = fmin(fmax(t, -1), 1);
    return (acos(-t) + t * sqrt(1 - t * t)) / M_PI;
}

/* A roof at height 2 covers x < 0. The light is overhead, and its penumbra spans x = -0.1 to 0.1.
 */
static void check_penumbra(pen_scene *scene, pen_light_desc light, uint32_t flags) {
    pen_light_id id = add_light(scene, light);
    pen_camera_desc camera = camera_at(vec(0, 1, 0), all(0));
    camera.projection = PEN_PROJECTION_ORTHOGRAPHIC;
    camera.height = 0.08f;
    pen_render_desc desc = shadowed(64, 16);
    desc.samples = 64;
    desc.flags = flags;
    picture drawn = draw(scene, camera, desc);
    for (uint32_t column = 0; column < 64; column++) {
        double x = (column - 31.5) * 0.005, mean = 0;
        for (uint32_t row = 0; row < 16; row++)
            mean += color_at(drawn, column, row).x / 16;
        assert_near(mean, disc_share(x / 0.1), 0.03);
    }
    assert_ok(pen_scene_remove_lights(scene, &id, 1));
}

static void a_penumbra_has_the_analytic_profile(void **state) {
    pen_material_id white = add_material(*state, matt(all(1)));
    add_level_square(*state, white, all(0), 10);
    add_level_square(*state, white, vec(-5, 2, 0), 10);
    pen_light_desc lights[] = {sun_light(vec(0, -1, 0), 1), point_light(vec(0, 6, 0), 36),
                               spot_light(vec(0, 6, 0), all(0), 36, 0.5, 0.6)};
    lights[0].radius = 0.05f;
    lights[1].radius = lights[2].radius = 0.2f;
    for (size_t i = 0; i < COUNT_OF(lights); i++)
        check_penumbra(*state, lights[i], PEN_RENDER_NO_DENOISE);
    check_penumbra(*state, lights[0], 0);
}

static void shadows_follow_what_moves_bends_and_goes(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    scatter_lights(&place, 1, 12, 12);
    float corners[][3] = {{-2, 2, 3}, {2, 2, 3}, {0, 3, 0}};
    pen_mesh_desc desc = {.struct_size = sizeof desc, .vertex_count = 3, .positions = *corners};
    pen_mesh_id sail;
    assert_ok(pen_scene_add_mesh(*state, &desc, &sail));
    pen_material_id cloth = add_material(*state, matt(all(0.3)));
    pen_instance_id first = add_at(*state, sail, cloth, all(0));
    pen_instance_id second = add_at(*state, sail, cloth, vec(-3, 0.5, -2));
    add_light(*state, sun_light(vec(0.3, -1, 0.2), 3));
    assert_matches_reference(*state, place.camera, SMALL);

    pen_instance_desc moved = placed(sail, cloth, vec(2, 0, -1), 0.1, 1, vec(-1, 1, 1));
    assert_ok(pen_scene_set_instance_transforms(*state, &first, 1, moved.transform, 0));
    assert_matches_reference(*state, place.camera, SMALL);
    to_floats(vec(3, 3.5, -4), corners[2]);
    assert_ok(pen_scene_set_mesh_vertices(*state, sail, *corners, NULL, NULL));
    assert_matches_reference(*state, place.camera, SMALL);
    assert_ok(pen_scene_remove_instances(*state, (pen_instance_id[]){first, second}, 2));
    assert_ok(pen_scene_remove_mesh(*state, sail));
    add_at(*state, add_shape(*state, PEN_SHAPE_BOX, vec(4, 0.1, 1), 0, 0), cloth, vec(0, 3, 0));
    assert_matches_reference(*state, place.camera, SMALL);
}

static void the_ground_shows_only_its_shadows(void **state) {
    pen_material_id white = add_material(*state, matt(all(1)));
    add_at(*state, add_shape(*state, PEN_SHAPE_BOX, all(2), 0, 0), white, vec(0, 4, 0));
    add_light(*state, sun_light(vec(1, -1.5, 0.4), 1));
    pen_camera_desc camera = camera_at(vec(2, 8, 6), vec(0.5, 3.5, 0));
    pen_render_desc desc = SMALL;
    desc.flags = PEN_RENDER_GROUND;
    desc.background = PEN_BACKGROUND_TRANSPARENT;
    picture drawn = draw(*state, camera, desc);

    add_level_square(*state, white, vec(0, 3, 0), 1000);
    reference_pixel *real = reference_render(*state, &camera, &desc);
    picture wanted = blank_picture(desc.width, desc.height);
    size_t in_shadow = 0;
    for (size_t i = 0; i < wanted.count; i++) {
        bool on_box = real[i].id == 1, shaded = real[i].id == 2 && real[i].color.x == 0;
        to_floats(scaled(real[i].color, on_box), wanted.pixels[i]);
        /* How dark a full shadow is drawn is a matter of taste. */
        wanted.pixels[i][3] = shaded ? fmaxf(drawn.pixels[i][3], 0.5f) : (float)on_box;
        in_shadow += shaded;
    }
    free(real);
    assert_true(in_shadow > 50);
    assert_alike(drawn, wanted, FLOAT_TOLERANCE, ALL_BUT_EDGES);
}

/* A turned ball's box reaches lower than the ball does. */
static void the_ground_touches_a_turned_ball(void **state) {
    pen_mesh_id ball = add_shape(*state, PEN_SHAPE_SPHERE, all(2), 48, 24);
    pen_material_id white = add_material(*state, matt(all(1)));
    add_light(*state, sun_light(vec(3, -1, 0), 1));
    pen_render_desc desc = shadowed(48, 32);
    desc.flags = PEN_RENDER_GROUND;
    desc.background = PEN_BACKGROUND_TRANSPARENT;
    for (int height = 0; height <= 100; height += 100) {
        vector at = vec(0, height, 0);
        pen_camera_desc camera = camera_at(vec(2, height + 8, 1), vec(2, height, 0));
        pen_instance_id id = add_at(*state, ball, white, at);
        picture upright = draw(*state, camera, desc);
        assert_ok(pen_scene_remove_instances(*state, &id, 1));
        id = add_instance(*state, placed(ball, white, at, M_PI_4, 0, all(1)));
        assert_alike(draw(*state, camera, desc), upright, 0.1, 0.99);
        assert_ok(pen_scene_remove_instances(*state, &id, 1));
    }
}

static void an_empty_scene_has_no_ground(void **state) {
    add_light(*state, sun_light(vec(0, -1, 0), 1));
    pen_render_desc desc = shadowed(1, 1);
    desc.flags = PEN_RENDER_GROUND;
    desc.background = PEN_BACKGROUND_TRANSPARENT;
    picture drawn = draw(*state, camera_at(vec(0, 1, 0), all(0)), desc);
    assert_near(drawn.pixels[0][3], 0, 0);
}

/* The floor's normals lean outwards by 30 degrees, as they do beside a smoothed bevel. */
static void leaning_normals_do_not_lift_a_shadow_away(void **state) {
    const pen_mesh_desc floor = {
        .struct_size = sizeof floor,
        .vertex_count = 4,
        .index_count = 6,
        .positions = (float[]){-4, 0, -4, -4, 0, 4, 4, 0, 4, 4, 0, -4},
        .normals = (float[]){-0.4f, 1, -0.4f, -0.4f, 1, 0.4f, 0.4f, 1, 0.4f, 0.4f, 1, -0.4f},
        .indices = (uint32_t[]){0, 1, 2, 0, 2, 3}};
    pen_mesh_id mesh;
    assert_ok(pen_scene_add_mesh(*state, &floor, &mesh));
    pen_material_id white = add_material(*state, matt(all(1)));
    add_at(*state, mesh, white, all(0));
    add_at(*state, add_shape(*state, PEN_SHAPE_BOX, all(0.6), 0, 0), white, vec(-1.5, 0.3, 0));
    add_light(*state, sun_light(vec(1, -0.25, 0), 8));
    pen_camera_desc camera = camera_at(vec(-0.5, 3, 2), vec(-0.5, 0, 0));
    assert_alike(draw(*state, camera, SMALL), draw_reference(*state, camera, SMALL),
                 FLOAT_TOLERANCE, ALL_BUT_EDGES);
}

int main(void) {
    const struct CMUnitTest tests[] = {scene_test(leaning_normals_do_not_lift_a_shadow_away),
                                       scene_test(each_kind_of_light_casts_a_shadow),
                                       scene_test(lights_and_instances_have_switches),
                                       scene_test(a_closed_box_lets_no_light_in_or_out),
                                       scene_test(a_vast_floor_under_a_low_sun_has_no_acne),
                                       scene_test(a_coin_on_a_wide_floor_keeps_its_shadow),
                                       scene_test(a_coarse_smooth_sphere_has_a_smooth_terminator),
                                       scene_test(a_penumbra_has_the_analytic_profile),
                                       scene_test(shadows_follow_what_moves_bends_and_goes),
                                       scene_test(the_ground_shows_only_its_shadows),
                                       scene_test(the_ground_touches_a_turned_ball),
                                       scene_test(an_empty_scene_has_no_ground)};
    return run_with_renderer(tests);
}
