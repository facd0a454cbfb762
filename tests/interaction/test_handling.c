/* Cameras, lights, playback and resolution under a user's hand. */
#include "testing.h"

#include "adaptive_resolution.h"
#include "camera_control.h"
#include "light_handling.h"
#include "playback.h"

enum { HEIGHT = 200 };

static const pen_camera_desc front = {
    .struct_size = sizeof front, .eye = {0, 0, 5}, .fov_y = (float)(M_PI / 2)};

static void assert_point(const float got[3], double x, double y, double z) {
    assert_near(got[0], x, 1e-4);
    assert_near(got[1], y, 1e-4);
    assert_near(got[2], z, 1e-4);
}

static void orbiting_keeps_the_distance_and_stops_at_the_pole(void **state) {
    (void)state;
    pen_camera_desc camera = front;
    camera_orbit(&camera, HEIGHT / 4.0, 0, HEIGHT);
    assert_point(camera.eye, -5, 0, 0);
    camera_orbit(&camera, 0, 10 * HEIGHT, HEIGHT);
    assert_point(camera.eye, -5 * sin(0.01), 5 * cos(0.01), 0);

    camera = (pen_camera_desc){.struct_size = sizeof camera, .eye = {0, -5, 0}, .up = {0, 0, 1}};
    camera_orbit(&camera, HEIGHT / 4.0, 0, HEIGHT);
    assert_point(camera.eye, -5, 0, 0);
}

static void panning_and_zooming(void **state) {
    (void)state;
    pen_camera_desc camera = front;
    camera_pan(&camera, 20, 40, HEIGHT); /* the picture is 10 high at the target */
    assert_point(camera.target, -1, 2, 0);
    camera_zoom(&camera, 1000 * log(2));
    assert_point(camera.eye, -1, 2, 10);
    camera_zoom(&camera, -1e9);
    assert_true(camera.eye[2] > 0);

    camera = front;
    camera.projection = PEN_PROJECTION_ORTHOGRAPHIC;
    camera.height = 4;
    camera_zoom(&camera, -1000 * log(2));
    assert_near(camera.height, 2, 1e-5);
    assert_point(camera.eye, 0, 0, 5);
}

static void a_new_light_is_as_bright_at_any_scale(void **state) {
    (void)state;
    for (int power = -3; power <= 5; power += 4) {
        pen_camera_desc camera = front;
        camera.eye[2] = powf(10, (float)power);
        pen_light_desc spot = light_place_new(PEN_LIGHT_SPOT, &camera, 1, &(pen_scene_info){0}, 1);
        const float *at = spot.position;
        double distance = hypotf(hypotf(at[0], at[1]), at[2]);
        assert_near(spot.intensity / (distance * distance), 1.5, 1e-4);
        assert_point(spot.direction, -at[0], -at[1], -at[2]);
    }
}

static void a_new_light_stays_under_the_ceiling(void **state) {
    (void)state;
    pen_scene_info room = {.bounds_min = {-9, -1, -9}, .bounds_max = {9, 1, 9}};
    pen_light_desc outdoors = light_place_new(PEN_LIGHT_RECT, &front, 1, &(pen_scene_info){0}, 0);
    pen_light_desc indoors = light_place_new(PEN_LIGHT_RECT, &front, 1, &room, 0);
    assert_true(outdoors.position[1] > 1 && indoors.position[1] + indoors.size[1] / 2 < 1);
}

static void a_new_light_does_not_flood_a_room(void **state) {
    (void)state;
    pen_scene_info room = {.bounds_min = {-2, -1, -1}, .bounds_max = {2, 2, 6}}; /* 122 m^2 */
    pen_light_desc bulb = light_place_new(PEN_LIGHT_POINT, &front, 1, &room, 1);
    double mean_lux = 4 * M_PI * bulb.intensity / (122 * (1 - 0.6));
    assert_near(mean_lux, 0.5, 1e-4);
}

static void walking_stays_level_and_looking_keeps_the_eye(void **state) {
    (void)state;
    pen_camera_desc camera = {.struct_size = sizeof camera, .eye = {0, 3, 4}};
    camera_walk(&camera, 2, 1, 0.5);
    assert_point(camera.eye, 1, 3.5, 2);
    assert_point(camera.target, 1, 0.5, -2);
    camera = front;
    camera_look(&camera, M_PI / 2, M_PI / 6);
    assert_point(camera.eye, 0, 0, 5);
    assert_point(camera.target, 5 * cos(M_PI / 6), 2.5, 5);
}

static void playback_loops_or_stops_at_the_end(void **state) {
    (void)state;
    render_options options;
    options_init(&options);
    playback player = PLAYBACK_INIT;
    assert_false(playback_advance(&player, &options, 2, 1));
    playback_toggle(&player, &options, 2);
    assert_true(playback_advance(&player, &options, 2, 2.5));
    assert_near(options.time, 0.5, 0);
    player.loop = false;
    assert_true(playback_advance(&player, &options, 2, 9));
    assert_true(options.time == 2 && !player.playing);
    playback_toggle(&player, &options, 2);
    assert_near(options.time, 0, 0);
}

/* An imagined adapter, on which bounces take half of a frame's time. */
typedef struct adapter {
    adaptive_resolution resolution;
    double now, full_frame_seconds;
} adapter;

static pen_render_desc draw(adapter *on, bool moving) {
    pen_render_desc desc = {.width = 1000, .height = 1000, .bounces = 8};
    if (moving)
        resolution_note_motion(&on->resolution, on->now);
    else
        on->now += 1;
    resolution_begin_frame(&on->resolution, on->now, &desc);
    on->now += on->full_frame_seconds * desc.width * desc.height / (desc.bounces ? 1e6 : 2e6);
    resolution_end_frame(&on->resolution, on->now, &(pen_frame_stats){0});
    return desc;
}

static pen_render_desc move_a_while(adapter *on, double full_frame_seconds) {
    on->full_frame_seconds = full_frame_seconds;
    for (int i = 0; i < 10; i++)
        draw(on, true);
    return draw(on, true);
}

static void resolution_drops_only_in_motion_on_a_slow_adapter(void **state) {
    (void)state;
    adapter on = {0};
    assert_int_equal(move_a_while(&on, 0.7).width, 250);
    on.full_frame_seconds = 0.005; /* a last sample, of a few tiles */
    assert_int_equal(draw(&on, false).width, 1000);
    assert_int_equal(draw(&on, true).width, 250);

    assert_int_equal(move_a_while(&on, 0.005).width, 1000);
    on.full_frame_seconds = 3; /* the denoiser */
    draw(&on, false);
    assert_int_equal(draw(&on, true).width, 1000);
}

static void bounces_go_only_when_the_fewest_pixels_are_too_slow(void **state) {
    (void)state;
    adapter on = {0};
    pen_render_desc frame = move_a_while(&on, 8);
    assert_true(frame.width == 177 && frame.bounces == 8);
    on.full_frame_seconds = 30;
    draw(&on, true);
    assert_int_equal(draw(&on, true).bounces, 8);

    frame = move_a_while(&on, 30);
    assert_true(frame.width == 177 && frame.bounces == 0);
    frame = draw(&on, false);
    assert_true(frame.width == 1000 && frame.bounces == 8);
    frame = move_a_while(&on, 0.4);
    assert_true(frame.width == 250 && frame.bounces == 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orbiting_keeps_the_distance_and_stops_at_the_pole),
        cmocka_unit_test(panning_and_zooming),
        cmocka_unit_test(a_new_light_is_as_bright_at_any_scale),
        cmocka_unit_test(a_new_light_stays_under_the_ceiling),
        cmocka_unit_test(a_new_light_does_not_flood_a_room),
        cmocka_unit_test(walking_stays_level_and_looking_keeps_the_eye),
        cmocka_unit_test(playback_loops_or_stops_at_the_end),
        cmocka_unit_test(resolution_drops_only_in_motion_on_a_slow_adapter),
        cmocka_unit_test(bounces_go_only_when_the_fewest_pixels_are_too_slow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
