/* What a frame gives besides its light, and what it costs. */
#include "comparing.h"
#include "sample_scene.h"

#define SMALL shadowed(64, 48)

static void the_same_input_gives_the_same_bytes(void **state) {
    sample_scene place = make_sample_scene(*state, CURVED);
    scatter_lights(&place, 1, 1500, 2);
    pen_light_desc soft = sun_light(vec(1, -1, 0), 2);
    soft.radius = 0.1f;
    add_light(*state, soft);
    pen_render_desc desc = shadowed(48, 32);
    desc.samples = 3;
    picture first = draw(*state, place.camera, desc);
    draw(*state, camera_at(all(3), all(0)), SMALL);
    picture second = draw(*state, place.camera, desc);
    assert_true(mean_of(first) > 0);
    assert_same_bytes(first, second);
}

static void changing_the_lights_compiles_nothing(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    pen_renderer *fresh;
    pen_render_desc desc = shadowed(16, 16);
    pen_frame_stats before = {.struct_size = sizeof before}, after = before;
    assert_ok(pen_renderer_create(NULL, &fresh));
    pen_light_id first = add_light(*state, point_light(all(3), 1));
    assert_ok(pen_render(fresh, *state, &place.camera, &desc, NULL, 0));
    assert_ok(pen_renderer_get_stats(fresh, &before));
    assert_ok(pen_scene_remove_lights(*state, &first, 1));
    for (int step = 0; step < 4; step++) {
        assert_ok(pen_render(fresh, *state, &place.camera, &desc, NULL, 0));
        pen_light_desc sun = sun_light(all(-1), 1);
        sun.radius = 0.01f * (float)step;
        add_light(*state, sun);
        scatter_lights(&place, step, step == 1 ? 9000 : 40, step == 2 ? PEN_RANGE_UNLIMITED : 1);
    }
    assert_ok(pen_renderer_get_stats(fresh, &after));
    pen_adapter_info adapter = PEN_ADAPTER_INFO_INIT;
    assert_ok(pen_renderer_get_adapter(fresh, &adapter));
    pen_renderer_destroy(fresh);
    assert_int_equal(before.pipelines_compiled > 0, strcmp(adapter.backend, "CPU") != 0);
    assert_int_equal(after.pipelines_compiled, before.pipelines_compiled);
}

static void a_frame_uploads_what_changed_and_allocates_nothing(void **state) {
    enum { LIGHTS = 20000 };
    static pen_light_id ids[LIGHTS];
    static float positions[LIGHTS][3];
    sample_scene place = make_sample_scene(*state, BOXES);
    scatter_lights(&place, 2, LIGHTS, 0.5);
    assert_ok(pen_scene_list_lights(*state, ids, LIGHTS));
    pen_render_desc desc = shadowed(32, 24);
    draw(*state, place.camera, desc);
    pen_frame_stats first = last_stats();
    assert_true(first.uploaded_bytes > sizeof positions);
    place.camera.eye[0] += 1;
    draw(*state, place.camera, desc);
    assert_int_equal(last_stats().uploaded_bytes, 0);

    assert_ok(pen_scene_set_light_positions(*state, ids + 9000, 1, *positions, 0));
    draw(*state, place.camera, desc);
    assert_in_range(last_stats().uploaded_bytes, 12, sizeof positions / 2);
    for (int frame = 0; frame < 3; frame++) {
        for (int i = 0; i < LIGHTS; i++)
            to_floats(scaled(vec(sin(i + frame), 0.5 / sqrt(i + 1), cos(i + frame)), sqrt(i) / 20),
                      positions[i]);
        assert_ok(pen_scene_set_light_positions(*state, ids, LIGHTS, *positions, 0));
        draw(*state, place.camera, desc);
        assert_in_range(last_stats().uploaded_bytes, sizeof positions, 2 * sizeof positions);
    }
    assert_int_equal(last_stats().gpu_allocations, first.gpu_allocations);
    assert_matches_reference(*state, place.camera, desc);
}

static void edited_lights_show_in_the_next_picture(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    pen_light_id ids[60];
    scatter_lights(&place, 3, COUNT_OF(ids), 5);
    assert_ok(pen_scene_list_lights(*state, ids, COUNT_OF(ids)));
    pen_render_desc desc = shadowed(32, 24);
    assert_matches_reference(*state, place.camera, desc);
    assert_ok(pen_scene_remove_lights(*state, ids + 10, 30));
    assert_matches_reference(*state, place.camera, desc);
    assert_ok(pen_scene_set_light_colors(*state, ids + 50, 2, (float[]){30, 0, 0, 0, 0, 30}, 0));
    assert_matches_reference(*state, place.camera, desc);
    pen_light_desc sun = sun_light(vec(1, -1, 0), 2);
    assert_ok(pen_scene_set_light(*state, ids[0], &sun));
    assert_matches_reference(*state, place.camera, desc);
}

static void views_hold_the_values_themselves(void **state) {
    sample_scene place = make_sample_scene(*state, CURVED);
    scatter_lights(&place, 4, 100, 4);
    pen_render_desc desc = SMALL;
    desc.background = PEN_BACKGROUND_TRANSPARENT;
    for (desc.view = PEN_VIEW_ALBEDO; desc.view <= PEN_VIEW_LIGHT_COUNT; desc.view++)
        assert_matches_reference(*state, place.camera, desc);
}

static void data_images_are_taken_at_centres_and_never_blended(void **state) {
    enum { WIDTH = 64, HEIGHT = 48, COUNT = WIDTH * HEIGHT };
    static float depths[COUNT];
    static uint32_t ids[COUNT];
    sample_scene place = make_sample_scene(*state, CURVED);
    add_light(*state, sun_light(all(-1), 1));
    picture albedo = blank_picture(WIDTH, HEIGHT), normal = blank_picture(WIDTH, HEIGHT);
    pen_image_desc images[] = {image_of(blank_picture(WIDTH, HEIGHT)), image_of(albedo),
                               image_of(normal), image_of(albedo), image_of(albedo)};
    for (uint32_t content = 0; content < COUNT_OF(images); content++)
        images[content].content = content;
    images[PEN_CONTENT_DEPTH].format = PEN_FORMAT_R32F;
    images[PEN_CONTENT_DEPTH].pixels = depths;
    images[PEN_CONTENT_ID].format = PEN_FORMAT_R32U;
    images[PEN_CONTENT_ID].pixels = ids;
    images[PEN_CONTENT_DEPTH].pixels_size = images[PEN_CONTENT_ID].pixels_size = sizeof ids;
    pen_render_desc desc = SMALL;
    desc.samples = 8;
    assert_ok(
        pen_render(shared_renderer(), *state, &place.camera, &desc, images, COUNT_OF(images)));

    reference_pixel *wanted = reference_render(*state, &place.camera, &desc);
    size_t right = 0;
    for (size_t i = 0; i < COUNT; i++)
        right += ids[i] == wanted[i].id && fabs(depths[i] - wanted[i].depth) < 1e-4 &&
                 length(minus(from_floats(albedo.pixels[i]), wanted[i].albedo)) < 1e-3 &&
                 length(minus(from_floats(normal.pixels[i]), wanted[i].normal)) < 1e-3 &&
                 albedo.pixels[i][3] == (float)(ids[i] > 0) &&
                 normal.pixels[i][3] == (float)(ids[i] > 0);
    free(wanted);
    assert_in_range(right, (size_t)(COUNT * ALL_BUT_EDGES), COUNT);
}

static void samples_measure_how_much_of_a_pixel_is_covered(void **state) {
    pen_material_desc glowing = matt(all(0));
    to_floats(all(1), glowing.emissive);
    add_instance(*state, placed(add_shape(*state, PEN_SHAPE_PLANE, all(1), 0, 0),
                                add_material(*state, glowing), all(0), -M_PI_2, 0.3, all(1)));
    pen_camera_desc camera = camera_at(vec(0, 1, 0), all(0));
    camera.projection = PEN_PROJECTION_ORTHOGRAPHIC;
    camera.height = 2;
    pen_render_desc desc = shadowed(16, 16);
    desc.samples = 0;
    picture drawn = draw(*state, camera, desc);
    size_t partly = 0;
    for (size_t i = 0; i < drawn.count; i++)
        partly += drawn.pixels[i][0] > 0.1 && drawn.pixels[i][0] < 0.9;
    assert_near(mean_of(drawn), 0.25, 0.003);
    assert_true(partly >= 20);
}

static void pictures_larger_than_a_texture_have_no_seams(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    scatter_lights(&place, 5, 10, 12);
    assert_matches_reference(*state, place.camera, shadowed(2, 33000));
    place.camera.fov_y = 1e-4f;
    assert_matches_reference(*state, place.camera, shadowed(33000, 3));
}

static int count_calls_and_cancel(void *calls, float fraction) {
    assert_true(fraction >= 0 && fraction <= 1);
    return ++*(int *)calls == 2;
}

static void a_cancelled_picture_leaves_the_renderer_usable(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    add_light(*state, sun_light(all(-1), 1));
    int calls = 0;
    pen_renderer_desc hooks = {
        .struct_size = sizeof hooks, .progress = count_calls_and_cancel, .user = &calls};
    pen_renderer *renderer;
    assert_ok(pen_renderer_create(&hooks, &renderer));
    pen_render_desc desc = SMALL;
    picture drawn = blank_picture(desc.width, desc.height);
    pen_image_desc image = image_of(drawn);
    desc.samples = 60000;
    assert_int_equal(pen_render(renderer, *state, &place.camera, &desc, &image, 1),
                     PEN_ERROR_CANCELLED);
    desc.samples = 1;
    assert_ok(pen_render(renderer, *state, &place.camera, &desc, &image, 1));
    pen_renderer_destroy(renderer);
    assert_alike(drawn, draw_reference(*state, place.camera, desc), FLOAT_TOLERANCE, ALL_BUT_EDGES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(the_same_input_gives_the_same_bytes),
        scene_test(changing_the_lights_compiles_nothing),
        scene_test(a_frame_uploads_what_changed_and_allocates_nothing),
        scene_test(edited_lights_show_in_the_next_picture),
        scene_test(views_hold_the_values_themselves),
        scene_test(data_images_are_taken_at_centres_and_never_blended),
        scene_test(samples_measure_how_much_of_a_pixel_is_covered),
        scene_test(pictures_larger_than_a_texture_have_no_seams),
        scene_test(a_cancelled_picture_leaves_the_renderer_usable)};
    return run_with_renderer(tests);
}
