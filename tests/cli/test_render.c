/* Stills from `penumbra render`, against what physics and geometry say. */
#include "driver.h"

enum { SIDE = 65, MIDDLE = SIDE * SIDE / 2, WIDTH = 64, HEIGHT = 48 };

/* The floor from above: the middle pixel is at the origin, and a pixel is 2/65 wide. */
static float *floor_under(const char *flags) {
    assert_runs("penumbra render floor.gltf --size 65x65 --samples 1 --env none --orbit 0,90 "
                "--ortho-height 2 %s -o floor.npy",
                flags);
    return read_npy("floor.npy", "<f4", "(65, 65, 4)", SIDE * SIDE * 4);
}

static void lights_have_physical_units(void **state) {
    (void)state;
    float *pixels = floor_under("--light 'directional direction=0,-1,1 color=1,0,0 intensity=2' "
                                "--light 'point position=0,2,0 color=0,1,0 intensity=8' "
                                "--light='spot position=0,1,0 target=0,0,0 color=0,0,1 intensity=3 "
                                "inner=20 outer=20' --exposure 3");
    assert_holds(last_run.err, "drawing on ");
    assert_near(pixels[4 * MIDDLE], 2 * M_SQRT1_2 / M_PI, 2e-3);
    assert_near(pixels[4 * MIDDLE + 1], 8.0 / 4 / M_PI, 2e-3);
    assert_near(pixels[4 * MIDDLE + 2], 3 / M_PI, 2e-3);
    /* The cone's edge is tan 20° = 0.364 away, which is 11.8 pixels. */
    assert_true(pixels[4 * (MIDDLE + 11) + 2] > 0.7);
    assert_near(pixels[4 * (MIDDLE + 12) + 2], 0, 0);
    free(pixels);

    pixels = floor_under("--quiet");
    assert_holds(last_run.err, "no light");
    assert_null(strstr(last_run.err, "drawing on "));
    assert_near(pixels[4 * MIDDLE], 0, 0);
    assert_near(pixels[4 * MIDDLE + 3], 1, 0);
    free(pixels);
}

static void illuminance_is_written_beside_the_picture(void **state) {
    (void)state;
    float *pixels = floor_under("--light 'disc position=0,2,0 radius=1 luminance=100 kelvin=3000' "
                                "--illuminance lux.npy --white-balance 3000");
    float *lux = read_npy("lux.npy", "<f4", "(65, 65)", SIDE * SIDE);
    assert_near(lux[MIDDLE], 100 * M_PI / 5, 0.1);
    assert_near(dot(from_floats(&pixels[4 * MIDDLE]), vec(0.2126, 0.7152, 0.0722)), 100.0 / 5, 0.1);
    free(pixels);
    free(lux);
    assert_exits(2, "use --view illuminance", "penumbra render floor.gltf --illuminance a.png");
}

static void bytes_follow_exposure_transfer_and_background(void **state) {
    (void)state;
    assert_runs("penumbra render floor.gltf --size 9x9 --samples 1 --env none --ambient 0.1 "
                "--eye 0,9,0 --target 0,0,0 --exposure 1 --tonemap none --transfer linear "
                "--background 0.2,0.4,1 -o -");
    assert_int_equal(last_run.out_size, 9 * 9 * 4);
    assert_memory_equal(last_run.out, "\x33\x66\xff\xff", 4);
    assert_memory_equal(last_run.out + 40 * 4, "\x33\x33\x33\xff", 4);
}

static void a_jpeg_warns_that_it_cannot_be_transparent(void **state) {
    (void)state;
    assert_exits(0, "warning: a.jpg: JPEG has no alpha",
                 "penumbra render floor.gltf --size 8x8 --background transparent -o a.jpg");
}

static outline default_view(const char *arguments) {
    assert_runs("penumbra render %s --size 64x48 --background transparent -o -", arguments);
    outline seen = find_outline(last_run.out, WIDTH, HEIGHT);
    require(seen.left > 0 && seen.top > 0 && seen.right < WIDTH - 1 && seen.bottom < HEIGHT - 1,
            "%s is cut off", arguments);
    require(seen.right - seen.left > 0.7 * WIDTH || seen.bottom - seen.top > 0.7 * HEIGHT,
            "%s is small", arguments);
    require(seen.area > WIDTH * HEIGHT / 5, "%s is seen edge-on", arguments);
    /* A white floor comes out white, but does not clip. */
    require(seen.brightness > 70 && seen.brightness < 250, "%s has brightness %g", arguments,
            seen.brightness);
    return seen;
}

static void any_model_is_framed_and_exposed(void **state) {
    (void)state;
    put_text("upright.json", "{\"models\": [{\"input\": \"floor.gltf\", \"rotation\": [90, 0, 0], "
                             "\"scale\": 0.001, \"position\": [0.01, 0, 0]}]}");
    default_view("floor.gltf");
    default_view("upright.json");
    default_view("upright.json --up 0,0,1 --projection orthographic");
    outline dim = default_view("floor.gltf --light 'point position=0,2,0 intensity=0.01'");
    outline bright = default_view("floor.gltf --light 'point position=0,2,0 intensity=10000'");
    assert_near(dim.brightness, bright.brightness, 2);
    put_text("survey.json",
             "{\"models\": [{\"input\": \"floor.gltf\", \"position\": [4e6, 0, 0]}]}");
    assert_runs("penumbra render survey.json --size 64x48 --background transparent -o -");
    outline far = find_outline(last_run.out, WIDTH, HEIGHT);
    assert_true(far.right - far.left > WIDTH / 4);
}

static void the_studio_only_fills_in_for_a_scene_with_lights(void **state) {
    (void)state;
    float *pixels = floor_under("--env studio --light 'directional direction=0,-1,0 color=0,1,0'");
    float fill = pixels[4 * MIDDLE], lit = pixels[4 * MIDDLE + 1];
    require(fill > lit / 50 && fill < lit / 3, "the fill is %g of %g", fill, lit);
    free(pixels);
}

static vector matrix_row(pen_json matrix, size_t row, double *fourth) {
    pen_json numbers = json_at(matrix, row);
    *fourth = pen_json_double(json_at(numbers, 3));
    return vec(pen_json_double(json_at(numbers, 0)), pen_json_double(json_at(numbers, 1)),
               pen_json_double(json_at(numbers, 2)));
}

static vector transform(pen_json matrix, vector point) {
    double out[3], offset;
    for (size_t row = 0; row < 3; row++) {
        out[row] = dot(matrix_row(matrix, row, &offset), point);
        out[row] += offset;
    }
    return vec(out[0], out[1], out[2]);
}

/* The point must be on the box's surface, and the normal that of a face that it touches. */
static void assert_on_box(vector point, vector normal, vector middle, vector half) {
    vector from = minus(point, middle);
    assert_near(fmax(fabs(from.x) - half.x, fmax(fabs(from.y) - half.y, fabs(from.z) - half.z)), 0,
                1e-3);
    assert_near(dot(from, normal), fabs(dot(half, normal)), 5e-3);
}

static void check_back_projection(const char *camera_flags) {
    assert_runs("penumbra render stage.gltf --size 64x48 --samples 4 %s -o a.png --depth d.npy "
                "--normals n.npy --albedo c.npy --ids i.npy --camera-json camera.json",
                camera_flags);
    float *depths = read_npy("d.npy", "<f4", "(48, 64", WIDTH * HEIGHT);
    float *normals = read_npy("n.npy", "<f4", "(48, 64, 4)", WIDTH * HEIGHT * 4);
    float *albedos = read_npy("c.npy", "<f4", "(48, 64, 4)", WIDTH * HEIGHT * 4);
    uint32_t *ids = read_npy("i.npy", "<u4", "(48, 64", WIDTH * HEIGHT);
    pen_json camera = read_json("camera.json");
    bool flat = pen_json_equals(pen_json_get(camera, "projection"), "orthographic");
    int on_cube = 0, on_slab = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        assert_int_equal(ids[i] == 0, depths[i] == 0);
        if (!ids[i])
            continue;
        double scale = flat ? 1 : depths[i];
        int column = i % WIDTH, row = i / WIDTH;
        double x = (column + 0.5 - json_number(camera, "cx")) / json_number(camera, "fx") * scale;
        double y = (row + 0.5 - json_number(camera, "cy")) / json_number(camera, "fy") * scale;
        vector point = transform(pen_json_get(camera, "world_from_camera"), vec(x, -y, -depths[i]));
        vector back = transform(pen_json_get(camera, "opencv_from_world"), point);
        assert_near(length(minus(back, vec(x, y, depths[i]))), 0, 1e-4);

        pen_json name = json_at(pen_json_get(camera, "ids"), ids[i] - 1);
        bool is_cube = pen_json_equals(name, "cube");
        assert_true(is_cube || pen_json_equals(name, "slab"));
        assert_on_box(point, from_floats(normals + 4 * i), vec(0, is_cube ? 0 : -0.6, 0),
                      is_cube ? all(0.5) : vec(1.5, 0.1, 1.5));
        assert_near(albedos[4 * i], is_cube ? 0.8 : 0.5, 2e-3);
        on_cube += is_cube, on_slab += !is_cube;
    }
    assert_true(on_cube > 100 && on_slab > 100);
    free(depths), free(normals), free(albedos), free(ids);
}

static void depth_projects_back_onto_the_mesh(void **state) {
    (void)state;
    check_back_projection("--eye 2,1.5,-3 --target 0.2,0,0 --up 0.2,1,0 --fov 50");
    check_back_projection("--projection orthographic --orbit -120,35");
    check_back_projection("--camera front");
}

static void a_blank_picture_is_turned_round_or_warned_of(void **state) {
    (void)state;
    put_text("away.json", "{\"models\": [{\"input\": \"floor.gltf\", \"rotation\": [-90, 0, 0]}]}");
    default_view("away.json --camera-json away-camera.json");
    assert_null(strstr(last_run.err, "warning"));
    pen_json eye = pen_json_get(read_json("away-camera.json"), "eye");
    assert_true(pen_json_double(json_at(eye, 2)) < 0);

    assert_exits(0, "warning: a.png: nothing is in view",
                 "penumbra render away.json --orbit 0,0 --size 8x8 -q -o a.png");
    assert_runs("penumbra render floor.gltf --eye 0,0.5,0 --view albedo --size 8x8 -q -o wall.png");
    assert_string_equal(last_run.err, "");
}

static void the_showcase_is_drawn_without_a_file(void **state) {
    (void)state;
    assert_runs("penumbra render --size 32x18 --samples 1 --showcase-lights 64 -o -");
    outline seen = find_outline(last_run.out, 32, 18);
    assert_int_equal(seen.area, 32 * 18);
    assert_true(seen.brightness > 20 && seen.brightness < 220);
}

static void flags_win_over_a_files_camera(void **state) {
    (void)state;
    assert_runs("penumbra render stage.gltf --size 8x8 --camera front --target 0.25,0,0 "
                "--ortho-height 3 --camera-json changed.json");
    pen_json camera = read_json("changed.json");
    assert_true(pen_json_equals(pen_json_get(camera, "projection"), "orthographic"));
    assert_near(pen_json_double(json_at(pen_json_get(camera, "target"), 0)), 0.25, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_win_over_a_files_camera),
        cmocka_unit_test(lights_have_physical_units),
        cmocka_unit_test(illuminance_is_written_beside_the_picture),
        cmocka_unit_test(bytes_follow_exposure_transfer_and_background),
        cmocka_unit_test(a_jpeg_warns_that_it_cannot_be_transparent),
        cmocka_unit_test(any_model_is_framed_and_exposed),
        cmocka_unit_test(the_studio_only_fills_in_for_a_scene_with_lights),
        cmocka_unit_test(depth_projects_back_onto_the_mesh),
        cmocka_unit_test(a_blank_picture_is_turned_round_or_warned_of),
        cmocka_unit_test(the_showcase_is_drawn_without_a_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
