/* The denoiser's network in WGSL, against Open Image Denoise itself. */
#include "testing.h"

#include "render/layout/frame.h"
#include "render/renderer.h"

typedef float texel[4];

typedef struct sketch {
    uint32_t width, height;
    texel *planes;
} sketch;

/* Noisy light over eight decades, on chequered, rounded surfaces, with an unlit margin. */
static sketch make_sketch(uint32_t width, uint32_t height, uint32_t unlit) {
    const size_t pixels = (size_t)width * height;
    const sketch made = {width, height, calloc(DENOISER_PLANES * pixels, sizeof(texel))};
    uint64_t seed = 5;
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = unlit; x < width; x++)
            for (uint32_t channel = 0; channel < 3; channel++) {
                texel *pixel = made.planes + (size_t)y * width + x;
                const double albedo = (x / 11 + y / 7 + channel) % 3 ? 0.8 : 0.1;
                const double light = pow(10, 8.0 * y / height - 6) * random_between(&seed, 0, 2);
                pixel[DENOISER_ALBEDO * pixels][channel] = (float)albedo;
                pixel[DENOISER_NORMAL * pixels][channel] = (float)sin(0.1 * x + 2.0 * channel);
                pixel[DENOISER_LIGHT * pixels][channel] = (float)(albedo * light);
            }
    made.planes[DENOISER_LIGHT * pixels + pixels / 2 - 3][1] = NAN;
    return made;
}

static pen_renderer *make_renderer(void) {
    pen_renderer *renderer;
    const pen_renderer_desc desc = {.struct_size = sizeof desc, .adapter = "llvmpipe"};
    assert_ok(pen_renderer_create(&desc, &renderer));
    return renderer;
}

static uint32_t compare_with_library(sketch noisy, uint64_t tile_bytes) {
    const pen_noisy_picture picture = {noisy.width, noisy.height, noisy.planes, 0.5f};
    const size_t pixels = (size_t)noisy.width * noisy.height;
    const size_t bytes = DENOISER_PLANES * pixels * sizeof(texel);
    pen_denoiser *denoiser;
    const void *clean = NULL;
    assert_ok(pen_denoiser_create(&denoiser));
    assert_ok(pen_denoiser_begin(denoiser, &picture));
    while (!clean)
        assert_ok(pen_denoiser_poll(denoiser, true, &clean));

    pen_renderer *renderer = make_renderer();
    pen_device *device = &renderer->device;
    pen_device_buffer(device, "denoised", bytes);
    pen_device_write(device, "denoised", 0, noisy.planes, bytes);
    assert_ok(pen_unet_load(&renderer->unet));
    pen_unet_begin(&renderer->unet, device, &picture, tile_bytes);
    uint32_t tiles = 1;
    for (; pen_unet_record_tile(&renderer->unet, device); tiles++)
        assert_ok(pen_device_submit(device));
    assert_ok(pen_device_read(device, "denoised", noisy.planes, bytes));

    const float *got = noisy.planes[DENOISER_LIGHT * pixels], *wanted = clean;
    for (size_t i = 0; i < 4 * pixels; i++)
        assert_near(got[i], wanted[i], 1e-3 * wanted[i] + 1e-6);
    pen_renderer_destroy(renderer);
    pen_denoiser_destroy(denoiser);
    free(noisy.planes);
    return tiles;
}

static void it_gives_the_librarys_light(void **state) {
    (void)state;
    assert_int_equal(compare_with_library(make_sketch(77, 41, 40), 1 << 27), 1);
}

static void tiles_leave_no_seam(void **state) {
    (void)state;
    assert_int_equal(compare_with_library(make_sketch(400, 13, 0), 0), 3);
    assert_int_equal(compare_with_library(make_sketch(9, 300, 0), 0), 2);
}

enum { WIDTH = 304, HEIGHT = 8 };

/* With so little memory that the picture takes two tiles. */
static bool draw_ball(uint32_t kind, texel *pixels) {
    pen_scene *scene;
    pen_instance_desc ball = PEN_INSTANCE_DESC_INIT;
    pen_shape_desc shape = PEN_SHAPE_DESC_INIT;
    shape.shape = PEN_SHAPE_SPHERE;
    pen_environment_desc studio = PEN_ENVIRONMENT_DESC_INIT;
    studio.source = PEN_ENVIRONMENT_STUDIO;
    assert_ok(pen_scene_create(&scene));
    assert_ok(pen_scene_add_shape(scene, &shape, &ball.mesh));
    assert_ok(pen_scene_add_instances(scene, &ball, 1, NULL));
    assert_ok(pen_scene_set_environment(scene, &studio));

    pen_renderer *renderer = make_renderer();
    renderer->device.info.kind = kind;
    renderer->job.request.desc.width = WIDTH, renderer->job.request.desc.height = HEIGHT;
    renderer->memory_halvings = 5;
    const pen_camera_desc camera = {
        .struct_size = sizeof camera, .eye = {0, 0, 4}, .fov_y = 0.005f};
    pen_render_desc desc = PEN_RENDER_DESC_INIT;
    desc.width = WIDTH, desc.height = HEIGHT, desc.samples = 2, desc.bounces = 0;
    const pen_image_desc image = {.struct_size = sizeof image,
                                  .format = PEN_FORMAT_RGBA32F,
                                  .width = WIDTH,
                                  .height = HEIGHT,
                                  .pixels = pixels,
                                  .pixels_size = sizeof(texel[WIDTH * HEIGHT])};
    assert_ok(pen_render(renderer, scene, &camera, &desc, &image, 1));
    const bool was_on_device = renderer->unet.next == 2 && !renderer->denoiser;
    pen_renderer_destroy(renderer);
    pen_scene_destroy(scene);
    return was_on_device;
}

static void a_discrete_gpu_cleans_its_own_pictures(void **state) {
    (void)state;
    static texel got[WIDTH * HEIGHT], wanted[WIDTH * HEIGHT];
    assert_true(draw_ball(PEN_ADAPTER_DISCRETE, got));
    assert_false(draw_ball(PEN_ADAPTER_INTEGRATED, wanted));
    for (size_t i = 0; i < PEN_COUNT_OF(got); i++)
        assert_near(got[i][1], wanted[i][1], 1e-3 * wanted[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gives_the_librarys_light),
        cmocka_unit_test(tiles_leave_no_seam),
        cmocka_unit_test(a_discrete_gpu_cleans_its_own_pictures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
