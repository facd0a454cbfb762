/* What the CPU back end promises beyond right pictures, which the reference tests check. */
#include "sample_scene.h"

#include "base/cancel.h"
#include "device/cpu/backend.h"

#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WIDTH = 100, HEIGHT = 60 };

typedef struct picture {
    float pixels[WIDTH * HEIGHT * 4];
} picture;

static struct {
    sample_scene place;
    pen_renderer *renderer;
    picture first;
} the;

static const pen_render_desc DIRECT = {.struct_size = sizeof DIRECT,
                                       .width = WIDTH,
                                       .height = HEIGHT,
                                       .samples = 2,
                                       .shadows = PEN_SHADOWS_LIGHTS};
static const pen_render_desc TRACED = {.struct_size = sizeof TRACED,
                                       .width = WIDTH,
                                       .height = HEIGHT,
                                       .samples = 4,
                                       .shadows = PEN_SHADOWS_ALL,
                                       .bounces = 4};

static pen_image_desc image_of(picture *drawn) {
    return (pen_image_desc){.struct_size = sizeof(pen_image_desc),
                            .format = PEN_FORMAT_RGBA32F,
                            .width = WIDTH,
                            .height = HEIGHT,
                            .pixels = drawn,
                            .pixels_size = sizeof *drawn};
}

static pen_result open_renderer(const char *adapter, pen_renderer **renderer) {
    const pen_renderer_desc desc = {.struct_size = sizeof desc, .adapter = adapter};
    return pen_renderer_create(&desc, renderer);
}

static pen_result draw(pen_renderer *renderer, pen_render_desc desc, picture *drawn) {
    const pen_image_desc image = image_of(drawn);
    return pen_render(renderer, the.place.scene, &the.place.camera, &desc, &image, 1);
}

static bool is_the_first(const picture *drawn) {
    return !memcmp((const void *)drawn, (const void *)&the.first, sizeof *drawn);
}

static bool draws_the_first(pen_renderer *renderer, pen_render_desc desc) {
    static picture drawn;
    memset(&drawn, 0, sizeof drawn);
    return !draw(renderer, desc, &drawn) && is_the_first(&drawn);
}

static int set_up(void **state) {
    open_scene(state);
    the.place = make_sample_scene(*state, CURVED);
    scatter_lights(&the.place, 1, 40, 9);
    pen_material_desc veil = ggx(vec(1, 0.5, 0.2), 0, 0.5);
    veil.alpha_mode = PEN_ALPHA_BLEND;
    veil.opacity = 0.5f;
    add_level_square(*state, add_material(*state, veil), vec(0, 2, 0), 3);
    return (int)open_renderer("cpu", &the.renderer);
}

static int tear_down(void **state) {
    pen_renderer_destroy(the.renderer);
    return close_scene(state);
}

static void any_number_of_threads_gives_the_same_bytes(void **state) {
    (void)state;
    pen_render_desc rasterised = DIRECT;
    rasterised.visibility = PEN_VISIBILITY_RASTER;
    const pen_render_desc descs[] = {DIRECT, TRACED, rasterised};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        assert_ok(pen_set_thread_count(1));
        assert_ok(draw(the.renderer, descs[i], &the.first));
        for (uint32_t threads = 2; threads < 20; threads = 3 * threads + 1) {
            assert_ok(pen_set_thread_count(threads));
            assert_true(draws_the_first(the.renderer, descs[i]));
        }
    }
    assert_ok(pen_set_thread_count(0));
}

static void every_width_draws_the_same_picture(void **state) {
    (void)state;
    const char *const adapters[] = {"cpu:avx512", "cpu:avx2", "cpu:portable"};
    assert_ok(draw(the.renderer, DIRECT, &the.first));
    for (size_t i = 0; i < COUNT_OF(adapters); i++) {
        pen_renderer *renderer = NULL;
        if (!pen_cpu_find_width(strchr(adapters[i], ':') + 1)) {
            assert_fails(open_renderer(adapters[i], &renderer), PEN_ERROR_NO_ADAPTER, "width");
            continue;
        }
        static picture drawn;
        assert_ok(open_renderer(adapters[i], &renderer));
        assert_ok(draw(renderer, DIRECT, &drawn));
        pen_renderer_destroy(renderer);
        size_t unlike = 0, lit = 0;
        for (size_t k = 0; k < COUNT_OF(drawn.pixels); k++) {
            unlike +=
                fabsf(drawn.pixels[k] - the.first.pixels[k]) > 1e-3f * drawn.pixels[k] + 1e-6f;
            lit += k % 4 < 3 && drawn.pixels[k] > 0.01f;
        }
        require(unlike < 24 && lit > WIDTH * HEIGHT, "%s: %zu values differ", adapters[i], unlike);
    }
}

static void it_rasterises_only_when_told_to(void **state) {
    (void)state;
    pen_render_desc desc = DIRECT;
    desc.shadows = PEN_SHADOWS_OFF;
    desc.flags = PEN_RENDER_INTERACTIVE;
    for (int told = 0; told < 2; told++) {
        desc.visibility = told ? PEN_VISIBILITY_RASTER : PEN_VISIBILITY_AUTO;
        pen_frame_stats stats = {.struct_size = sizeof stats};
        assert_ok(draw(the.renderer, desc, &the.first));
        assert_ok(pen_renderer_get_stats(the.renderer, &stats));
        assert_int_equal(stats.draw_calls > 0, told);
        assert_int_equal(stats.pipelines_compiled, 0);
    }
}

static void it_loads_no_driver(void **state) {
    (void)state;
    assert_ok(draw(the.renderer, TRACED, &the.first));
    FILE *maps = fopen("/proc/self/maps", "r");
    require(maps, "cannot list what is loaded");
    for (char line[1024]; fgets(line, sizeof line, maps);)
        require(!strstr(line, "libvulkan"), "%s", line);
    fclose(maps);
}

static double seconds_on(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void begin(pen_render_desc desc, picture *drawn) {
    const pen_image_desc image = image_of(drawn);
    assert_ok(pen_render_begin(the.renderer, the.place.scene, &the.place.camera, &desc, &image, 1));
}

static pen_result finish(void) {
    pen_result result = PEN_OK;
    for (int done = 0; !done && !result; usleep(5000))
        result = pen_render_poll(the.renderer, &done);
    return result;
}

static void a_polled_frame_is_drawn_by_other_threads(void **state) {
    (void)state;
    static picture drawn;
    pen_render_desc desc = DIRECT;
    desc.samples = 32;
    assert_ok(draw(the.renderer, desc, &the.first));
    const double own = seconds_on(CLOCK_THREAD_CPUTIME_ID),
                 whole = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    begin(desc, &drawn);
    assert_ok(finish());
    assert_true(seconds_on(CLOCK_THREAD_CPUTIME_ID) - own <
                0.25 * (seconds_on(CLOCK_PROCESS_CPUTIME_ID) - whole));
    assert_true(is_the_first(&drawn));
}

static int stop_the_second_time(void *calls, float fraction) {
    (void)fraction;
    return ++*(int *)calls >= 2;
}

/* Left alone, it would take days. */
static void one_long_dispatch_can_be_cancelled(void **state) {
    (void)state;
    pen_device device = {0};
    assert_ok(pen_device_open_begin(&device, "cpu", false));
    pen_device_buffer(&device, "sums", 4);
    pen_device_dispatch(&device,
                        "@bind var<storage, read_write> sums: array<u32>;\n"
                        "@compute @workgroup_size(64)\n"
                        "fn main(@builtin(global_invocation_id) id: vec3u) {\n"
                        "    var sum = id.x;\n"
                        "    for (var i = 0u; i < 9999u; i++) { sum = sum * sum + i; }\n"
                        "    sums[0] = sum;\n"
                        "}\n",
                        0, NULL, 65535, 65535);
    int calls = 0;
    uint32_t sum;
    pen_cancel_scope scope = {.progress = stop_the_second_time, .user = &calls};
    alarm(20);
    pen_cancel_begin(&scope);
    const pen_result result = pen_device_read(&device, "sums", &sum, sizeof sum);
    pen_cancel_end(&scope);
    alarm(0);
    assert_int_equal(result, PEN_ERROR_CANCELLED);
    pen_device_close(&device);
}

/* ---- Forks ---- */

static void assert_child_succeeds(bool (*child)(void)) {
    fflush(NULL);
    const pid_t pid = fork();
    if (!pid) {
        alarm(60);
        _exit(child() ? 42 : 1);
    }
    int status = -1;
    waitpid(pid, &status, 0);
    require(WIFEXITED(status) && WEXITSTATUS(status) == 42, "the child's status is %#x", status);
}

static bool draws_with_either_renderer(void) {
    pen_renderer *fresh = NULL;
    return draws_the_first(the.renderer, TRACED) && !open_renderer("cpu", &fresh) &&
           draws_the_first(fresh, TRACED);
}

static bool loses_the_frame_and_draws_again(void) {
    return finish() == PEN_ERROR_GPU && strstr(pen_last_error(), "forked") &&
           draws_the_first(the.renderer, TRACED);
}

static void a_forked_child_draws_the_same(void **state) {
    (void)state;
    assert_ok(draw(the.renderer, TRACED, &the.first));
    assert_child_succeeds(draws_with_either_renderer);

    static picture drawn;
    int done = 0;
    begin(TRACED, &drawn);
    assert_ok(pen_render_poll(the.renderer, &done));
    assert_child_succeeds(loses_the_frame_and_draws_again);
    assert_ok(finish());
    assert_true(is_the_first(&drawn));
}

static bool draws_on_the_automatic_choice(void) {
    pen_renderer *fresh = NULL;
    return !open_renderer("auto", &fresh) && draws_the_first(fresh, DIRECT);
}

static void after_its_parent_used_vulkan_a_child_gets_the_cpu(void **state) {
    (void)state;
    pen_renderer *driven = NULL;
    assert_ok(draw(the.renderer, DIRECT, &the.first));
    assert_ok(open_renderer("llvmpipe", &driven));
    assert_child_succeeds(draws_on_the_automatic_choice);
    pen_renderer_destroy(driven);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_loads_no_driver),
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
        cmocka_unit_test(every_width_draws_the_same_picture),
        cmocka_unit_test(it_rasterises_only_when_told_to),
        cmocka_unit_test(a_polled_frame_is_drawn_by_other_threads),
        cmocka_unit_test(one_long_dispatch_can_be_cancelled),
        cmocka_unit_test(a_forked_child_draws_the_same),
        cmocka_unit_test(after_its_parent_used_vulkan_a_child_gets_the_cpu)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
