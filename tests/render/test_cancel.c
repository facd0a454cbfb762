/* The host can stop a call in the middle of a long step, and nothing half done is kept. */
#include "testing.h"

#include "base/cancel.h"
#include "base/parallel.h"
#include "render/pack/bvh.h"
#include "render/renderer.h"

#include <stdatomic.h>
#include <unistd.h>

static pthread_t caller;

static int stop_at_once(void *calls, float fraction) {
    (void)fraction;
    assert_true(pthread_equal(pthread_self(), caller));
    return ++*(int *)calls;
}

/* Where there is another thread, the caller runs out of work and has to ask while it waits. */
static void wait_until_cancelled(void *started, size_t index) {
    (void)index;
    ++*(atomic_int *)started;
    const bool is_caller = pthread_equal(pthread_self(), caller);
    while (is_caller ? *(atomic_int *)started < 2 : !pen_is_cancelled())
        usleep(1000);
}

static void other_threads_hear_of_it_through_the_caller(void **state) {
    (void)state;
    int calls = 0;
    atomic_int started = 0;
    assert_ok(pen_set_thread_count(2));
    pen_cancel_scope scope = {.progress = stop_at_once, .user = &calls};
    pen_cancel_begin(&scope);
    pen_parallel_for(2, wait_until_cancelled, &started);
    assert_true(pen_is_cancelled());
    pen_cancel_end(&scope);
    assert_int_equal(calls, 1);
    assert_false(pen_is_cancelled());
}

static pen_box counted_box(const void *counter, uint32_t item) {
    ++*(atomic_uint *)counter;
    if (!item)
        usleep(150000);
    return (pen_box){{(float)item}, {(float)item + 1, 1, 1}};
}

static void a_hierarchy_is_given_up(void **state) {
    (void)state;
    int calls = 0;
    atomic_uint boxes = 0;
    pen_bvh bvh = {0};
    pen_cancel_scope scope = {.progress = stop_at_once, .user = &calls, .quiet_ms = 100};
    pen_cancel_begin(&scope);
    assert_false(
        pen_bvh_build(&bvh, (pen_bvh_form){PEN_BVH_WIDTH, false}, 1 << 20, counted_box, &boxes));
    pen_cancel_end(&scope);
    assert_true(boxes < 1 << 16);
    free(bvh.links);
}

/* The warning of a reduced texture comes before its upload, and here takes its time. */
static void dawdle(void *user, uint32_t level, const char *message) {
    (void)user, (void)message;
    if (level == PEN_LOG_WARNING)
        usleep(450000);
}

static int stop_the_first_time(void *calls, float fraction) {
    (void)fraction;
    return ++*(int *)calls == 1;
}

static void an_upload_that_was_cut_short_is_made_again(void **state) {
    (void)state;
    enum { WIDTH = 16384 };
    static uint32_t texels[WIDTH];
    for (size_t i = 0; i < WIDTH; i++)
        texels[i] = 0xff00ff00;
    pen_scene *scene;
    assert_ok(pen_scene_create(&scene));
    pen_map_desc map = PEN_MAP_DESC_INIT;
    pen_instance_desc sheet = {.struct_size = sizeof sheet};
    pen_material_desc plain = PEN_MATERIAL_DESC_INIT;
    plain.base_color[1] = 1;
    const pen_texture_desc wide = {.struct_size = sizeof wide,
                                   .format = PEN_FORMAT_RGBA8,
                                   .width = WIDTH,
                                   .height = 1,
                                   .pixels = texels};
    const pen_shape_desc plane = {
        .struct_size = sizeof plane, .shape = PEN_SHAPE_PLANE, .size = {9, 9}};
    assert_ok(pen_scene_add_texture(scene, &wide, &map.texture));
    assert_ok(pen_scene_add_material(scene, &plain, NULL, &sheet.material));
    assert_ok(pen_scene_set_material_map(scene, sheet.material, PEN_MAP_BASE_COLOR, &map));
    assert_ok(pen_scene_add_shape(scene, &plane, &sheet.mesh));
    assert_ok(pen_scene_add_instances(scene, &sheet, 1, NULL));

    int calls = 0;
    pen_renderer *renderer;
    const pen_renderer_desc hooks = {.struct_size = sizeof hooks,
                                     .log = dawdle,
                                     .progress = stop_the_first_time,
                                     .user = &calls};
    assert_ok(pen_renderer_create(&hooks, &renderer));
    uint32_t pixel = 0;
    const pen_camera_desc camera = PEN_CAMERA_DESC_INIT;
    const pen_render_desc desc = {
        .struct_size = sizeof desc, .width = 1, .height = 1, .samples = 1, .view = PEN_VIEW_ALBEDO};
    const pen_image_desc image = {.struct_size = sizeof image,
                                  .format = PEN_FORMAT_RGBA8,
                                  .width = 1,
                                  .height = 1,
                                  .pixels = &pixel,
                                  .pixels_size = sizeof pixel};
    assert_fails(pen_render(renderer, scene, &camera, &desc, &image, 1), PEN_ERROR_CANCELLED,
                 "cancelled");
    assert_ok(pen_render(renderer, scene, &camera, &desc, &image, 1));
    assert_int_equal(pixel, texels[0]);
    pen_renderer_destroy(renderer);
    pen_scene_destroy(scene);
}

static int stop_if_told(void *told, float fraction) {
    (void)fraction;
    return *(bool *)told;
}

static void draw_small(pen_renderer *renderer, const pen_scene *scene, uint32_t pixels[16 * 16]) {
    const pen_camera_desc camera = PEN_CAMERA_DESC_INIT;
    const pen_render_desc desc = {.struct_size = sizeof desc, .width = 16, .height = 16};
    const pen_image_desc image = {.struct_size = sizeof image,
                                  .format = PEN_FORMAT_RGBA8,
                                  .width = 16,
                                  .height = 16,
                                  .pixels = pixels,
                                  .pixels_size = sizeof(uint32_t[16 * 16])};
    assert_ok(pen_render(renderer, scene, &camera, &desc, &image, 1));
}

/* A moving frame is one batch, which also sorts the lights for all later frames. */
static void the_cpu_stops_within_a_polled_batch(void **state) {
    (void)state;
    pen_scene *scene;
    assert_ok(pen_scene_create(&scene));
    pen_instance_desc sheet = {.struct_size = sizeof sheet};
    const pen_shape_desc plane = {
        .struct_size = sizeof plane, .shape = PEN_SHAPE_PLANE, .size = {9, 9}};
    assert_ok(pen_scene_add_shape(scene, &plane, &sheet.mesh));
    assert_ok(pen_scene_add_instances(scene, &sheet, 1, NULL));
    for (int i = 0; i < 500; i++) {
        pen_light_desc light = PEN_LIGHT_DESC_INIT;
        memcpy(light.position, (float[]){sinf((float)i), cosf((float)i), 1}, sizeof light.position);
        light.intensity = 0.005f;
        light.range = 20;
        assert_ok(pen_scene_add_lights(scene, &light, 1, NULL));
    }

    bool told = true;
    pen_renderer *renderers[2];
    const pen_renderer_desc hooks = {
        .struct_size = sizeof hooks, .adapter = "cpu", .progress = stop_if_told, .user = &told};
    for (int i = 0; i < 2; i++)
        assert_ok(pen_renderer_create(&hooks, &renderers[i]));
    const pen_camera_desc camera = PEN_CAMERA_DESC_INIT;
    const pen_render_desc moving = {.struct_size = sizeof moving,
                                    .width = 1024,
                                    .height = 1024,
                                    .shadows = PEN_SHADOWS_LIGHTS,
                                    .flags = PEN_RENDER_INTERACTIVE};
    pen_result result = pen_render_begin(renderers[0], scene, &camera, &moving, NULL, 0);
    for (int done = 0; !result && !done;)
        result = pen_render_poll(renderers[0], &done);
    assert_fails(result, PEN_ERROR_CANCELLED, "cancelled");

    told = false;
    uint32_t pixels[2][16 * 16];
    for (int i = 0; i < 2; i++) {
        draw_small(renderers[i], scene, pixels[i]);
        pen_renderer_destroy(renderers[i]);
    }
    assert_true((pixels[1][8 * 16 + 8] & 0xff) > 32);
    assert_memory_equal(pixels[0], pixels[1], sizeof pixels[0]);
    pen_scene_destroy(scene);
}

typedef struct watch {
    pen_renderer *renderer;
    bool asked;
} watch;

static int stop_while_denoising(void *user, float fraction) {
    (void)fraction;
    watch *w = user;
    const bool stops = w->renderer->job.is_denoising && !w->asked;
    w->asked |= stops;
    return stops;
}

static void the_denoiser_is_stopped_and_works_again(void **state) {
    (void)state;
    watch w = {0};
    const pen_renderer_desc hooks = {.struct_size = sizeof hooks,
                                     .adapter = "cpu",
                                     .progress = stop_while_denoising,
                                     .user = &w};
    pen_scene *scene;
    pen_instance_desc wall = PEN_INSTANCE_DESC_INIT;
    const pen_shape_desc plane = {
        .struct_size = sizeof plane, .shape = PEN_SHAPE_PLANE, .size = {99, 99}};
    pen_environment_desc studio = PEN_ENVIRONMENT_DESC_INIT;
    studio.source = PEN_ENVIRONMENT_STUDIO;
    assert_ok(pen_scene_create(&scene));
    assert_ok(pen_scene_add_shape(scene, &plane, &wall.mesh));
    assert_ok(pen_scene_add_instances(scene, &wall, 1, NULL));
    assert_ok(pen_scene_set_environment(scene, &studio));
    assert_ok(pen_renderer_create(&hooks, &w.renderer));
    const pen_camera_desc camera = PEN_CAMERA_DESC_INIT;
    pen_render_desc desc = PEN_RENDER_DESC_INIT;
    desc.samples = 1;
    desc.width = desc.height = 1024;
    assert_fails(pen_render(w.renderer, scene, &camera, &desc, NULL, 0), PEN_ERROR_CANCELLED,
                 "cancelled");
    desc.width = desc.height = 16;
    assert_ok(pen_render(w.renderer, scene, &camera, &desc, NULL, 0));
    pen_renderer_destroy(w.renderer);
    pen_scene_destroy(scene);
}

int main(void) {
    caller = pthread_self();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_threads_hear_of_it_through_the_caller),
        cmocka_unit_test(the_denoiser_is_stopped_and_works_again),
        cmocka_unit_test(a_hierarchy_is_given_up),
        cmocka_unit_test(an_upload_that_was_cut_short_is_made_again),
        cmocka_unit_test(the_cpu_stops_within_a_polled_batch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
