/* Calibrated cameras, and a photograph behind the scene. */
#include "fixture.h"

#include <stdio.h>

enum { WIDTH = 64, HEIGHT = 48, PIXELS = WIDTH * HEIGHT };

/* The columns of a rotation with no zero in it. */
static const double AXES[3][3] = {
    {2 / 3.0, 2 / 3.0, -1 / 3.0}, {-1 / 3.0, 2 / 3.0, 2 / 3.0}, {2 / 3.0, -1 / 3.0, 2 / 3.0}};
static const double EYE[3] = {3, -2, 5};

typedef struct lens {
    uint32_t projection;
    float k[4];
} lens;

static const lens LENSES[] = {{PEN_PROJECTION_PERSPECTIVE, {70, 55, 21.25f, 30.5f}},
                              {PEN_PROJECTION_PERSPECTIVE, {600, 610, -9, 60}},
                              {PEN_PROJECTION_ORTHOGRAPHIC, {12, 17, 40, 11.75f}}};

static pen_camera_desc camera_with(const lens *with) {
    pen_camera_desc camera = PEN_CAMERA_DESC_INIT;
    float pose[16] = {[15] = 1};
    for (int i = 0; i < 12; i++)
        pose[i / 3 * 4 + i % 3] = (float)(i < 9 ? AXES[i / 3][i % 3] : EYE[i % 3]);
    camera.projection = with->projection;
    assert_ok(pen_camera_set_intrinsics(&camera, WIDTH, HEIGHT, with->k));
    assert_ok(pen_camera_set_pose(&camera, pose));
    return camera;
}

/* The pinhole model, backwards. */
static void unproject(const lens *with, double x, double y, double depth, float point[3]) {
    const double scale = with->projection == PEN_PROJECTION_PERSPECTIVE ? depth : 1;
    const double right = (x - with->k[2]) / with->k[0] * scale,
                 down = (y - with->k[3]) / with->k[1] * scale;
    for (int i = 0; i < 3; i++)
        point[i] = (float)(EYE[i] + right * AXES[0][i] - down * AXES[1][i] - depth * AXES[2][i]);
}

/* A triangle too small to meet a ray that passes 0.01 pixel from the point. */
static void add_speck(pen_scene *scene, const lens *with, double x, double y, double depth) {
    float corners[3][3];
    unproject(with, x, y - 0.01, depth, corners[0]);
    unproject(with, x - 0.0086, y + 0.005, depth, corners[1]);
    unproject(with, x + 0.0086, y + 0.005, depth, corners[2]);
    pen_mesh_desc mesh = {.struct_size = sizeof mesh, .vertex_count = 3, .positions = *corners};
    pen_instance_desc instance = PEN_INSTANCE_DESC_INIT;
    assert_ok(pen_scene_add_mesh(scene, &mesh, &instance.mesh));
    assert_ok(pen_scene_add_instances(scene, &instance, 1, NULL));
}

static void known_points_land_within_a_hundredth_of_a_pixel(void **state) {
    (void)state;
    static const int places[][2] = {{0, 0}, {63, 0}, {0, 47}, {63, 47}, {20, 31}, {45, 9}};
    enum { POINTS = sizeof places / sizeof *places };
    for (size_t test = 0; test < 2 * sizeof LENSES / sizeof *LENSES; test++) {
        const lens *with = &LENSES[test / 2];
        pen_scene *scene;
        assert_ok(pen_scene_create(&scene));
        for (int i = 0; i < POINTS; i++)
            add_speck(scene, with, places[i][0] + 0.5, places[i][1] + 0.5, 2 + i);
        uint32_t ids[PIXELS];
        float depths[PIXELS];
        pen_image_desc images[2] = {PEN_IMAGE_DESC_INIT, PEN_IMAGE_DESC_INIT};
        for (int i = 0; i < 2; i++) {
            images[i].content = i ? PEN_CONTENT_DEPTH : PEN_CONTENT_ID;
            images[i].format = i ? PEN_FORMAT_R32F : PEN_FORMAT_R32U;
            images[i].width = WIDTH, images[i].height = HEIGHT;
            images[i].pixels = i ? (void *)depths : ids, images[i].pixels_size = sizeof ids;
        }
        const pen_camera_desc camera = camera_with(with);
        const pen_render_desc desc = {.struct_size = sizeof desc,
                                      .width = WIDTH,
                                      .height = HEIGHT,
                                      .view = PEN_VIEW_ID,
                                      .visibility =
                                          test % 2 ? PEN_VISIBILITY_RASTER : PEN_VISIBILITY_RAYS};
        assert_ok(pen_render(renderer, scene, &camera, &desc, images, 2));
        for (int i = 0; i < POINTS; i++) {
            const int pixel = places[i][1] * WIDTH + places[i][0];
            require(ids[pixel] == i + 1u, "case %zu misses point %d", test, i);
            assert_near(depths[pixel], 2 + i, 2e-3);
        }
        pen_scene_destroy(scene);
    }
}

static void the_matrices_and_the_intrinsics_agree(void **state) {
    (void)state;
    for (const lens *with = LENSES; with < LENSES + sizeof LENSES / sizeof *LENSES; with++) {
        const pen_camera_desc camera = camera_with(with);
        float matrices[2][16], point[4] = {[3] = 1}, k[4];
        assert_ok(pen_camera_get_intrinsics(&camera, WIDTH, HEIGHT, k));
        for (int i = 0; i < 4; i++)
            assert_near(k[i], with->k[i], 1e-4);
        assert_ok(
            pen_camera_get_matrices(&camera, (float)WIDTH / HEIGHT, matrices[0], matrices[1]));
        unproject(with, 50, 7, 3, point);
        for (int m = 0; m < 2; m++) {
            float next[4] = {0};
            for (int i = 0; i < 16; i++)
                next[i % 4] += matrices[m][i] * point[i / 4];
            memcpy(point, next, sizeof point);
        }
        assert_near((point[0] / point[3] + 1) * WIDTH / 2, 50, 1e-3);
        assert_near((1 - point[1] / point[3]) * HEIGHT / 2, 7, 1e-3);
    }
}

/* A member of a JSON file as it is spelt there, brackets and all. */
static void copy_member(const char *path, const char *key, char text[1024]) {
    size_t length;
    const char *spelt = pen_json_source(pen_json_get(read_json(path), key), &length);
    snprintf(text, 1024, "%.*s", (int)length, spelt);
}

static void assert_same_view(const char *first, const char *second) {
    float *a = read_npy(first, "<f4", "(48, 64)", PIXELS),
          *b = read_npy(second, "<f4", "(48, 64)", PIXELS);
    int covered = 0;
    for (int i = 0; i < PIXELS; i++) {
        assert_near(a[i], b[i], 1e-3);
        covered += a[i] > 0;
    }
    assert_true(covered > PIXELS / 20);
    free(a);
    free(b);
}

static void the_cameras_json_gives_the_same_view_back(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--orbit 50,25", ""},
        {"--eye 3,2,4 --up 0.3,1,0 --shift 0.1,-0.2 --pixel-aspect 1.25", ""},
        {"--projection orthographic", "--projection orthographic"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_runs("penumbra render stage.gltf --size 64x48 --view depth %s --depth a.npy "
                    "--camera-json a.json",
                    cases[i][0]);
        char pose[1024], again[1024], k[4][1024];
        static const char *const keys[] = {"fx", "fy", "cx", "cy"};
        for (int key = 0; key < 4; key++)
            copy_member("a.json", keys[key], k[key]);
        copy_member("a.json", "world_from_camera", pose);
        assert_runs("penumbra render stage.gltf --size 64x48 --view depth %s --intrinsics "
                    "%s,%s,%s,%s --pose '%s' --depth b.npy --camera-json b.json",
                    cases[i][1], k[0], k[1], k[2], k[3], pose);
        assert_same_view("a.npy", "b.npy");
        for (int key = 0; key < 4; key++) {
            copy_member("b.json", keys[key], again);
            assert_string_equal(again, k[key]);
        }
        copy_member("b.json", "world_from_camera", again);
        assert_string_equal(again, pose);
    }
}

static void a_scene_file_keeps_a_calibrated_camera(void **state) {
    (void)state;
    put_text("cal.json", "{\"input\": \"stage.gltf\", \"size\": [64, 48], \"view\": \"depth\","
                         "\"intrinsics\": [70, 55, 21, 30],"
                         "\"pose\": [[1, 0, 0, 0.2], [0, 1, 0, 0], [0, 0, 1, 4]]}");
    pen_stage *stage;
    assert_ok(pen_stage_create(NULL, &stage));
    assert_ok(pen_stage_add(stage, "cal.json"));
    assert_ok(pen_stage_save(stage, "saved.json"));
    assert_runs(
        "penumbra render cal.json --depth a.npy && penumbra render saved.json --depth b.npy");
    assert_same_view("a.npy", "b.npy");

    /* A flag's lens and viewpoint take the place of the file's. */
    pen_camera_desc camera = PEN_CAMERA_DESC_INIT;
    assert_ok(pen_stage_set(stage, "fov", "90"));
    assert_ok(pen_stage_set(stage, "eye", "1,2,3"));
    assert_ok(pen_stage_prepare(stage, 0, &camera, NULL));
    assert_near(camera.fov_y, M_PI_2, 1e-6);
    assert_true(camera.shift[0] == 0 && camera.eye[2] == 3);
    pen_stage_destroy(stage);
}

static void an_off_centre_lens_still_frames_all(void **state) {
    (void)state;
    assert_runs("penumbra render stage.gltf --size 64x48 --view depth --background transparent "
                "--intrinsics 90,60,20,30 -o -");
    outline seen = find_outline(last_run.out, WIDTH, HEIGHT);
    assert_true(seen.left > 0 && seen.left < 4 && seen.bottom < HEIGHT - 1);
}

static void what_is_no_camera_is_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--pose 1,0,0,0,0,1,0,0,0,0,1,0,1,2,3,1", "transposed"},
        {"--pose 2,0,0,0,0,2,0,0,0,0,2,0", "scales"},
        {"--pose 1,0,0,0,0,1,0,0,0,0,-1,0", "mirrors"},
        {"--pose 1,0,0,0,0,1,0,0,0,0,1", "expected auto|MATRIX"},
        {"--pose 1,0,0,0,0,1,0,0,0,0,1,0 --orbit 0,0", "only one"},
        {"--intrinsics 0,500,320,240", "above 0"},
        {"--intrinsics 500,500,320,240 --fov 40", "in place of fov"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_exits(2, cases[i][1], "penumbra render stage.gltf -o a.png %s", cases[i][0]);
}

/* ---- Photographs ---- */

static const uint8_t *draw_over(pen_stage *stage, uint32_t width, uint32_t height) {
    pen_image_desc image = PEN_IMAGE_DESC_INIT;
    assert_ok(pen_stage_render(stage, renderer, 0, &image, 1));
    assert_true(image.width == width && image.height == height);
    return image.pixels;
}

static uint32_t rgba_at(const uint8_t *pixels, size_t index) {
    const uint8_t *p = pixels + 4 * index;
    return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static void a_photograph_sets_the_size_and_keeps_its_bytes(void **state) {
    (void)state;
    uint32_t photo[PIXELS];
    uint64_t seed = 7;
    for (int i = 0; i < PIXELS; i++)
        photo[i] = (uint32_t)random_between(&seed, 0, 1 << 24) << 8 | 255;
    put_png("shots/photo.png", WIDTH, HEIGHT, photo);
    put_text("shots/over.json", "{\"input\": \"../stage.gltf\", \"background\": \"photo.png\","
                                "\"samples\": 1, \"exposure\": 2}");
    pen_stage *stage;
    assert_ok(pen_stage_create(NULL, &stage));
    assert_ok(pen_stage_add(stage, "shots/over.json"));
    uint8_t over[4 * PIXELS];
    memcpy(over, draw_over(stage, WIDTH, HEIGHT), sizeof over);
    assert_ok(pen_stage_save(stage, "moved.json"));
    assert_true(
        pen_json_equals(pen_json_get(read_json("moved.json"), "background"), "shots/photo.png"));

    assert_ok(pen_stage_set(stage, "size", "64x48"));
    assert_ok(pen_stage_set(stage, "background", "transparent"));
    const uint8_t *cut_out = draw_over(stage, WIDTH, HEIGHT);
    int covered = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        covered += cut_out[4 * i + 3] != 0;
        assert_int_equal(rgba_at(over, i), cut_out[4 * i + 3] ? rgba_at(cut_out, i) : photo[i]);
    }
    assert_in_range(covered, PIXELS / 10, PIXELS / 2);
    pen_stage_destroy(stage);
}

static void a_photograph_of_another_shape_is_cropped_and_filtered(void **state) {
    (void)state;
    /* Red at the sides, and between them black and white stripes of one pixel. */
    uint32_t photo[PIXELS];
    for (int i = 0; i < PIXELS; i++)
        photo[i] = i % WIDTH < 8 || i % WIDTH >= 56 ? 0xff0000ff : i % 2 ? 0xffffffff : 0xff;
    put_png("stripes.png", WIDTH, HEIGHT, photo);
    assert_runs("penumbra render floor.gltf --eye 0,1,0 --target 0,2,0 --samples 1 --size 12x12 "
                "--background stripes.png -o -");
    for (size_t i = 0; i < (size_t)12 * 12; i++)
        assert_int_equal(rgba_at((const uint8_t *)last_run.out, i),
                         0xbcbcbcff); /* half the light */
    assert_exits(1, "absent.jpg", "penumbra render floor.gltf --background absent.jpg -o a.png");
}

static void a_phones_photograph_is_turned_upright(void **state) {
    (void)state;
    /* White in the quarter where the stored picture starts, and black elsewhere. */
    uint32_t stored[16][32];
    for (int i = 0; i < 16 * 32; i++)
        stored[i / 32][i % 32] = i / 32 < 8 && i % 32 < 16 ? 0xffffffff : 0xff000000;
    const pen_image_desc image = {.struct_size = sizeof image,
                                  .width = 32,
                                  .height = 16,
                                  .pixels = stored,
                                  .pixels_size = sizeof stored};
    assert_ok(pen_image_save(&image, "plain.jpg"));
    uint8_t exif[] = "\xff\xd8\xff\xe1\0\x22"
                     "Exif\0\0"
                     "MM\0*\0\0\0\x08"
                     "\0\1"
                     "\x01\x12\0\3\0\0\0\1\0?\0\0"
                     "\0\0\0\0";
    /* Exif's values name the sides that the first row and column lie along. */
    static const char *const corners[] = {"TL", "TR", "BR", "BL", "TL", "TR", "BR", "BL"};
    pen_scene *scene;
    assert_ok(pen_scene_create(&scene));
    size_t size;
    uint8_t *plain = get_bytes("plain.jpg", &size), *file = malloc(size + sizeof exif);
    for (uint8_t orientation = 1; orientation <= 8; orientation++) {
        exif[31] = orientation;
        memcpy(file, exif, sizeof exif - 1);
        memcpy(file + sizeof exif - 1, plain + 2, size - 2);
        const pen_load_desc load = {.struct_size = sizeof load, .flags = PEN_LOAD_UPRIGHT};
        pen_texture_id id;
        pen_texture_desc seen = PEN_TEXTURE_DESC_INIT;
        assert_ok(pen_scene_load_texture_memory(scene, file, size + sizeof exif - 3, NULL, 0, &load,
                                                &id));
        assert_ok(pen_scene_get_texture(scene, id, &seen));
        assert_int_equal(seen.width, orientation > 4 ? 16 : 32);
        const char *corner = corners[orientation - 1];
        const size_t x = corner[1] == 'L' ? 0 : seen.width - 1,
                     y = corner[0] == 'T' ? 0 : seen.height - 1;
        assert_true(rgba_at(seen.pixels, y * seen.width + x) >> 24 > 240);
    }
    put_bytes("phone.jpg", file, size + sizeof exif - 3);
    assert_runs("penumbra render floor.gltf --background phone.jpg --camera-json phone.json");
    assert_true(json_number(read_json("phone.json"), "height") == 32);
    free(plain);
    free(file);
    pen_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_points_land_within_a_hundredth_of_a_pixel),
        cmocka_unit_test(the_matrices_and_the_intrinsics_agree),
        cmocka_unit_test(the_cameras_json_gives_the_same_view_back),
        cmocka_unit_test(a_scene_file_keeps_a_calibrated_camera),
        cmocka_unit_test(an_off_centre_lens_still_frames_all),
        cmocka_unit_test(what_is_no_camera_is_refused),
        cmocka_unit_test(a_photograph_sets_the_size_and_keeps_its_bytes),
        cmocka_unit_test(a_photograph_of_another_shape_is_cropped_and_filtered),
        cmocka_unit_test(a_phones_photograph_is_turned_upright),
    };
    return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}
