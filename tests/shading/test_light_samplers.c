/* Each kind of light draws directions as its pdf says. `at` is the point that is lit. */
#include "probe.h"

#include <stdio.h>

static void assert_kind(probe *p, const char *file, const char *draw, const char *pdf,
                        const vec4 *places, size_t count) {
    char text[2048];
    snprintf(text, sizeof text,
             "#include \"lib/light/kinds/%s.wgsl\"\n"
             "const SIZE = vec2f(0.7, 1.1);\n"
             "fn draw(random: vec2f) -> vec3f { let at = current.args.values.xyz; %s }\n"
             "fn pdf(direction: vec3f) -> f32 { let at = current.args.values.xyz; %s }\n",
             file, draw, pdf);
    for (size_t i = 0; i < count; i++)
        assert_sampler_matches_pdf(p, text, 0, places[i]);
}

/* Over it, close by its edge, and well to one side. */
static const vec4 IN_FRONT[] = {{0.2f, -0.3f, 0.8f, 0}, {0.6f, 0.2f, 0.3f, 0}, {3, 0.5f, 1, 0}};
static const vec4 OUTSIDE[] = {{0.9f, 0.2f, 0.3f, 0}, {1, -1.5f, 1.6f, 0}, {0.2f, 0.8f, -1.2f, 0}};

static void a_rect_is_sampled_as_it_says(void **state) {
    assert_kind(*state, "rect",
                "return rect_sample(SIZE, rect_sweep(SIZE, at), at, random).direction;",
                "return rect_hit(SIZE, rect_sweep(SIZE, at), at, direction).pdf;", IN_FRONT, 3);
    assert_kind(*state, "rect", "return rect_sample(SIZE, vec2f(0.0), at, random).direction;",
                "return rect_hit(SIZE, vec2f(0.0), at, direction).pdf;", IN_FRONT, 1);
}

static void a_disc_is_sampled_as_it_says(void **state) {
    assert_kind(*state, "disc", "return disc_sample(SIZE.y, at, random).direction;",
                "return disc_hit(SIZE.y, at, direction).pdf;", IN_FRONT, 3);
}

static void a_sphere_is_sampled_as_it_says(void **state) {
    assert_kind(*state, "sphere", "return sphere_sample(SIZE.x, at, random).direction;",
                "return sphere_hit(SIZE.x, at, direction).pdf;", OUTSIDE, 3);
}

static void a_tube_is_sampled_as_it_says(void **state) {
    assert_kind(*state, "tube", "return tube_sample(SIZE, at, random).direction;",
                "return tube_hit(SIZE, at, direction).pdf;", OUTSIDE, 3);
}

/* With w at 1, by its area. */
static void a_triangle_is_sampled_as_it_says(void **state) {
#define TRIANGLE                                                                                   \
    "let corners = mat3x3f(vec3f(-1.0, -1.0, 0.0) - at, vec3f(2.0, 0.0, 0.0), vec3f(0.0, 3.0, "    \
    "0.0));"                                                                                       \
    "var seen = spherical_triangle(corners);"                                                      \
    "seen.solid_angle *= 1.0 - current.args.values.w;"
    static const vec4 places[] = {
        {-0.2f, -0.3f, 0.8f, 0}, {0.6f, 0.2f, -0.3f, 0}, {2, 0.5f, 1, 0}, {0.2f, 0.3f, 1, 1}};
    assert_kind(*state, "triangle",
                TRIANGLE "let place = triangle_sample(corners, seen, random);"
                         "return triangle_ray(corners, seen.solid_angle, place).direction;",
                TRIANGLE
                "let t = -at.z / direction.z;"
                "let place = (at.xy + t * direction.xy + 1.0) / vec2f(2.0, 3.0);"
                "let met = t > 0.0 && all(place > vec2f(0.0)) && place.x + place.y < 1.0;"
                "return select(0.0, triangle_ray(corners, seen.solid_angle, place).pdf, met);",
                places, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rect_is_sampled_as_it_says),
        cmocka_unit_test(a_disc_is_sampled_as_it_says),
        cmocka_unit_test(a_sphere_is_sampled_as_it_says),
        cmocka_unit_test(a_tube_is_sampled_as_it_says),
        cmocka_unit_test(a_triangle_is_sampled_as_it_says),
    };
    return cmocka_run_group_tests(tests, probe_open, probe_close);
}
