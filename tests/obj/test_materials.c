#include "model_files.h"

#include <stdio.h>

#define VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"

static pen_result load_statements(const char *statements, uint32_t flags) {
    char library[1024];
    snprintf(library, sizeof library, "newmtl m\n%s\n", statements);
    return load_obj(VERTICES "usemtl m\nf 1/1 2/1 3/1\n", library, flags);
}

static pen_material_desc material_of(const char *statements) {
    assert_ok(load_statements(statements, PEN_LOAD_STRICT));
    return loaded_material(0)->desc;
}

static int put_images(void **state) {
    (void)state;
    put_png("color.png", 2, 1, (uint32_t[]){0x102030ff, 0x405060ff});
    put_png("cutout.png", 2, 1, (uint32_t[]){0x10203000, 0x405060ff});
    put_png("grey.png", 2, 1, (uint32_t[]){0x404040ff, 0xc0c0c0ff});
    put_png("dot.png", 1, 1, (uint32_t[]){0x808080ff});
    put_png("normal.png", 2, 1, (uint32_t[]){0x8080ffff, 0xb080f6ff});
    return 0;
}

static void blinn_phong_is_as_bright_as_a_lambertian_of_albedo_kd(void **state) {
    (void)state;
    pen_material_desc desc = material_of("Ka 9 9 9\nKd 0.2 0.4 0.6\nKs 0.5\nNs 250\nKe 1 2 30");
    assert_int_equal(desc.shading, PEN_SHADING_BLINN_PHONG);
    assert_true(desc.flags & PEN_MATERIAL_DOUBLE_SIDED);
    assert_true(desc.flags & PEN_MATERIAL_CONSERVE_ENERGY);
    assert_near(desc.base_color[1], 0.4, 1e-7);
    assert_near(desc.specular_color[2], 0.5, 1e-7);
    assert_near(desc.shininess, 250, 0);
    assert_near(desc.emissive[2], 30, 0);
    assert_near(material_of("").base_color[0], 0.8, 1e-7);
    assert_near(material_of("Ks 1 1 1\nNs 50\nillum 1").specular_color[0], 0, 0);
}

static void no_highlight_reflects_much_of_the_light(void **state) {
    (void)state;
    for (int shininess = 0; shininess < 1000; shininess = 2 * shininess + 1) {
        char statements[64];
        snprintf(statements, sizeof statements, "Ks 1 1 1\nNs %d", shininess);
        pen_material_desc desc = material_of(statements);
        /* Head on, cos(theta / 2)^n / pi integrates to about 8 / (n + 8). */
        assert_true(desc.specular_color[0] * 8 / (desc.shininess + 8) <= 0.2);
    }
}

static void pr_or_pm_chooses_ggx(void **state) {
    (void)state;
    pen_material_desc desc = material_of(
        "Kd 0.5 0.5 0.5\nPr 0.25\nNi 1.45\nPc 0.75\nPcr 0.125\nPs 0.3\naniso 0.5\nanisor 0.25");
    assert_int_equal(desc.shading, PEN_SHADING_GGX);
    assert_true(desc.base_color[0] == 0.5f && desc.roughness == 0.25f && desc.metallic == 0);
    assert_true(desc.ior == 1.45f && desc.clearcoat == 0.75f && desc.clearcoat_roughness == 0.125f);
    assert_true(desc.sheen_color[2] == 0.3f && desc.anisotropy == 0.5f);
    assert_near(desc.anisotropy_rotation, M_PI / 2, 1e-6);
    desc = material_of("Pm 1\nNs 510");
    assert_true(desc.shading == PEN_SHADING_GGX && desc.metallic == 1);
    assert_near(desc.roughness, 0.25, 1e-6);
    /* Glass from Blender, its plastic, and another exporter's plastic. */
    assert_near(material_of("d 1\nPr 0\nPcr 0.03\nTf 0.75 0.75 0.75").transmission, 0.75, 1e-6);
    assert_true(material_of("d 1\nPr 0\nPcr 0.03").transmission == 0);
    assert_true(material_of("d 1\nTr 0\nTf 1 1 1\nPr 0").transmission == 0);
}

static void d_wins_over_tr_and_nothing_vanishes_in_silence(void **state) {
    (void)state;
    static const struct {
        const char *statements;
        float opacity;
    } cases[] = {{"d 0.25", 0.25f},
                 {"Tr 0.25", 0.75f},
                 {"Tr 1", 1},
                 {"Tr 0", 1},
                 {"d 1\nTr 1", 1},
                 {"Tr 0.25\nd 0.5", 0.5f},
                 {"d 0.5\nTr 0.25", 0.5f},
                 {"Tf 1 1 1", 1}};
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        pen_material_desc desc = material_of(cases[i].statements);
        assert_near(desc.opacity, cases[i].opacity, 0);
        assert_int_equal(desc.alpha_mode, desc.opacity < 1 ? PEN_ALPHA_BLEND : PEN_ALPHA_OPAQUE);
    }
}

static void assert_texels(uint32_t slot, uint32_t first, uint32_t second) {
    assert_int_equal(texel_at(loaded_texture(0, slot), 0), first);
    assert_int_equal(texel_at(loaded_texture(0, slot), 1), second);
}

static void colour_maps_are_srgb_and_replace_a_black_value(void **state) {
    (void)state;
    pen_material_desc desc = material_of(
        "Kd 0 0 0\nKe 0 0 0\nKs 0.5\nmap_Kd color.png\nmap_Ke grey.png\nmap_Ks ./color.png");
    assert_near(desc.base_color[0], 1, 1e-7);
    assert_near(desc.specular_color[0], 0.5, 1e-7);
    assert_near(desc.emissive[0], 1, 0);
    assert_texels(PEN_MAP_BASE_COLOR, 0x102030ff, 0x405060ff);
    assert_texels(PEN_MAP_SPECULAR_COLOR, 0x102030ff, 0x405060ff);
    assert_texels(PEN_MAP_EMISSIVE, 0x404040ff, 0xc0c0c0ff);
    assert_int_equal(loaded_texture(0, PEN_MAP_EMISSIVE)->flags, PEN_TEXTURE_SRGB);
    assert_ok(load_statements("Kd 0 0 0\nmap_Kd gone.png", 0));
    assert_near(loaded_material(0)->desc.base_color[0], 0.8, 1e-7);
}

static void map_d_becomes_the_base_colours_alpha(void **state) {
    (void)state;
    static const struct {
        const char *statements;
        uint32_t mode, texels[2];
    } cases[] = {
        {"map_Kd color.png\nmap_d grey.png", PEN_ALPHA_BLEND, {0x10203040, 0x405060c0}},
        {"map_Kd cutout.png\nmap_d cutout.png", PEN_ALPHA_MASK, {0x10203000, 0x405060ff}},
        {"map_Kd color.png\nmap_d color.png", PEN_ALPHA_OPAQUE, {0x102030ff, 0x405060ff}},
        {"map_d -imfchan b color.png", PEN_ALPHA_BLEND, {0xffffff30, 0xffffff60}},
        {"map_Kd color.png\nmap_d dot.png", PEN_ALPHA_BLEND, {0x10203080, 0x40506080}},
        {"map_Kd dot.png\nmap_d cutout.png\nd 0.5", PEN_ALPHA_BLEND, {0x80808000, 0x808080ff}},
        {"map_Kd cutout.png", PEN_ALPHA_OPAQUE, {0x10203000, 0x405060ff}},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        assert_int_equal(material_of(cases[i].statements).alpha_mode, cases[i].mode);
        assert_texels(PEN_MAP_BASE_COLOR, cases[i].texels[0], cases[i].texels[1]);
    }
}

static void roughness_and_metalness_share_a_linear_texture(void **state) {
    (void)state;
    pen_material_desc desc = material_of("map_Pr grey.png\nPm 0\nmap_Pm dot.png");
    assert_true(desc.shading == PEN_SHADING_GGX && desc.roughness == 1 && desc.metallic == 1);
    assert_texels(PEN_MAP_METALLIC_ROUGHNESS, 0xff4080ff, 0xffc080ff);
    assert_int_equal(loaded_texture(0, PEN_MAP_METALLIC_ROUGHNESS)->flags, 0);
    material_of("map_Pr color.png\nmap_Pm color.png");
    assert_texels(PEN_MAP_METALLIC_ROUGHNESS, 0xff2030ff, 0xff5060ff);
}

static void bump_takes_normals_or_heights(void **state) {
    (void)state;
    static const char *const forms[] = {"norm -bm 0.5 normal.png", "map_Bump -bm 0.5 normal.png",
                                        "bump normal.png -bm 0.5"};
    for (size_t i = 0; i < PEN_COUNT_OF(forms); i++) {
        material_of(forms[i]);
        assert_texels(PEN_MAP_NORMAL, 0x8080ffff, 0xb080f6ff);
        assert_near(loaded_material(0)->maps[PEN_MAP_NORMAL].strength, 0.5, 0);
    }
    /* The full range is a hundredth of the width, so 51 levels a pixel in 500 is a slope of 1. */
    static uint32_t heights[3][500];
    for (uint32_t y = 0; y < 3; y++)
        for (uint32_t x = 0; x < 3; x++)
            heights[y][x] = 51 * (x + y) * 0x01010100u | 0xff;
    put_png("ramp.png", 500, 3, heights[0]);
    material_of("bump ramp.png");
    const uint8_t *normal = (const uint8_t *)loaded_texture(0, PEN_MAP_NORMAL)->pixels + 4 * 501;
    for (int axis = 0; axis < 3; axis++) /* it rises to the right and down the image */
        assert_near(normal[axis] / 127.5 - 1, (axis ? 1 : -1) / sqrt(3), 0.005);
}

static void map_options_place_the_texture(void **state) {
    (void)state;
    material_of("map_Kd -blendu off -o 0.25 0.125 0 -s 2 4 -clamp on -mm 0 1 -t 0 0 0 color.png");
    const pen_map_desc *map = &loaded_material(0)->maps[PEN_MAP_BASE_COLOR];
    assert_true(map->wrap[0] == PEN_WRAP_CLAMP && map->wrap[1] == PEN_WRAP_CLAMP);
    const double u = 0.3, v = 0.2; /* as the file counts, from the bottom */
    assert_near(map->offset[0] + map->scale[0] * u, 0.25 + 2 * u, 1e-6);
    assert_near(map->offset[1] + map->scale[1] * (1 - v), 1 - (0.125 + 4 * v), 1e-6);
}

static void libraries_in_subfolders_several_to_a_line_and_with_spaces(void **state) {
    (void)state;
    put_text("my lib/first one.mtl",
             "newmtl Material #25\nmap_Kd color.png\nnewmtl unused\nmap_Kd gone.png\n");
    put_png("my lib/color.png", 1, 1, &(uint32_t){0xaabbccff});
    put_text("second.MTL", "newmtl Material #25\nKd 0 0 0\nnewmtl old oak\nmap_Kd "
                           "color.png\nnewmtl third\nmap_Kd color.png\n");
    assert_ok(load_obj("mtllib my lib\\first one.mtl second.MTL\n" VERTICES
                       "usemtl Material #25\nf 1/1 2/1 3/1\nusemtl old oak\nf 1/1 2/1 3/1\nusemtl "
                       "third\nf 1/1 2/1 3/1\n",
                       NULL, PEN_LOAD_STRICT));
    assert_int_equal(texel_at(loaded_texture(0, PEN_MAP_BASE_COLOR), 0), 0xaabbccff);
    assert_int_equal(texel_at(loaded_texture(1, PEN_MAP_BASE_COLOR), 0), 0x102030ff);
    assert_int_equal(last_load.scene->textures.count, 2);
}

static void a_renamed_library_is_found_by_the_models_name(void **state) {
    (void)state;
    put_text("new.mtl", "newmtl m\nKe 1 0 0\n");
    assert_ok(load_model(
        put_text("new.obj", "mtllib old.mtl\n" VERTICES "usemtl m\nf 1/1 2/1 3/1\n"), 0));
    assert_warned("old.mtl");
    assert_near(loaded_material(0)->desc.emissive[0], 1, 0);
}

static void faults_name_the_library_and_the_line(void **state) {
    (void)state;
    assert_fails(load_statements("Kd 1 red 0", 0), PEN_ERROR_BAD_FILE,
                 "model.mtl, line 2: \"red\" is not a number");
    assert_fails(load_statements("\nKd 1 0", 0), PEN_ERROR_BAD_FILE, "line 3: a colour needs");
    assert_fails(load_statements("map_Kd -s color.png", 0), PEN_ERROR_BAD_FILE,
                 "-s lacks its value");
    static const char *const unsupported[][2] = {
        {"disp a.png\ndisp b.png", "line 2: \"disp\" is not supported"},
        {"Kd spectral a.rfl", "\"Kd spectral\""},
        {"map_Kd -mm 0.2 0.8 color.png", "-mm"},
        {"Tf 0.5 0.5 0.5", "Tf"},
        {"map_Kd -s 2 2 color.png\nmap_d grey.png", "map_d placed"},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(unsupported); i++) {
        assert_ok(load_statements(unsupported[i][0], 0));
        assert_int_equal(last_load.warning_count, 1);
        assert_fails(load_statements(unsupported[i][0], PEN_LOAD_STRICT), PEN_ERROR_UNSUPPORTED,
                     unsupported[i][1]);
    }
}

static void a_texture_on_a_mesh_without_uvs_is_a_warning(void **state) {
    (void)state;
    assert_fails(
        load_obj(VERTICES "usemtl m\nf 1 2 3\n", "newmtl m\nmap_Kd color.png\n", PEN_LOAD_STRICT),
        PEN_ERROR_BAD_FILE, "m: a mesh lacks the coordinates of its texture");
    assert_int_equal(last_load.scene->instances.count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texture_on_a_mesh_without_uvs_is_a_warning),
        cmocka_unit_test(blinn_phong_is_as_bright_as_a_lambertian_of_albedo_kd),
        cmocka_unit_test(no_highlight_reflects_much_of_the_light),
        cmocka_unit_test(pr_or_pm_chooses_ggx),
        cmocka_unit_test(d_wins_over_tr_and_nothing_vanishes_in_silence),
        cmocka_unit_test(colour_maps_are_srgb_and_replace_a_black_value),
        cmocka_unit_test(map_d_becomes_the_base_colours_alpha),
        cmocka_unit_test(roughness_and_metalness_share_a_linear_texture),
        cmocka_unit_test(bump_takes_normals_or_heights),
        cmocka_unit_test(map_options_place_the_texture),
        cmocka_unit_test(libraries_in_subfolders_several_to_a_line_and_with_spaces),
        cmocka_unit_test(a_renamed_library_is_found_by_the_models_name),
        cmocka_unit_test(faults_name_the_library_and_the_line),
    };
    return cmocka_run_group_tests(tests, put_images, NULL);
}
