/* What a caller can ask of a frame: its seed, its rows, and finishing in little memory. */
#include "bench.h"

#include "device/backend.h"
#include "render/renderer.h"

static void add_noisy_scene(bench *b) {
    add(b, lambertian(0.5f), (placing){.size = {2, 2}});
    add(b, lambertian(0.5f),
        (placing){.shape = PEN_SHAPE_SPHERE, .size = {0.2f}, .at = {0, 0, 0.2f}});
    add_sky(b, 1, 1);
    b->desc.shadows = PEN_SHADOWS_ALL;
    b->desc.samples = 16;
}

static void a_seed_changes_the_noise_alone(void **state) {
    bench *b = start(state);
    add_noisy_scene(b);
    draw(b);
    const bench first = *b;
    b->desc.seed = 1;
    draw(b);
    assert_memory_not_equal(b->pixels, first.pixels, sizeof b->pixels);
    assert_near(mean(b, 1), mean(&first, 1), 0.003);
    b->desc.seed = 0;
    draw(b);
    assert_memory_equal(b->pixels, first.pixels, sizeof b->pixels);
}

static void rows_go_where_the_stride_says(void **state) {
    bench *b = start(state);
    add_noisy_scene(b);
    draw(b);
    static float wide[SIDE][SIDE + 3][4];
    wide[0][SIDE][0] = 7;
    pen_image_desc image = {.struct_size = sizeof image,
                            .format = PEN_FORMAT_RGBA32F,
                            .width = SIDE,
                            .height = SIDE,
                            .pixels = wide,
                            .pixels_size = sizeof wide - sizeof(float[3][4]),
                            .row_stride = sizeof *wide};
    assert_ok(pen_render(b->renderer, b->scene, &b->camera, &b->desc, &image, 1));
    for (int y = 0; y < SIDE; y++)
        assert_memory_equal(wide[y], b->pixels[y], sizeof *b->pixels);
    assert_near(wide[0][SIDE][0], 7, 0);

    image.pixels_size--;
    assert_fails(pen_render(b->renderer, b->scene, &b->camera, &b->desc, &image, 1),
                 PEN_ERROR_INVALID_ARGUMENT, "pixels_size");
    image.row_stride = sizeof *b->pixels - 1;
    assert_fails(pen_render(b->renderer, b->scene, &b->camera, &b->desc, &image, 1),
                 PEN_ERROR_INVALID_ARGUMENT, "row_stride");
}

static const pen_backend *real_backend;
static uint64_t memory_bytes;

static void make_buffer_if_it_fits(pen_device *device, pen_resource *buffer, pen_buffer_use use) {
    real_backend->make_buffer(device, buffer, use);
    if (device->allocated_bytes > memory_bytes)
        pen_device_fail(device, PEN_ERROR_OUT_OF_MEMORY, "the test's device is out of memory");
}

static void a_picture_that_runs_out_of_memory_is_drawn_in_smaller_regions(void **state) {
    enum { LARGE = 768 };
    static uint32_t whole[LARGE * LARGE], in_parts[LARGE * LARGE];
    bench *b = start(state);
    add(b, lambertian(0.5f), (placing){.shape = PEN_SHAPE_SPHERE, .size = {0.4f}});
    add_bulb(b, 2);
    b->desc.width = b->desc.height = LARGE;
    pen_image_desc image = {.struct_size = sizeof image,
                            .width = LARGE,
                            .height = LARGE,
                            .pixels = whole,
                            .pixels_size = sizeof whole};
    assert_ok(pen_render(b->renderer, b->scene, &b->camera, &b->desc, &image, 1));

    pen_device *device = &b->renderer->device;
    memory_bytes = device->allocated_bytes * 3 / 4;
    pen_renderer_reset(b->renderer);
    real_backend = device->backend;
    pen_backend small = *real_backend;
    small.make_buffer = make_buffer_if_it_fits;
    device->backend = &small;
    image.pixels = in_parts;
    const pen_result fitted = pen_render(b->renderer, b->scene, &b->camera, &b->desc, &image, 1);
    const uint32_t regions = pen_region_count(&b->renderer->job.plan);
    memory_bytes = 1 << 20;
    pen_renderer_reset(b->renderer);
    const pen_result hopeless = pen_render(b->renderer, b->scene, &b->camera, &b->desc, NULL, 0);
    device->backend = real_backend;

    assert_int_equal(fitted, PEN_OK);
    assert_true(regions > 1);
    assert_memory_equal(whole, in_parts, sizeof whole);
    assert_int_equal(hopeless, PEN_ERROR_OUT_OF_MEMORY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_changes_the_noise_alone),
        cmocka_unit_test(rows_go_where_the_stride_says),
        cmocka_unit_test(a_picture_that_runs_out_of_memory_is_drawn_in_smaller_regions),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
