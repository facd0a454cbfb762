#include "square_scene.h"

#include <stdio.h>
#include <unistd.h>

#define ERROR_RED 0x6e2026

area view;

const char *put_square(const char *name, const char *material, const char *nodes,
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

bool model_is_at(double centre_x, double centre_y, double width, double height) {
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

const uint8_t *pixel_in_view(int x, int y) {
    return desktop_look((area){x, VIEW_TOP + y, 1, 1}).pixels;
}

bool model_is_mostly(int channel) {
    const uint8_t *pixel = pixel_in_view(view.width / 2 - 16, view.height / 2 + 16);
    return pixel[channel] > 100 &&
           pixel[(channel + 1) % 3] + pixel[(channel + 2) % 3] < pixel[channel];
}

bool error_is_shown(void) {
    return desktop_share_of((area){40, VIEW_TOP + 14, 160, 4}, ERROR_RED, 0) == 1;
}

void save_as(const char *shortcut, const char *path) {
    unlink(path);
    xdotool("mousemove 2 2 key %s", shortcut);
    desktop_enter(path);
    WAIT_FOR(access(path, F_OK) == 0);
}

void assert_render_draws_the_same(void) {
    const char *scene = scratch_file("saved.json"), *shot = scratch_file("shot.png");
    const char *again = scratch_file("again.png");
    save_as("ctrl+s", scene);
    WAIT_FOR(desktop_is_idle()); /* so that the finished view becomes the screenshot */
    save_as("ctrl+p", shot);
    assert_int_equal(RUN("render", scene, "-o", again, "--adapter=software"), 0);
    rgba_picture screenshot = picture_read(shot), rendered = picture_read(again);
    likeness sum = likeness_of(screenshot, rendered);
    assert_true(likeness_within(&sum, 0) == 1);
    xdotool("key m");
    WAIT_FOR(desktop_share_like(view, rendered, 0) == 1);
    free(screenshot.pixels);
    free(rendered.pixels);
}
