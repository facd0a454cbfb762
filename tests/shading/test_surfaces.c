/* Maps and layers, in whole pictures. */
#include "bench.h"

static void set_map(bench *b, pen_material_id material, uint32_t slot, const uint8_t (*texels)[4],
                    uint32_t width, pen_map_desc map) {
    const pen_texture_desc texture = {
        .struct_size = sizeof texture, .width = width, .height = 1, .pixels = texels};
    assert_ok(pen_scene_add_texture(b->scene, &texture, &map.texture));
    assert_ok(pen_scene_set_material_map(b->scene, material, slot, &map));
}

/* A triangle that faces +Z with its texture upright, and a normal that leans right and up in it. */
static void assert_mapped_normal(void **state, bool tangents, float mirror, float rotation,
                                 float side, double x, double y) {
    bench *b = start(state);
    const pen_mesh_desc mesh = {.struct_size = sizeof mesh,
                                .vertex_count = 3,
                                .positions = (float[]){-3, -1, 0, 3, -1, 0, 0, 3, 0},
                                .normals = (float[]){0, 0, 1, 0, 0, 1, 0, 0, 1},
                                .tangents =
                                    tangents ? (float[]){1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1} : NULL,
                                .uvs = {(float[]){0, 1, 1, 1, 0.5f, 0}}};
    const pen_material_desc material = lambertian(1);
    pen_instance_desc instance = {.struct_size = sizeof instance,
                                  .transform = {[0] = mirror, [5] = 1, [10] = 1, [15] = 1}};
    assert_ok(pen_scene_add_mesh(b->scene, &mesh, &instance.mesh));
    assert_ok(pen_scene_add_material(b->scene, &material, NULL, &instance.material));
    assert_ok(pen_scene_add_instances(b->scene, &instance, 1, NULL));
    pen_map_desc map = PEN_MAP_DESC_INIT;
    map.rotation = rotation;
    set_map(b, instance.material, PEN_MAP_NORMAL, (const uint8_t[][4]){{189, 173, 230, 255}}, 1,
            map);
    b->camera.eye[2] *= side;
    b->desc.view = PEN_VIEW_NORMAL;
    draw(b);
    assert_near(mean(b, 0), x, 0.005);
    assert_near(mean(b, 1), y, 0.005);
    assert_near(mean(b, 2), 0.8 * side, 0.005);
}

static void normal_maps_follow_mirrors_back_faces_and_turned_textures(void **state) {
    for (int tangents = 0; tangents < 2; tangents++) {
        assert_mapped_normal(state, tangents, 1, 0, 1, 0.48, 0.36);
        assert_mapped_normal(state, tangents, -1, 0, 1, -0.48, 0.36);
        assert_mapped_normal(state, tangents, 1, 0, -1, -0.48, -0.36);
        assert_mapped_normal(state, tangents, -1, 0, -1, 0.48, -0.36);
    }
    /* UVs that turn anticlockwise turn the image clockwise. */
    assert_mapped_normal(state, false, 1, (float)M_PI / 2, 1, 0.36, -0.48);
}

static void maps_survive_the_removal_of_another_texture(void **state) {
    bench *b = start(state);
    const pen_texture_desc spare = {
        .struct_size = sizeof spare, .width = 1, .height = 1, .pixels = "\0\0\0"};
    pen_texture_id spare_id;
    assert_ok(pen_scene_add_texture(b->scene, &spare, &spare_id));
    const pen_material_id material = add(b, glowing(), (placing){.size = {2, 2}});
    set_map(b, material, PEN_MAP_EMISSIVE, (const uint8_t[][4]){{0, 51, 0, 255}}, 1,
            (pen_map_desc)PEN_MAP_DESC_INIT);
    draw(b);
    assert_ok(pen_scene_remove_texture(b->scene, spare_id));
    draw(b);
    assert_near(mean(b, 1), 0.2, 1e-3);
}

static void draw_bytes(bench *b, uint8_t bytes[SIDE][SIDE][4]) {
    const pen_image_desc image = {.struct_size = sizeof image,
                                  .width = SIDE,
                                  .height = SIDE,
                                  .pixels = bytes,
                                  .pixels_size = SIDE * sizeof *bytes};
    assert_ok(pen_render(b->renderer, b->scene, &b->camera, &b->desc, &image, 1));
}

/* White of 100 meets black in the middle of each pixel of the middle column. */
static void a_bright_edge_is_smooth_and_floats_stay_linear(void **state) {
    bench *b = start(state);
    pen_material_desc lamp = glowing();
    lamp.emissive[0] = lamp.emissive[1] = lamp.emissive[2] = 100;
    add(b, lambertian(0), (placing){.size = {2, 2}, .at = {0, 0, -1}});
    add(b, lamp, (placing){.size = {2, 2}, .at = {1 + 0.5f / SIDE, 0, 0}});
    b->desc.samples = 16;
    draw(b);
    assert_near(b->pixels[MIDDLE][MIDDLE][1], 50, 1e-3);

    uint8_t bytes[SIDE][SIDE][4];
    draw_bytes(b, bytes);
    assert_int_equal(bytes[MIDDLE][MIDDLE - 1][1], 0);
    assert_in_range(bytes[MIDDLE][MIDDLE][1], 120, 140);
    assert_int_equal(bytes[MIDDLE][MIDDLE + 1][1], 255);
}

/* The wall gets all its light from the lamp, by a bounce. */
static void a_lamp_has_no_dark_outline(void **state) {
    bench *b = start(state);
    pen_material_desc lamp = glowing();
    lamp.emissive[0] = lamp.emissive[1] = lamp.emissive[2] = 2;
    add(b, lambertian(0.8f), (placing){.size = {2, 2}, .at = {0, 0, -1}});
    add(b, lamp, (placing){.size = {20, 20}, .at = {10 + 0.5f / SIDE, 0, 0}});
    b->desc.samples = 16;
    b->desc.bounces = 1;
    b->desc.flags = 0;
    uint8_t bytes[SIDE][SIDE][4];
    draw_bytes(b, bytes);
    assert_in_range(bytes[MIDDLE][MIDDLE][1], bytes[MIDDLE][MIDDLE - 1][1],
                    bytes[MIDDLE][MIDDLE + 1][1]);
}

static void clearcoat_dims_emission_by_its_reflectance(void **state) {
    bench *b = start(state);
    pen_material_desc coated = glowing();
    coated.clearcoat = 1;
    add(b, coated, (placing){.size = {2, 2}});
    draw(b);
    assert_near(mean(b, 1), 0.96, 1e-4);
}

static void paper_glows_with_a_bulb_behind_it(void **state) {
    bench *b = start(state);
    pen_material_desc paper = lambertian(1);
    paper.diffuse_transmission = 0.5f;
    paper.diffuse_transmission_color[1] = 0.8f;
    add(b, paper, (placing){.size = {2, 2}});
    add_bulb(b, -2);
    b->camera.height = 0.01f;
    draw(b);
    assert_near(mean(b, 1), 0.5 * 0.8 / (4 * M_PI), 1e-4);
}

static void so_does_a_one_sided_wall_with_two_faces(void **state) {
    bench *b = start(state);
    pen_material_desc paper = one_sided(lambertian(1));
    paper.diffuse_transmission = 0.5f;
    paper.diffuse_transmission_color[1] = 0.8f;
    add(b, paper, (placing){.shape = PEN_SHAPE_BOX, .size = {2, 2, 0.1f}, .at = {0, 0, -0.05f}});
    add_bulb(b, -2);
    b->camera.height = 0.01f;
    b->desc.shadows = PEN_SHADOWS_LIGHTS;
    draw(b);
    assert_near(mean(b, 1), 0.5 * 0.8 / (4 * M_PI), 1e-4);
    add(b, lambertian(0), (placing){.size = {2, 2}, .at = {0, 0, -1}});
    draw(b);
    assert_near(mean(b, 1), 0, 1e-6);
}

/* A film of index sqrt(1.5) on glass cancels the reflection of green at a quarter of its
 * wavelength, and is as good as absent at a half. */
static void a_quarter_wave_film_cancels_reflection(void **state) {
    for (int quarters = 1; quarters <= 2; quarters++) {
        bench *b = start(state);
        pen_material_desc lens = glass(0);
        lens.transmission = lens.base_color[0] = lens.base_color[1] = lens.base_color[2] = 0;
        lens.iridescence = 1;
        lens.iridescence_ior = sqrtf(1.5f);
        lens.iridescence_thickness[1] = (float)quarters * 545 / 4 / lens.iridescence_ior;
        add(b, lens, (placing){.size = {2, 2}});
        add_sky(b, 1, 1);
        draw(b);
        assert_near(mean(b, 1), quarters == 1 ? 0 : 0.04, 0.003);
    }
}

static void blinn_phong_takes_pi_times_its_colour_unless_it_conserves(void **state) {
    for (int conserves = 0; conserves < 2; conserves++) {
        bench *b = start(state);
        pen_material_desc matt = lambertian(0.2f);
        matt.shading = PEN_SHADING_BLINN_PHONG;
        matt.flags = conserves ? PEN_MATERIAL_CONSERVE_ENERGY : 0;
        const double albedo = conserves ? 0.2 : 0.2 * M_PI;
        add(b, matt, (placing){.size = {2, 2}});
        add_sky(b, 1, 1);
        draw(b);
        assert_near(mean(b, 1), albedo, 1e-3);
        b->desc.shadows = PEN_SHADOWS_ALL;
        draw(b);
        assert_near(mean(b, 1), albedo, 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normal_maps_follow_mirrors_back_faces_and_turned_textures),
        cmocka_unit_test(maps_survive_the_removal_of_another_texture),
        cmocka_unit_test(a_bright_edge_is_smooth_and_floats_stay_linear),
        cmocka_unit_test(a_lamp_has_no_dark_outline),
        cmocka_unit_test(clearcoat_dims_emission_by_its_reflectance),
        cmocka_unit_test(paper_glows_with_a_bulb_behind_it),
        cmocka_unit_test(so_does_a_one_sided_wall_with_two_faces),
        cmocka_unit_test(a_quarter_wave_film_cancels_reflection),
        cmocka_unit_test(blinn_phong_takes_pi_times_its_colour_unless_it_conserves),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
