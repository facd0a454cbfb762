/* What a host program relies on: errors as results, threads, and its own device. */
#include "comparing.h"
#include "sample_scene.h"

#include <penumbra_webgpu.h>
#include <pthread.h>
#include <wgpu.h>

enum { WIDTH = 64, HEIGHT = 48 };
#define SMALL shadowed(WIDTH, HEIGHT)

static sample_scene lit_sample_scene(pen_scene *scene, uint64_t seed) {
    sample_scene place = make_sample_scene(scene, BOXES);
    scatter_lights(&place, seed, 20, 9);
    return place;
}

static void bad_arguments_are_results(void **state) {
    sample_scene place = lit_sample_scene(*state, 1);
    const pen_image_desc whole = image_of(blank_picture(WIDTH, HEIGHT));
    pen_image_desc image = whole;
    pen_camera_desc camera = place.camera;
    pen_render_desc desc = SMALL;
#define assert_refused(change, text)                                                               \
    do {                                                                                           \
        change;                                                                                    \
        assert_fails(pen_render(shared_renderer(), *state, &camera, &desc, &image, 1),             \
                     PEN_ERROR_INVALID_ARGUMENT, text);                                            \
        image = whole, camera = place.camera, desc = SMALL;                                        \
    } while (0)
    assert_refused(camera.eye[1] = NAN, "eye[1]");
    assert_refused(desc.exposure_ev = NAN, "exposure_ev");
    assert_refused(desc.background_color[2] = INFINITY, "background_color");
    assert_refused(desc.tonemap = 99, "tonemap");
    assert_refused(desc.flags = 1u << 31, "flags");
    assert_refused(desc.struct_size = 0, "struct_size");
    assert_refused(image.pixels_size--, "pixels_size");
    assert_refused(image.pixels = NULL, "pixels");
    assert_refused(image.content = PEN_CONTENT_ID, "format");
    assert_refused(image.width = 63, "63");
    assert_refused(desc.width = image.width = 0, "");
    assert_fails(pen_render(shared_renderer(), NULL, &camera, &desc, &image, 1),
                 PEN_ERROR_INVALID_ARGUMENT, "scene");
    assert_matches_reference(*state, camera, desc);
}

static void an_empty_scene_is_its_background(void **state) {
    pen_render_desc desc = shadowed(1, 1);
    to_floats(vec(0.2, 0.4, 0.6), desc.background_color);
    assert_matches_reference(*state, camera_at(all(1), all(0)), desc);
}

static void the_scene_may_go_while_its_frame_is_under_way(void **state) {
    pen_scene *scene;
    assert_ok(pen_scene_create(&scene));
    sample_scene place = lit_sample_scene(scene, 2);
    pen_render_desc desc = SMALL;
    picture drawn = blank_picture(WIDTH, HEIGHT),
            wanted = draw_reference(scene, place.camera, desc);
    pen_image_desc image = image_of(drawn);
    assert_ok(pen_render_begin(shared_renderer(), scene, &place.camera, &desc, &image, 1));
    pen_scene_destroy(scene);
    assert_int_equal(pen_render_begin(shared_renderer(), *state, &place.camera, &desc, &image, 1),
                     PEN_ERROR_IN_USE);
    for (int done = 0; !done; sched_yield())
        assert_ok(pen_render_poll(shared_renderer(), &done));
    assert_alike(drawn, wanted, FLOAT_TOLERANCE, ALL_BUT_EDGES);
}

typedef struct worker {
    sample_scene place;
    picture drawn;
    pen_result result;
} worker;

static void *work(void *context) {
    worker *own = context;
    pen_renderer *renderer = NULL;
    pen_render_desc desc = SMALL;
    pen_image_desc image = image_of(own->drawn);
    own->result = pen_renderer_create(NULL, &renderer);
    for (int frame = 0; frame < 5 && !own->result; frame++)
        own->result = pen_render(renderer, own->place.scene, &own->place.camera, &desc, &image, 1);
    pen_renderer_destroy(renderer);
    return NULL;
}

static void two_renderers_work_on_two_threads(void **state) {
    pen_scene *other;
    assert_ok(pen_scene_create(&other));
    worker workers[] = {{lit_sample_scene(*state, 3), blank_picture(WIDTH, HEIGHT), PEN_OK},
                        {lit_sample_scene(other, 4), blank_picture(WIDTH, HEIGHT), PEN_OK}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(workers[i].result, PEN_OK);
        picture alone = draw(workers[i].place.scene, workers[i].place.camera, SMALL);
        assert_same_bytes(workers[i].drawn, alone);
    }
    pen_scene_destroy(other);
}

/* A device with WebGPU's default limits, as a host might make, and a renderer on it. */
typedef struct host {
    WGPUAdapter adapter;
    WGPUDevice device;
    WGPUQueue queue;
    pen_renderer *renderer;
} host;

static void keep_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                        void *place, void *unused) {
    (void)status, (void)message, (void)unused;
    *(WGPUDevice *)place = device;
}

static void ignore_loss(const WGPUDevice *device, WGPUDeviceLostReason reason,
                        WGPUStringView message, void *first, void *second) {
    (void)device, (void)reason, (void)message, (void)first, (void)second;
}

static host open_host(void) {
    host made = {0};
    WGPUInstance instance;
    WGPUDeviceDescriptor desc = {.deviceLostCallbackInfo = {.callback = ignore_loss}};
    assert_ok(pen_renderer_get_device(shared_renderer(), &instance, &made.adapter, NULL));
    wgpuAdapterRequestDevice(
        made.adapter, &desc,
        (WGPURequestDeviceCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                        .callback = keep_device,
                                        .userdata1 = (void *)&made.device});
    require(made.device, "no device");
    made.queue = wgpuDeviceGetQueue(made.device);
    assert_ok(pen_renderer_create_on_device(made.adapter, made.device, NULL, &made.renderer));
    return made;
}

static void close_host(host *own) {
    pen_renderer_destroy(own->renderer);
    wgpuQueueRelease(own->queue);
    wgpuDeviceRelease(own->device);
}

static WGPUTexture make_texture(const host *own, WGPUTextureFormat format, WGPUExtent3D size,
                                WGPUTextureUsage usage) {
    return wgpuDeviceCreateTexture(
        own->device, &(WGPUTextureDescriptor){.usage = usage | WGPUTextureUsage_CopySrc,
                                              .dimension = WGPUTextureDimension_2D,
                                              .size = size,
                                              .format = format,
                                              .mipLevelCount = 1,
                                              .sampleCount = 1});
}

static WGPUTexture make_target(const host *own, WGPUTextureFormat format) {
    return make_texture(own, format, (WGPUExtent3D){WIDTH, HEIGHT, 1},
                        WGPUTextureUsage_RenderAttachment);
}

static void ignore_mapping(WGPUMapAsyncStatus status, WGPUStringView message, void *a, void *b) {
    (void)status, (void)message, (void)a, (void)b;
}

static void read_and_release(const host *own, WGPUTexture target, void *texels) {
    const size_t size = 4 * WIDTH * HEIGHT;
    WGPUBuffer buffer = wgpuDeviceCreateBuffer(
        own->device, &(WGPUBufferDescriptor){
                         .usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, .size = size});
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(own->device, NULL);
    wgpuCommandEncoderCopyTextureToBuffer(
        encoder, &(WGPUTexelCopyTextureInfo){.texture = target, .aspect = WGPUTextureAspect_All},
        &(WGPUTexelCopyBufferInfo){{0, 4 * WIDTH, HEIGHT}, buffer},
        &(WGPUExtent3D){WIDTH, HEIGHT, 1});
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuQueueSubmit(own->queue, 1, &commands);
    wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, size,
                       (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                   .callback = ignore_mapping});
    wgpuDevicePoll(own->device, true, NULL);
    memcpy(texels, wgpuBufferGetConstMappedRange(buffer, 0, size), size);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    wgpuBufferRelease(buffer);
    wgpuTextureRelease(target);
}

static void check_presented_depth(const sample_scene *place, const float *depths) {
    pen_render_desc desc = SMALL;
    float clip[16];
    assert_ok(pen_camera_get_matrices(&place->camera, (float)WIDTH / HEIGHT, NULL, clip));
    reference_pixel *wanted = reference_render(place->scene, &place->camera, &desc);
    size_t right = 0;
    for (size_t i = 0; i < WIDTH * HEIGHT; i++) {
        double z = wanted[i].id ? clip[14] / wanted[i].depth - clip[10] : 0;
        right += fabs(depths[i] - z) <= 1e-4 * z;
    }
    free(wanted);
    assert_in_range(right, (size_t)(WIDTH * HEIGHT * ALL_BUT_EDGES), WIDTH * HEIGHT);
}

static void presenting_gives_a_host_the_bytes_and_the_depth(void **state) {
    static uint8_t bytes[WIDTH * HEIGHT * 4], shown[WIDTH * HEIGHT * 4];
    static float depths[WIDTH * HEIGHT];
    sample_scene place = lit_sample_scene(*state, 5);
    host own = open_host();
    pen_render_desc desc = SMALL;
    pen_image_desc image = {.struct_size = sizeof image,
                            .width = WIDTH,
                            .height = HEIGHT,
                            .pixels = bytes,
                            .pixels_size = sizeof bytes};
    assert_ok(pen_render(shared_renderer(), *state, &place.camera, &desc, &image, 1));
    assert_ok(pen_render(own.renderer, *state, &place.camera, &desc, NULL, 0));
    const WGPUTextureFormat formats[] = {WGPUTextureFormat_RGBA8Unorm,
                                         WGPUTextureFormat_BGRA8UnormSrgb};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        WGPUTexture color = make_target(&own, formats[i]);
        WGPUTexture depth = make_target(&own, WGPUTextureFormat_Depth32Float);
        assert_fails(pen_present(own.renderer, depth, NULL), PEN_ERROR_INVALID_ARGUMENT, "");
        assert_ok(pen_present(own.renderer, color, depth));
        read_and_release(&own, color, shown);
        read_and_release(&own, depth, depths);
        for (size_t k = 0; k < sizeof bytes; k++)
            assert_near(shown[i == 1 && k % 2 == 0 ? k ^ 2 : k], bytes[k], 1);
        check_presented_depth(&place, depths);
    }
    close_host(&own);
}

static void a_hosts_texture_draws_as_its_pixels_would(void **state) {
    const uint8_t texels[] = {250, 90, 90,  255, 90,  250, 90, 255,
                              90,  90, 250, 255, 200, 200, 90, 255};
    const WGPUExtent3D size = {2, 2, 1};
    pen_material_id material = add_material(*state, matt(all(1)));
    add_level_square(*state, material, all(0), 4);
    add_light(*state, sun_light(all(-1), 1));
    pen_camera_desc camera = camera_at(vec(1, 4, 2), all(0));
    pen_render_desc desc = SMALL;
    pen_map_desc map = PEN_MAP_DESC_INIT;
    map.texture = add_texture(*state, 2, 2, PEN_TEXTURE_SRGB, texels);
    assert_ok(pen_scene_set_material_map(*state, material, PEN_MAP_BASE_COLOR, &map));
    picture wanted = draw_reference(*state, camera, desc), drawn = blank_picture(WIDTH, HEIGHT);

    host own = open_host();
    WGPUTexture texture =
        make_texture(&own, WGPUTextureFormat_RGBA8UnormSrgb, size, WGPUTextureUsage_CopyDst);
    wgpuQueueWriteTexture(
        own.queue, &(WGPUTexelCopyTextureInfo){.texture = texture, .aspect = WGPUTextureAspect_All},
        texels, sizeof texels, &(WGPUTexelCopyBufferLayout){0, 8, 2}, &size);
    assert_ok(pen_scene_add_device_texture(*state, own.device, texture, &map.texture));
    wgpuTextureRelease(texture);
    assert_ok(pen_scene_set_material_map(*state, material, PEN_MAP_BASE_COLOR, &map));
    pen_image_desc image = image_of(drawn);
    assert_fails(pen_render(shared_renderer(), *state, &camera, &desc, &image, 1),
                 PEN_ERROR_INVALID_ARGUMENT, "device");
    assert_ok(pen_render(own.renderer, *state, &camera, &desc, &image, 1));
    close_host(&own);
    assert_alike(drawn, wanted, 0.03, ALL_BUT_EDGES);
}

static void a_frame_under_way_cannot_be_presented(void **state) {
    sample_scene place = lit_sample_scene(*state, 7);
    host own = {.renderer = shared_renderer()};
    assert_ok(pen_renderer_get_device(own.renderer, NULL, NULL, &own.device));
    WGPUTexture color = make_target(&own, WGPUTextureFormat_RGBA8Unorm);
    pen_render_desc desc = SMALL;
    draw(*state, place.camera, shadowed(8, 8));
    assert_ok(pen_render_begin(own.renderer, *state, &place.camera, &desc, NULL, 0));
    assert_fails(pen_present(own.renderer, color, NULL), PEN_ERROR_IN_USE, "under way");
    wgpuDevicePoll(own.device, true, NULL);
    for (int done = 0; !done;)
        assert_ok(pen_render_poll(own.renderer, &done));
    assert_ok(pen_present(own.renderer, color, NULL));
    wgpuTextureRelease(color);
}

static void a_lost_device_is_a_result_and_spares_the_scene(void **state) {
    sample_scene place = lit_sample_scene(*state, 6);
    pen_render_desc desc = SMALL;
    pen_image_desc image = image_of(blank_picture(WIDTH, HEIGHT));
    host own = open_host();
    assert_ok(pen_render(own.renderer, *state, &place.camera, &desc, &image, 1));
    wgpuDeviceDestroy(own.device);
    for (int attempt = 0; attempt < 2; attempt++)
        assert_fails(pen_render(own.renderer, *state, &place.camera, &desc, &image, 1),
                     PEN_ERROR_DEVICE_LOST, "");
    close_host(&own);
    assert_matches_reference(*state, place.camera, desc);
}

int main(void) {
    const struct CMUnitTest tests[] = {scene_test(bad_arguments_are_results),
                                       scene_test(an_empty_scene_is_its_background),
                                       scene_test(the_scene_may_go_while_its_frame_is_under_way),
                                       scene_test(two_renderers_work_on_two_threads),
                                       scene_test(presenting_gives_a_host_the_bytes_and_the_depth),
                                       scene_test(a_hosts_texture_draws_as_its_pixels_would),
                                       scene_test(a_frame_under_way_cannot_be_presented),
                                       scene_test(a_lost_device_is_a_result_and_spares_the_scene)};
    return run_with_renderer(tests);
}
