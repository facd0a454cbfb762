/* The labs' rules for drags, the wheel, read-outs and redrawing. */
#include "testing.h"

#include "lab_arguments.h"

static app_error error;

static lab *open_lab(const char *name) {
    lab *shown = lab_create(lab_find(name, &error), &error);
    require(shown, "%s", error.text);
    return shown;
}

static const param *row_of(const lab *shown, const char *name) {
    return params_find(&lab_get_kind(shown)->params, name);
}

static double value_of(lab *shown, const char *name) {
    return *(float *)param_field(row_of(shown, name), lab_values(shown));
}

static void set(lab *shown, const char *assignment) {
    require(lab_assign(shown, assignment, &error), "%s", error.text);
}

static void assert_has(const char *text, const char *part) {
    require(strstr(text, part), "\"%s\" lacks \"%s\"", text, part);
}

static void a_drag_turns_by_its_share_of_the_height(void **state) {
    (void)state;
    lab *shown = open_lab("lights");
    lab_drag(shown, 50, 20, 400);
    assert_near(value_of(shown, "theta"), 0.55 - M_PI / 4, 1e-6);
    assert_near(value_of(shown, "phi"), 0.36 + M_PI / 10, 1e-6);
    lab_drag(shown, -4000, 4000, 400);
    assert_near(value_of(shown, "theta"), 0.55 - M_PI / 4 + 20 * M_PI, 1e-5);
    assert_near(value_of(shown, "phi"), M_PI / 2 - 0.05, 1e-6);
    lab_drag(shown, 0, -20, 400); /* the clamp keeps no debt */
    assert_near(value_of(shown, "phi"), M_PI / 2 - 0.05 - M_PI / 10, 1e-6);
    lab_drag(shown, 0, -4000, 400);
    assert_near(value_of(shown, "phi"), 0.03, 1e-6);
    lab_destroy(shown);
}

static void the_wheel_scales_the_radius(void **state) {
    (void)state;
    lab *shown = open_lab("lights");
    lab_wheel(shown, 3 * LAB_WHEEL_LINE);
    assert_near(value_of(shown, "radius"), 8.2 * exp(0.048), 1e-5);
    lab_wheel(shown, 1e6);
    assert_near(value_of(shown, "radius"), 16, 0);
    lab_wheel(shown, -1e6);
    assert_near(value_of(shown, "radius"), 4, 0);
    lab_destroy(shown);
}

static void time_keeps_pace_after_days(void **state) {
    (void)state;
    lab *shown = open_lab("lights");
    set(shown, "time=1000000");
    for (int i = 0; i < 1440; i++)
        lab_advance(shown, 1.0 / 144);
    assert_near(value_of(shown, "time"), 1000010, 0.1);
    set(shown, "animate=off");
    lab_advance(shown, 5);
    assert_near(value_of(shown, "time"), 1000010, 0.1);
    lab_destroy(shown);
}

static void only_the_lights_lab_follows_the_view(void **state) {
    (void)state;
    lab *lights = open_lab("lights"), *ggx = open_lab("ggx");
    lab_size size = lab_picture_size(lights, 333, 201, 1.5);
    assert_true(size.width == 499 && size.height == 301);
    size = lab_picture_size(lights, 300, 0, 3);
    assert_true(size.width == 600 && size.height == 1);
    size = lab_picture_size(ggx, 300, 200, 2);
    assert_true(size.width == 960 && size.height == 540);
    lab_destroy(lights);
    lab_destroy(ggx);
}

static void readouts_follow_the_controls(void **state) {
    (void)state;
    char text[PARAM_TEXT_MAX];
    lab *shown = open_lab("lights");
    assert_has(lab_readout(shown, text), "Three differently coloured lights");
    set(shown, "mode=directional");
    assert_has(lab_readout(shown, text), "distance does not matter");
    set(shown, "mode=point");
    assert_has(lab_readout(shown, text), "1/(1 + 0.18d + 0.22d²)");
    set(shown, "mode=spot");
    assert_has(lab_readout(shown, text), "between 15° and 24°");
    set(shown, "spot-outer=15");
    assert_has(lab_readout(shown, text), "hard edge at 15°");
    lab_destroy(shown);

    shown = open_lab("ggx");
    set(shown, "roughness=0.5");
    assert_string_equal(lab_control_readout(shown, row_of(shown, "roughness"), text), "0.50");
    assert_string_equal(lab_control_readout(shown, row_of(shown, "azimuth"), text), "-35°");
    lab_reset(shown);
    assert_string_equal(lab_control_readout(shown, row_of(shown, "roughness"), text), "0.35");
    lab_destroy(shown);
}

static void a_falloff_that_is_not_positive_is_refused(void **state) {
    (void)state;
    lab *shown = open_lab("lights");
    set(shown, "point-falloff=0,0,0");
    assert_false(lab_check(shown, &error));
    assert_has(error.text, "point-falloff is 0,0,0");
    set(shown, "point-falloff=0,0,1");
    assert_true(lab_check(shown, &error));
    set(shown, "spot-falloff=1,-2,0");
    assert_false(lab_check(shown, &error));
    assert_has(error.text, "spot-falloff");
    lab_destroy(shown);
}

static void an_experiment_undoes_the_last_but_keeps_the_camera(void **state) {
    (void)state;
    lab *shown = open_lab("lights");
    set(shown, "theta=2");
    set(shown, "torus-shininess=3");
    assert_true(lab_run_experiment(shown, 0, &error));
    assert_near(value_of(shown, "theta"), 2, 0);
    assert_near(value_of(shown, "torus-shininess"), 128, 0);
    lab_destroy(shown);
}

static void arguments_come_in_any_order(void **state) {
    (void)state;
    lab_options options;
    char *good[] = {"--set", "metallic=1", "ggx", "-o", "a.png", "--set=roughness=0.25"};
    lab *shown = lab_from_arguments(6, good, &options, &error);
    require(shown, "%s", error.text);
    assert_near(value_of(shown, "metallic") + value_of(shown, "roughness"), 1.25, 0);
    assert_string_equal(options.output, "a.png");
    lab_destroy(shown);

    assert_null(lab_from_arguments(2, (char *[]){"ggx", "metallic=1"}, &options, &error));
    assert_has(error.text, "--set");
    assert_null(lab_from_arguments(2, (char *[]){"ggx", "--set=roughness=0"}, &options, &error));
    assert_has(error.text, "0.05");
    assert_null(lab_from_arguments(1, (char *[]){"phong"}, &options, &error));
    assert_has(error.text, "lights or ggx");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drag_turns_by_its_share_of_the_height),
        cmocka_unit_test(the_wheel_scales_the_radius),
        cmocka_unit_test(time_keeps_pace_after_days),
        cmocka_unit_test(only_the_lights_lab_follows_the_view),
        cmocka_unit_test(readouts_follow_the_controls),
        cmocka_unit_test(a_falloff_that_is_not_positive_is_refused),
        cmocka_unit_test(an_experiment_undoes_the_last_but_keeps_the_camera),
        cmocka_unit_test(arguments_come_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
