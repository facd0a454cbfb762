#include "testing.h"

#include "scene/color.h"
#include "scene/daylight.h"

static void chromaticity(const float rgb[3], double xy[2]) {
    const double x = 0.4124 * rgb[0] + 0.3576 * rgb[1] + 0.1805 * rgb[2];
    const double y = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
    const double z = 0.0193 * rgb[0] + 0.1192 * rgb[1] + 0.9505 * rgb[2];
    xy[0] = x / (x + y + z);
    xy[1] = y / (x + y + z);
}

static void black_bodies_lie_on_the_planckian_locus(void **state) {
    (void)state;
    /* The first is the CIE's illuminant A. */
    static const double locus[][3] = {
        {2856, 0.44757, 0.40745}, {6500, 0.3135, 0.3237}, {10000, 0.2807, 0.2884}};
    float rgb[3];
    for (int i = 0; i < 3; i++) {
        double xy[2];
        assert_ok(pen_kelvin_to_rgb((float)locus[i][0], rgb));
        chromaticity(rgb, xy);
        assert_near(xy[0], locus[i][1], 0.001);
        assert_near(xy[1], locus[i][2], 0.001);
        assert_near(pen_luminance(rgb), 1, 1e-5);
    }
    assert_ok(pen_kelvin_to_rgb(PEN_KELVIN_LEAST, rgb));
    assert_near(rgb[2], 0, 0);
    assert_near(pen_luminance(rgb), 1, 1e-5);
    assert_fails(pen_kelvin_to_rgb(500, rgb), PEN_ERROR_INVALID_ARGUMENT, "1000 to 40000");
}

static void white_balance_turns_its_black_body_white(void **state) {
    (void)state;
    for (int kelvin = PEN_KELVIN_LEAST; kelvin <= PEN_KELVIN_MOST; kelvin *= 2) {
        float rgb[3], rows[3][4];
        pen_kelvin_color((float)kelvin, rgb);
        pen_white_balance((float)kelvin, rows);
        for (int i = 0; i < 3; i++)
            assert_near(rows[i][0] * rgb[0] + rows[i][1] * rgb[1] + rows[i][2] * rgb[2], 1, 1e-4);
    }
}

static pen_daylight daylight_at(double degrees, float turbidity) {
    return pen_daylight_prepare(&(pen_environment_desc){
        .sun_elevation = (float)(degrees * M_PI / 180), .turbidity = turbidity});
}

static void daylight_has_the_levels_of_a_clear_day(void **state) {
    (void)state;
    const pen_daylight noon = daylight_at(60, 3), evening = daylight_at(5, 3);
    float zenith[3];
    pen_daylight_sky(&noon, (double[]){0, 1, 0}, zenith);
    /* The paper's formula, worked by hand: 7.1649 tan(0.87848) + 1.7727 thousand nits. */
    assert_near(pen_luminance(zenith), 10413, 104);
    assert_true(zenith[2] > zenith[0]);
    /* The IES clear-sky rule: 127.5 klx, dimmed by exp(-0.21 / sin(elevation)). */
    assert_near(pen_luminance(noon.sun_irradiance), 100000, 10000);
    assert_true(evening.sun_irradiance[0] > 4 * evening.sun_irradiance[2]);
    const pen_daylight night = daylight_at(-18, 3);
    pen_daylight_sky(&night, (double[]){0, 1, 0}, zenith);
    assert_near(pen_luminance(night.sun_irradiance), 0, 0);
    assert_near(pen_luminance(zenith), 0, 0.01);
}

static void assert_on_daylight_locus(const float rgb[3]) {
    double xy[2];
    chromaticity(rgb, xy);
    assert_near(xy[1], -3 * xy[0] * xy[0] + 2.87 * xy[0] - 0.275, 0.003);
}

static void the_horizon_and_the_ground_have_the_hues_of_cie_daylight(void **state) {
    (void)state;
    enum { RAYS = 500 };
    for (int elevation = 30; elevation <= 60; elevation += 30) {
        const pen_daylight day = daylight_at(elevation, 2.5f);
        float sky[3], ground[3];
        pen_daylight_sky(&day, (double[]){1, 0, 0}, sky);
        assert_on_daylight_locus(sky);
        for (int i = 0; i < 3; i++)
            ground[i] = day.sun_irradiance[i] * (float)day.to_sun[1];
        for (int ray = 0; ray < RAYS; ray++) {
            const double out = sqrt((ray + 0.5) / RAYS), turn = 2.39996 * ray;
            pen_daylight_sky(
                &day, (double[]){out * cos(turn), sqrt(1 - out * out), out * sin(turn)}, sky);
            for (int i = 0; i < 3; i++)
                ground[i] += sky[i] * (float)M_PI / RAYS;
        }
        assert_on_daylight_locus(ground);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(black_bodies_lie_on_the_planckian_locus),
        cmocka_unit_test(white_balance_turns_its_black_body_white),
        cmocka_unit_test(daylight_has_the_levels_of_a_clear_day),
        cmocka_unit_test(the_horizon_and_the_ground_have_the_hues_of_cie_daylight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
