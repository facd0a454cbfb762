#include "model_files.h"

#include <stdio.h>

enum { SIDES = 24, TRIANGLES = 4 * SIDES, RECORDS_AT = 84, RECORD_SIZE = 50 };

/* A closed cylinder around Z, from 0 to 1. Its seam closes only as well as sin(2 pi) is 0. */
static float can[TRIANGLES][3][3];
static uint8_t binary[RECORDS_AT + RECORD_SIZE * TRIANGLES + 8];
static const size_t BINARY_SIZE = sizeof binary - 8;

static int make_can(void **state) {
    (void)state;
    for (size_t i = 0; i < SIDES; i++) {
        double from = 2 * M_PI * (double)i / SIDES, to = 2 * M_PI * (double)(i + 1) / SIDES;
        float x = (float)cos(from), y = (float)sin(from), u = (float)cos(to), v = (float)sin(to);
        const float wedge[4][9] = {{x, y, 0, u, v, 0, u, v, 1},
                                   {x, y, 0, u, v, 1, x, y, 1},
                                   {0, 0, 1, x, y, 1, u, v, 1},
                                   {0, 0, 0, u, v, 0, x, y, 0}};
        memcpy(can[4 * i], wedge, sizeof wedge);
    }
    return 0;
}

/* Every normal is wrong. */
static void write_binary(const char *header, uint32_t claimed) {
    memset(binary, 0, sizeof binary);
    memcpy(binary, header, strlen(header) + 1);
    memcpy(binary + 80, &claimed, 4);
    for (size_t i = 0; i < TRIANGLES; i++) {
        uint8_t *record = binary + RECORDS_AT + RECORD_SIZE * i;
        memcpy(record, (float[]){i % 2 ? 1 : NAN, 0, 0}, 12);
        memcpy(record + 12, can[i], sizeof can[i]);
    }
}

static pen_result load_binary(size_t size, uint32_t flags) {
    return load_model(put_bytes("a.stl", binary, size), flags);
}

static pen_result load_text(const char *text, uint32_t flags) {
    return load_model(put_text("a.stl", text), flags);
}

/* The wall's normals point away from the axis and the lids' along it, each on its face's side. */
static void assert_is_smooth_with_sharp_rims(double wall_sign_of_first) {
    const pen_mesh *mesh = loaded_mesh(0);
    assert_int_equal(mesh->index_count, 3 * TRIANGLES);
    for (size_t corner = 0; corner < mesh->index_count; corner++) {
        const float *position = mesh->positions + 3 * (size_t)mesh->indices[corner];
        const float *normal = mesh->normals + 3 * (size_t)mesh->indices[corner];
        size_t kind = corner / 3 % 4;
        double sign = corner < 3 ? wall_sign_of_first : 1;
        for (size_t k = 0; k < 2; k++)
            assert_near(normal[k], kind < 2 ? sign * position[k] : 0, 1e-3);
        assert_near(normal[2], kind < 2 ? 0 : kind == 2 ? 1 : -1, 1e-3);
    }
}

static void binary_is_welded_and_smooth_but_for_creases(void **state) {
    (void)state;
    static const char *const headers[] = {"", "solid can", "solid can\nfacet normal 0 0 0\n",
                                          "glTF"};
    for (size_t i = 0; i < PEN_COUNT_OF(headers); i++) {
        write_binary(headers[i], TRIANGLES);
        assert_ok(load_model(put_bytes("no extension", binary, BINARY_SIZE), PEN_LOAD_STRICT));
        assert_is_smooth_with_sharp_rims(1);
        assert_int_equal(loaded_mesh(0)->vertex_count, 4 * SIDES + 2);
    }
    pen_model_info info = PEN_MODEL_INFO_INIT;
    assert_ok(pen_scene_get_model_info(last_load.scene, last_load.model, &info));
    assert_int_equal(info.up_axis, PEN_UP_Z);
    assert_true(loaded_material(0)->desc.flags & PEN_MATERIAL_DOUBLE_SIDED);
}

static void a_face_wound_the_other_way_leaves_no_mark(void **state) {
    (void)state;
    float first[3];
    memcpy(first, can[0][0], sizeof first);
    memcpy(can[0][0], can[0][1], sizeof first);
    memcpy(can[0][1], first, sizeof first);
    write_binary("", TRIANGLES);
    assert_ok(load_binary(BINARY_SIZE, PEN_LOAD_STRICT));
    assert_is_smooth_with_sharp_rims(-1);
}

static void ascii_equals_binary(void **state) {
    (void)state;
    write_binary("", TRIANGLES);
    assert_ok(load_binary(BINARY_SIZE, 0));
    uint64_t digest = loaded_digest();
    static const char *const breaks[] = {"\n", "\r\n\t", "\r", " "};
    for (size_t b = 0; b < PEN_COUNT_OF(breaks); b++) {
        static char text[TRIANGLES * 400];
        const char *gap = breaks[b];
        char *end = text + sprintf(text, "solid%s", gap);
        for (size_t i = 0; i < TRIANGLES; i++) {
            end += sprintf(end, "facet normal 0 -nan(ind) 1.#QNAN%sOUTER LOOP%s", gap, gap);
            for (size_t k = 0; k < 3; k++)
                end += sprintf(end, "vertex %.9e %.9g %+.9E%s", can[i][k][0], can[i][k][1],
                               can[i][k][2], gap);
            end += sprintf(end, "endloop%sendfacet%s", gap, gap);
        }
        sprintf(end, "endsolid");
        assert_ok(load_text(text, PEN_LOAD_STRICT));
        assert_int_equal(loaded_digest(), digest);
    }
}

#define FACET(more)                                                                                \
    "facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n" more "endloop\nendfacet\n"
#define TRIANGLE FACET("vertex 0 1 0\n")

/* Enough triangles for many runs, in an order that scatters neighbours among them. */
static void a_large_grid_has_each_vertex_once(void **state) {
    (void)state;
    enum { SIDE = 520, CELLS = SIDE * SIDE, COPRIME = 100003 };
    size_t size = RECORDS_AT + (size_t)2 * CELLS * RECORD_SIZE;
    uint8_t *file = calloc(size, 1), *record = file + RECORDS_AT;
    memcpy(file + 80, &(uint32_t){2 * CELLS}, 4);
    for (size_t i = 0; i < (size_t)2 * CELLS; i++, record += RECORD_SIZE) {
        size_t cell = i * COPRIME % CELLS, row = cell / SIDE;
        float x = (float)(cell % SIDE), y = (float)row;
        memcpy(record + 12,
               i < CELLS ? (float[]){x, y, 0, x + 1, y, 0, x, y + 1, 0}
                         : (float[]){x + 1, y, 0, x + 1, y + 1, 0, x, y + 1, 0},
               36);
    }
    assert_ok(load_model(put_bytes("a.stl", file, size), PEN_LOAD_STRICT));
    const pen_mesh *mesh = loaded_mesh(0);
    assert_int_equal(mesh->vertex_count, (SIDE + 1) * (SIDE + 1));
    for (size_t i = 0; i < mesh->index_count; i++)
        assert_memory_equal(mesh->positions + 3 * (size_t)mesh->indices[i],
                            file + RECORDS_AT + i / 3 * RECORD_SIZE + 12 + i % 3 * 12, 12);
    free(file);
}

static void each_solid_is_an_instance(void **state) {
    (void)state;
    assert_ok(load_text("solid left wheel\n" TRIANGLE "endsolid left wheel\nsolid empty\nendsolid\n"
                        "solid axle\n" FACET("vertex 1 1 0\nvertex 0 1 0\n") "end solid\n",
                        PEN_LOAD_STRICT));
    assert_int_equal(last_load.scene->instances.count, 2);
    assert_string_equal(loaded_mesh(0)->name, "left wheel");
    assert_string_equal(loaded_mesh(1)->name, "axle");
    assert_int_equal(loaded_mesh(1)->index_count, 6);
}

static void colours_follow_both_conventions(void **state) {
    (void)state;
    for (int is_magics = 0; is_magics < 2; is_magics++) {
        write_binary(is_magics ? "COLOR=\xff\xff\xff\xff" : "", TRIANGLES);
        for (size_t i = 0; i < TRIANGLES; i++) {
            uint16_t word = i ? 0x8000 : is_magics ? 31 : 0x8000 | 31 << 10;
            memcpy(binary + RECORDS_AT + RECORD_SIZE * i + 48, &word, 2);
        }
        assert_ok(load_binary(BINARY_SIZE, PEN_LOAD_STRICT));
        const pen_mesh *mesh = loaded_mesh(0);
        assert_memory_equal(mesh->colors + 4 * (size_t)mesh->indices[0], ((float[]){1, 0, 0, 1}),
                            16);
        assert_near(mesh->colors[4 * (size_t)mesh->indices[3]], is_magics, 1e-6);
    }
}

static void a_flaw_costs_its_triangle_and_a_warning(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"solid\n" TRIANGLE FACET("vertex nan 0 0\n") "endsolid\n", "not finite are left out: 1"},
        {"solid\n" TRIANGLE FACET("") "endsolid\n", "lacks a vertex"},
        {"; by a slicer\nsolid\ncolor 1 0 0\n" TRIANGLE "endsolid\nCRC 12ab\n",
         "line 1: \";\" is not"},
        {"solid\nfacet\nouterloop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop 1\nendsolid\n",
         "line 7: \"1\" is not"},
        {"solid\n" TRIANGLE, "no \"endsolid\""}};
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        assert_fails(load_text(cases[i][0], PEN_LOAD_STRICT), PEN_ERROR_BAD_FILE, cases[i][1]);
        assert_ok(load_text(cases[i][0], 0));
        assert_warned(cases[i][1]);
        assert_int_equal(loaded_mesh(0)->index_count, 3);
    }
    can[5][1][2] = INFINITY;
    write_binary("", TRIANGLES);
    assert_ok(load_binary(BINARY_SIZE, 0));
    assert_int_equal(loaded_mesh(0)->index_count, 3 * TRIANGLES - 3);
}

static void a_wrong_count_or_padding_is_a_warning(void **state) {
    (void)state;
    const struct {
        uint32_t claimed;
        size_t padding;
    } cases[] = {{0, 0}, {UINT32_MAX, 0}, {TRIANGLES, 2}, {0, 2}};
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        write_binary(i % 2 ? "solid" : "<stl unit=MM>", cases[i].claimed);
        assert_ok(load_binary(BINARY_SIZE + cases[i].padding, 0));
        assert_is_smooth_with_sharp_rims(1);
        assert_int_equal(last_load.warning_count, cases[i].claimed != TRIANGLES);
    }
}

static void faults_name_their_place(void **state) {
    (void)state;
    assert_fails(load_text("Not Found\n", 0), PEN_ERROR_BAD_FILE, "a.stl: it has no triangles");
    write_binary("solid", TRIANGLES);
    assert_fails(load_binary(BINARY_SIZE - 70, 0), PEN_ERROR_BAD_FILE,
                 "a.stl: it ends in triangle 95 of 96");
    assert_fails(load_text("solid\n" FACET("vertex 0 one 0\n"), 0), PEN_ERROR_BAD_FILE,
                 "line 6: \"one\" is not a number");
    assert_fails(load_text("solid\n" TRIANGLE "facet\nvertex 0 0 0", 0), PEN_ERROR_BAD_FILE,
                 "cut short");
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup(name, make_can)
    const struct CMUnitTest tests[] = {
        TEST(binary_is_welded_and_smooth_but_for_creases),
        TEST(a_face_wound_the_other_way_leaves_no_mark),
        TEST(ascii_equals_binary),
        TEST(a_large_grid_has_each_vertex_once),
        TEST(each_solid_is_an_instance),
        TEST(colours_follow_both_conventions),
        TEST(a_flaw_costs_its_triangle_and_a_warning),
        TEST(a_wrong_count_or_padding_is_a_warning),
        TEST(faults_name_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
