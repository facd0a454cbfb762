/* Triangles tile a polygon if none is flipped and their areas add up to the shoelace formula's. */
#include "testing.h"

#include "import/mesh/polygon.h"

enum { MOST = 60000 };

static float outline[MOST][2];

/* The outline is laid in each coordinate plane in turn, facing both ways. */
static void assert_tiled_in(size_t plane, uint32_t count) {
    static float positions[MOST][3];
    static uint32_t corners[MOST];
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float *a = outline[i], *b = outline[(i + 1) % count];
        area += (double)a[0] * b[1] - (double)a[1] * b[0];
        positions[i][plane % 3] = 5;
        positions[i][(plane + 1) % 3] = a[0];
        positions[i][(plane + 2) % 3] = plane < 3 ? a[1] : -a[1];
        corners[i] = i;
    }
    pen_triangulator work = {0};
    assert_ok(pen_triangulate(&work, positions[0], corners, count));
    assert_int_equal(work.triangles.count, 3 * (count - 2));
    double covered = 0;
    for (const uint32_t *t = work.triangles.items; t < work.triangles.items + work.triangles.count;
         t += 3) {
        const float *a = outline[t[0]], *b = outline[t[1]], *c = outline[t[2]];
        double own = ((double)b[0] - a[0]) * ((double)c[1] - a[1]) -
                     ((double)b[1] - a[1]) * ((double)c[0] - a[0]);
        require(own * area >= 0, "triangle %u %u %u is flipped", t[0], t[1], t[2]);
        covered += own;
    }
    assert_near(covered / area, 1, 1e-9);
    pen_triangulator_release(&work);
}

static void assert_tiled_from_any_start(const float (*points)[2], uint32_t count) {
    for (uint32_t start = 0; start < count; start++) {
        for (uint32_t i = 0; i < count; i++)
            memcpy(outline[i], points[(start + i) % count], sizeof outline[i]);
        for (size_t plane = 0; plane < 6; plane++)
            assert_tiled_in(plane, count);
    }
}

#define ASSERT_TILED(...)                                                                          \
    assert_tiled_from_any_start((const float[][2]){__VA_ARGS__},                                   \
                                sizeof((float[][2]){__VA_ARGS__}) / sizeof(float[2]))

static void concave_shapes(void **state) {
    (void)state;
    ASSERT_TILED({0, 0}, {2, 1}, {4, 0}, {2, 4});
    ASSERT_TILED({0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2});
    ASSERT_TILED({0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3});
}

static void corners_along_edges_repeated_or_on_spikes(void **state) {
    (void)state;
    ASSERT_TILED({0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {3, 2}, {2, 1}, {1, 2}, {0, 2}, {0, 1});
    ASSERT_TILED({0, 0}, {0, 0}, {2, 1}, {2, 1}, {4, 0}, {2, 4}, {0, 0});
    ASSERT_TILED({0, 0}, {4, 0}, {6, 0}, {4, 0}, {4, 4}, {2, 2}, {0, 4});
}

static void walls_with_windows(void **state) {
    (void)state;
    ASSERT_TILED({0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1});
    ASSERT_TILED({0, 0}, {7, 0}, {7, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {4, 3}, {6, 3},
                 {6, 1}, {4, 1}, {4, 3}, {3, 3}, {3, 1}, {1, 1});
}

static void place_around(size_t i, double radius, double angle) {
    outline[i][0] = (float)(radius * cos(angle));
    outline[i][1] = (float)(radius * sin(angle));
}

static void random_stars(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (uint32_t count = 4; count < 300; count++) {
        for (uint32_t i = 0; i < count; i++)
            place_around(i, random_between(&seed, 0.05, 1), 2 * M_PI * i / count);
        assert_tiled_in(count % 6, count);
    }
}

/* A quadratic method would run past the triangulator's limit on steps. */
static void huge_combs_spirals_and_rings(void **state) {
    (void)state;
    for (uint32_t i = 0; i < MOST - 2; i++)
        memcpy(outline[i], (float[]){(float)i, i % 2 ? 100 : 1}, sizeof outline[i]);
    memcpy(outline[MOST - 2], (float[]){MOST, 0, 0, 0}, 2 * sizeof outline[0]);
    assert_tiled_in(0, MOST);
    for (int turns = 1; turns <= 100; turns *= 100) {
        for (uint32_t i = 0; i < MOST / 2; i++) {
            double along = 0.99 * turns * i / (MOST / 2.0);
            place_around(i, 2 + along, 2 * M_PI * along);
            place_around(MOST - 1 - i, 1.5 + along, 2 * M_PI * along);
        }
        assert_tiled_in(1, MOST);
    }
}

static void a_tangle_is_covered_or_refused(void **state) {
    (void)state;
    static float positions[MOST * 3];
    static uint32_t corners[MOST];
    uint64_t seed = 4;
    for (uint32_t i = 0; i < MOST * 3; i++)
        positions[i] = (float)random_between(&seed, 0, 1);
    pen_triangulator work = {0};
    for (uint32_t distinct = 1; distinct <= 10000; distinct *= 10) {
        for (uint32_t i = 0; i < MOST; i++)
            corners[i] = i % distinct;
        for (uint32_t count = 5; count <= 5000; count *= 10) {
            pen_result result = pen_triangulate(&work, positions, corners, count);
            assert_true(result ? result == PEN_ERROR_LIMIT && count > 50
                               : work.triangles.count == 3 * (count - 2));
        }
    }
    pen_triangulator_release(&work);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(concave_shapes),
        cmocka_unit_test(corners_along_edges_repeated_or_on_spikes),
        cmocka_unit_test(walls_with_windows),
        cmocka_unit_test(random_stars),
        cmocka_unit_test(huge_combs_spirals_and_rings),
        cmocka_unit_test(a_tangle_is_covered_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
