/* The tables behind flags and keys, and lights as text. */
#include "options.h"
#include "testing.h"

#include <light_spec.h>
#include <params_json.h>

static app_error error;

#define assert_done(call) require(call, "%s", error.text)
#define assert_refused(call, part)                                                                 \
    do {                                                                                           \
        assert_false(call);                                                                        \
        require(strstr(error.text, part), "\"%s\" lacks \"%s\"", error.text, part);                \
    } while (0)

static void randomize(const param_table *table, void *values, uint64_t *seed) {
    for (const param *row = table->rows; row < table->rows + table->count; row++) {
        char text[PARAM_TEXT_MAX] = "";
        double high = row->max != 0 ? fmin(row->max, 1e6) : 1e6;
        bool whole = row->type == PARAM_INTEGER || row->type == PARAM_SIZE;
        if (!whole && row->type != PARAM_FLOAT && row->type != PARAM_COLOR)
            continue;
        for (size_t i = 0; i < row->size / 4; i++)
            snprintf(text + strlen(text), 64, whole ? "%s%.0f" : "%s%.17g", i ? "," : "",
                     row->min + (high - row->min) * pow(random_between(seed, 0.1, 1), 8));
        assert_done(param_parse(row, values, text, &error));
    }
}

static void read_options(const char *text, render_options *options) {
    const json_source source = {.first_line = 1};
    pen_json_document *document = json_parse(source, text, strlen(text), &error);
    assert_done(document);
    PEN_JSON_EACH (member, pen_json_root(document)) {
        char key[JSON_KEY_MAX];
        const param *row = params_find(&option_params, json_key_text(member, key));
        require(row, "%s is no option", key);
        assert_done(param_read_json(source, row, options, member, &error));
    }
    pen_json_free(document);
}

static void values_survive_json(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        render_options written, read;
        options_init(&written);
        options_init(&read);
        randomize(&option_params, &written, &seed);
        assert_done(params_set(&option_params, &written, NULL, "camera", "\"a\\\n\x7f é", &error));
        char *text;
        size_t size;
        FILE *out = open_memstream(&text, &size);
        fputc('{', out);
        params_write_json(&option_params, &written, PARAM_SET_ALL, ",", out);
        fputc('}', out);
        fclose(out);
        read_options(text, &read);
        assert_memory_equal(&written, &read, sizeof read);
        free(text);
    }
}

static void bad_values_change_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"size=0x10", "least value, 1"},
        {"size=512", "expected WxH"},
        {"size=1.5x2", "whole number"},
        {"eye=1,2", "expected auto|X,Y,Z"},
        {"eye=1,2,3,", "expected"},
        {"eye=1,nan,3", "expected"},
        {"eye=1,1e39,3", "greatest"},
        {"fov=0", "not above 0"},
        {"fov=180", "greatest value, 179"},
        {"exposure=1,5", "expected auto|meter|EV"},
        {"samples=-1", "least"},
        {"samples=", "expected"},
        {"tonemap=acse", "did you mean aces"},
        {"background=2,0,0", "greatest value, 1"},
        {"ground=maybe", "on|off"},
        {"sise=1x1", "did you mean size"},
        {"size", "NAME=VALUE"},
    };
    render_options fresh, options;
    options_init(&fresh);
    options_init(&options);
    for (size_t i = 0; i < APP_COUNT_OF(cases); i++)
        assert_refused(params_assign(&option_params, &options, NULL, cases[i][0], &error),
                       cases[i][1]);
    assert_memory_equal(&fresh, &options, sizeof fresh);
}

static void flags_take_every_form(void **state) {
    (void)state;
    char *argv[] = {"--size=64X32", "a.glb",      "--ground", "b.glb",   "--denoise",
                    "off",          "--exposure", "-1.5",     "--orbit", "-90,45",
                    "--no-dither",  "--",         "--c.glb"};
    int argc = APP_COUNT_OF(argv);
    render_options options;
    options_init(&options);
    param_binding binding = {.table = &option_params, .values = &options};
    assert_done(params_parse_args(&binding, 1, &argc, argv, &error));
    assert_int_equal(argc, 3);
    assert_string_equal(argv[1], "b.glb");
    assert_string_equal(argv[2], "--c.glb");
    assert_near(options.orbit[0], -M_PI / 2, 1e-6);
    pen_render_desc desc = options_render_desc(&options);
    assert_int_equal(desc.width, 64);
    assert_int_equal(desc.flags, PEN_RENDER_GROUND | PEN_RENDER_NO_DENOISE);
    assert_near(desc.exposure_ev, -1.5, 0);
}

static pen_render_desc desc_with(const char *assignment) {
    render_options options;
    options_init(&options);
    assert_done(params_assign(&option_params, &options, NULL, assignment, &error));
    return options_render_desc(&options);
}

static void defaults_follow_other_options(void **state) {
    (void)state;
    assert_int_equal(desc_with("shadows=all").bounces, 32);
    assert_int_equal(desc_with("shadows=lights").bounces, 0);
    assert_true(desc_with("samples=4").flags & PEN_RENDER_DITHER);
    assert_false(desc_with("samples=1").flags & PEN_RENDER_DITHER);
    assert_false(desc_with("tonemap=none").flags & PEN_RENDER_DITHER);
}

static pen_light_desc light_from(const char *text) {
    light_spec spec;
    assert_done(light_spec_parse(text, &spec, &error));
    return light_spec_create(&spec, &(pen_scene_info){.bounds_max = {2, 2, 2}});
}

static void lights_are_read_in_degrees(void **state) {
    (void)state;
    pen_light_desc spot = light_from("spot position=0,3,0 target=0,0,0 color=1, 0.9, 0.8 "
                                     "intensity=200 inner=15 outer = 24 range=10 radius=0.05");
    assert_int_equal(spot.type, PEN_LIGHT_SPOT);
    assert_int_equal(spot.flags, PEN_LIGHT_CAST_SHADOWS);
    assert_near(spot.direction[1], -3, 0);
    assert_near(spot.color[2], 0.8, 1e-7);
    assert_near(spot.outer_angle, 24 * M_PI / 180, 1e-7);
    assert_near(spot.range + spot.radius, 10.05, 1e-6);

    assert_near(light_from("directional angular-size=2").radius, M_PI / 180, 1e-8);
    assert_near(light_from("directional radius=1").radius, M_PI / 180, 1e-8);
    assert_near(light_from("spot position=1,5,1").direction[1], -4, 0);
    assert_true(light_from("point").range == PEN_RANGE_UNLIMITED);
    assert_true(light_from("point").position[1] > 2);
    assert_int_equal(light_from("point decay=1").falloff, PEN_FALLOFF_THREE);
    assert_int_equal(light_from("point attenuation=1,0,0").falloff, PEN_FALLOFF_POLYNOMIAL);
    assert_int_equal(light_from("point shadows=off").flags, 0);
}

static void area_lights_take_a_size_and_one_unit(void **state) {
    (void)state;
    pen_light_desc rect =
        light_from("rect position=1,5,1 size=2,0.5 lumens=800 kelvin=2700 visible=on");
    assert_int_equal(rect.unit, PEN_UNIT_LUMENS);
    assert_near(rect.intensity + rect.size[1] + rect.kelvin, 3500.5, 0);
    assert_near(rect.direction[1], -4, 0);
    assert_true(rect.flags & PEN_LIGHT_VISIBLE);
    pen_light_desc tube = light_from("tube luminance=9000");
    assert_int_equal(tube.unit, PEN_UNIT_NITS);
    assert_true(tube.length > 0 && tube.radius > 0);

    light_spec spec = light_spec_describe(&rect);
    pen_light_desc again = light_spec_create(&spec, &(pen_scene_info){0});
    assert_memory_equal(&again, &rect, sizeof rect);
    assert_done(light_spec_parse("spot ies = \"my lamp, new.ies\" outer=20", &spec, &error));
    assert_string_equal(spec.ies, "my lamp, new.ies");
}

static void bad_lights_name_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "needs a type"},
        {"piont", "did you mean point"},
        {"point colour=1,1,1", "did you mean color"},
        {"point intensity=-1", "least value, 0"},
        {"spot direction=0,0,0", "points nowhere"},
        {"spot position=1,1,1 target=1,1,1", "own position"},
        {"point attenuation=0,0,0", "not all three"},
        {"rect lumens=1 intensity=1", "at most one"},
        {"disc size=1,1", "only a rect"},
        {"point kelvin=27", "1000"},
        {"point 1,2,3", "NAME=VALUE"},
    };
    light_spec spec;
    for (size_t i = 0; i < APP_COUNT_OF(cases); i++)
        assert_refused(light_spec_parse(cases[i][0], &spec, &error), cases[i][1]);
}

static void any_bytes_make_a_json_string(void **state) {
    (void)state;
    char text[128] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    json_write_string("\"\\\x1b\xc2\x9b\xff\xed\xa0\x80é\xe2", out);
    fclose(out);
    assert_string_equal(text, "\"\\\"\\\\\\u001b\\u009b\\ufffd\\ufffd\\ufffd\\ufffdé\\ufffd\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_survive_json),
        cmocka_unit_test(bad_values_change_nothing),
        cmocka_unit_test(flags_take_every_form),
        cmocka_unit_test(defaults_follow_other_options),
        cmocka_unit_test(lights_are_read_in_degrees),
        cmocka_unit_test(area_lights_take_a_size_and_one_unit),
        cmocka_unit_test(bad_lights_name_the_cause),
        cmocka_unit_test(any_bytes_make_a_json_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
