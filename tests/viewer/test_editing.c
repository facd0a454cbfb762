/* Picking, undo and the question before work is lost, in the real window. */
#include "square_scene.h"

#include <stdio.h>
#include <unistd.h>

#define ACCENT 0xffb04a
#define AT(x, y) ",{'mesh':0,'translation':[" #x "," #y ",0]}"

enum { MIDDLE_X = WIDTH / 2, MIDDLE_Y = HEIGHT / 2, UNIT = 32 };

static bool has_square_at(double x, double y) {
    /* Off its middle and its axes, where handles lie. */
    return pixel_in_view((int)(MIDDLE_X + UNIT * x) + 20, (int)(MIDDLE_Y - UNIT * y) + 22)[2] < 128;
}

static bool has_handle_at(double x, double y) {
    return pixel_in_view((int)(MIDDLE_X + UNIT * x), (int)(MIDDLE_Y - UNIT * y))[1] == 255;
}

static void choose_square_at(double x, double y) {
    desktop_click((int)(MIDDLE_X + UNIT * x) + 20, VIEW_TOP + (int)(MIDDLE_Y - UNIT * y) + 22);
}

static bool question_is_shown(void) {
    return desktop_share_of((area){110, 222, 60, 14}, ACCENT, 24) > 0.5;
}

static bool is_unsaved(void) {
    return desktop_title_has("*");
}

static void quit_and_discard(void) {
    xdotool("key ctrl+q");
    WAIT_FOR(question_is_shown());
    xdotool("key ctrl+d");
    desktop_expect_exit();
}

static void a_click_picks_the_object_under_it(void **state) {
    (void)state;
    LAUNCH_ON(put_square("three.glb", COLOR("1,0,0"), AT(0, 3) AT(0, -3), "0,1,2"));
    WAIT_FOR(model_is_at(120, 160, 64, 256));
    choose_square_at(0, 0);
    WAIT_FOR(has_handle_at(0, 0));
    xdotool("key h");
    WAIT_FOR(!has_square_at(0, 0) && has_square_at(0, 3) && has_square_at(0, -3));

    choose_square_at(0, -3); /* what is hidden does not shift the others' ids */
    WAIT_FOR(has_handle_at(0, -3));
    desktop_drag(1, MIDDLE_X, VIEW_TOP + MIDDLE_Y + 3 * UNIT, 2 * UNIT, -UNIT);
    WAIT_FOR(has_square_at(2, -2) && !has_square_at(0, -3) && has_square_at(0, 3));

    desktop_click(10, VIEW_TOP + 10);
    WAIT_FOR(!has_handle_at(2, -2));
    xdotool("key ctrl+z");
    WAIT_FOR(has_square_at(0, -3) && !has_square_at(2, -2) && !has_square_at(0, 0));
    xdotool("key ctrl+z");
    WAIT_FOR(has_square_at(0, 0) && !is_unsaved());
    xdotool("key ctrl+y key ctrl+shift+z");
    WAIT_FOR(has_square_at(2, -2) && !has_square_at(0, 0) && is_unsaved());
    assert_render_draws_the_same();
    desktop_quit();
}

static void a_deleted_light_comes_back(void **state) {
    (void)state;
    LAUNCH_ON(put_square("square.glb", COLOR("1,0,0"), "", "0"), "--light",
              "point position=-2,2,0.5 intensity=200", "--light",
              "spot position=2.4,0,1 target=0,0,0 intensity=100 inner=8 outer=10");
    WAIT_FOR(model_is_mostly(0));
    desktop_click(49, VIEW_TOP + 89); /* the point light's marker */
    xdotool("key Delete");
    WAIT_FOR(pixel_in_view(104, 184)[0] == 0);
    xdotool("key ctrl+z");
    WAIT_FOR(model_is_mostly(0));
    xdotool("key ctrl+y");
    WAIT_FOR(pixel_in_view(104, 184)[0] == 0);

    desktop_click(MIDDLE_X + 96, VIEW_TOP + MIDDLE_Y); /* the spot's, and then its target */
    WAIT_FOR(has_handle_at(0, 0));
    desktop_drag(1, MIDDLE_X, VIEW_TOP + MIDDLE_Y, -10, 24);
    xdotool("key m");
    WAIT_FOR(pixel_in_view(104, 184)[0] > 100 && pixel_in_view(MIDDLE_X, MIDDLE_Y - 4)[0] == 0);
    xdotool("key ctrl+z");
    WAIT_FOR(pixel_in_view(104, 184)[0] == 0 && pixel_in_view(MIDDLE_X, MIDDLE_Y - 4)[0] > 100);
    quit_and_discard();
}

static void every_kind_of_light_is_added_and_saved(void **state) {
    (void)state;
    static const char beam[] = "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 3 1 1 2 0 0 0\n1 1 9\n"
                               "0 20 180\n0\n3 0 0\n"; /* straight down, past the square */
    enum { IES_Y = 467, CHOOSE_Y = 521 };
    LAUNCH_ON(put_square("square.glb", COLOR("1,0,0"), "", "0"));
    WAIT_FOR(model_is_at(120, 160, 64, 64));
    xdotool("key m");
    for (int kind = 5; kind >= 0; kind--) {
        xdotool("key ctrl+z");
        WAIT_FOR(pixel_in_view(MIDDLE_X, MIDDLE_Y)[0] == 0);
        desktop_click(WIDTH + 60 + 100 * (kind % 3), ADD_Y + ROW_PITCH * (kind / 3));
        WAIT_FOR(model_is_mostly(0));
    }

    view.height = 532; /* for the light's rows */
    desktop_resize(WIDTH + PANEL_WIDTH, VIEW_TOP + view.height + STATUS_HEIGHT);
    WAIT_FOR(pixel_in_view(MIDDLE_X, 266)[0] > 100 && pixel_in_view(MIDDLE_X, 500)[2] == 255);
    desktop_click(WIDTH + 230, IES_Y);
    desktop_click(WIDTH + 230, CHOOSE_Y);
    desktop_enter(put_text("beam.ies", beam));
    WAIT_FOR(pixel_in_view(MIDDLE_X, 266)[0] == 0 && pixel_in_view(MIDDLE_X, 266)[2] == 0);
    xdotool("key m");
    assert_render_draws_the_same();
    desktop_quit();
}

static void work_is_not_lost_unasked(void **state) {
    (void)state;
    LAUNCH_ON(put_square("square.glb", COLOR("1,0,0"), "", "0"));
    WAIT_FOR(model_is_at(120, 160, 64, 64));
    desktop_click(WIDTH + 60, ADD_Y + ROW_PITCH); /* a rect */
    WAIT_FOR(model_is_mostly(0) && is_unsaved());

    xdotool("key ctrl+q");
    WAIT_FOR(question_is_shown());
    xdotool("key Escape");
    WAIT_FOR(!question_is_shown() && model_is_mostly(0));

    desktop_drop(put_square("other.glb", COLOR("0,1,0"), SUN("sun"), "0,1"));
    WAIT_FOR(question_is_shown());
    xdotool("key Escape");
    WAIT_FOR(!question_is_shown() && model_is_mostly(0) && desktop_title_has("*square.glb"));

    desktop_close_window();
    WAIT_FOR(question_is_shown());
    xdotool("key Return");
    desktop_enter(scratch_file("missing/kept.json")); /* a save that fails does not quit */
    WAIT_FOR(error_is_shown() && is_unsaved());

    desktop_close_window();
    WAIT_FOR(question_is_shown());
    xdotool("key Return");
    desktop_enter(scratch_file("kept.json"));
    desktop_expect_exit();

    LAUNCH("view", scratch_file("kept.json"));
    WAIT_FOR(model_is_mostly(0) && !is_unsaved());
    save_as("ctrl+s", scratch_file("copy.json"));
    xdotool("key Delete");
    WAIT_FOR(is_unsaved());
    xdotool("key ctrl+s"); /* the second save does not ask */
    WAIT_FOR(!is_unsaved());
    desktop_quit();
}

static void a_new_environment_is_metered_anew(void **state) {
    (void)state;
    static const char bright[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n"
                                 "\x80\x10\x10\x90\x80\x10\x10\x90"; /* red, of 32,768 nits */
    view = (area){0, VIEW_TOP, WIDTH, HEIGHT};
    LAUNCH("view", put_square("grey.glb", COLOR("0.5,0.5,0.5"), "", "0"), "--size=240x320",
           "--orbit=0,0");
    WAIT_FOR(desktop_is_idle() && pixel_in_view(MIDDLE_X, MIDDLE_Y)[1] > 100);
    desktop_drop(put_bytes("bright.hdr", bright, sizeof bright - 1));
    const uint8_t *pixel;
    WAIT_FOR((pixel = pixel_in_view(MIDDLE_X, MIDDLE_Y), pixel[0] > pixel[1] + 60));
    quit_and_discard();
}

static void a_second_model_is_added_and_the_keys_walk(void **state) {
    (void)state;
    LAUNCH_ON(put_square("square.glb", COLOR("1,0,0"), "", "0"));
    WAIT_FOR(model_is_at(120, 160, 64, 64));
    xdotool("key m key ctrl+i");
    desktop_enter(put_square("above.glb", COLOR("0,1,0"), AT(0, 3), "1"));
    WAIT_FOR(model_is_at(120, 112, 64, 160));
    xdotool("key ctrl+z");
    WAIT_FOR(model_is_at(120, 160, 64, 64) && !is_unsaved());

    xdotool("keydown a");
    WAIT_FOR(pixel_in_view(MIDDLE_X - 16, MIDDLE_Y)[2] == 255);
    xdotool("keyup a");
    WAIT_FOR(desktop_is_idle());
    assert_false(is_unsaved());

    xdotool("key ctrl+i"); /* one that lies out of sight is framed */
    desktop_enter(put_square("far.glb", COLOR("0,1,0"), AT(0, 99), "1"));
    double distance = sqrt(2) / 0.6; /* its radius over the sine of half the view's width */
    WAIT_FOR(model_is_at(120, 160, HEIGHT / distance, HEIGHT / distance));
    quit_and_discard();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_click_picks_the_object_under_it, desktop_kill_program),
        cmocka_unit_test_teardown(a_deleted_light_comes_back, desktop_kill_program),
        cmocka_unit_test_teardown(every_kind_of_light_is_added_and_saved, desktop_kill_program),
        cmocka_unit_test_teardown(work_is_not_lost_unasked, desktop_kill_program),
        cmocka_unit_test_teardown(a_new_environment_is_metered_anew, desktop_kill_program),
        cmocka_unit_test_teardown(a_second_model_is_added_and_the_keys_walk, desktop_kill_program),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
