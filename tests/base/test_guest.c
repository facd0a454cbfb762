/* The library leaves its process as it found it, and a forked child works or gets an error. */
#include "scenes.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 32 };
typedef uint8_t pixels[SIDE * SIDE * 4];

static pen_result open_renderer(const char *adapter, pen_renderer **renderer) {
    pen_renderer_desc desc = {.struct_size = sizeof desc, .adapter = adapter};
    return pen_renderer_create(&desc, renderer);
}

static pen_result draw(pen_renderer *renderer, const pen_scene *scene, void *picture) {
    pen_camera_desc camera = camera_at(vec(0, 2, 2), all(0));
    pen_render_desc desc = {.struct_size = sizeof desc, .width = SIDE, .height = SIDE};
    desc.samples = 2, desc.bounces = 1; /* so that the denoiser starts its threads too */
    pen_image_desc image = {.struct_size = sizeof image,
                            .format = PEN_FORMAT_RGBA8,
                            .width = SIDE,
                            .height = SIDE,
                            .pixels = picture,
                            .pixels_size = sizeof(pixels)};
    return pen_render(renderer, scene, &camera, &desc, &image, 1);
}

static void fill(pen_scene *scene) {
    add_level_square(scene, add_material(scene, matt(all(0.5))), all(0), 2);
    add_light(scene, point_light(vec(0, 1, 0), 1));
}

/* The child ends by exit(), which runs the drivers' handlers too. */
static void assert_child_succeeds(bool (*child)(void)) {
    fflush(NULL);
    pid_t pid = fork();
    if (!pid) {
        alarm(30);
        exit(child() ? 42 : 1);
    }
    int status = -1;
    waitpid(pid, &status, 0);
    require(WIFEXITED(status) && WEXITSTATUS(status) == 42, "the child's status is %#x", status);
}

static struct {
    const char *adapter;
    pen_renderer *renderer;
    pen_scene *scene;
    pixels picture;
} parent;

static void draw_in_parent(const char *adapter, pen_scene *scene) {
    fill(parent.scene = scene);
    assert_ok(open_renderer(parent.adapter = adapter, &parent.renderer));
    assert_ok(draw(parent.renderer, scene, parent.picture));
    assert_true(parent.picture[sizeof(pixels) / 2 + 2 * SIDE] > 20);
}

static bool does_nothing(void) {
    return true;
}

static bool is_refused(void) {
    pixels picture;
    pen_renderer *fresh = NULL;
    bool refused = draw(parent.renderer, parent.scene, picture) == PEN_ERROR_DEVICE_LOST &&
                   strstr(pen_last_error(), "forked") &&
                   open_renderer(parent.adapter, &fresh) == PEN_ERROR_NO_ADAPTER &&
                   strstr(pen_last_error(), "forked");
    pen_renderer_destroy(parent.renderer);
    return refused;
}

static void a_child_gets_an_error_from_webgpu_and_can_exit(void **state) {
    /* Mesa starts the threads that its exit handler waits for when it fills this cache. */
    setenv("MESA_SHADER_CACHE_DIR", scratch_file("shaders"), 1);
    draw_in_parent("llvmpipe", *state);
    assert_child_succeeds(does_nothing);
    assert_child_succeeds(is_refused);
    pixels again;
    assert_ok(draw(parent.renderer, parent.scene, again));
    assert_memory_equal(again, parent.picture, sizeof again);
    pen_renderer_destroy(parent.renderer);
    assert_child_succeeds(does_nothing);
}

static bool draws_the_same(void) {
    pixels inherited, own;
    pen_renderer *fresh = NULL;
    const bool drew = !draw(parent.renderer, parent.scene, inherited) &&
                      !open_renderer(parent.adapter, &fresh) && !draw(fresh, parent.scene, own);
    pen_renderer_destroy(fresh);
    pen_renderer_destroy(parent.renderer);
    return drew && !memcmp(inherited, parent.picture, sizeof own) &&
           !memcmp(own, parent.picture, sizeof own);
}

static void a_child_draws_on_the_cpu(void **state) {
    assert_ok(pen_set_thread_count(4));
    draw_in_parent("cpu", *state);
    assert_child_succeeds(does_nothing);
    assert_child_succeeds(draws_the_same);
    pen_renderer_destroy(parent.renderer);
    assert_child_succeeds(does_nothing);
}

static size_t environment_bytes(void) {
    size_t bytes = 0;
    for (char **entry = environ; *entry; entry++)
        bytes += strlen(*entry) + 1;
    return bytes;
}

static void the_environment_stays_as_it_was(void **state) {
    /* This program's own start-up set them. */
    unsetenv("VK_ADD_DRIVER_FILES");
    unsetenv("NODEVICE_SELECT");
    unsetenv("XDG_RUNTIME_DIR");
    const size_t before = environment_bytes();
    draw_in_parent("llvmpipe", *state);
    pen_renderer_destroy(parent.renderer);
    assert_int_equal(environment_bytes(), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_child_draws_on_the_cpu),
        scene_test(a_child_gets_an_error_from_webgpu_and_can_exit),
        scene_test(the_environment_stays_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
