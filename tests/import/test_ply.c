#include "model_files.h"

#include "import/mesh/surface.h"

#include <stdio.h>

#define ASCII "ply\nformat ascii 1.0\n"
#define VERTICES(count)                                                                            \
    "element vertex " #count "\nproperty float x\nproperty float y\nproperty float z\n"
#define COLORS(type) "property " type " red\nproperty " type " green\nproperty " type " blue\n"
#define NORMALS "property float nx\nproperty float ny\nproperty float nz\n"
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"
#define END "end_header\n"
#define SQUARE "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

static pen_result load_text(const char *text, uint32_t flags) {
    return load_model(put_text("a.ply", text), flags);
}

static const float *at_corner(const float *values, size_t width, size_t instance, size_t corner) {
    require(values, "the mesh lacks that attribute");
    return values + width * loaded_mesh(instance)->indices[corner];
}

#define assert_values(got, ...)                                                                    \
    for (size_t i_ = 0; i_ < sizeof((double[]){__VA_ARGS__}) / sizeof(double); i_++)               \
    assert_near((got)[i_], ((double[]){__VA_ARGS__})[i_], 1e-3)

/* Of the triangles, as seen from +Z. */
static double signed_area(const pen_mesh *mesh) {
    double sum = 0;
    for (size_t i = 0; i < mesh->index_count; i++) {
        const float *a = mesh->positions + 3 * (size_t)mesh->indices[i];
        const float *b = mesh->positions + 3 * (size_t)mesh->indices[i - i % 3 + (i + 1) % 3];
        sum += (a[0] * b[1] - a[1] * b[0]) / 2;
    }
    return sum;
}

static const struct {
    const char *name;
    size_t size;
} types[] = {{"char", 1}, {"uint8", 1}, {"short", 2}, {"ushort", 2}, {"int32", 4},
             {"uint", 4}, {"int64", 8}, {"float", 4}, {"double", 8}};
enum { FLOAT = 7, DOUBLE = 8 };
static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};

static char *put_row(char *out, size_t format, size_t type, const int *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = (uint64_t)values[i];
        if (type >= FLOAT)
            memcpy(&bits,
                   type == DOUBLE ? (void *)&(double){values[i]} : &(float){(float)values[i]},
                   types[type].size);
        if (!format)
            out += sprintf(out, "%d%s", values[i], i + 1 < count ? " " : "\r\n");
        for (size_t byte = 0; format && byte < types[type].size; byte++)
            *out++ = (char)(bits >> 8 * (format == 1 ? byte : types[type].size - 1 - byte));
    }
    return out;
}

/* An L of area 3 with its faces first, its properties out of order, and some that mean nothing. The
 * first byte of data may be a line feed. */
static size_t write_l_shape(char *file, size_t format, size_t type) {
    static const int corners[][2] = {{2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}, {2, 0}};
    const char *t = types[type].name;
    char *out =
        file + sprintf(file,
                       "ply\r\nformat %s 1.0\r\ncomment end_header\r\nobj_info none\r\n"
                       "element face 1\r\nproperty %s flags\r\nproperty list %s %s vertex_index\r\n"
                       "element vertex 6\r\nproperty %s z\r\nproperty list %s %s seen_by\r\n"
                       "property %s y\r\nproperty %s x\r\nend_header\r\n",
                       formats[format], t, t, t, t, t, t, t, t);
    out = put_row(out, format, type, (int[]){'\n', 6, 0, 1, 2, 3, 4, 5}, 8);
    for (size_t i = 0; i < 6; i++)
        out = put_row(out, format, type, (int[]){7, 2, 9, 9, corners[i][1], corners[i][0]}, 6);
    return (size_t)(out - file);
}

static void every_format_and_type_gives_one_mesh(void **state) {
    (void)state;
    uint64_t digest = 0;
    for (size_t format = 0; format < PEN_COUNT_OF(formats); format++)
        for (size_t type = 0; type < PEN_COUNT_OF(types); type++) {
            char file[2048];
            size_t size = write_l_shape(file, format, type);
            assert_ok(load_model(put_bytes("no extension", file, size), PEN_LOAD_STRICT));
            assert_near(signed_area(loaded_mesh(0)), 3, 0);
            assert_values(loaded_mesh(0)->positions, 2, 1, 7);
            for (size_t corner = 0; corner < 12; corner++) /* a fan would turn one face over */
                assert_values(at_corner(loaded_mesh(0)->normals, 3, 0, corner), 0, 0, 1);
            digest = digest ? digest : loaded_digest();
            assert_int_equal(loaded_digest(), digest);
            for (size_t cut = 3; type == FLOAT && cut < size - (format ? 0 : 2); cut++)
                assert_fails(load_model(put_bytes("a.ply", file, cut), 0), PEN_ERROR_BAD_FILE,
                             "a.ply");
        }
}

static void colours_are_srgb_in_any_range(void **state) {
    (void)state;
#define PAINTED(type, color)                                                                       \
    ASCII VERTICES(3) COLORS(type) FACES(1) END "0 0 0 " color                                     \
                                                "\n1 0 0 0 0 0\n0 1 0 0 0 0\n3 0 1 2\n"
    static const char *const files[] = {
        PAINTED("uchar", "255 128 0"), PAINTED("float", "1 0.50196 0"),
        PAINTED("float", "255 128 0"), PAINTED("ushort", "65535 32896 0"),
        PAINTED("int", "255 128 0")};
    for (size_t i = 0; i < PEN_COUNT_OF(files); i++) {
        assert_ok(load_text(files[i], PEN_LOAD_STRICT));
        assert_values(loaded_mesh(0)->colors, 1, 0.2159, 0, 1);
        assert_values(loaded_material(0)->desc.base_color, 1, 1, 1);
    }
}

static void alpha_counts_unless_it_is_all_zero(void **state) {
    (void)state;
#define WITH_ALPHA(a, b)                                                                           \
    ASCII VERTICES(3) COLORS("uchar") "property uchar alpha\n" FACES(1) END                        \
        "0 0 0 9 9 9 " #a "\n1 0 0 9 9 9 " #b "\n0 1 0 9 9 9 " #b "\n3 0 1 2\n"
    assert_ok(load_text(WITH_ALPHA(51, 255), PEN_LOAD_STRICT));
    assert_near(loaded_mesh(0)->colors[3], 0.2, 1e-6);
    assert_int_equal(loaded_material(0)->desc.alpha_mode, PEN_ALPHA_BLEND);
    assert_ok(load_text(WITH_ALPHA(0, 0), PEN_LOAD_STRICT));
    assert_int_equal(loaded_material(0)->desc.alpha_mode, PEN_ALPHA_OPAQUE);
}

static void faces_have_colours_of_their_own(void **state) {
    (void)state;
    assert_ok(load_text(ASCII VERTICES(4) FACES(2) COLORS("uchar") END SQUARE
                        "3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n",
                        PEN_LOAD_STRICT));
    for (size_t corner = 0; corner < 6; corner++)
        assert_values(at_corner(loaded_mesh(0)->colors, 4, 0, corner), corner < 3, 0, corner >= 3);
}

static void normals_are_kept_made_or_turned_round(void **state) {
    (void)state;
#define WITH_NORMALS(n)                                                                            \
    ASCII VERTICES(3) NORMALS FACES(1) END "0 0 0 " n "\n1 0 0 " n "\n0 1 0 " n "\n3 0 1 2\n"
    assert_ok(load_text(WITH_NORMALS("0.6 0 0.8"), PEN_LOAD_STRICT));
    assert_values(loaded_mesh(0)->normals, 0.6, 0, 0.8);
    assert_ok(load_text(WITH_NORMALS("0 0 0"), PEN_LOAD_STRICT));
    assert_values(loaded_mesh(0)->normals, 0, 0, 1);
    assert_ok(load_text(WITH_NORMALS("0.6 0 -0.8"), 0));
    assert_values(loaded_mesh(0)->normals, -0.6, 0, 0.8);
    assert_warned("turned round");
}

static void textures_are_named_in_comments(void **state) {
    (void)state;
    put_png("red one.png", 1, 1, &(uint32_t){0xff0000ff});
    put_png("blue.png", 1, 1, &(uint32_t){0x0000ffff});
#define MAPPED(name)                                                                               \
    ASCII "comment TextureFile " name                                                              \
          "\n" VERTICES(3) "property float s\nproperty float t\n" FACES(1) END                     \
        "0 0 0 0.5 0.25\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n"
    assert_ok(load_text(MAPPED("red one.png"), PEN_LOAD_STRICT));
    assert_int_equal(texel_at(loaded_texture(0, PEN_MAP_BASE_COLOR), 0), 0xff0000ff);
    assert_values(loaded_mesh(0)->uvs[0], 0.5, 0.75);
    assert_ok(load_text(MAPPED("none.png"), 0));
    assert_warned("none.png");
    assert_ok(load_model(put_text("inner/a.ply", MAPPED("../blue.png")), 0));
    assert_warned("--asset-root");
    assert_null(loaded_texture(0, PEN_MAP_BASE_COLOR));

    assert_ok(load_text(
        ASCII "comment TextureFile red one.png\ncomment TextureFile blue.png\ncomment TextureFile "
              "blue.png\n" VERTICES(4)
                  FACES(4) "property list uchar float texcoord\nproperty int texnumber\n" END SQUARE
                           "3 0 1 2 6 0 0 1 0 1 1 2\n3 0 2 3 6 0.5 1 1 1 0 1 0\n3 0 1 3 6 0 0 0 0 "
                           "0 0 1\n3 1 2 3 0 -1\n",
        PEN_LOAD_STRICT));
    assert_int_equal(texel_at(loaded_texture(0, PEN_MAP_BASE_COLOR), 0), 0xff0000ff);
    assert_values(at_corner(loaded_mesh(0)->uvs[0], 2, 0, 0), 0.5, 0);
    assert_int_equal(texel_at(loaded_texture(1, PEN_MAP_BASE_COLOR), 0), 0x0000ffff);
    assert_ptr_equal(loaded_texture(1, PEN_MAP_BASE_COLOR), loaded_texture(2, PEN_MAP_BASE_COLOR));
    assert_null(loaded_texture(3, PEN_MAP_BASE_COLOR));
}

static void strips_and_edges(void **state) {
    (void)state;
    assert_ok(load_text(
        ASCII VERTICES(4) "element tristrips 1\nproperty list int int vertex_indices\n"
                          "element edge 1\nproperty int vertex1\nproperty int vertex2\n" END SQUARE
                          "8 0 1 3 2 -1 0 1 2\n1 3\n",
        PEN_LOAD_STRICT));
    assert_int_equal(loaded_mesh(0)->topology, PEN_TOPOLOGY_LINES);
    assert_values(loaded_mesh(0)->positions, 1, 0, 0, 0, 1, 0);
    assert_near(signed_area(loaded_mesh(1)), 1.5, 0);
}

static void a_list_may_be_wrapped_and_have_another_name(void **state) {
    (void)state;
    assert_ok(
        load_text(ASCII VERTICES(4) "element face 2\nproperty list int int indices\n" END SQUARE
                                    "3\n0 1 2\n3 0 2\n 3\n",
                  PEN_LOAD_STRICT));
    assert_near(signed_area(loaded_mesh(0)), 1, 0);
    assert_fails(load_text(ASCII VERTICES(4) FACES(2) END SQUARE "3 0 1\n3 0 2 3\n", 0),
                 PEN_ERROR_BAD_FILE, "line 14: face 0: it has fewer values");
}

static void gaussian_splats_are_points_in_their_mean_colours(void **state) {
    (void)state;
    assert_ok(load_text(ASCII VERTICES(1) "property float f_dc_0\nproperty float f_dc_1\n"
                                          "property float f_dc_2\nproperty float opacity\n" END
                                          "0 0 0 1.7725 0 -9 2\n",
                        0));
    assert_warned("Gaussian splats");
    assert_values(loaded_mesh(0)->colors, 1, 0.214, 0, 1);
}

static bool is_covered(const pen_mesh *mesh, double x, double y) {
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        int left_of = 0;
        for (size_t k = 0; k < 3; k++) {
            const float *a = mesh->positions + 3 * (size_t)mesh->indices[i + k];
            const float *b = mesh->positions + 3 * (size_t)mesh->indices[i + (k + 1) % 3];
            left_of += (b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0]);
        }
        if (left_of % 3 == 0)
            return true;
    }
    return false;
}

static void assert_cloud_covers_its_plane(bool in_lines) {
    enum { POINTS = 2000, PROBES = 400 };
    static char text[POINTS * 40];
    char *end = stpcpy(text, ASCII VERTICES(2000) FACES(0) END);
    uint64_t seed = 1;
    for (int i = 0; i < POINTS; i++) {
        double x = random_between(&seed, 0, 1), y = random_between(&seed, 0, 1);
        if (in_lines) {
            x = (i - i % 200) / 1800.0;
            y = i % 200 / 199.0;
        }
        end += sprintf(end, "%f %f %f\n", x, y, x / 2);
    }
    assert_ok(load_text(text, PEN_LOAD_STRICT));
    const pen_mesh *mesh = loaded_mesh(0);
    for (const float *p = mesh->positions; p < mesh->positions + 3 * (size_t)mesh->vertex_count;
         p += 3) {
        assert_near(p[2], p[0] / 2, 1e-4);
        assert_near(p[0], 0.5, in_lines ? 0.65 : 0.57);
    }
    int covered = 0;
    for (int i = 0; i < PROBES; i++) {
        double x = random_between(&seed, 0, 1);
        covered += is_covered(mesh, x, random_between(&seed, 0, 1));
    }
    assert_in_range(covered, 0.99 * PROBES, PROBES);
    assert_true(fabs(signed_area(mesh)) < 3); /* so a colour stays near its point */
}

static void a_cloud_covers_the_surface_that_it_samples(void **state) {
    (void)state;
    assert_cloud_covers_its_plane(false);
    assert_cloud_covers_its_plane(true);
}

/* Every tenth point of this scan would be six whole columns, and nothing between them. */
static void a_huge_cloud_is_thinned_evenly(void **state) {
    (void)state;
    enum { SIDE = 60, POINTS = SIDE * SIDE, BLOCK = 5 };
    static float positions[POINTS][3], uvs[POINTS][2];
    for (int row = 0, i = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++, i++) {
            positions[i][0] = uvs[i][1] = (float)column;
            positions[i][1] = (float)row;
        }
    pen_surface cloud = {.vertex_count = POINTS, .attributes = {*positions, [PEN_UVS] = *uvs}};
    pen_surface_thin(&cloud, POINTS / 10);
    assert_int_equal(cloud.vertex_count, POINTS / 10);
    int counts[SIDE / BLOCK][SIDE / BLOCK] = {{0}};
    for (size_t i = 0; i < cloud.vertex_count; i++) {
        assert_near(uvs[i][1], positions[i][0], 0);
        counts[(int)positions[i][0] / BLOCK][(int)positions[i][1] / BLOCK]++;
    }
    for (size_t i = 0; i < POINTS / BLOCK / BLOCK; i++)
        assert_in_range(counts[i / (SIDE / BLOCK)][i % (SIDE / BLOCK)], 1, 4);

    static const char header[] = "ply\nformat binary_little_endian 1.0\nelement vertex 2097153\n"
                                 "property char x\nproperty char y\n" END;
    static char file[sizeof header + 2 * (size_t)(PEN_MOST_SPLATS + 1)];
    memcpy(file, header, sizeof header);
    assert_fails(load_model(put_bytes("a.ply", file, sizeof file), PEN_LOAD_STRICT),
                 PEN_ERROR_LIMIT, "2097153 points are thinned to 2097152");
}

static void a_survey_keeps_its_millimetres(void **state) {
    (void)state;
    assert_ok(load_text(
        ASCII "element vertex 3\nproperty double x\nproperty double y\nproperty double z\n" FACES(1)
            END "5000000 0 0\n5000000.001 0 0\n5000000 0.001 0\n3 0 1 2\n",
        PEN_LOAD_STRICT));
    assert_near(loaded_mesh(0)->positions[3], 0.001, 1e-8);
    assert_near(loaded_instance(0)->desc.transform[12], 5000000, 0);
}

static void a_flaw_costs_its_part_and_a_warning(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {ASCII VERTICES(4) FACES(2) END "0 0 0\n1 0 0\n1 1 0\nnan 1 0\n3 0 1 2\n3 0 2 3\n",
         "not finite are left out"},
        {ASCII VERTICES(4) FACES(2) END SQUARE "3 0 1 2\n2 0 2\n", "fewer than three"},
        {ASCII VERTICES(4) FACES(1) END SQUARE "3 0 1 2 9\n", "more values"},
        {ASCII VERTICES(
             4) "property float quality\nproperty list uchar uint vertex_indices\n" FACES(1)
             END SQUARE "3 0 1 2\n",
         "fewer values"},
        {ASCII VERTICES(4) FACES(1) "element voxel 1\nproperty int a\n" END SQUARE "3 0 1 2\n1\n",
         "\"voxel\" is not supported"}};
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        assert_int_not_equal(load_text(cases[i][0], PEN_LOAD_STRICT), PEN_OK);
        assert_ok(load_text(cases[i][0], 0));
        assert_warned(cases[i][1]);
        assert_near(signed_area(loaded_mesh(0)), 0.5, 0);
    }
}

static void faults_and_limits_name_their_place(void **state) {
    (void)state;
    assert_fails(load_text(ASCII VERTICES(4) FACES(1) END SQUARE "3 0 1 4\n", 0),
                 PEN_ERROR_BAD_FILE, "line 14: face 0: it names vertex 4, but there are 4");
    assert_fails(load_text(ASCII "element vertex 1\nproperty real x\n", 0), PEN_ERROR_BAD_FILE,
                 "line 4: \"real\" is not a type");
    assert_fails(load_text(ASCII VERTICES(4000000000) END SQUARE, 0), PEN_ERROR_BAD_FILE,
                 "too soon for 4000000000");
    assert_fails(load_text(ASCII VERTICES(5000000000) END, 0), PEN_ERROR_LIMIT, "2^32 rows");
    char text[2048], *end = stpcpy(text, ASCII);
    for (int i = 0; i < 65; i++)
        end = stpcpy(end, "element a 0\n");
    assert_fails(load_text(text, 0), PEN_ERROR_LIMIT, "more than 64 elements");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_and_type_gives_one_mesh),
        cmocka_unit_test(colours_are_srgb_in_any_range),
        cmocka_unit_test(alpha_counts_unless_it_is_all_zero),
        cmocka_unit_test(faces_have_colours_of_their_own),
        cmocka_unit_test(normals_are_kept_made_or_turned_round),
        cmocka_unit_test(textures_are_named_in_comments),
        cmocka_unit_test(strips_and_edges),
        cmocka_unit_test(a_list_may_be_wrapped_and_have_another_name),
        cmocka_unit_test(gaussian_splats_are_points_in_their_mean_colours),
        cmocka_unit_test(a_cloud_covers_the_surface_that_it_samples),
        cmocka_unit_test(a_huge_cloud_is_thinned_evenly),
        cmocka_unit_test(a_survey_keeps_its_millimetres),
        cmocka_unit_test(a_flaw_costs_its_part_and_a_warning),
        cmocka_unit_test(faults_and_limits_name_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
