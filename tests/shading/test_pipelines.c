/* Pipelines that are compiled ahead of a frame, on other threads. */
#include "bench.h"

#include "device/webgpu/internal.h"
#include "render/renderer.h"

static void a_kernel_that_does_not_compile_is_an_error_and_no_more(void **state) {
    bench *b = start(state);
    pen_device *gpu = &b->renderer->device;
    const pen_kernel kernels[] = {
        {"passes/next_layer.wgsl", 0, true},
        {"@compute @workgroup_size(1)\nfn main() { nonsense(); }", 0, true}};
    pen_device_compile_begin(gpu, kernels, PEN_COUNT_OF(kernels));
    pen_device_compile_end(gpu);
    assert_fails(pen_device_check(gpu), PEN_ERROR_GPU, "nonsense");
    pen_device_recover(gpu);
    add(b, glowing(), (placing){.size = {2, 2}});
    draw(b);
    assert_near(mean(b, 1), 1, 1e-5);
}

/* The second frame allocates nothing, so each pipeline that it uses keeps its bind group. */
static void a_still_compiles_only_what_it_uses(void **state) {
    bench *b = start(state);
    add(b, lambertian(0.5f), (placing){.size = {2, 2}});
    add(b, glass(0.1f), (placing){.shape = PEN_SHAPE_SPHERE, .size = {0.2f}, .at = {0, 0, 1}});
    b->desc.visibility = PEN_VISIBILITY_RASTER;
    b->desc.samples = 2;
    b->desc.bounces = 1;
    b->desc.flags = PEN_RENDER_AUTO_EXPOSURE;
    for (int frame = 0; frame < 2; frame++) {
        add_bulb(b, 2);
        draw(b);
    }
    const pen_webgpu *gpu = b->renderer->device.state;
    assert_true(gpu->pipelines.count > 10);
    for (size_t i = 0; i < gpu->pipelines.count; i++)
        require(gpu->pipelines.items[i]->group, "%s is unused", gpu->pipelines.items[i]->kernel);
}

int main(void) {
    setenv("TEST_ADAPTER", "llvmpipe", 1); /* the CPU back end compiles nothing */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_kernel_that_does_not_compile_is_an_error_and_no_more,
                                        open_renderer, close_renderer),
        cmocka_unit_test_setup_teardown(a_still_compiles_only_what_it_uses, open_renderer,
                                        close_renderer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
