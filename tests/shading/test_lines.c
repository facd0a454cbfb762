/* Lines and points, which the rasteriser alone can find. */
#include "bench.h"

static const uint32_t TOPOLOGIES[] = {PEN_TOPOLOGY_LINES, PEN_TOPOLOGY_POINTS};

/* Covers the pixel below and right of the middle, one unit before a wall that glows with 0.5. */
static bench *wire_before_wall(void **state, uint32_t topology, pen_material_desc material) {
    bench *b = start(state);
    pen_material_desc wall = glowing();
    wall.emissive[1] = 0.5f;
    add(b, wall, (placing){.size = {2, 2}});
    const float half = 0.5f / SIDE;
    const pen_mesh_desc mesh = {.struct_size = sizeof mesh,
                                .topology = topology,
                                .vertex_count = 2,
                                .positions = topology == PEN_TOPOLOGY_LINES
                                                 ? (float[]){-1, -half, 1, 1, -half, 1}
                                                 : (float[]){half, -half, 1, 9, 9, 1}};
    pen_instance_desc instance = {.struct_size = sizeof instance,
                                  .transform = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    assert_ok(pen_scene_add_mesh(b->scene, &mesh, &instance.mesh));
    assert_ok(pen_scene_add_material(b->scene, &material, NULL, &instance.material));
    assert_ok(pen_scene_add_instances(b->scene, &instance, 1, NULL));
    return b;
}

static double green_on_wire(bench *b) {
    draw(b);
    return b->pixels[MIDDLE][MIDDLE][1];
}

static void without_normals_they_show_base_colour_and_emission(void **state) {
    for (int i = 0; i < 2; i++) {
        pen_material_desc material = lambertian(0.125f);
        material.emissive[1] = 0.75f;
        bench *b = wire_before_wall(state, TOPOLOGIES[i], material);
        assert_near(green_on_wire(b), 0.875, 1e-5);
        assert_near(b->pixels[MIDDLE - 1][MIDDLE][1], 0.5, 1e-5);
        material.shading = PEN_SHADING_UNLIT;
        assert_near(green_on_wire(wire_before_wall(state, TOPOLOGIES[i], material)), 0.125, 1e-5);
    }
}

static void blended_ones_lie_in_order_among_other_layers(void **state) {
    for (int i = 0; i < 2; i++)
        for (int quarters = 0; quarters <= 4; quarters++) {
            const float alpha = (float)quarters / 4;
            bench *b = wire_before_wall(state, TOPOLOGIES[i], blended(lambertian(1), alpha));
            assert_near(green_on_wire(b), alpha + (1 - alpha) * 0.5, 1e-5);
            add(b, blended(lambertian(0), 0.5f), (placing){.size = {2, 2}, .at = {0, 0, 0.5f}});
            add(b, blended(lambertian(0), 0.25f), (placing){.size = {2, 2}, .at = {0, 0, 2}});
            assert_near(green_on_wire(b), 0.75 * (alpha + (1 - alpha) * 0.5 * 0.5), 1e-5);
        }
}

static void masked_ones_obey_the_cutoff(void **state) {
    for (int i = 0; i < 2; i++) {
        pen_material_desc material = lambertian(1);
        material.alpha_mode = PEN_ALPHA_MASK;
        material.alpha_cutoff = 0.5f;
        material.opacity = 0.6f;
        assert_near(green_on_wire(wire_before_wall(state, TOPOLOGIES[i], material)), 1, 1e-5);
        material.opacity = 0.4f;
        assert_near(green_on_wire(wire_before_wall(state, TOPOLOGIES[i], material)), 0.5, 1e-5);
    }
}

/* Over a pixel's many places, the line at 45 degrees covers the root of 2 pixels in each column. */
static void a_slanting_line_is_as_wide_as_a_level_one(void **state) {
    bench *b = start(state);
    const pen_mesh_desc mesh = {.struct_size = sizeof mesh,
                                .topology = PEN_TOPOLOGY_LINES,
                                .vertex_count = 2,
                                .positions = (float[]){-1, -1, 1, 1, 1, 1}};
    pen_instance_desc instance = {.struct_size = sizeof instance,
                                  .transform = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    const pen_material_desc white = lambertian(1);
    assert_ok(pen_scene_add_mesh(b->scene, &mesh, &instance.mesh));
    assert_ok(pen_scene_add_material(b->scene, &white, NULL, &instance.material));
    assert_ok(pen_scene_add_instances(b->scene, &instance, 1, NULL));
    b->desc.samples = 256;
    draw(b);
    double covered = 0;
    for (int y = 0; y < SIDE; y++)
        covered += b->pixels[y][MIDDLE][1];
    assert_near(covered, sqrt(2), 0.07);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slanting_line_is_as_wide_as_a_level_one),
        cmocka_unit_test(without_normals_they_show_base_colour_and_emission),
        cmocka_unit_test(blended_ones_lie_in_order_among_other_layers),
        cmocka_unit_test(masked_ones_obey_the_cutoff),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
