/* A still owes nothing to what its renderer drew before, nor to how its work was divided. */
#include "comparing.h"
#include "render/renderer.h"
#include "sample_scene.h"

typedef struct shot {
    const pen_scene *scene;
    pen_camera_desc camera;
    pen_render_desc desc;
} shot;

static void add_veils(pen_scene *scene, int count, float opacity) {
    pen_material_desc veil = matt(vec(1, 0.5, 0.2));
    veil.alpha_mode = PEN_ALPHA_BLEND;
    veil.opacity = opacity;
    pen_material_id material = add_material(scene, veil);
    for (int i = 0; i < count; i++)
        add_level_square(scene, material, vec(0, 2 + 0.01 * i, 1), 3);
}

static picture take(shot s) {
    return draw(s.scene, s.camera, s.desc);
}

static void stills_are_the_same_in_any_order(void **state) {
    pen_scene *distant, *empty;
    assert_ok(pen_scene_create(&distant));
    assert_ok(pen_scene_create(&empty));
    sample_scene crowded = make_sample_scene(*state, BOXES),
                 far = make_sample_scene_at(distant, BOXES, 1, all(5000));
    scatter_lights(&crowded, 1, 700, PEN_RANGE_UNLIMITED);
    scatter_lights(&far, 2, 1, 30);
    add_veils(*state, 5, 0.3f);
    const shot views[] = {{*state, crowded.camera, shadowed(11, 9)},
                          {distant, far.camera, shadowed(40, 17)},
                          {empty, crowded.camera, shadowed(1, 1)}};
    enum { COUNT = 4 * COUNT_OF(views) };
    shot shots[COUNT];
    picture first[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        shots[i] = views[i / 4];
        shots[i].desc.samples = i & 1 ? 3 : 2;
        shots[i].desc.flags = i & 2 ? PEN_RENDER_GROUND : 0;
        first[i] = take(shots[i]);
    }
    for (size_t step = 0; step < COUNT; step++) {
        shot moving = shots[step * 7 % COUNT];
        moving.desc.flags |= PEN_RENDER_INTERACTIVE;
        take(moving);
        picture again = take(shots[step * 5 % COUNT]);
        assert_same_bytes(again, first[step * 5 % COUNT]);
    }
    pen_scene_destroy(distant);
    pen_scene_destroy(empty);
}

static void a_resting_view_ends_with_the_stills_bytes(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    scatter_lights(&place, 3, 300, 20);
    add_veils(*state, 3, 0.3f);
    pen_render_desc desc = shadowed(11, 9);
    desc.samples = 3;
    desc.flags = PEN_RENDER_GROUND;
    picture still = draw(*state, place.camera, desc);
    desc.flags |= PEN_RENDER_INTERACTIVE;
    for (uint32_t frame = 0; frame <= desc.samples; frame++)
        draw(*state, place.camera, desc);
    assert_true(last_stats().converged);
    picture settled = draw(*state, place.camera, desc);
    assert_same_bytes(settled, still);
}

static void tiles_carry_their_data_images(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    add_light(*state, sun_light(all(-1), 1));
    pen_render_desc desc = shadowed(2, 17000);
    picture normals = blank_picture(desc.width, desc.height);
    pen_image_desc images[] = {image_of(blank_picture(desc.width, desc.height)), image_of(normals)};
    images[1].content = PEN_CONTENT_NORMAL;
    desc.samples = 2;
    desc.flags = PEN_RENDER_GROUND | PEN_RENDER_AUTO_EXPOSURE;
    assert_ok(pen_render(shared_renderer(), *state, &place.camera, &desc, images, 2));
    desc.view = PEN_VIEW_NORMAL;
    desc.background = PEN_BACKGROUND_TRANSPARENT;
    assert_alike(normals, draw_reference(*state, place.camera, desc), FLOAT_TOLERANCE,
                 ALL_BUT_EDGES);
}

/* Makes every batch one row of tiles, and spoils the first try at each. */
static int hinder(void *renderer, float fraction) {
    (void)fraction;
    pen_renderer *hindered = *(pen_renderer **)renderer;
    pen_batch *batch = &hindered->job.schedule.batch;
    hindered->pace.pixel_samples = 1;
    if (!batch->is_retry)
        batch->depth.rounds = 1;
    return 0;
}

static void bands_and_retries_change_no_byte(void **state) {
    sample_scene place = make_sample_scene(*state, CURVED);
    scatter_lights(&place, 4, 300, PEN_RANGE_UNLIMITED);
    pen_render_desc desc = shadowed(24, 16);
    desc.samples = 2;
    picture drawn = blank_picture(desc.width, desc.height);
    pen_image_desc images[] = {image_of(drawn), image_of(blank_picture(desc.width, desc.height))};
    images[1].content = PEN_CONTENT_NORMAL;
    pen_renderer *renderer;
    pen_renderer_desc hooks = {
        .struct_size = sizeof hooks, .progress = hinder, .user = (void *)&renderer};
    assert_ok(pen_renderer_create(&hooks, &renderer));
    assert_ok(pen_render(renderer, *state, &place.camera, &desc, images, COUNT_OF(images)));
    pen_renderer_destroy(renderer);
    picture whole = draw(*state, place.camera, desc);
    assert_same_bytes(drawn, whole);
}

/* Lavapipe stands in for a discrete GPU. There are several rounds and layers, and the second
 * picture is adaptive. */
static void stacked_samples_give_the_same_picture(void **state) {
    pen_renderer *renderer = shared_renderer();
    if (!strcmp(renderer->device.info.backend, "CPU"))
        skip();
    sample_scene place = make_sample_scene(*state, CURVED);
    scatter_lights(&place, 4, 300, 30);
    add_veils(*state, 3, 0.3f);
    for (uint32_t adapts = 0; adapts <= 1; adapts++) {
        pen_render_desc desc = shadowed(11, 9);
        desc.samples = adapts ? 0 : 5, desc.bounces = adapts;
        desc.flags = PEN_RENDER_NO_DENOISE;
        desc.visibility = PEN_VISIBILITY_RAYS;
        const uint32_t kind = renderer->device.info.kind;
        renderer->device.info.kind = PEN_ADAPTER_INTEGRATED;
        const picture one_by_one = draw(*state, place.camera, desc);
        const uint32_t drawn = last_stats().samples;
        renderer->device.info.kind = PEN_ADAPTER_DISCRETE;
        const picture stacked = draw(*state, place.camera, desc);
        renderer->device.info.kind = kind;
        assert_true(renderer->job.plan.stack_height >= 8);
        assert_int_equal(last_stats().samples, drawn);
        assert_alike(stacked, one_by_one, 1e-5, 1);
    }
}

static void layers_are_drawn_up_to_their_limit(void **state) {
    pen_camera_desc camera = camera_at(vec(0.3, 20, 1.1), vec(0.3, 0, 1.1));
    pen_render_desc desc = shadowed(1, 1);
    desc.background = PEN_BACKGROUND_TRANSPARENT;
    add_veils(*state, 1024, 0.001f);
    picture drawn = draw(*state, camera, desc);
    assert_near(drawn.pixels[0][3], 1 - pow(0.999, 1024), 1e-4);
    add_veils(*state, 1, 0.001f);
    assert_fails(pen_render(shared_renderer(), *state, &camera, &desc, NULL, 0), PEN_ERROR_LIMIT,
                 "more than 1024");
}

static void a_deep_pile_is_refused_where_it_would_take_hours(void **state) {
    add_veils(*state, 300, 0.002f);
    pen_light_desc lamp = PEN_LIGHT_DESC_INIT;
    lamp.position[1] = 30;
    assert_ok(pen_scene_add_lights(*state, &lamp, 1, NULL));
    const pen_camera_desc camera = camera_at(vec(0, 7, 1.1), vec(0, 0, 1));
    pen_render_desc desc = shadowed(3, 3);
    desc.background = PEN_BACKGROUND_TRANSPARENT;
    /* The first meets the pile on the way, and the last starts from the depth of the one before. */
    for (int round = 0; round < 2; round++) {
        pen_render_desc costly = desc;
        costly.width = costly.height = 16, costly.samples = 65536;
        assert_fails(pen_render(shared_renderer(), *state, &camera, &costly, NULL, 0),
                     PEN_ERROR_LIMIT, "see-through surfaces lie behind one another");
        if (!round)
            assert_near(draw(*state, camera, desc).pixels[4][3], 1 - pow(0.998, 300), 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {scene_test(stills_are_the_same_in_any_order),
                                       scene_test(a_resting_view_ends_with_the_stills_bytes),
                                       scene_test(tiles_carry_their_data_images),
                                       scene_test(bands_and_retries_change_no_byte),
                                       scene_test(stacked_samples_give_the_same_picture),
                                       scene_test(a_deep_pile_is_refused_where_it_would_take_hours),
                                       scene_test(layers_are_drawn_up_to_their_limit)};
    return run_with_renderer(tests);
}
