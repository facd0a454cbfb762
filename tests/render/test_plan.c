/* The planner, the schedule and the pace, with no device. */
#include "testing.h"

#include "render/pace.h"
#include "render/schedule.h"

static const uint64_t GIB = 1u << 30;

/* A small lit scene on a desktop GPU, with a zeroed desc. */
static pen_plan_input desktop(uint32_t width, uint32_t height) {
    return (pen_plan_input){
        .request = {.scene.identity = 1,
                    .camera = {.struct_size = sizeof(pen_camera_desc), .eye = {0, 0, 5}},
                    .desc = {.struct_size = sizeof(pen_render_desc),
                             .width = width,
                             .height = height}},
        .scene = {.features = FEATURE_GGX | FEATURE_ENVIRONMENT,
                  .bounds_max = {1, 1, 1},
                  .drawn_primitives = 1000,
                  .stored_primitives = 1000,
                  .lights = 1,
                  .shadowed_lights = 1},
        .device = {.can_rasterise = true,
                   .storage_buffers = 8,
                   .texture_size = 16384,
                   .binding_bytes = 2 * GIB,
                   .memory_bytes = 4 * GIB}};
}

static pen_plan plan_of(pen_plan_input input) {
    pen_plan plan;
    assert_ok(pen_plan_make(&input, &plan));
    return plan;
}

static bool has(pen_plan_input input, pen_features feature) {
    return plan_of(input).features & feature;
}

static void a_zeroed_desc_has_direct_light_and_the_initialiser_traces(void **state) {
    (void)state;
    pen_plan_input input = desktop(64, 64);
    assert_true(has(input, FEATURE_SHADOWS));
    assert_false(has(input, PEN_PATH_FEATURES | FEATURE_DENOISED));
    assert_int_equal(plan_of(input).sample_count, 8);
    input.request.desc = (pen_render_desc)PEN_RENDER_DESC_INIT;
    assert_true(has(input, FEATURE_BOUNCES) && has(input, FEATURE_SAMPLED_ENVIRONMENT));
    assert_true(has(input, FEATURE_DENOISED) && plan_of(input).is_metered);
}

static void a_data_view_lights_nothing(void **state) {
    (void)state;
    pen_plan_input input = desktop(64, 64);
    input.request.desc = (pen_render_desc)PEN_RENDER_DESC_INIT;
    input.request.desc.samples = 16;
    input.request.desc.flags |= PEN_RENDER_GROUND | PEN_RENDER_INTERACTIVE;
    input.scene.drawn_primitives = input.scene.stored_primitives = 10000; /* so it is rasterised */
    for (uint32_t view = PEN_VIEW_ALBEDO; view <= PEN_VIEW_LIGHT_COUNT; view++) {
        input.request.desc.view = view;
        const pen_plan plan = plan_of(input);
        assert_false(plan.features & (PEN_PATH_FEATURES | FEATURE_SHADOWS | FEATURE_GROUND));
        assert_false(plan.is_lit || plan.is_metered || plan.interactive || plan.traces);
        assert_int_equal(plan.sample_count, 1);
    }
}

static void visibility_suits_the_device_and_the_scene(void **state) {
    (void)state;
    pen_plan_input input = desktop(512, 512);
    assert_false(has(input, FEATURE_RASTER));
    input.scene.drawn_primitives = input.scene.stored_primitives = 10000;
    assert_true(has(input, FEATURE_RASTER));
    input.scene.drawn_primitives = input.scene.stored_primitives = 10000000;
    assert_false(has(input, FEATURE_RASTER));
    /* One look with no shadows does not repay a BVH. */
    input.request.desc.samples = 1;
    input.request.desc.shadows = PEN_SHADOWS_OFF;
    assert_true(has(input, FEATURE_RASTER));

    input = desktop(512, 512);
    input.scene.drawn_primitives = input.scene.stored_primitives = 10000;
    input.device.prefers_rays = true;
    assert_false(has(input, FEATURE_RASTER));
    input.scene.features |= FEATURE_LINES_OR_POINTS;
    assert_true(has(input, FEATURE_RASTER));
    input.device.can_rasterise = false;
    input.request.desc.visibility = PEN_VISIBILITY_RASTER;
    assert_false(has(input, FEATURE_RASTER));
    assert_true(plan_of(input).traces);
}

static void only_a_moving_view_is_budgeted(void **state) {
    (void)state;
    pen_plan_input input = desktop(64, 64);
    input.scene.lights = input.scene.shadowed_lights = 100;
    assert_false(has(input, FEATURE_BUDGET));
    input.request.desc.flags = PEN_RENDER_INTERACTIVE;
    assert_true(has(input, FEATURE_BUDGET));
    input.at_rest = true;
    assert_false(has(input, FEATURE_BUDGET));
}

static void regions_cover_each_pixel_once_within_the_memory(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 100; trial++) {
        pen_plan_input input = desktop((uint32_t)random_between(&seed, 1, 1500),
                                       (uint32_t)random_between(&seed, 1, 700));
        input.request.desc.bounces = trial % 2;
        input.device.memory_bytes = (uint64_t)random_between(&seed, 40e6, 200e6);
        const pen_plan plan = plan_of(input);
        const pen_render_desc *desc = &input.request.desc;
        uint32_t *seen = calloc((size_t)desc->width * desc->height, 4), largest[2];
        uint32_t *places = malloc((size_t)desc->width * desc->height * 4);
        require(seen && places, "out of memory");
        const pen_image_desc image = {
            .format = PEN_FORMAT_R32U, .pixels = seen, .row_stride = 4 * (size_t)desc->width};
        pen_largest_region(&plan, largest);
        assert_true(32ull * plan.plane_count * largest[0] * largest[1] < input.device.memory_bytes);
        for (uint32_t region = 0; region < pen_region_count(&plan); region++) {
            const pen_frame_uniform frame = pen_region_frame(&plan, region);
            assert_true(frame.size[0] <= largest[0] && frame.size[1] <= largest[1]);
            for (uint32_t i = 0; i < pen_frame_pixels(&frame); i++)
                places[i] = (frame.origin[1] + i / frame.size[0]) * desc->width + frame.origin[0] +
                            i % frame.size[0];
            pen_region_deliver(&plan, region, &image, places, NULL);
        }
        for (uint32_t i = 0; i < desc->width * desc->height; i++)
            require(seen[i] == i, "pixel %u holds %u", i, seen[i]);
        free(seen);
        free(places);
    }
}

static void batches_draw_each_row_of_each_sample_once_at_any_pace(void **state) {
    (void)state;
    uint64_t seed = 2;
    pen_plan_input input = desktop(100, 90);
    input.request.desc.samples = 20;
    const pen_plan plan = plan_of(input);
    for (int trial = 0; trial < 50; trial++) {
        pen_schedule schedule;
        pen_schedule_begin(&schedule, &plan, NULL, (pen_depth){0});
        const uint32_t rows = pen_tile_rows(&schedule.frame);
        uint32_t drawn = 0, finishes = 0;
        while (!pen_schedule_is_done(&schedule, &plan)) {
            pen_schedule_next(&schedule, &plan, exp2(random_between(&seed, 0, 17)));
            const pen_batch batch = schedule.batch;
            assert_int_equal(batch.first_sample * rows + batch.band_start, drawn);
            assert_true(batch.sample_count == 1 || batch.band_height == rows);
            drawn += batch.sample_count * batch.band_height;
            finishes += batch.finishes;
            pen_schedule_accept(&schedule, &plan, &(pen_status){0});
        }
        assert_int_equal(drawn, 20 * rows);
        assert_int_equal(finishes, 1);
    }
}

/* The radiance cache learns between stacks, so they decide the picture. */
static void stacks_are_the_same_at_any_pace_and_at_rest(void **state) {
    (void)state;
    uint64_t seed = 3;
    pen_plan_input input = desktop(512, 512);
    input.device.has_many_lanes = input.at_rest = true;
    input.scene.features |= FEATURE_ENVIRONMENT;
    input.request.desc.bounces = 32;
    for (int trial = 0; trial < 50; trial++) {
        input.request.desc.flags = trial % 2 ? PEN_RENDER_INTERACTIVE : 0;
        const pen_plan plan = plan_of(input);
        assert_true(plan.stack_height >= 8 && pen_uses_cache(&plan));
        pen_schedule schedule = {.sampling.total = plan.sample_count};
        uint32_t drawn = 0;
        while (schedule.sampling.done < schedule.sampling.total) {
            const pen_sampling so_far = schedule.sampling;
            pen_schedule_begin(&schedule, &plan, &so_far, (pen_depth){0});
            while (!pen_schedule_is_done(&schedule, &plan)) {
                pen_schedule_next(&schedule, &plan, exp2(random_between(&seed, 14, 26)));
                const pen_batch batch = schedule.batch;
                const uint32_t end = batch.first_sample + batch.sample_count;
                assert_true(end > 1 && (end % plan.stack_height == 0 || !(end & (end - 1))));
                assert_true(batch.band_height == 64 || !batch.sample_count ||
                            end == pen_stack_end(&plan, batch.first_sample));
                drawn += batch.sample_count * batch.band_height;
                pen_schedule_accept(&schedule, &plan,
                                    &(pen_status){.urgent_tiles = {[1] = 99, [31] = 9}});
            }
        }
        assert_int_equal(drawn, 128 * 64);
    }
}

/* Every tile that is drawn stays as urgent as can be, so only the budget stops it. */
static uint32_t samples_of_urgent_tiles(uint32_t urgent, uint32_t tiles) {
    pen_adaptive adaptive = {0};
    const uint32_t counts[URGENCY_LEVELS] = {[URGENCY_LEVELS - 1] = urgent};
    uint32_t samples = FEWEST_SAMPLES;
    while (samples < PEN_MOST_SAMPLES && pen_adapt(&adaptive, tiles, samples, counts))
        samples = pen_next_report(samples);
    return samples;
}

static void the_sample_budget_holds_for_rooms_and_small_objects(void **state) {
    (void)state;
    assert_int_equal(samples_of_urgent_tiles(0, 1000), FEWEST_SAMPLES);
    assert_int_equal(samples_of_urgent_tiles(1000, 1000), 16);
    assert_int_equal(samples_of_urgent_tiles(10, 1000), 32);
}

static void a_spoiled_sample_is_drawn_again_with_more(void **state) {
    (void)state;
    pen_plan_input input = desktop(64, 64);
    input.scene.features |= FEATURE_LAYERS;
    const pen_plan plan = plan_of(input);
    pen_schedule schedule;
    pen_schedule_begin(&schedule, &plan, NULL, (pen_depth){0});
    pen_schedule_next(&schedule, &plan, 1e9);
    pen_status status = {.problems = PROBLEM_ROUNDS, .rounds_needed = 5, .samples_done = 3};
    assert_ok(pen_schedule_retry(&schedule, &plan, &status));
    pen_schedule_next(&schedule, &plan, 1e9);
    assert_int_equal(schedule.batch.first_sample, 3);
    assert_int_equal(schedule.batch.sample_count, 5);
    assert_int_equal(schedule.batch.depth.rounds, 5);

    status.problems = PROBLEM_LAYERS;
    while (schedule.batch.depth.layers <= 1024)
        assert_ok(pen_schedule_retry(&schedule, &plan, &status));
    assert_fails(pen_schedule_retry(&schedule, &plan, &status), PEN_ERROR_LIMIT,
                 "1024 see-through");
}

typedef struct timing {
    double longest_ms;
    uint32_t submissions;
} timing;

/* On a device that traces so many rays a millisecond, and takes 0.2 ms to answer. Rows above
 * `first_lit_row` are empty, and the rest cost a ray for each light. */
static timing simulate(pen_pace *pace, pen_plan_input input, double rate, uint32_t first_lit_row) {
    const pen_plan plan = plan_of(input);
    pen_schedule schedule;
    pen_schedule_begin(&schedule, &plan, NULL, (pen_depth){0});
    pen_pace_begin(pace, &input, &plan);
    timing taken = {0};
    while (!pen_schedule_is_done(&schedule, &plan)) {
        pen_schedule_next(&schedule, &plan, pace->pixel_samples);
        const pen_batch *batch = &schedule.batch;
        double rays = 0;
        for (uint32_t row = batch->band_start; row < batch->band_start + batch->band_height; row++)
            rays += 1 + (row >= first_lit_row ? input.scene.lights : 0);
        const double ms =
            0.2 + rays * batch->sample_count * TILE_SIZE * schedule.frame.size[0] / rate;
        pen_pace_measure(pace, pen_batch_pixel_samples(&schedule), ms, batch->ends_samples);
        taken = (timing){fmax(taken.longest_ms, ms), taken.submissions + 1};
        pen_schedule_accept(&schedule, &plan, &(pen_status){0});
    }
    return taken;
}

static void a_heavy_scene_never_holds_the_device_for_a_second(void **state) {
    (void)state;
    pen_plan_input light = desktop(1920, 1080), heavy = light;
    heavy.request.scene.identity = 2;
    heavy.scene.lights = heavy.scene.shadowed_lights = 256;
    for (uint32_t first_lit_row = 0; first_lit_row < 135; first_lit_row += 20) {
        /* A cheap scene before it must not set its pace. */
        pen_pace pace = {0};
        light.device.is_software = heavy.device.is_software = false;
        simulate(&pace, light, 6e5, 0);
        assert_true(simulate(&pace, heavy, 6e5, first_lit_row).longest_ms < 1000);
        light.device.is_software = heavy.device.is_software = true;
        simulate(&pace, light, 2e4, 0);
        assert_true(simulate(&pace, heavy, 2e4, first_lit_row).longest_ms < 1000);
    }
}

static void a_fast_device_soon_takes_a_frame_at_once(void **state) {
    (void)state;
    pen_pace pace = {0};
    pen_plan_input input = desktop(512, 512);
    assert_int_equal(simulate(&pace, input, 5e6, 0).submissions, 1);
    input = desktop(1920, 1080);
    input.request.scene.identity = 2;
    input.request.desc.samples = 1;
    input.scene.lights = input.scene.shadowed_lights = 1000;
    assert_true(simulate(&pace, input, 1e8, 0).submissions > 1);
    assert_int_equal(simulate(&pace, input, 1e8, 0).submissions, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_zeroed_desc_has_direct_light_and_the_initialiser_traces),
        cmocka_unit_test(a_data_view_lights_nothing),
        cmocka_unit_test(visibility_suits_the_device_and_the_scene),
        cmocka_unit_test(only_a_moving_view_is_budgeted),
        cmocka_unit_test(regions_cover_each_pixel_once_within_the_memory),
        cmocka_unit_test(batches_draw_each_row_of_each_sample_once_at_any_pace),
        cmocka_unit_test(stacks_are_the_same_at_any_pace_and_at_rest),
        cmocka_unit_test(the_sample_budget_holds_for_rooms_and_small_objects),
        cmocka_unit_test(a_spoiled_sample_is_drawn_again_with_more),
        cmocka_unit_test(a_heavy_scene_never_holds_the_device_for_a_second),
        cmocka_unit_test(a_fast_device_soon_takes_a_frame_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
