/* Illuminance as numbers and in false colour, and white balance. */
#include "lamps.h"

enum { WIDE = 240, HIGH = 96, BAR_ROW = HIGH - 12, BAR_START = 14, BAR_SPAN = WIDE - 28 };

static const vector DOWN = {0, 0, -1};

static uint8_t bytes[HIGH][WIDE][4];

static void draw_bytes(bench *b) {
    const pen_image_desc image = {.struct_size = sizeof image,
                                  .width = WIDE,
                                  .height = HIGH,
                                  .pixels = bytes,
                                  .pixels_size = sizeof bytes};
    b->desc.width = WIDE;
    b->desc.height = HIGH;
    assert_ok(pen_render(b->renderer, b->scene, &b->camera, &b->desc, &image, 1));
}

static void lux_does_not_depend_on_the_surface_that_receives_it(void **state) {
    pen_material_desc unlit = lambertian(0.3f);
    unlit.shading = PEN_SHADING_UNLIT;
    const pen_material_desc floors[] = {
        lambertian(0), ggx(vec(1, 0.5, 0), 1, 0.1), glass(0), glowing(), matt(all(0.5)),
        unlit,         blended(lambertian(1), 0.3f)};
    const pen_light_desc rect = lamp(PEN_LIGHT_RECT, vec(0.1, 0, 0.5), DOWN, 0.8, 0.3);
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        bench *b = start_with_floor(state, floors[i]);
        add(b, floors[i], (placing){.shape = PEN_SHAPE_PLANE, .size = {2, 2}, .at = {0, 0, -0.1f}});
        add_light(b->scene, rect);
        float lux[SIDE][SIDE];
        const pen_image_desc image = {.struct_size = sizeof image,
                                      .content = PEN_CONTENT_ILLUMINANCE,
                                      .format = PEN_FORMAT_R32F,
                                      .width = SIDE,
                                      .height = SIDE,
                                      .pixels = lux,
                                      .pixels_size = sizeof lux};
        assert_fails(pen_render(b->renderer, b->scene, &b->camera, &b->desc, &image, 1),
                     PEN_ERROR_INVALID_ARGUMENT, "PEN_VIEW_ILLUMINANCE");
        b->desc.view = PEN_VIEW_ILLUMINANCE;
        assert_ok(pen_render(b->renderer, b->scene, &b->camera, &b->desc, &image, 1));
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                assert_near(lux[y][x] / rect_lux(&rect, floor_at(b, x, y)), 1, 0.001);
    }
}

static void lux_includes_the_bounces(void **state) {
    bench *b = start_in_cube(state, lambertian(0.6f));
    pen_light_desc bulb = point_light(vec(0.1, 0, 0), 600);
    bulb.unit = PEN_UNIT_LUMENS;
    bulb.kelvin = 2700;
    add_light(b->scene, bulb);
    b->desc.view = PEN_VIEW_ILLUMINANCE;
    assert_near(mean_over_walls(b, 0), 100, 1);
    b->desc.bounces = 32;
    b->desc.samples = 16;
    assert_near(mean_over_walls(b, 0), 100 / (1 - 0.6), 2.5);
    b->desc.flags = 0;
    assert_near(mean_over_walls(b, 0), 100 / (1 - 0.6), 2.5);
}

/* The share of the way along the scale at which the floor's colour is found. */
static double place_on_scale(void) {
    int best = 0, least = 1000;
    for (int x = 0; x <= BAR_SPAN; x++) {
        int distance = 0;
        for (int channel = 0; channel < 3; channel++)
            distance += abs(bytes[BAR_ROW][BAR_START + x][channel] - bytes[10][WIDE / 2][channel]);
        best = distance < least ? x : best;
        least = distance < least ? distance : least;
    }
    require(least < 6, "the floor's colour is not on the scale");
    return (double)best / BAR_SPAN;
}

/* `rows` are the five of a label, one after the other. */
static void assert_label(int tick, const char *rows) {
    const int width = (int)strlen(rows) / 5, left = BAR_START + tick * BAR_SPAN / 6 - width / 2;
    for (int i = 0; rows[i]; i++)
        require((bytes[BAR_ROW + 5 + i / width][left + i % width][0] == 255) == (rows[i] == '#'),
                "label %d differs at dot %d", tick, i);
}

static void false_colours_are_read_off_the_scale(void **state) {
    bench *b = start_with_floor(state, lambertian(0.2f));
    add_light(b->scene, sun_light(DOWN, 500));
    b->desc.view = PEN_VIEW_ILLUMINANCE;
    b->desc.flags = PEN_RENDER_AUTO_EXPOSURE;
    draw_bytes(b);
    assert_near(place_on_scale(), log10(500) / 3, 0.01);
    assert_label(0, " # "
                    "## "
                    " # "
                    " # "
                    "###");
    assert_label(3, "###  #      ###"
                    "  # ##      #  "
                    "###  #      ###"
                    "  #  #      # #"
                    "### ###  #  ###");
    assert_label(6, " #  #  "
                    "##  # #"
                    " #  ## "
                    " #  # #"
                    "### # #");
    b->desc.lux_range[0] = 0.5f;
    assert_fails(pen_render(b->renderer, b->scene, &b->camera, &b->desc, NULL, 0),
                 PEN_ERROR_INVALID_ARGUMENT, "lux_range");
    b->desc.lux_range[1] = 500000;
    draw_bytes(b);
    assert_near(place_on_scale(), 0.5, 0.01);
    assert_label(0, "###     ###"
                    "# #     #  "
                    "# #     ###"
                    "# #       #"
                    "###  #  ###");
}

static void white_balance_shows_its_lamp_as_a_white_one(void **state) {
    uint8_t shown[3][4];
    for (int i = 0; i < 3; i++) {
        bench *b = start_with_floor(state, lambertian(0.5f));
        pen_light_desc sun = sun_light(DOWN, 300);
        sun.kelvin = i ? 2856 : 0;
        add_light(b->scene, sun);
        b->desc.flags = PEN_RENDER_AUTO_EXPOSURE;
        b->desc.white_balance = i == 1 ? 2856 : 0;
        draw_bytes(b);
        memcpy(shown[i], bytes[10][WIDE / 2], 4);
    }
    for (int channel = 0; channel < 3; channel++)
        assert_near(shown[1][channel], shown[0][channel], 1);
    require(shown[2][0] > shown[2][2] + 50, "the lamp is white without it");
}

static void the_suns_disc_in_the_sky_holds_the_light_that_it_gives(void **state) {
    const pen_environment_desc day = {.struct_size = sizeof day,
                                      .source = PEN_ENVIRONMENT_DAYLIGHT,
                                      .intensity = 1,
                                      .sun_elevation = (float)M_PI / 4};
    bench *b = start_with_floor(state, lambertian(1));
    assert_ok(pen_scene_set_environment(b->scene, &day));
    draw(b);
    const double sun_and_sky = M_PI * mean(b, 1);
    add(b, lambertian(0), (placing){.shape = PEN_SHAPE_PLANE, .size = {2, 2}, .at = {0, 2, 2}});
    b->desc.shadows = PEN_SHADOWS_LIGHTS;
    draw(b);
    const double lux = (sun_and_sky - M_PI * mean(b, 1)) / sin(M_PI / 4);
    assert_true(lux > 50000);

    b->camera = (pen_camera_desc){
        .struct_size = sizeof b->camera, .eye = {9}, .target = {9, 1, 1}, .fov_y = 0.02f};
    b->desc.background = PEN_BACKGROUND_ENVIRONMENT;
    draw(b);
    assert_near(mean(b, 1) * 0.02 * 0.02 / lux, 1, 0.01);
    assert_true(b->pixels[0][0][1] < 1e5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lux_does_not_depend_on_the_surface_that_receives_it),
        cmocka_unit_test(lux_includes_the_bounces),
        cmocka_unit_test(false_colours_are_read_off_the_scale),
        cmocka_unit_test(white_balance_shows_its_lamp_as_a_white_one),
        cmocka_unit_test(the_suns_disc_in_the_sky_holds_the_light_that_it_gives),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
