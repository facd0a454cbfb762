/* Runs the examples that write a picture, and looks at it. */
#include "scene/scene.h"
#include "scenes.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXAMPLE(name) TEST_BINARY_DIR "/examples/" name

static int run(const char *program, const char *output, const char *argument) {
    char *arguments[] = {(char *)program, (char *)output, (char *)argument, NULL};
    pid_t child;
    int status;
    assert_int_equal(posix_spawn(&child, program, NULL, NULL, arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static const uint8_t *picture_from(pen_scene *scene, const char *program, const char *argument) {
    const char *path = scratch_file("picture.png");
    pen_texture_id id;
    assert_int_equal(run(program, path, argument), 0);
    assert_ok(pen_scene_load_texture(scene, path, 0, NULL, &id));
    const pen_texture *texture = pen_pool_find(&scene->textures, id.value);
    assert_int_equal(texture->width, 640);
    assert_int_equal(texture->height, 360);
    return texture->pixels;
}

static void headless_draws_a_sunlit_ring_on_white(void **state) {
    const uint8_t *pixels = picture_from(*state, EXAMPLE("headless"), NULL);
    size_t sunlit = 0;
    for (const uint8_t *p = pixels; p < pixels + 4 * 640 * 360; p += 4)
        sunlit += p[0] > p[1] + 5 && p[1] > p[2] + 5;
    /* The ring's outline covers about 30% of the picture, and most of it faces the sun. */
    assert_in_range(sunlit, 640 * 360 * 15 / 100, 640 * 360 * 35 / 100);
    assert_memory_equal(pixels, "\xff\xff\xff\xff", 4);
    assert_int_equal(run(EXAMPLE("headless"), scratch_file("none.png"), scratch_file("none.glb")),
                     1);
}

static void many_lights_paints_three_equal_arms(void **state) {
    const uint8_t *pixels = picture_from(*state, EXAMPLE("many_lights"), "3");
    for (int channel = 0; channel < 3; channel++) {
        size_t count = 0;
        for (const uint8_t *p = pixels; p < pixels + 4 * 640 * 360; p += 4)
            count +=
                p[channel] > p[(channel + 1) % 3] + 40 && p[channel] > p[(channel + 2) % 3] + 40;
        /* The disc covers about half of the picture, and perspective favours the nearest arm. */
        assert_in_range(count, 640 * 360 / 12, 640 * 360 / 3);
    }
    assert_memory_equal(pixels, "\0\0\0\xff", 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {scene_test(headless_draws_a_sunlit_ring_on_white),
                                       scene_test(many_lights_paints_three_equal_arms)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
