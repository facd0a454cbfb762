/* Direct light without shadows, against the reference renderer. */
#include "comparing.h"
#include "sample_scene.h"

#define SMALL shadowless(64, 48)

static void check_lone_light(pen_scene *scene, pen_camera_desc camera, pen_light_desc light) {
    pen_light_id id = add_light(scene, light);
    assert_matches_reference(scene, camera, SMALL);
    assert_ok(pen_scene_remove_lights(scene, &id, 1));
}

static void each_falloff_with_and_without_a_range(void **state) {
    sample_scene place = make_sample_scene(*state, CURVED);
    pen_light_desc light = point_light(vec(1, 2.5, 1.5), 20);
    to_floats(vec(1, 0.6, 0.3), light.color);
    to_floats(vec(1, 0.18, 0.22), light.attenuation);
    for (int i = 0; i < 12; i++) {
        light.falloff = i % 3;
        light.range = i & 1 ? 5 : PEN_RANGE_UNLIMITED;
        light.decay = i < 6 ? 2 : i < 9 ? 1.3f : 0;
        check_lone_light(*state, place.camera, light);
    }
}

static void each_cone_at_each_width(void **state) {
    sample_scene place = make_sample_scene(*state, CURVED);
    const double angles[][2] = {{0, 0.5},      {0.3, 0.6},       {0.5, 0.5}, {0.7, 0.4},
                                {0.2, M_PI_2}, {M_PI_2, M_PI_2}, {1, 2.4},   {0, M_PI}};
    for (size_t i = 0; i < 2 * COUNT_OF(angles); i++) {
        pen_light_desc light =
            spot_light(vec(-2, 3, 2), vec(1, 0, -1), 30, angles[i / 2][0], angles[i / 2][1]);
        light.cone = i % 2;
        light.range = i % 3 ? 9 : PEN_RANGE_UNLIMITED;
        check_lone_light(*state, place.camera, light);
    }
}

static void a_spot_of_two_milliradians_lights_a_dot(void **state) {
    add_level_square(*state, add_material(*state, matt(all(1))), all(0), 1);
    add_light(*state, spot_light(vec(30, 40, 0), all(0), 2500, 0.001, 0.002));
    pen_camera_desc camera = camera_at(vec(0, 0.6, 0.1), all(0));
    picture drawn = draw(*state, camera, SMALL);
    assert_near(color_at(drawn, 32, 24).x, 0.8, 1e-3);
    assert_near(color_at(drawn, 4, 24).x, 0, 0);
    assert_alike(drawn, draw_reference(*state, camera, SMALL), FLOAT_TOLERANCE, ALL_BUT_EDGES);
}

static void several_directional_lights_add_up(void **state) {
    sample_scene place = make_sample_scene(*state, CURVED);
    for (int i = 0; i < 9; i++) {
        pen_light_desc sun = sun_light(vec(5 * sin(i), 2 - i, 5 * cos(i)), 1 + i);
        sun.color[i % 3] = 0.2f;
        sun.range = 0.1f; /* which a directional light ignores */
        add_light(*state, sun);
    }
    assert_matches_reference(*state, place.camera, SMALL);
}

static void a_white_surface_shows_its_lux_over_pi(void **state) {
    add_level_square(*state, add_material(*state, ggx(all(1), 0, 1)), all(0), 100);
    add_light(*state, sun_light(vec(0, -1, 0), 1000));
    pen_render_desc desc = SMALL;
    desc.view = PEN_VIEW_DIFFUSE;
    picture drawn = draw(*state, camera_at(vec(0, 5, 0), all(0)), desc);
    assert_near(color_at(drawn, 32, 24).y, 0.96 * 1000 / M_PI, 0.05);
}

static void conserving_blinn_phong_takes_its_color_as_albedo(void **state) {
    pen_material_desc paint = ggx(all(0.5), 0, 1);
    paint.shading = PEN_SHADING_BLINN_PHONG;
    paint.flags |= PEN_MATERIAL_CONSERVE_ENERGY;
    add_level_square(*state, add_material(*state, paint), all(0), 100);
    add_light(*state, sun_light(vec(0, -1, 0), 1000));
    pen_render_desc desc = SMALL;
    desc.view = PEN_VIEW_DIFFUSE;
    pen_camera_desc above = camera_at(vec(0, 5, 0), all(0));
    assert_near(color_at(draw(*state, above, desc), 32, 24).y, 0.5 * 1000 / M_PI, 0.05);
    desc.view = PEN_VIEW_ALBEDO;
    assert_near(color_at(draw(*state, above, desc), 32, 24).y, 0.5, 1e-6);
}

static void diffuse_and_specular_views_split_the_light(void **state) {
    sample_scene place = make_sample_scene(*state, CURVED);
    scatter_lights(&place, 1, 30, 8);
    pen_render_desc desc = SMALL;
    for (desc.view = PEN_VIEW_DIFFUSE; desc.view <= PEN_VIEW_SPECULAR; desc.view++)
        assert_matches_reference(*state, place.camera, desc);
}

static void ambient_counts_once_and_unlit_not_at_all(void **state) {
    sample_scene place = make_sample_scene(*state, CURVED);
    pen_environment_desc environment = {.struct_size = sizeof environment,
                                        .ambient = {0.07f, 0.08f, 0.11f}};
    assert_ok(pen_scene_set_environment(*state, &environment));
    pen_material_desc unlit = matt(vec(0.9, 0.1, 0.5)), glowing = ggx(all(0.5), 0, 0.5);
    unlit.shading = PEN_SHADING_UNLIT;
    to_floats(vec(3, 2, 1), glowing.emissive);
    add_level_square(*state, add_material(*state, unlit), vec(0, 3, 3), 1);
    add_level_square(*state, add_material(*state, glowing), vec(2, 3, 3), 1);
    pen_render_desc desc = SMALL;
    to_floats(vec(0.06, 0.07, 0.09), desc.background_color);
    assert_matches_reference(*state, place.camera, desc);
    scatter_lights(&place, 2, 10, 8);
    assert_matches_reference(*state, place.camera, desc);
}

static void hidden_dark_and_reachless_lights_add_nothing(void **state) {
    sample_scene place = make_sample_scene(*state, CURVED);
    add_light(*state, sun_light(all(-1), 1));
    picture before = draw(*state, place.camera, SMALL);
    pen_light_desc lights[] = {point_light(all(2), 9), sun_light(all(-1), 9),
                               point_light(all(2), 0), point_light(all(2), 9)};
    lights[0].flags = lights[1].flags = PEN_LIGHT_HIDDEN;
    lights[3].range = 0;
    assert_ok(pen_scene_add_lights(*state, lights, COUNT_OF(lights), NULL));
    assert_alike(draw(*state, place.camera, SMALL), before, 1e-6, 1);
}

static void cameras_project_and_clip(void **state) {
    sample_scene place = make_sample_scene(*state, CURVED);
    scatter_lights(&place, 3, 200, 4);
    pen_render_desc desc = shadowless(61, 47);
    for (int i = 0; i < 8; i++) {
        pen_camera_desc camera = place.camera;
        camera.projection = i & 1 ? PEN_PROJECTION_ORTHOGRAPHIC : PEN_PROJECTION_PERSPECTIVE;
        camera.height = 9;
        if (i & 2) {
            camera.z_near = 8;
            camera.z_far = 12;
            camera.fov_y = 1.3f;
            to_floats(vec(1, 2, 0), camera.up);
        }
        desc.visibility = i & 4 ? PEN_VISIBILITY_RAYS : PEN_VISIBILITY_RASTER;
        assert_matches_reference(*state, camera, desc);
    }
}

static void scale_and_place_change_nothing(void **state) {
    (void)state;
    const double scales[] = {0.001, 100000, 1};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        pen_scene *scene;
        assert_ok(pen_scene_create(&scene));
        sample_scene place =
            make_sample_scene_at(scene, CURVED, scales[i], i == 2 ? vec(1e5, -2e4, 3e5) : all(0));
        scatter_lights(&place, 4, 200, 4);
        assert_matches_reference(scene, place.camera, SMALL);
        pen_scene_destroy(scene);
    }
}

/* By KHR_lights_punctual, a node's scale moves and turns a light, but keeps its range and power. */
static void lights_under_scaled_and_mirrored_nodes(void **state) {
    static const char file[] =
        "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"KHR_lights_punctual\"],"
        "\"extensions\":{\"KHR_lights_punctual\":{\"lights\":["
        "{\"type\":\"point\",\"intensity\":20,\"range\":5},"
        "{\"type\":\"spot\",\"intensity\":40,\"spot\":{\"outerConeAngle\":0.7}},"
        "{\"type\":\"directional\",\"intensity\":0.5}]}},\"scenes\":[{\"nodes\":[0]}],\"nodes\":["
        "{\"scale\":[-10,20,-5],\"children\":[1,2,3]},"
        "{\"translation\":[0.2,0.1,-0.2],\"extensions\":{\"KHR_lights_punctual\":{\"light\":0}}},"
        "{\"translation\":[-0.1,0.2,0],\"rotation\":[-0.6,0,0,0.8],"
        "\"extensions\":{\"KHR_lights_punctual\":{\"light\":1}}},"
        "{\"rotation\":[0.6,0,0,0.8],\"scale\":[3,3,-3],"
        "\"extensions\":{\"KHR_lights_punctual\":{\"light\":2}}}]}";
    sample_scene place = make_sample_scene(*state, CURVED);
    pen_light_desc meant[] = {point_light(vec(-2, 2, 1), 20),
                              spot_light(vec(1, 4, 0), vec(1, 4 - 0.96 * 20, 0.28 * 5), 40, 0, 0.7),
                              sun_light(vec(0, -0.96 * 20, -0.28 * 5), 0.5)};
    pen_light_id ids[COUNT_OF(meant)];
    meant[0].range = 5;
    assert_ok(pen_scene_add_lights(*state, meant, COUNT_OF(meant), ids));
    picture wanted = draw_reference(*state, place.camera, SMALL);
    assert_ok(pen_scene_remove_lights(*state, ids, COUNT_OF(ids)));
    assert_ok(pen_scene_load_memory(*state, file, sizeof file - 1, "lights.gltf", NULL, NULL));
    assert_alike(draw(*state, place.camera, SMALL), wanted, FLOAT_TOLERANCE, ALL_BUT_EDGES);
}

/* draw() itself refuses NaN and infinity. */
static void mirrors_and_grazing_angles_stay_finite(void **state) {
    const uint32_t models[] = {PEN_SHADING_GGX, PEN_SHADING_GGX_TEXTBOOK, PEN_SHADING_BLINN_PHONG};
    pen_mesh_id ball = add_shape(*state, PEN_SHAPE_SPHERE, all(0.4), 6, 4);
    for (int i = 0; i < 6; i++) {
        pen_material_desc mirror = ggx(all(1), i % 2, 0);
        mirror.shading = models[i / 2];
        mirror.shininess = i % 2 ? 0 : 1e9f;
        to_floats(all(1), mirror.specular_color);
        add_level_square(*state, add_material(*state, mirror), vec(i - 3, 0, 0), 1);
        add_at(*state, ball, add_material(*state, mirror), vec(i - 3, 0.4, -1));
    }
    const vector eyes[] = {{0, 5, 0}, {0, 1e-4, 5}, {-5, 1e-6, 0}};
    for (size_t i = 0; i < COUNT_OF(eyes); i++) {
        add_light(*state, sun_light(eyes[i], 1e5));
        add_light(*state, sun_light(scaled(eyes[i], -1), 1e5));
        add_light(*state, point_light(eyes[i], 1e5));
    }
    add_light(*state, point_light(all(0), 1e5)); /* on the surface, at the middle pixel */
    for (size_t i = 0; i < 2 * COUNT_OF(eyes); i++) {
        pen_camera_desc camera = camera_at(eyes[i / 2], all(0));
        camera.projection = i % 2;
        camera.height = 6;
        picture drawn = draw(*state, camera, shadowless(63, 47));
        assert_true(mean_of(drawn) > 0);
        for (size_t k = 0; k < 4 * drawn.count; k++)
            assert_true(drawn.pixels[k / 4][k % 4] >= 0);
    }
}

static void culling_loses_no_light(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        pen_scene *scene;
        uint64_t random = seed;
        assert_ok(pen_scene_create(&scene));
        sample_scene place = make_sample_scene(scene, seed % 2 ? CURVED : BOXES);
        scatter_lights(&place, seed, (size_t)random_between(&random, 1, 900), 1.5);
        scatter_lights(&place, ~seed, 1 + seed, seed % 3 ? 20 : PEN_RANGE_UNLIMITED);
        place.camera.eye[1] = (float)random_between(&random, 0.3, 9);
        place.camera.eye[2] = (float)random_between(&random, -5, 5);
        place.camera.fov_y = (float)random_between(&random, 0.3, 2.5);
        place.camera.projection = seed % 4 == 3;
        place.camera.height = 8;
        pen_render_desc desc = shadowless(40 + (uint32_t)seed, 35), every_light = desc;
        every_light.flags = PEN_RENDER_BRUTE_FORCE;
        assert_alike(draw(scene, place.camera, desc), draw(scene, place.camera, every_light), 1e-4,
                     1);
        pen_scene_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {scene_test(each_falloff_with_and_without_a_range),
                                       scene_test(each_cone_at_each_width),
                                       scene_test(a_spot_of_two_milliradians_lights_a_dot),
                                       scene_test(several_directional_lights_add_up),
                                       scene_test(a_white_surface_shows_its_lux_over_pi),
                                       scene_test(conserving_blinn_phong_takes_its_color_as_albedo),
                                       scene_test(diffuse_and_specular_views_split_the_light),
                                       scene_test(ambient_counts_once_and_unlit_not_at_all),
                                       scene_test(hidden_dark_and_reachless_lights_add_nothing),
                                       scene_test(cameras_project_and_clip),
                                       scene_test(scale_and_place_change_nothing),
                                       scene_test(lights_under_scaled_and_mirrored_nodes),
                                       scene_test(mirrors_and_grazing_angles_stay_finite),
                                       scene_test(culling_loses_no_light)};
    return run_with_renderer(tests);
}
