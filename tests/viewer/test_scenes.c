/* `penumbra view` in the real window, under a real pointer. */
#include "model_files.h"

#include "desktop.h"

#include <stdio.h>
#include <unistd.h>

#define ERROR_RED 0x6e2026

/* The window's layout. */
enum { WIDTH = 240, HEIGHT = 320, VIEW_TOP = 40, PANEL_WIDTH = 340, STATUS_HEIGHT = 28 };
enum { TABS_Y = 53, ADD_Y = 93, LIST_TOP = 117, LIST_PITCH = 23 };
static area view;

/* At the origin, a unit is 32 pixels. What is not pure blue is the model. */
#define LAUNCH_ON(path)                                                                            \
    (view = (area){0, VIEW_TOP, WIDTH, HEIGHT},                                                    \
     LAUNCH("view", path, "--size=240x320", "--eye=0,0,5", "--target=0,0,0", "--fov=90",           \
            "--background=0,0,1", "--env=none", "--exposure=0"))

/* A square of side 2 that faces +Z, with this material and more nodes that may hold light 0. */
static const char *put_square(const char *name, const char *material, const char *nodes,
                              const char *roots) {
    static const float corners[18] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0};
    struct {
        uint32_t header[5];
        char json[2048];
        uint32_t chunk[2];
        float corners[18];
    } glb = {{0x46546c67, 2, sizeof glb, sizeof glb.json, 0x4e4f534a},
             .chunk = {sizeof corners, 0x004e4942}};
    size_t length = snprintf(
        glb.json, sizeof glb.json,
        "{'asset':{'version':'2.0'},'buffers':[{'byteLength':72}],"
        "'bufferViews':[{'buffer':0,'byteLength':72}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':6,'type':'VEC3'}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional'}]}},"
        "'materials':[{%s}],'nodes':[{'mesh':0,'name':'%%s%%n'}%s],'scenes':[{'nodes':[%s]}]}",
        material, nodes, roots);
    memset(glb.json + length, ' ', sizeof glb.json - length);
    for (char *quote; (quote = memchr(glb.json, '\'', length));)
        *quote = '"';
    memcpy(glb.corners, corners, sizeof corners);
    return put_bytes(name, &glb, sizeof glb);
}

#define COLOR(rgb) "'pbrMetallicRoughness':{'metallicFactor':0,'baseColorFactor':[" rgb ",1]}"
#define SUN(name) ",{'name':'" name "','extensions':{'KHR_lights_punctual':{'light':0}}}"

/* Whether the pixels that are not blue fill a box of this place and size, to within 2 pixels. */
static bool model_is_at(double centre_x, double centre_y, double width, double height) {
    rgba_picture seen = desktop_look(view);
    int low[2] = {seen.width, seen.height}, high[2] = {0, 0};
    for (int y = 0; y < seen.height; y++)
        for (int x = 0; x < seen.width; x++)
            for (int axis = 0; axis < 2 && picture_at(seen, x, y)[2] < 128; axis++) {
                low[axis] = (int)fmin(low[axis], axis ? y : x);
                high[axis] = (int)fmax(high[axis], 1 + (axis ? y : x));
            }
    return fabs((low[0] + high[0]) / 2.0 - centre_x) <= 2 && fabs(high[0] - low[0] - width) <= 2 &&
           fabs((low[1] + high[1]) / 2.0 - centre_y) <= 2 && fabs(high[1] - low[1] - height) <= 2;
}

static const uint8_t *pixel_in_view(int x, int y) {
    return desktop_look((area){x, VIEW_TOP + y, 1, 1}).pixels;
}

static bool model_is_mostly(int channel) {
    const uint8_t *pixel = pixel_in_view(view.width / 2 - 16, view.height / 2 + 16);
    return pixel[channel] > 100 &&
           pixel[(channel + 1) % 3] + pixel[(channel + 2) % 3] < pixel[channel];
}

static bool error_is_shown(void) {
    return desktop_share_of((area){40, VIEW_TOP + 14, 160, 4}, ERROR_RED, 0) == 1;
}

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

static void save_as(const char *shortcut, const char *path) {
    xdotool("mousemove 2 2 key %s", shortcut);
    desktop_enter(path);
    WAIT_FOR(access(path, F_OK) == 0);
}

static void assert_render_draws_the_same(void) {
    const char *scene = scratch_file("saved.json"), *shot = scratch_file("shot.png");
    const char *again = scratch_file("again.png");
    save_as("ctrl+s", scene);
    save_as("ctrl+p", shot);
    assert_int_equal(RUN("render", scene, "-o", again, "--adapter=software"), 0);
    rgba_picture screenshot = picture_read(shot), rendered = picture_read(again);
    likeness sum = likeness_of(screenshot, rendered);
    assert_true(likeness_within(&sum, 0) == 1);
    xdotool("key m");
    WAIT_FOR(desktop_share_like(view, rendered, 3) > 0.99);
    free(screenshot.pixels);
    free(rendered.pixels);
}

static void edits_show_and_are_saved(void **state) {
    (void)state;
    LAUNCH_ON(put_square("square.glb", COLOR("1,0,0"), "", "0"));
    WAIT_FOR(model_is_at(120, 160, 64, 64));
    desktop_click(WIDTH + 60, ADD_Y); /* a point light, at (2.5, 2.8, 1.75) */
    WAIT_FOR(model_is_mostly(0));
    desktop_click(WIDTH + 200, 228); /* Remove */
    WAIT_FOR(desktop_share_of((area){110, 190, 20, 20}, 0x000000, 1) == 1);

    desktop_click(WIDTH + 250, ADD_Y); /* a directional one, whose marker is white */
    WAIT_FOR(model_is_mostly(0));
    int lit = pixel_in_view(120, 160)[0], marker_x = 120 + 116, marker_y = 160 - 131;
    WAIT_FOR(pixel_in_view(marker_x, marker_y)[1] == 255);
    desktop_drag(1, marker_x, VIEW_TOP + marker_y, -90, 60); /* now more from the front */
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
        cmocka_unit_test(without_a_display_it_points_to_render),
        cmocka_unit_test(the_command_needs_no_window_library),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
