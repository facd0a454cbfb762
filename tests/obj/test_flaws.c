/* OBJ files as exporters and scanners flaw them. */
#include "model_files.h"

#include <stdio.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define TWO_MATERIALS "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 0 1\n"

static void assert_mended(const char *obj, const char *mtl, const char *warning) {
    assert_fails(load_obj(obj, mtl, PEN_LOAD_STRICT), PEN_ERROR_BAD_FILE, warning);
    assert_ok(load_obj(obj, mtl, 0));
    assert_warned(warning);
}

static bool is_double_sided(size_t instance) {
    return loaded_material(instance)->desc.flags & PEN_MATERIAL_DOUBLE_SIDED;
}

static void missing_normals_and_uvs_count_as_absent(void **state) {
    (void)state;
    assert_ok(load_obj(SQUARE "f 1 2 3\n", NULL, 0));
    uint64_t clean = loaded_digest();
    static const char *const cases[] = {
        SQUARE "f 1/1/1 2/2/2 3/3/3\n", SQUARE "f 1/0/0 2/0/0 3/0/0\n",
        SQUARE "f 1//-1 2//-1 3//-1\n", SQUARE "vn 1 0 0\nf 1//1 2//0 3//1\n",
        SQUARE "vt 1 1\nf 1/2 2/1 3/1\n"};
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        assert_mended(cases[i], NULL, "counts as absent");
        assert_int_equal(loaded_digest(), clean);
    }
}

static void a_bad_vertex_costs_its_faces(void **state) {
    (void)state;
    assert_ok(load_obj(SQUARE "f 1 2 3\n", NULL, 0));
    uint64_t clean = loaded_digest();
    assert_mended("v nan 0 0\n" SQUARE "v 0 1e39 0\nf 1 2 3\nf 2 3 4\nf 3 4 5 6\nl 1 2\n", NULL,
                  "line 1: a vertex is not finite");
    assert_int_equal(loaded_digest(), clean);
}

static void a_bad_colour_is_its_neighbours(void **state) {
    (void)state;
    assert_mended("v 0 0 0 nan nan nan\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nf 1 2 3\n", NULL,
                  "line 1: a colour is not finite");
    assert_memory_equal(loaded_mesh(0)->colors, ((float[]){1, 0, 0, 1}), 16);
}

static void inward_normals_are_turned_round(void **state) {
    (void)state;
    assert_mended(SQUARE "vn 0 0 -1\nf 1//1 2//1 3//1 4//1\n", NULL, "oppose the winding");
    assert_near(loaded_mesh(0)->normals[2], 1, 0);
    assert_ok(load_obj(SQUARE "vn 0 0 -1\nvn 0 0 1\nf 1//1 2//1 3//1\nf 1//2 3//2 4//2\n", NULL,
                       PEN_LOAD_STRICT));
    assert_near(loaded_mesh(0)->normals[2], -1, 0);
}

static void d_0_is_opaque_only_if_every_material_has_it(void **state) {
    (void)state;
    const char *obj = SQUARE "usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n";
    assert_mended(obj, "newmtl a\nd 0\nnewmtl b\nd 0.0\n", "every material has d 0");
    for (size_t i = 0; i < 2; i++)
        assert_int_equal(loaded_material(i)->desc.alpha_mode, PEN_ALPHA_OPAQUE);
    assert_mended(obj, "newmtl a\nd 0\nnewmtl b\n", "material \"a\" has d 0");
    assert_near(loaded_material(0)->desc.opacity, 0, 0);
}

static void black_colours_do_not_hide_a_texture(void **state) {
    (void)state;
    const char *obj =
        "v 0 0 0 0 0 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n";
    put_png("red.png", 1, 1, (uint32_t[]){0xff0000ff});
    assert_mended(obj, "newmtl a\nmap_Kd red.png\n", "all black, and are left out");
    assert_null(loaded_mesh(0)->colors);
    assert_mended(obj, "newmtl a\n", "all black");
    assert_non_null(loaded_mesh(0)->colors);
}

static void faces_back_to_back_show_one_side_each(void **state) {
    (void)state;
    static const char *const cases[] = {SQUARE "usemtl a\nf 1 2 3 4\nusemtl b\nf 1 4 3 2\n",
                                        SQUARE SQUARE
                                        "usemtl a\nf 1 2 3\nf 1 3 4\nusemtl b\nf 8 7 6\nf 8 6 5\n"};
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        assert_ok(load_obj(cases[i], TWO_MATERIALS, PEN_LOAD_STRICT));
        assert_int_equal(last_load.scene->instances.count, 2);
        assert_false(is_double_sided(0) || is_double_sided(1));
        assert_near(loaded_material(1)->desc.base_color[2], 1, 0);
    }
    /* Neighbours that are wound against each other, and a back that covers half a front. */
    assert_ok(load_obj(SQUARE "usemtl a\nf 1 2 3\nusemtl b\nf 1 4 3\n", TWO_MATERIALS, 0));
    assert_true(is_double_sided(0) && is_double_sided(1));
    assert_ok(load_obj(SQUARE "usemtl a\nf 1 2 3\nf 1 3 4\nusemtl b\nf 3 2 1\n", TWO_MATERIALS, 0));
    assert_true(!is_double_sided(0) && is_double_sided(1) && !is_double_sided(2));
}

static void each_udim_tile_shows_its_image(void **state) {
    (void)state;
    static const char *const files[][3] = {{"t.1001.png", "t.1012.png", "t.<UDIM>.png"},
                                           {"t_u1_v1.png", "t_u2_v2.png", "t_<uvtile>.png"},
                                           {"t_1001.png", "t_1012.png", "t_1001.png"}};
    for (size_t i = 0; i < PEN_COUNT_OF(files); i++) {
        put_png(files[i][0], 1, 1, (uint32_t[]){0xff0000ff});
        put_png(files[i][1], 1, 1, (uint32_t[]){0x00ff00ff});
        char mtl[64];
        snprintf(mtl, sizeof mtl, "newmtl a\nmap_Kd %s\n", files[i][2]);
        assert_ok(load_obj(SQUARE "vt 0 0\nvt 1 0\nvt 1 1\nvt 2 1\nvt 2 2\nusemtl a\n"
                                  "f 1/1 2/2 3/3\nf 1/3 3/4 4/5\n",
                           mtl, PEN_LOAD_STRICT));
        assert_int_equal(texel_at(loaded_texture(0, PEN_MAP_BASE_COLOR), 0), 0xff0000ff);
        assert_int_equal(texel_at(loaded_texture(1, PEN_MAP_BASE_COLOR), 0), 0x00ff00ff);
        /* The tile's own (1, 1) is the lower left corner of its image. */
        const pen_map_desc *map = &loaded_material(1)->maps[PEN_MAP_BASE_COLOR];
        assert_near(loaded_mesh(1)->uvs[0][0] + map->offset[0], 0, 1e-6);
        assert_near(loaded_mesh(1)->uvs[0][1] + map->offset[1], 1, 1e-6);
    }
}

static void a_texture_that_only_ends_in_1001_repeats(void **state) {
    (void)state;
    put_png("oak1001.png", 1, 1, (uint32_t[]){0xff0000ff});
    put_png("oak1002.png", 1, 1, (uint32_t[]){0x00ff00ff});
    static const char *const uvs[] = {"vt 0.5 0\nvt 2 0\nvt 2 1\n", /* across a border */
                                      "vt 2 0\nvt 3 0\nvt 3 1\n"};  /* in a tile with no image */
    for (size_t i = 0; i < PEN_COUNT_OF(uvs); i++) {
        char obj[256];
        snprintf(obj, sizeof obj, SQUARE "%susemtl a\nf 1/1 2/2 3/3\n", uvs[i]);
        assert_ok(load_obj(obj, "newmtl a\nmap_Kd oak1001.png\n", PEN_LOAD_STRICT));
        assert_int_equal(texel_at(loaded_texture(0, PEN_MAP_BASE_COLOR), 0), 0xff0000ff);
    }
}

static void a_normal_map_brings_tangents(void **state) {
    (void)state;
    put_png("flat.png", 1, 1, (uint32_t[]){0x8080ffff});
    assert_ok(load_obj(SQUARE "vt 0 0\nvt 1 0\nvt 1 1\nvn 0 0 1\nusemtl a\nf 1/1/1 2/2/1 3/3/1\n",
                       "newmtl a\nnorm flat.png\n", PEN_LOAD_STRICT));
    for (int i = 0; i < 4; i++)
        assert_near(loaded_mesh(0)->tangents[i], i == 0 || i == 3, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_normals_and_uvs_count_as_absent),
        cmocka_unit_test(a_bad_vertex_costs_its_faces),
        cmocka_unit_test(a_bad_colour_is_its_neighbours),
        cmocka_unit_test(inward_normals_are_turned_round),
        cmocka_unit_test(d_0_is_opaque_only_if_every_material_has_it),
        cmocka_unit_test(black_colours_do_not_hide_a_texture),
        cmocka_unit_test(faces_back_to_back_show_one_side_each),
        cmocka_unit_test(each_udim_tile_shows_its_image),
        cmocka_unit_test(a_texture_that_only_ends_in_1001_repeats),
        cmocka_unit_test(a_normal_map_brings_tangents)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
