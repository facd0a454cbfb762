#include "model_files.h"

#include <stdio.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

static const float *corner_value(const float *array, size_t width, const pen_mesh *mesh,
                                 size_t corner) {
    require(array && corner < mesh->index_count, "corner %zu has no such value", corner);
    return array + width * mesh->indices[corner];
}

static void assert_vector(const float *got, double x, double y, double z) {
    assert_near(got[0], x, 0.003);
    assert_near(got[1], y, 0.003);
    assert_near(got[2], z, 0.003);
}

static void each_form_of_corner_reaches_its_values(void **state) {
    (void)state;
    assert_ok(load_obj(SQUARE "vt 0.25 0.125\nvt 0.5\nvn 0 0 2\nf 1/1/1 2//1 3/2\nf 1/1/1 3/2 4",
                       NULL, PEN_LOAD_STRICT));
    const pen_mesh *mesh = loaded_mesh(0);
    assert_int_equal(mesh->vertex_count, 4);
    assert_vector(corner_value(mesh->positions, 3, mesh, 5), 0, 1, 0);
    assert_vector(corner_value(mesh->normals, 3, mesh, 1), 0, 0, 2);
    assert_memory_equal(corner_value(mesh->uvs[0], 2, mesh, 0), ((float[]){0.25f, 0.875f}), 8);
    assert_memory_equal(corner_value(mesh->uvs[0], 2, mesh, 2), ((float[]){0.5f, 1}), 8);
}

static void indices_may_count_back_or_look_ahead(void **state) {
    (void)state;
    assert_ok(load_obj(SQUARE "vt 0 0\nvt 1 1\nf 1/1 2/1 3/2\n", NULL, 0));
    uint64_t clean = loaded_digest();
    assert_ok(load_obj("v 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nvt 1 1\nf -3/-2 -2/-2 -1/-1\nv 9 9 9\n",
                       NULL, 0));
    assert_int_equal(loaded_digest(), clean);
    assert_ok(load_obj("f 1/1 2/1 3/2\n" SQUARE "vt 0 0\nvt 1 1\n", NULL, 0));
    assert_int_equal(loaded_digest(), clean);
}

static void each_name_and_material_is_one_instance(void **state) {
    (void)state;
    assert_ok(load_obj(SQUARE "o left door\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\nusemtl a\nf 1 3 "
                              "4\ng T\xfcr\nf 1 2 3\ng empty\n",
                       "newmtl a\nnewmtl b\n", PEN_LOAD_STRICT));
    assert_int_equal(last_load.scene->instances.count, 3);
    assert_int_equal(loaded_mesh(0)->index_count, 6);
    assert_string_equal(loaded_instance(1)->name, "left door");
    assert_string_equal(loaded_material(1)->name, "b");
    assert_string_equal(loaded_instance(2)->name, "Tür");
    assert_ptr_equal(loaded_material(2), loaded_material(0));
}

static void lines_and_points(void **state) {
    (void)state;
    assert_ok(load_obj(SQUARE "l 1 2 3\np 4 1\nl 3 4\n", NULL, PEN_LOAD_STRICT));
    assert_int_equal(loaded_mesh(0)->topology, PEN_TOPOLOGY_LINES);
    assert_int_equal(loaded_mesh(0)->index_count, 6);
    assert_memory_equal(loaded_mesh(0)->indices, ((uint32_t[]){0, 1, 1, 2, 2, 3}), 24);
    assert_int_equal(loaded_mesh(1)->topology, PEN_TOPOLOGY_POINTS);
    assert_vector(loaded_mesh(1)->positions, 0, 1, 0);
    assert_int_equal(loaded_material(1)->desc.shading, PEN_SHADING_UNLIT);
    assert_vector(loaded_material(1)->desc.base_color, 0.8, 0.8, 0.8);
    assert_ok(load_obj(SQUARE, NULL, 0));
    assert_warned("shown as points");
    assert_int_equal(loaded_mesh(0)->index_count, 4);
}

static void vertex_colours_are_srgb_to_1_or_255(void **state) {
    (void)state;
    static const char *const files[] = {"v 0 0 0\nv 1 0 0 1 0.50196 0\nv 0 1 0 1\nf 1 2 3",
                                        "v 0 0 0\nv 1 0 0 255 128 0 255\nv 0 1 0\nf 1 2 3"};
    for (size_t i = 0; i < 2; i++) {
        assert_ok(load_obj(files[i], NULL, PEN_LOAD_STRICT));
        assert_vector(loaded_mesh(0)->colors, 1, 1, 1);
        assert_vector(loaded_mesh(0)->colors + 4, 1, 0.2159, 0);
        assert_vector(loaded_mesh(0)->colors + 8, 1, 1, 1);
        assert_near(loaded_material(0)->desc.base_color[0], 1, 1e-6);
    }
}

/* Two faces that fall away from a ridge along Z, each by half of `degrees`. */
static void load_roof(double degrees, const char *before_first, const char *before_second) {
    char text[512];
    double drop = -tan(degrees * M_PI / 360);
    snprintf(text, sizeof text,
             "v 0 0 0\nv 0 0 1\nv 1 %f 1\nv 1 %f 0\nv -1 %f 0\nv -1 %f 1\n%s\nf 1 2 3 4\n%s\nf 2 1 "
             "5 6\n",
             drop, drop, drop, drop, before_first, before_second);
    assert_ok(load_obj(text, NULL, PEN_LOAD_STRICT));
}

static bool ridge_is_smooth(double degrees) {
    const float *normal = loaded_mesh(0)->normals;
    if (!normal || (normal[0] == 0 && normal[1] == 0))
        return false;
    double tilt = normal[0] > 0.05 ? degrees * M_PI / 360 : 0;
    assert_vector(normal, sin(tilt), cos(tilt), 0);
    return tilt == 0;
}

static void smoothing_follows_groups_or_else_the_angle(void **state) {
    (void)state;
    static const struct {
        double degrees;
        const char *first, *second;
        bool smooth;
    } cases[] = {{90, "s 1", "", true},       {90, "s 7", "g other", true}, {90, "s on", "", true},
                 {20, "s 1", "s 2", false},   {20, "s off", "", false},     {20, "s 0", "", false},
                 {20, "s 1", "s off", false}, {35, "", "", true},           {45, "", "", false}};
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        load_roof(cases[i].degrees, cases[i].first, cases[i].second);
        require(ridge_is_smooth(cases[i].degrees) == cases[i].smooth, "case %zu", i);
    }
}

static void a_survey_keeps_its_millimetres(void **state) {
    (void)state;
    assert_ok(load_obj("v 500000.001 5400000.002 3\nv 500000.011 5400000.002 3\nv 500000.001 "
                       "5400000.032 3\nf 1 2 3",
                       NULL, 0));
    const float *xyz = loaded_mesh(0)->positions, *place = loaded_instance(0)->desc.transform + 12;
    assert_near((double)place[0] + xyz[3], 500000.011, 1e-6);
    assert_near((double)place[1] + xyz[7], 5400000.032, 1e-6);
    /* Detail at the origin of a wide floor keeps its precision too. */
    assert_ok(load_obj("v 1e6 0 0\nv 0.001 0 0\nv 0 1 0\nf 1 2 3", NULL, 0));
    assert_memory_equal(loaded_mesh(0)->positions, ((float[]){1e6f, 0, 0, 0.001f}), 16);
}

static void errors_name_the_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {SQUARE "f 1 2 5\n",
         "model.obj: line 5: the vertex index in \"5\" is out of range: the file has 4"},
        {SQUARE "f 1 2 -5\n", "line 5: the vertex index in \"-5\""},
        {SQUARE "f 0 1 2\n", "indices start at 1"},
        {SQUARE "f 1 2 4294967297\n", "out of range"},
        {SQUARE "f 1 2 99999999999999999999999\n", "out of range"},
        {SQUARE "f 1 2 3.5\n", "\"3.5\" is not an index"},
        {SQUARE "f 1 2 /3\n", "is not an index"},
        {SQUARE "f 1 2 3\nf 1 3", "line 6: a face has fewer than three corners"},
        {"\r\n\r\nv 1 2", "line 3: a vertex needs three coordinates"},
        {"v 1 \\\n2 3\nv 1 x 3\n", "line 3: \"x\" is not a number"},
        {"v 1 nan 3\n", "not finite"},
        {"v 1 1e39 3\n", "not finite"},
        {"vn 1 2\n", "a normal has too few numbers"},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++)
        assert_fails(load_obj(cases[i][0], NULL, 0), PEN_ERROR_BAD_FILE, cases[i][1]);
    char long_name[2048];
    snprintf(long_name, sizeof long_name, SQUARE "g %01500d", 0);
    assert_fails(load_obj(long_name, NULL, 0), PEN_ERROR_LIMIT, "line 5: a name is longer");
    char libraries[20000], *end = stpcpy(libraries, SQUARE);
    for (int i = 0; i <= 1000; i++)
        end += snprintf(end, 20, "mtllib %d.mtl\n", i);
    assert_fails(load_obj(libraries, NULL, 0), PEN_ERROR_LIMIT, "line 1005: there are more than");
}

static void flaws_that_leave_a_model_whole_are_one_warning_each(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {SQUARE "f 1 2 3\ncurv 0 1 1 2\ncurv 0 1 2 3\n", "line 6: \"curv\" is not supported"},
        {SQUARE "f 1 2\nf 2 3\nf 1 2 3\n", "line 5: a face has fewer than three corners"},
        {SQUARE "vn -nan(ind) nan 0\nvn -1.#IND00 1.#QNAN0 0\nf 1//1 2//2 3//1\n",
         "line 5: a normal is not finite"},
        {SQUARE "usemtl oak\nf 1 2 3\n", "no library defines \"oak\""},
        {SQUARE "mtllib gone.mtl\nusemtl oak\nf 1 2 3\n", "cannot read \"gone.mtl\""},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        assert_ok(load_obj(cases[i][0], NULL, 0));
        assert_warned(cases[i][1]);
        assert_int_equal(last_load.warning_count, 1);
        assert_int_equal(loaded_mesh(0)->index_count, 3);
        assert_int_not_equal(load_obj(cases[i][0], NULL, PEN_LOAD_STRICT), PEN_OK);
    }
}

static void the_public_models_load_without_a_warning(void **state) {
    (void)state;
    static const struct {
        const char *path;
        uint64_t triangles;
    } models[] = {{"corpus/obj/cornell_box/cornell_box.obj", 36},
                  {"corpus/obj/cube/cube.obj", 12},
                  {"corpus/obj/fuze/fuze.obj", 1000},
                  {"corpus/obj/spot/spot.obj", 5856}};
    for (size_t i = 0; i < PEN_COUNT_OF(models); i++) {
        pen_scene_info info = {.struct_size = sizeof info};
        assert_ok(load_model(outside_file(models[i].path), PEN_LOAD_STRICT));
        assert_ok(pen_scene_get_info(last_load.scene, &info));
        assert_int_equal(info.triangle_count, models[i].triangles);
        assert_int_equal(loaded_material(0)->desc.alpha_mode, PEN_ALPHA_OPAQUE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_of_corner_reaches_its_values),
        cmocka_unit_test(indices_may_count_back_or_look_ahead),
        cmocka_unit_test(each_name_and_material_is_one_instance),
        cmocka_unit_test(lines_and_points),
        cmocka_unit_test(vertex_colours_are_srgb_to_1_or_255),
        cmocka_unit_test(smoothing_follows_groups_or_else_the_angle),
        cmocka_unit_test(a_survey_keeps_its_millimetres),
        cmocka_unit_test(errors_name_the_line),
        cmocka_unit_test(flaws_that_leave_a_model_whole_are_one_warning_each),
        cmocka_unit_test(the_public_models_load_without_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
