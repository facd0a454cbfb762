/* `penumbra view` in the real window, under a real pointer. */
#include "model_files.h"
#include "square_scene.h"

#include <stdio.h>

static void the_camera_follows_the_pointer(void **state) {
    (void)state;
    LAUNCH_ON(put_square("square.glb", COLOR("1,0,0"), "", "0"));
    WAIT_FOR(model_is_at(120, 160, 64, 64));
    desktop_drag(3, 100, 100, 40, -20);
    WAIT_FOR(model_is_at(160, 140, 64, 64));
    desktop_drag(2, 100, 120, -40, 20);
    WAIT_FOR(model_is_at(120, 160, 64, 64));
    xdotool("click --repeat 5 --delay 1 4");
    double distance = 5 * exp(-0.5);
    WAIT_FOR(model_is_at(120, 160, 320 / distance, 320 / distance));

    desktop_drag(1, 100, 100, -40, 0); /* an eighth of a turn brings the right edge nearer */
    double s = sqrt(0.5), right = 160 * s / (distance - s), left = 160 * s / (distance + s);
    WAIT_FOR(model_is_at(120 + (right - left) / 2, 160, right + left, 320 / (distance - s)));
    desktop_drag(1, 140, 140, 40, 0);
    WAIT_FOR(model_is_at(120, 160, 320 / distance, 320 / distance));

    view = (area){0, VIEW_TOP, 200, 200};
    desktop_resize(200 + PANEL_WIDTH, VIEW_TOP + 200 + STATUS_HEIGHT);
    WAIT_FOR(model_is_at(100, 100, 200 / distance, 200 / distance));
    desktop_drag(3, 20, 100, 900, 0);
    WAIT_FOR(desktop_share_of(view, 0x0000ff, 1) == 1);
    xdotool("mousemove 50 100 key f");
    WAIT_FOR(desktop_share_of(view, 0x0000ff, 1) < 0.5);
    WAIT_FOR(desktop_is_idle());
    desktop_quit();
}

static void edits_show_and_are_saved(void **state) {
    (void)state;
    LAUNCH_ON(put_square("square.glb", COLOR("1,0,0"), "", "0"));
    WAIT_FOR(model_is_at(120, 160, 64, 64));
    desktop_click(WIDTH + 60, ADD_Y); /* a point light, at (1.875, 2.8, 1.75) */
    WAIT_FOR(model_is_mostly(0));
    desktop_click(WIDTH + 200, ACTIONS_Y); /* Remove */
    WAIT_FOR(desktop_share_of((area){110, 190, 20, 20}, 0x000000, 1) == 1);

    desktop_click(WIDTH + 250, ADD_Y); /* a directional one, whose marker is white */
    WAIT_FOR(model_is_mostly(0));
    int lit = pixel_in_view(120, 160)[0], marker_x = 120 + 75, marker_y = 160 - 112;
    WAIT_FOR(pixel_in_view(marker_x, marker_y)[1] == 255);
    desktop_drag(1, marker_x, VIEW_TOP + marker_y, -60, 70); /* now more from the front */
    WAIT_FOR(pixel_in_view(120, 160)[0] > lit + 20);

    desktop_click(WIDTH + 105, TABS_Y); /* Materials: red to 0 and green to 1 */
    desktop_click(WIDTH + 190, 252);
    desktop_enter("0");
    desktop_click(WIDTH + 245, 252);
    desktop_enter("1");
    WAIT_FOR(model_is_mostly(1));
    desktop_drag(1, 30, 330, 20, -10);
    assert_render_draws_the_same();
    desktop_quit();
}

static void a_point_cloud_opens(void **state) {
    (void)state;
    LAUNCH_ON(
        "--ambient=1",
        put_text("cloud.ply",
                 "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\n"
                 "property float y\nproperty float z\nproperty uchar red\nproperty uchar green\n"
                 "property uchar blue\nend_header\n"
                 "-1 -1 0 0 255 0\n1 -1 0 0 255 0\n-1 1 0 0 255 0\n1 1 0 0 255 0\n"));
    WAIT_FOR(desktop_title_has("cloud.ply"));
    WAIT_FOR(model_is_mostly(1));
    desktop_quit();
}

/* How far the text of a row in the list of lights reaches. */
static int name_width(int row) {
    rgba_picture seen = desktop_look((area){WIDTH + 36, LIST_TOP + row * LIST_PITCH, 270, 18});
    int width = 0;
    for (int i = 0; i < seen.width * seen.height; i++)
        if (seen.pixels[4 * i + 2] > 150)
            width = (int)fmax(width, i % seen.width);
    return width;
}

static void files_open_and_bad_ones_keep_the_scene(void **state) {
    (void)state;
    LAUNCH_ON(put_square("red.glb", COLOR("1,0,0"), SUN("sun"), "0,1"));
    WAIT_FOR(model_is_mostly(0));

    desktop_drop(put_bytes("cut.glb", "glTF\2\0\0\0\377\0\0\0", 12));
    WAIT_FOR(error_is_shown());
    assert_true(desktop_printed("cut.glb") && desktop_title_has("red.glb") && model_is_mostly(0));
    xdotool("key Escape");
    WAIT_FOR(!error_is_shown());

    const char *names = SUN("ab") SUN("ab##cdefgh") SUN("ab%s%s%n%s") SUN("<img src=x>ab</img>");
    desktop_drop(put_square("names.glb", COLOR("0,1,0") ",'name':'##%s'", names, "0,1,2,3,4"));
    WAIT_FOR(desktop_title_has("names.glb") && model_is_mostly(1));
    for (int row = 1; row < 4; row++)
        WAIT_FOR(name_width(0) > 8 && name_width(row) > 4 * name_width(0));
    for (int x = 105; x < 320; x += 62) /* the other tabs show names too */
        desktop_click(WIDTH + x, TABS_Y);

    xdotool("key ctrl+o");
    desktop_enter(scratch_file("red.glb"));
    WAIT_FOR(desktop_title_has("red.glb") && model_is_mostly(0));
    desktop_quit();
}

static void without_a_display_it_points_to_render(void **state) {
    (void)state;
    assert_int_equal(RUN("view"), 1);
    assert_true(desktop_printed("no display") && desktop_printed("penumbra render"));
    assert_int_equal(RUN("lab", "ggx"), 1);
    assert_true(desktop_printed("no display"));
    assert_int_equal(RUN("view", "--exposur", "1"), 2);
    assert_true(desktop_printed("--exposure"));
}

static void the_command_needs_no_window_library(void **state) {
    (void)state;
    char libraries[16384];
    FILE *pipe = popen("ldd '" TEST_BINARY_DIR "/bin/penumbra'", "r");
    require(pipe, "cannot run ldd");
    libraries[fread(libraries, 1, sizeof libraries - 1, pipe)] = 0;
    assert_int_equal(pclose(pipe), 0);
    assert_non_null(strstr(libraries, "libwgpu_native"));
    static const char *const unwanted[] = {"libX", "libxcb", "libwayland", "libglfw", "libGL"};
    for (size_t i = 0; i < sizeof unwanted / sizeof *unwanted; i++)
        require(!strstr(libraries, unwanted[i]), "penumbra needs %s:\n%s", unwanted[i], libraries);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_camera_follows_the_pointer, desktop_kill_program),
        cmocka_unit_test_teardown(edits_show_and_are_saved, desktop_kill_program),
        cmocka_unit_test_teardown(files_open_and_bad_ones_keep_the_scene, desktop_kill_program),
        cmocka_unit_test_teardown(a_point_cloud_opens, desktop_kill_program),
        cmocka_unit_test(without_a_display_it_points_to_render),
        cmocka_unit_test(the_command_needs_no_window_library),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
