/* Lumens, kelvin, IES profiles, images and daylight, as the drawn picture has them. */
#include "lamps.h"

static const vector DOWN = {0, 0, -1};

/* 100 cd at the nadir. At 45 degrees from it, the planes C0 to C270 have 40, 80, 120 and 160. */
static const char LOPSIDED[] = "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 3 5 1 2 0 0 0\n1 1 9\n"
                               "0 45 90\n0 90 180 270 360\n"
                               "100 40 0  100 80 0  100 120 0  100 160 0  100 40 0\n";

static pen_profile_id add_lopsided(bench *b) {
    pen_profile_id id;
    assert_ok(
        pen_scene_load_profile_memory(b->scene, LOPSIDED, strlen(LOPSIDED), "a.ies", NULL, &id));
    return id;
}

static double lumens_on_walls(bench *b) {
    b->desc.samples = 8;
    return 6 * M_PI * mean_over_walls(b, 1);
}

static void all_of_the_lumens_reach_the_walls(void **state) {
    const vector at = {0.05, -0.1, 0.1}, aim = {0.3, 0.2, -1};
    pen_light_desc lights[] = {point_light(at, 1),
                               spot_light(at, aim, 1, 0.2, 0.7),
                               spot_light(at, aim, 1, 0.4, 2),
                               lamp(PEN_LIGHT_POINT, at, aim, 0.2, 0),
                               lamp(PEN_LIGHT_RECT, at, aim, 0.4, 0.2),
                               lamp(PEN_LIGHT_DISC, at, aim, 0.2, 0),
                               lamp(PEN_LIGHT_TUBE, at, aim, 0.03, 0.5)};
    lights[2].cone = PEN_CONE_SMOOTHSTEP;
    for (size_t i = 0; i < 2 * COUNT_OF(lights) - 1; i++) {
        bench *b = start_in_cube(state, lambertian(1));
        pen_light_desc light = lights[i / 2];
        light.unit = PEN_UNIT_LUMENS;
        light.intensity = 800;
        if (i % 2)
            light.profile = add_lopsided(b);
        add_light(b->scene, light);
        const double lumens = lumens_on_walls(b);
        require(fabs(lumens - 800) < 8, "light %zu gives %g lm", i, lumens);
    }
}

/* These two state their flux in a comment. */
static void manufacturers_luminaires_give_their_stated_lumens(void **state) {
    static const struct {
        const char *path;
        double lumens;
    } files[] = {{"corpus/ies/007cfb11e343e2f42e3b476be4ab684e.ies", 321},
                 {"corpus/ies/02a7562c650498ebb301153dbbf59207.ies", 9600}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        bench *b = start_in_cube(state, lambertian(1));
        pen_light_desc light = PEN_LIGHT_DESC_INIT;
        assert_ok(
            pen_scene_load_profile(b->scene, outside_file(files[i].path), NULL, &light.profile));
        add_light(b->scene, light);
        assert_near(lumens_on_walls(b) / files[i].lumens, 1, 0.01);
    }
}

static void a_profile_gives_its_own_candelas_in_its_planes(void **state) {
    bench *b = start_with_floor(state, lambertian(1));
    pen_light_desc light = point_light(plus(floor_at(b, MIDDLE, MIDDLE), vec(0, 0, 0.25)), 1);
    to_floats(DOWN, light.direction);
    light.profile = add_lopsided(b);
    add_light(b->scene, light);
    draw(b);
    const double slanted = pow(M_SQRT1_2, 3) * 16;
    assert_near(lux_at(b, MIDDLE, MIDDLE) / 16, 100, 1);
    assert_near(lux_at(b, MIDDLE + 8, MIDDLE) / slanted, 40, 0.4);
    assert_near(lux_at(b, MIDDLE, MIDDLE - 8) / slanted, 80, 0.8);
    assert_near(lux_at(b, MIDDLE - 8, MIDDLE) / slanted, 120, 1.2);
    assert_near(lux_at(b, MIDDLE, MIDDLE + 8) / slanted, 160, 1.6);
}

/* Red and green over blue and black. */
static pen_texture_id add_quarters(bench *b) {
    uint8_t texels[16][16][4] = {{{0}}};
    for (int i = 0; i < 256; i++)
        texels[i / 16][i % 16][2 * (i / 128) + i % 16 / 8] = 255;
    return add_texture(b->scene, 16, 16, PEN_TEXTURE_SRGB, texels);
}

static void assert_quarters(const bench *b, double value) {
    for (int quarter = 0; quarter < 4; quarter++)
        for (int channel = 0; channel < 3; channel++)
            assert_near(b->pixels[8 + 15 * (quarter / 2)][8 + 15 * (quarter % 2)][channel],
                        channel == quarter ? value : 0, 0.01 * value);
}

static void a_spot_projects_a_picture_and_a_rect_shows_it(void **state) {
    bench *b = start_with_floor(state, lambertian(1));
    pen_light_desc light = spot_light(vec(0, 0, 10), all(0), 100 * M_PI, 0.07, 0.07);
    light.image = add_quarters(b);
    add_light(b->scene, light);
    draw(b);
    assert_quarters(b, 1);

    b = start(state);
    light = lamp(PEN_LIGHT_RECT, all(0), vec(0, 0, 1), 1, 1);
    light.image = add_quarters(b);
    light.flags |= PEN_LIGHT_VISIBLE;
    add_light(b->scene, light);
    draw(b);
    assert_quarters(b, 1);
}

/* Facing down, its green quarter lies towards -X and +Y. */
static double green_quarter_lux(const pen_light_desc *rect, vector at) {
    const pen_light_desc quarter =
        lamp(PEN_LIGHT_RECT, vec(-rect->size[0] / 4, rect->size[1] / 4, rect->position[2]), DOWN,
             rect->size[0] / 2, rect->size[1] / 2);
    return rect_lux(&quarter, at);
}

static void each_part_of_a_rects_picture_lights_what_is_near_it(void **state) {
    bench *b = start_with_floor(state, lambertian(1));
    pen_light_desc light = lamp(PEN_LIGHT_RECT, vec(0, 0, 0.5), DOWN, 0.8, 0.6);
    light.image = add_quarters(b);
    add_light(b->scene, light);
    b->desc.samples = 256;
    draw(b);
    assert_lux(b, 8, 0.01, green_quarter_lux, &light);
}

static void a_lamp_of_2856_kelvin_is_illuminant_a(void **state) {
    bench *b = start_with_floor(state, lambertian(1));
    pen_light_desc light = sun_light(DOWN, M_PI);
    light.kelvin = 2856;
    add_light(b->scene, light);
    draw(b);
    const vector rgb = from_floats(b->pixels[0][0]);
    const double x = dot(rgb, vec(0.4124, 0.3576, 0.1805)),
                 y = dot(rgb, vec(0.2126, 0.7152, 0.0722));
    const double z = dot(rgb, vec(0.0193, 0.1192, 0.9505));
    assert_near(y, 1, 0.001);
    assert_near(x / (x + y + z), 0.44757, 0.002);
    assert_near(y / (x + y + z), 0.40745, 0.002);
}

/* A wall that faces +Z, under a sun in front of it. */
static double daylight_lux(void **state, double azimuth, double elevation, bool screened) {
    bench *b = start_with_floor(state, lambertian(1));
    const pen_environment_desc day = {.struct_size = sizeof day,
                                      .source = PEN_ENVIRONMENT_DAYLIGHT,
                                      .intensity = 1,
                                      .sun_azimuth = (float)azimuth,
                                      .sun_elevation = (float)elevation};
    assert_ok(pen_scene_set_environment(b->scene, &day));
    const vector sun = {sin(azimuth) * cos(elevation), sin(elevation),
                        cos(azimuth) * cos(elevation)};
    placing ball = {.shape = PEN_SHAPE_SPHERE, .size = {2}};
    to_floats(scaled(sun, 50), ball.at);
    if (screened)
        add(b, lambertian(0), ball);
    b->desc.shadows = PEN_SHADOWS_ALL;
    b->desc.samples = 8;
    draw(b);
    return M_PI * (0.2126 * mean(b, 0) + 0.7152 * mean(b, 1) + 0.0722 * mean(b, 2));
}

/* The IES's clear sky gives 127,500 exp(-0.21 m) lux of sun through an air mass of m. */
static void daylight_is_in_lux_and_its_sun_casts_shadows(void **state) {
    const double azimuth = 0.5, elevation = 0.9;
    const double shade = daylight_lux(state, azimuth, elevation, true);
    const double sun =
        (daylight_lux(state, azimuth, elevation, false) - shade) / (cos(azimuth) * cos(elevation));
    assert_near(sun / (127500 * exp(-0.21 / sin(elevation))), 1, 0.1);
    require(shade > 10000 && shade < 35000, "the sky and the ground give %g lux", shade);
    const double dusk = daylight_lux(state, azimuth, -6 * M_PI / 180, false);
    require(dusk > 1 && dusk < 10, "civil twilight ends at %g lux", dusk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_of_the_lumens_reach_the_walls),
        cmocka_unit_test(manufacturers_luminaires_give_their_stated_lumens),
        cmocka_unit_test(a_profile_gives_its_own_candelas_in_its_planes),
        cmocka_unit_test(a_spot_projects_a_picture_and_a_rect_shows_it),
        cmocka_unit_test(each_part_of_a_rects_picture_lights_what_is_near_it),
        cmocka_unit_test(a_lamp_of_2856_kelvin_is_illuminant_a),
        cmocka_unit_test(daylight_is_in_lux_and_its_sun_casts_shadows),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
