/* Moving frames of a traced view, against the converged picture. Most show illuminance, which is
 * taken at pixel centres in both, so that only the light can differ. */
#include "lamps.h"

static const vector DOWN = {0, 0, -1};

/* A floor from above, with a glowing quad over the camera. */
static bench *start_under_quad(void **state, pen_instance_id *quad) {
    bench *b = start_with_floor(state, lambertian(0.5f));
    const pen_light_desc rect = lamp(PEN_LIGHT_RECT, vec(-0.3, 0, 0.5), DOWN, 0.1, 0.1);
    *quad = add_glowing_twin(b, &rect);
    b->desc.view = PEN_VIEW_ILLUMINANCE;
    b->desc.shadows = PEN_SHADOWS_ALL;
    b->desc.bounces = 32;
    return b;
}

/* The same in a closed room, where most of the light has bounced. */
static bench *start_in_room(void **state, pen_instance_id *quad) {
    bench *b = start_under_quad(state, quad);
    add(b, lambertian(0.7f),
        (placing){.shape = PEN_SHAPE_BOX, .size = {1.4f, 1.4f, 1}, .at = {0, 0, 0.4f}});
    return b;
}

static bench converged(bench *b) {
    b->desc.flags = PEN_RENDER_NO_DENOISE;
    b->desc.samples = 256;
    draw(b);
    b->desc.flags = PEN_RENDER_INTERACTIVE;
    b->desc.samples = 0;
    return *b;
}

/* The camera slides by a third of a pixel a frame, and ends where it was. */
static void walk(bench *b, int frames) {
    for (int left = frames - 1; left >= 0; left--) {
        b->camera.eye[0] = b->camera.target[0] = (float)left / (3 * SIDE);
        draw(b);
    }
}

/* Of the columns from `first` up to `end`. */
static double mean_of_columns(const bench *b, int first, int end) {
    double sum = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = first; x < end; x++)
            sum += b->pixels[y][x][1];
    return sum / (SIDE * (end - first));
}

/* The root mean square, over the mean light. */
static double error_of(const bench *b, const bench *wanted) {
    double sum = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            sum += pow(b->pixels[y][x][1] - wanted->pixels[y][x][1], 2);
    return sqrt(sum / (SIDE * SIDE)) / mean(wanted, 1);
}

static void move_to(bench *b, pen_instance_id id, vector at) {
    pen_instance_desc desc = PEN_INSTANCE_DESC_INIT;
    assert_ok(pen_scene_get_instance(b->scene, id, &desc));
    to_floats(at, desc.transform + 12);
    assert_ok(pen_scene_set_instance(b->scene, id, &desc));
}

static void a_moving_frame_has_the_bounces_and_gains_from_those_before(void **state) {
    pen_instance_id quad;
    bench *b = start_in_room(state, &quad);
    const bench wanted = converged(b);
    walk(b, 1);
    const double first = error_of(b, &wanted);
    walk(b, 24);
    assert_near(mean(b, 1) / mean(&wanted, 1), 1, 0.03);
    assert_near(error_of(b, &wanted), 0, fmin(0.08, 0.7 * first));
}

static void the_frame_after_a_light_jumps_has_none_of_the_old_light(void **state) {
    pen_instance_id quad;
    bench *b = start_in_room(state, &quad);
    const bench before = converged(b);
    move_to(b, quad, vec(0.3, 0, 0.3));
    const bench after = converged(b);
    walk(b, 1);
    const double with_no_history = error_of(b, &after);
    move_to(b, quad, vec(-0.3, 0, 0.5));
    walk(b, 24);
    move_to(b, quad, vec(0.3, 0, 0.3));
    walk(b, 1);
    assert_near(error_of(b, &after), 0, 0.35 * error_of(&before, &after));
    assert_near(error_of(b, &after), 0, 1.3 * with_no_history);
}

static void a_shadow_jumps_with_its_object(void **state) {
    pen_instance_id quad;
    bench *b = start_under_quad(state, &quad);
    move_to(b, quad, vec(0, 0, 2));
    const pen_instance_id board =
        add_at(b->scene, add_shape(b->scene, PEN_SHAPE_BOX, vec(0.35, 2, 0.01), 0, 0),
               add_material(b->scene, lambertian(0)), vec(0.25, 0, 0.2));
    const bench after = converged(b);
    move_to(b, board, vec(-0.25, 0, 0.2));
    walk(b, 24);
    move_to(b, board, vec(0.25, 0, 0.2));
    walk(b, 1);
    const double lit = mean_of_columns(&after, 5, 10);
    assert_near(mean_of_columns(&after, 22, 27) / lit, 0, 1e-6);
    assert_near(mean_of_columns(b, 22, 27) / lit, 0, 0.1);
    assert_near(mean_of_columns(b, 5, 10) / lit, 1, 0.1);
}

/* The floor runs on under a wall that is one pixel thick, and the camera sees both sides. */
static void no_light_passes_a_wall(void **state) {
    pen_instance_id quad;
    bench *b = start_under_quad(state, &quad);
    move_to(b, quad, vec(-0.7, 0, 0.2));
    add(b, lambertian(0.7f),
        (placing){.shape = PEN_SHAPE_BOX, .size = {1.0f / SIDE, 2, 0.6f}, .at = {0.01f}});
    b->camera.eye[2] = 0.4f;
    b->desc.flags = PEN_RENDER_INTERACTIVE;
    for (int frames = 1; frames <= 12; frames += 11) {
        walk(b, frames);
        assert_true(mean_of_columns(b, 0, MIDDLE - 1) > 0.001);
        assert_near(mean_of_columns(b, MIDDLE + 2, SIDE), 0, 1e-7);
    }
}

/* More of them than the ray budget, which a resting view leaves behind. */
static void stopping_under_area_lights_keeps_the_bounced_light(void **state) {
    pen_instance_id quad;
    bench *b = start_in_room(state, &quad);
    move_to(b, quad, vec(0, 0, 5));
    for (int i = -1; i <= 1; i++)
        add_light(b->scene, lamp(PEN_LIGHT_RECT, vec(0.4 * i, 0, 0.7), vec(0, 0, 1), 0.1, 0.1));
    const bench wanted = converged(b);
    walk(b, 24);
    const double moving = error_of(b, &wanted);
    assert_near(mean(b, 1) / mean(&wanted, 1), 1, 0.05);
    draw(b);
    assert_near(error_of(b, &wanted), 0, 1.05 * moving);
}

static void a_scene_that_never_stops_changing_keeps_its_light(void **state) {
    pen_instance_id quad;
    bench *b = start_in_room(state, &quad);
    const bench wanted = converged(b);
    double sum = 0;
    for (int frame = 0; frame < 32; frame++) {
        move_to(b, quad, vec(-0.3 + 1e-4 * frame, 0, 0.5));
        draw(b);
        sum += mean(b, 1);
    }
    assert_near(sum / 32 / mean(&wanted, 1), 1, 0.03);
}

static void a_light_that_goes_out_leaves_no_glow(void **state) {
    pen_instance_id quad;
    bench *b = start_in_room(state, &quad);
    b->desc.flags = PEN_RENDER_INTERACTIVE;
    walk(b, 24);
    const double lit = mean(b, 1);
    move_to(b, quad, vec(0, 0, 5));
    draw(b);
    assert_near(mean(b, 1) / lit, 0, 0.01);
}

/* The lamp that stays lights a spot of the ceiling, whose noise hides the bulb's bounced light. */
static void nor_does_a_bulb_beside_a_noisy_lamp(void **state) {
    pen_instance_id quad;
    bench *b = start_in_room(state, &quad);
    move_to(b, quad, vec(0, 0, 5));
    add_light(b->scene, lamp(PEN_LIGHT_RECT, vec(0.3, 0, 0.88), vec(0, 0, 1), 0.1, 0.1));
    const bench wanted = converged(b);
    pen_light_desc bulb = PEN_LIGHT_DESC_INIT;
    bulb.type = PEN_LIGHT_POINT;
    bulb.intensity = 0.002f;
    to_floats(vec(-0.3, 0, 0.4), bulb.position);
    double sum = 0;
    for (int trial = 0; trial < 16; trial++) {
        const pen_light_id id = add_light(b->scene, bulb);
        walk(b, 4);
        assert_ok(pen_scene_remove_lights(b->scene, &id, 1));
        draw(b);
        sum += mean(b, 1);
    }
    assert_near(sum / 16 / mean(&wanted, 1), 1, 0.15);
}

/* From some size on, paths are dealt to the threads in groups. Its sides here fit none. */
static void a_large_moving_frame_has_all_the_light_up_to_its_borders(void **state) {
    enum { WIDTH = 421, HEIGHT = 315, BORDER = 3 };
    static float pixels[HEIGHT][WIDTH][4];
    const pen_image_desc image = {.struct_size = sizeof image,
                                  .format = PEN_FORMAT_RGBA32F,
                                  .width = WIDTH,
                                  .height = HEIGHT,
                                  .pixels = pixels,
                                  .pixels_size = sizeof pixels};
    pen_material_desc walls = lambertian(0.5f);
    to_floats(all(1), walls.emissive);
    bench *b = start_in_cube(state, walls);
    b->camera.eye[2] = 0.4f;
    b->camera.height = 0.5f;
    b->desc.width = WIDTH;
    b->desc.height = HEIGHT;
    b->desc.bounces = 32;
    b->desc.view = PEN_VIEW_COMBINED;
    b->desc.flags = PEN_RENDER_INTERACTIVE;
    assert_ok(pen_render(b->renderer, b->scene, &b->camera, &b->desc, &image, 1));
    double whole = 0, right = 0, bottom = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            whole += pixels[y][x][1] / (WIDTH * HEIGHT);
            right += x < WIDTH - BORDER ? 0 : pixels[y][x][1] / (BORDER * HEIGHT);
            bottom += y < HEIGHT - BORDER ? 0 : pixels[y][x][1] / (BORDER * WIDTH);
        }
    }
    assert_near(whole, 1 / (1 - 0.5), 0.02);
    assert_near(right, 1 / (1 - 0.5), 0.06);
    assert_near(bottom, 1 / (1 - 0.5), 0.06);
}

static void a_mirror_shows_an_area_lights_shape_while_moving(void **state) {
    bench *b = start_with_floor(state, ggx(all(1), 1, 0));
    add_light(b->scene, lamp(PEN_LIGHT_RECT, vec(0, 0, 0.5), DOWN, 0.5, 2));
    b->desc.flags = PEN_RENDER_INTERACTIVE;
    walk(b, 2);
    assert_near(mean_of_columns(b, 10, 22), 1, 0.02);
    assert_near(mean_of_columns(b, 0, 6), 0, 0.02);
}

/* Adaptive sampling stops in the bright tiles under the quad, long before the others. Were
 * their last sample added again and again, they would turn into it. */
static void a_resting_view_never_gets_noisy_and_ends_in_the_still(void **state) {
    pen_instance_id quad;
    bench *b = start_in_room(state, &quad);
    move_to(b, quad, vec(-0.3, 0, 0.15));
    b->desc.exposure_ev = 8;
    const bench wanted = converged(b);
    b->desc.flags = 0;
    draw(b);
    const bench still = *b;
    b->desc.flags = PEN_RENDER_INTERACTIVE;
    walk(b, 24);
    const double moving = error_of(b, &wanted);
    pen_frame_stats stats = PEN_FRAME_STATS_INIT;
    uint32_t idle_samples = 0; /* a discrete GPU draws several a call */
    for (int frame = 0; frame < 128 && !stats.converged; frame++) {
        assert_near(error_of(b, &wanted), 0, 1.1 * moving);
        const float before = b->pixels[MIDDLE][6][1];
        const uint32_t drawn = stats.samples;
        draw(b);
        assert_ok(pen_renderer_get_stats(b->renderer, &stats));
        idle_samples += b->pixels[MIDDLE][6][1] == before ? stats.samples - drawn : 0;
    }
    assert_true(stats.converged && idle_samples > 8);
    assert_memory_equal(b->pixels, still.pixels, sizeof still.pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moving_frame_has_the_bounces_and_gains_from_those_before),
        cmocka_unit_test(the_frame_after_a_light_jumps_has_none_of_the_old_light),
        cmocka_unit_test(a_shadow_jumps_with_its_object),
        cmocka_unit_test(no_light_passes_a_wall),
        cmocka_unit_test(stopping_under_area_lights_keeps_the_bounced_light),
        cmocka_unit_test(a_scene_that_never_stops_changing_keeps_its_light),
        cmocka_unit_test(a_light_that_goes_out_leaves_no_glow),
        cmocka_unit_test(nor_does_a_bulb_beside_a_noisy_lamp),
        cmocka_unit_test(a_large_moving_frame_has_all_the_light_up_to_its_borders),
        cmocka_unit_test(a_mirror_shows_an_area_lights_shape_while_moving),
        cmocka_unit_test(a_resting_view_never_gets_noisy_and_ends_in_the_still),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
