/* The limit on surfaces in one place. */
#include "model_files.h"

#include <stdio.h>

static pen_renderer *renderer;

/* Unit squares, each `step` from the last along x and `rise` along z; then `more`. */
static pen_result draw_squares(int count, double step, double rise, const char *more) {
    const char *path = scratch_file("squares.obj");
    FILE *out = fopen(path, "w");
    require(out, "cannot write %s", path);
    for (int i = 0; i < count; i++) {
        double x = i * step, z = i * rise;
        fprintf(out, "v %f 0 %f\nv %f 0 %f\nv %f 1 %f\nv %f 1 %f\nf -4 -3 -2 -1\n", x, z, x + 1, z,
                x + 1, z, x, z);
    }
    fputs(more, out);
    fclose(out);
    assert_ok(load_model(path, 0));
    pen_camera_desc camera = {.struct_size = sizeof camera, .eye = {0, 0, -5}};
    pen_render_desc desc = {
        .struct_size = sizeof desc, .width = 2, .height = 2, .samples = 1, .view = PEN_VIEW_DEPTH};
    return pen_render(renderer, last_load.scene, &camera, &desc, NULL, 0);
}

static void a_pile_is_refused_with_its_depth(void **state) {
    (void)state;
    assert_fails(draw_squares(12000, 0, 0, ""), PEN_ERROR_LIMIT, "about 12000 deep");
    assert_fails(draw_squares(12000, 1e-6, 1e-6, ""), PEN_ERROR_LIMIT, "deep in one place");
    assert_fails(
        draw_squares(12000, 0, 0, "v 99 99 99\nv 99.01 99 99\nv 99 99.01 99\nf -3 -2 -1\n"),
        PEN_ERROR_LIMIT, "deep in one place");
}

static void as_many_surfaces_that_are_spread_out_are_drawn(void **state) {
    (void)state;
    assert_ok(draw_squares(9000, 0, 0, ""));
    assert_ok(draw_squares(40000, 0.01, 0, ""));
    assert_ok(draw_squares(40000, 0, 0.01, ""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pile_is_refused_with_its_depth),
        cmocka_unit_test(as_many_surfaces_that_are_spread_out_are_drawn),
    };
    assert_ok(pen_renderer_create(NULL, &renderer));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pen_renderer_destroy(renderer);
    return failures;
}
