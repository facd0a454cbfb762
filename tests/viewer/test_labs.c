/* The labs in the real window, under a real pointer. */
#include "testing.h"

#include "desktop.h"
#include "lab_model.h"

#define ACCENT 0xffb04a
#define ERROR_RED 0x6e2026

/* The window's layout, around a view of the labs' own size. */
enum { VIEW_TOP = 40, PANEL_LEFT = 960, PANEL_WIDTH = 340, STATUS_HEIGHT = 28 };
enum { FIELD_LEFT = PANEL_LEFT + 136, FIELD_RIGHT = PANEL_LEFT + 328, TABS_Y = 53 };
static const area view = {0, VIEW_TOP, 960, 540}, readout = {0, 0, 700, VIEW_TOP};

static void wait_for_reference(const char *name, bool (*meets)(const likeness *)) {
    rgba_picture reference = picture_read_reference(name);
    likeness sum;
    WAIT_FOR((sum = likeness_of(desktop_look(view), reference), meets(&sum)));
    free(reference.pixels);
}

/* Tries a sparse grid of the pixels against the labs' definition. */
static bool shows(area place, void (*define)(const void *, model_pixel, uint8_t[3]),
                  const void *model) {
    rgba_picture seen = desktop_look(place);
    likeness sum = {0};
    for (int y = 0; y < place.height; y += place.height / 30)
        for (int x = 0; x < place.width; x += place.width / 50) {
            uint8_t rgb[3];
            define(model, (model_pixel){x, y, place.width, place.height}, rgb);
            likeness_add(&sum, picture_at(seen, x, y), rgb);
        }
    return likeness_within(&sum, 2) > 0.995;
}

static void wait_for_lights(area place, const lights_model *model) {
    lights_model_pose(model);
    WAIT_FOR(shows(place, lights_model_pixel, model));
}

static void press_each_mode(void) {
    static const char *const names[] = {"lights-directional", "lights-point", "lights-spot",
                                        "lights-all"};
    static const int button_x[] = {1025, 1118, 1192, 1258};
    for (int mode = 0; mode < 4; mode++) {
        rgba_picture words = desktop_keep(readout);
        desktop_click(button_x[mode], 116);
        wait_for_reference(names[mode], likeness_meets_lights);
        for (int i = 0; i < 4; i++)
            assert_int_equal(desktop_share_of((area){button_x[i], 106, 4, 2}, ACCENT, 0),
                             i == mode);
        assert_true(desktop_share_like(readout, words, 0) < 1);
        free(words.pixels);
    }
}

static void make_experiments(lights_model *model) {
    const area banner = {200, 54, 500, 4};
    desktop_click(1133, TABS_Y);
    desktop_click(1100, 90 + 23 * 5); /* the mistyped name */
    WAIT_FOR(desktop_share_of(banner, ERROR_RED, 0) == 1);
    assert_true(desktop_printed("did you mean point-position?"));
    desktop_click(1100, 90 + 23 * 7); /* no diffuse map */
    model->plain = true;
    wait_for_lights(view, model);
    desktop_click(1100, 353);
    desktop_enter("spot-inner=23.5");
    model->inner = 23.5;
    wait_for_lights(view, model);
}

static void wait_for_motion(area place) {
    for (int i = 0; i < 5; i++) {
        rgba_picture before = desktop_keep(place);
        WAIT_FOR(desktop_share_like(place, before, 0) < 1);
        free(before.pixels);
    }
}

static void the_lights_lab(void **state) {
    (void)state;
    LAUNCH("lab", "lights", "--set", "time=2", "--set", "animate=off");
    wait_for_reference("lights-all", likeness_meets_lights);
    press_each_mode();

    lights_model model = LIGHTS_MODEL_DEFAULTS;
    model.time = 2;
    desktop_drag(3, 300, 300, 100, 100); /* other buttons do nothing */
    desktop_drag(1, 900, 300, 270, 27);  /* carries on over the panel */
    model.theta -= M_PI;
    model.phi += M_PI / 10;
    wait_for_lights(view, &model);
    xdotool("mousemove 300 300 click 5 click 5");
    model.radius *= exp(0.2);
    wait_for_lights(view, &model);
    desktop_drag(1, 1190, 320, -200, 0); /* the radius's slider */
    model.radius = 4;
    wait_for_lights(view, &model);
    make_experiments(&model);

    const area small = {0, VIEW_TOP, 300, 240};
    desktop_resize(small.width + PANEL_WIDTH, VIEW_TOP + small.height + STATUS_HEIGHT);
    wait_for_lights(small, &model);
    WAIT_FOR(desktop_is_idle());

    desktop_click(small.width + 296, 22); /* Reset, which also sets time running */
    wait_for_motion(small);
    desktop_quit();
}

static void time_runs_without_any_input(void **state) {
    (void)state;
    LAUNCH("lab", "lights", "--size", "200x160");
    wait_for_motion((area){0, VIEW_TOP, 200, 160});
    desktop_quit();
}

static void the_ggx_lab(void **state) {
    (void)state;
    enum { TEXTURE_Y = 116, ROUGHNESS_Y = 145, METALLIC_Y = 174, VIEW_Y = 320, ACTIONS_Y = 363 };
    LAUNCH("lab", "ggx");
    wait_for_reference("ggx-default", likeness_meets_ggx);
    desktop_click(1135, VIEW_Y);
    wait_for_reference("ggx-diffuse", likeness_meets_ggx);
    desktop_click(1235, VIEW_Y);
    wait_for_reference("ggx-specular", likeness_meets_ggx);
    desktop_click(1025, VIEW_Y);

    /* The picture follows a slider while it is still held. */
    xdotool("mousemove %d %d mousedown 1 mousemove %d %d", FIELD_LEFT + 9, METALLIC_Y,
            FIELD_RIGHT + 9, METALLIC_Y);
    WAIT_FOR(shows(view, ggx_model_pixel, &(ggx_model){true, 0.35, 1, -35, 35, true, true}));
    xdotool("mouseup 1 mousemove 1190 %d keydown ctrl click 1 keyup ctrl", ROUGHNESS_Y);
    desktop_enter("0.2");
    wait_for_reference("ggx-metal", likeness_meets_ggx);

    desktop_click(1240, ACTIONS_Y); /* Reset */
    wait_for_reference("ggx-default", likeness_meets_ggx);
    desktop_drag(1, 400, 300, 100, 50); /* the camera is fixed */
    desktop_click(FIELD_LEFT + 12, TEXTURE_Y);
    WAIT_FOR(shows(view, ggx_model_pixel, &(ggx_model){false, 0.35, 0, -35, 35, true, true}));
    WAIT_FOR(desktop_is_idle());
    desktop_quit();
}

/* The state is the adapter: a WebGPU device draws the window itself. */
static void a_hidpi_display_gets_every_pixel(void **state) {
    desktop_set_dpi(192);
    desktop_launch((const char *const[]){"lab", "lights", "--size", "200x160", "--set",
                                         "animate=off", "--adapter", *state, NULL});
    const area doubled = {0, 2 * VIEW_TOP, 400, 320};
    lights_model model = LIGHTS_MODEL_DEFAULTS;
    wait_for_lights(doubled, &model);
    desktop_click(2 * (200 + 232), 2 * 116);
    model.lights = MODEL_SPOT;
    wait_for_lights(doubled, &model);
    desktop_quit();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_lights_lab, desktop_kill_program),
        cmocka_unit_test_teardown(time_runs_without_any_input, desktop_kill_program),
        cmocka_unit_test_teardown(the_ggx_lab, desktop_kill_program),
        cmocka_unit_test_prestate_setup_teardown(a_hidpi_display_gets_every_pixel, NULL,
                                                 desktop_kill_program, "cpu"),
        cmocka_unit_test_prestate_setup_teardown(a_hidpi_display_gets_every_pixel, NULL,
                                                 desktop_kill_program, "llvmpipe"),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
