/* Formats from the file to the picture, and pictures as files. */
#include "driver.h"
#include "image_files.h"

#include <stdio.h>

enum { SIDE = 32 };

static outline draw(const char *arguments) {
    assert_runs("penumbra render %s --size 32x32 --samples 1 --background transparent -o -",
                arguments);
    return find_outline(last_run.out, SIDE, SIDE);
}

static void an_stl_stands_on_its_xy_plane(void **state) {
    (void)state;
    put_text("mast.stl", "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                         "vertex 1 0 4\nendloop\nendfacet\nendsolid\n");
    outline seen = draw("mast.stl --orbit 0,0");
    assert_true(seen.bottom - seen.top > 3 * (seen.right - seen.left));
    assert_in_range(seen.brightness, 100, 220);
    assert_true(draw("mast.stl --orbit 0,0 --world-up y").area < seen.area / 4);
}

static void a_point_cloud_is_a_surface_in_its_colour(void **state) {
    (void)state;
    char text[2048], *end = stpcpy(text, "ply\nformat ascii 1.0\nelement vertex 64\n"
                                         "property float x\nproperty float y\nproperty float z\n"
                                         "property uchar red\nproperty uchar green\n"
                                         "property uchar blue\nend_header\n");
    for (int i = 0; i < 64; i++)
        end += sprintf(end, "%d %d 0 0 200 0\n", i % 8, i / 8);
    put_text("cloud.ply", text);
    outline seen = draw("cloud.ply --eye 3.5,3.5,9 --target 3.5,3.5,0 --ortho-height 7");
    assert_int_equal(seen.area, SIDE * SIDE);
    const uint8_t *middle = (const uint8_t *)last_run.out + (size_t)4 * (SIDE / 2) * (SIDE + 1);
    assert_true(middle[1] > 150 && middle[0] < 60 && middle[2] < 60);
}

/* The value of gAMA, negated if there is an sRGB chunk too, or 0. */
static long tag_of(const char *name) {
    size_t size;
    uint8_t *file = get_bytes(name, &size);
    const uint8_t *gamma = memmem(file, size, "gAMA", 4);
    long value = gamma ? gamma[5] << 16 | gamma[6] << 8 | gamma[7] : 0;
    value = memmem(file, size, "sRGB", 4) ? -value : value;
    free(file);
    return value;
}

static void pictures_say_how_they_are_encoded_and_data_does_not(void **state) {
    (void)state;
    static const struct {
        const char *flags;
        long tag;
    } cases[] = {{"", -45455},
                 {"--transfer gamma2.2", 45455},
                 {"--transfer linear", 100000},
                 {"--view normal", 0}};
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        assert_runs("penumbra render floor.gltf --size 4x4 --samples 1 %s -o a.png --normals n.png "
                    "--depth d.png",
                    cases[i].flags);
        assert_int_equal(tag_of("a.png"), cases[i].tag);
        assert_true(!tag_of("n.png") && !tag_of("d.png"));
    }
}

static void a_webp_holds_the_picture(void **state) {
    (void)state;
    assert_runs(
        "penumbra render stage.gltf --size 32x32 --samples 1 --background transparent -o a.webp");
    assert_true(draw("stage.gltf").area > SIDE);
    assert_ok(load_image_file("a.webp"));
    assert_memory_equal(last_image->pixels, last_run.out, (size_t)4 * SIDE * SIDE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_stl_stands_on_its_xy_plane),
        cmocka_unit_test(a_point_cloud_is_a_surface_in_its_colour),
        cmocka_unit_test(pictures_say_how_they_are_encoded_and_data_does_not),
        cmocka_unit_test(a_webp_holds_the_picture),
    };
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
