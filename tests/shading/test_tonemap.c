/* The tone curves against their definitions. */
#include "probe.h"

static vec4 mapped(probe *p, uint32_t curve, float red, float green, float blue) {
    static const char text[] = "#include \"lib/film/tonemap.wgsl\"\n"
                               "fn probe(input: vec4f, index: u32) -> vec4f {\n"
                               "    return vec4f(tone_map(input.rgb, u32(input.w)), 0.0);\n"
                               "}\n";
    vec4 value = {red, green, blue, (float)curve};
    probe_run(p, text, 0, (vec4){0}, &value, 1);
    return value;
}

/* Its purpose: a dielectric's colour plus 4% of white reflection is shown as that colour. */
static void neutral_gives_base_colours_back(void **state) {
    const vec4 shown = mapped(*state, PEN_TONEMAP_NEUTRAL, 0.74f, 0.34f, 0.09f);
    assert_near(shown.x, 0.7, 1e-6);
    assert_near(shown.y, 0.3, 1e-6);
    assert_near(shown.z, 0.05, 1e-6);
    assert_near(mapped(*state, PEN_TONEMAP_NEUTRAL, 0.04f, 0.04f, 0.04f).x, 0.01, 1e-6);
    assert_near(mapped(*state, PEN_TONEMAP_NEUTRAL, 1.04f, 1.04f, 1.04f).x, 0.88, 1e-6);
}

static void aces_is_the_published_fit(void **state) {
    const double c = 0.5 / 0.6;
    const double grey =
        (c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.432951) + 0.238081);
    assert_near(mapped(*state, PEN_TONEMAP_ACES, 0.5f, 0.5f, 0.5f).y, grey, 1e-4);
}

static void reinhard_halves_one(void **state) {
    const vec4 shown = mapped(*state, PEN_TONEMAP_REINHARD, 1, 3, 0);
    assert_near(shown.x, 0.5, 1e-6);
    assert_near(shown.y, 0.75, 1e-6);
}

/* AgX's sigmoid passes through one half at middle grey. */
static void agx_pivots_on_middle_grey(void **state) {
    assert_near(pow(mapped(*state, PEN_TONEMAP_AGX, 0.18f, 0.18f, 0.18f).y, 1 / 2.2), 0.5, 0.005);
}

static void greys_stay_grey_and_rise_from_black_to_white(void **state) {
    for (uint32_t curve = PEN_TONEMAP_NEUTRAL; curve <= PEN_TONEMAP_REINHARD; curve++) {
        float before = mapped(*state, curve, 0, 0, 0).y;
        assert_near(before, 0, 1e-6);
        for (int stops = -8; stops <= 120; stops += stops < 6 ? 1 : 19) {
            const float grey = ldexpf(1, stops);
            const vec4 shown = mapped(*state, curve, grey, grey, grey);
            assert_true(shown.y >= before - 1e-6f && shown.y <= 1);
            assert_near(shown.x, shown.z, 1e-3);
            before = shown.y;
        }
        assert_near(before, 1, 0.005);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neutral_gives_base_colours_back),
        cmocka_unit_test(aces_is_the_published_fit),
        cmocka_unit_test(reinhard_halves_one),
        cmocka_unit_test(agx_pivots_on_middle_grey),
        cmocka_unit_test(greys_stay_grey_and_rise_from_black_to_white),
    };
    return cmocka_run_group_tests(tests, probe_open, probe_close);
}
