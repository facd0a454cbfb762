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

/* Grey hides the matrices. These values were worked out in double precision from three.js r180's
 * definitions of the two curves. */
static void aces_and_agx_map_colours_as_three_js_does(void **state) {
    static const struct {
        double given[3], aces[3], agx[3];
    } cases[] = {
        {{0.5, 0.02, 0.02}, {0.59142, 0.0036124, 0.013901}, {0.48912, 0.065154, 0.048772}},
        {{0.03, 0.4, 0.05}, {0.055689, 0.47481, 0.062607}, {0.11442, 0.36158, 0.094967}},
        {{0.02, 0.05, 0.7}, {0.0078247, 0.035986, 0.6594}, {0.047154, 0.14905, 0.59525}},
        {{0.9, 0.5, 0.2}, {0.75819, 0.56593, 0.30562}, {0.5797, 0.42003, 0.27131}},
        {{6, 1, 0.1}, {1, 0.81827, 0.43904}, {1, 0.65883, 0.45048}},
        {{0.5, 2, 8}, {0.79271, 0.89116, 0.98717}, {0.62094, 0.79886, 0.98365}},
    };
    for (size_t i = 0; i < 2 * PEN_COUNT_OF(cases); i++) {
        const double *given = cases[i / 2].given;
        const double *wanted = i % 2 ? cases[i / 2].agx : cases[i / 2].aces;
        const vec4 shown = mapped(*state, i % 2 ? PEN_TONEMAP_AGX : PEN_TONEMAP_ACES,
                                  (float)given[0], (float)given[1], (float)given[2]);
        assert_near(shown.x, wanted[0], 2e-4);
        assert_near(shown.y, wanted[1], 2e-4);
        assert_near(shown.z, wanted[2], 2e-4);
    }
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
        cmocka_unit_test(aces_and_agx_map_colours_as_three_js_does),
        cmocka_unit_test(greys_stay_grey_and_rise_from_black_to_white),
    };
    return cmocka_run_group_tests(tests, probe_open, probe_close);
}
