/* Shadow rays start far enough from a surface not to hit it, and near enough to miss nothing. */
#include "testing.h"

enum { SIDE = 64, PIXELS = SIDE * SIDE, STRIPS = 2000 };

static pen_renderer *renderer;
static uint64_t seed = 1;

/* An orthonormal basis whose third vector is a floor's normal, and a point on that floor. */
typedef struct placing {
    double axes[3][3], origin[3];
} placing;

static placing random_placing(bool level, double distance) {
    double turn = random_between(&seed, 0, 6.28), tilt = level ? 0 : random_between(&seed, 0.2, 3);
    placing at = {{{cos(turn), sin(turn) * cos(tilt), sin(turn) * sin(tilt)},
                   {-sin(turn), cos(turn) * cos(tilt), cos(turn) * sin(tilt)},
                   {0, -sin(tilt), cos(tilt)}},
                  {0}};
    for (int i = 0; i < 3; i++)
        at.origin[i] = distance * random_between(&seed, -1, 1);
    return at;
}

static void point_at(const placing *at, double x, double y, double z, float out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] =
            (float)(at->origin[i] + x * at->axes[0][i] + y * at->axes[1][i] + z * at->axes[2][i]);
}

/* A square of `strips` long quads, placed by its instance or in its very vertices. */
static void add_floor(pen_scene *scene, const placing *at, double size, double height,
                      size_t strips, bool baked) {
    static float positions[STRIPS][6][3];
    const placing plain = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0}};
    const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (size_t strip = 0; strip < strips; strip++)
        for (int i = 0; i < 6; i++)
            point_at(baked ? at : &plain,
                     size * (((double)strip + corners[i][0]) / (double)strips - 0.5),
                     size * (corners[i][1] - 0.5), height, positions[strip][i]);
    pen_mesh_desc mesh = {.struct_size = sizeof mesh,
                          .vertex_count = 6 * (uint32_t)strips,
                          .positions = (float *)positions};
    pen_instance_desc instance = {.struct_size = sizeof instance,
                                  .transform = {[15] = baked ? 0 : 1}};
    for (int i = 0; i < 12 && !baked; i++)
        instance.transform[i / 3 * 4 + i % 3] =
            (float)(i < 9 ? at->axes[i / 3][i % 3] : at->origin[i % 3]);
    assert_ok(pen_scene_add_mesh(scene, &mesh, &instance.mesh));
    assert_ok(pen_scene_add_instances(scene, &instance, 1, NULL));
}

/* Looks down on `view` units of the floor, under a sun that rises by `slope`. Returns how many
 * pixels are dark, and destroys the scene. */
static int count_shadowed(pen_scene *scene, const placing *at, double view, double slope,
                          uint32_t visibility) {
    pen_light_desc sun = PEN_LIGHT_DESC_INIT;
    sun.type = PEN_LIGHT_DIRECTIONAL;
    pen_camera_desc camera = {.struct_size = sizeof camera,
                              .projection = PEN_PROJECTION_ORTHOGRAPHIC,
                              .height = (float)view};
    for (int i = 0; i < 3; i++) {
        sun.direction[i] = (float)(-at->axes[0][i] - slope * at->axes[2][i]);
        camera.up[i] = (float)at->axes[1][i];
    }
    point_at(at, 0, 0, view, camera.eye);
    point_at(at, 0, 0, 0, camera.target);
    assert_ok(pen_scene_add_lights(scene, &sun, 1, NULL));

    static float pixels[PIXELS][4];
    pen_render_desc desc = {.struct_size = sizeof desc,
                            .width = SIDE,
                            .height = SIDE,
                            .samples = 1,
                            .visibility = visibility};
    pen_image_desc image = {.struct_size = sizeof image,
                            .format = PEN_FORMAT_RGBA32F,
                            .width = SIDE,
                            .height = SIDE,
                            .pixels = pixels,
                            .pixels_size = sizeof pixels};
    assert_ok(pen_render(renderer, scene, &camera, &desc, &image, 1));
    pen_scene_destroy(scene);
    int dark = 0;
    for (size_t i = 0; i < PIXELS; i++)
        dark += !(pixels[i][0] > 0);
    return dark;
}

static void a_lone_floor_never_shadows_itself(void **state) {
    (void)state;
    const struct {
        double size, view, distance;
        size_t strips;
    } floors[] = {{0.001, 0.0005, 0, 1}, {1, 0.5, 0, 1},    {100000, 50000, 0, 1}, {10000, 1, 0, 1},
                  {1, 0.5, 3, 50},       {10, 5, 10000, 1}, {1, 0.5, 0, STRIPS}};
    for (size_t i = 0; i < 8 * sizeof floors / sizeof *floors; i++) {
        pen_scene *scene;
        assert_ok(pen_scene_create(&scene));
        placing at = random_placing(i % 8 < 2, floors[i / 8].distance);
        add_floor(scene, &at, floors[i / 8].size, 0, floors[i / 8].strips, i % 8 > 4);
        int dark = count_shadowed(scene, &at, floors[i / 8].view, i % 3 ? 0.02 : 2,
                                  i % 2 ? PEN_VISIBILITY_RAYS : PEN_VISIBILITY_RASTER);
        require(dark == 0, "floor %zu, case %zu: %d dark pixels", i / 8, i % 8, dark);
    }
}

/* A tile of 16 pixels a side, 2 pixels up, under a sun with a slope of 1/4: 8 x 16 of shadow show.
 */
static void a_small_thing_keeps_its_shadow_on_a_huge_floor(void **state) {
    (void)state;
    const double pixel = 0.001;
    pen_scene *scene;
    assert_ok(pen_scene_create(&scene));
    placing at = random_placing(true, 0);
    add_floor(scene, &at, 1000, 0, 1, false);
    add_floor(scene, &at, 16 * pixel, 2 * pixel, 1, false);
    assert_int_equal(count_shadowed(scene, &at, SIDE * pixel, 0.25, PEN_VISIBILITY_RAYS), 8 * 16);
}

/* One mesh is a floor and, a unit above it, a ceiling that faces down. */
static void an_inside_out_mesh_is_lit_only_when_seen_from_outside(void **state) {
    (void)state;
    const float positions[] = {-9, -9, 0, 9, -9, 0, 9, 9, 0, -9, 9, 0,
                               -9, -9, 1, 9, -9, 1, 9, 9, 1, -9, 9, 1};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6};
    const placing at = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0}};
    for (int below = 0; below < 2; below++) {
        pen_scene *scene;
        assert_ok(pen_scene_create(&scene));
        pen_mesh_desc mesh = {.struct_size = sizeof mesh,
                              .vertex_count = 8,
                              .index_count = 12,
                              .positions = positions,
                              .indices = indices};
        pen_instance_desc instance = {.struct_size = sizeof instance};
        assert_ok(pen_scene_add_mesh(scene, &mesh, &instance.mesh));
        assert_ok(pen_scene_add_instances(scene, &instance, 1, NULL));
        assert_int_equal(count_shadowed(scene, &at, below ? 0.5 : 16, 2, PEN_VISIBILITY_RAYS),
                         below ? PIXELS : 0);
    }
}

static void paint_last(pen_scene *scene, float red, uint32_t alpha_mode) {
    pen_instance_id ids[3];
    pen_scene_info info = {.struct_size = sizeof info};
    assert_ok(pen_scene_get_info(scene, &info));
    assert_ok(pen_scene_list_instances(scene, ids, 3));
    pen_instance_desc instance = {.struct_size = sizeof instance};
    assert_ok(pen_scene_get_instance(scene, ids[info.instance_count - 1], &instance));
    pen_material_desc paint = {.struct_size = sizeof paint,
                               .shading = PEN_SHADING_UNLIT,
                               .alpha_mode = alpha_mode,
                               .base_color = {red},
                               .opacity = 0.5f};
    assert_ok(pen_scene_add_material(scene, &paint, NULL, &instance.material));
    assert_ok(pen_scene_set_instance(scene, ids[info.instance_count - 1], &instance));
}

/* Two floors in one plane, of different triangles. The later, red one shows. */
static void coplanar_floors_do_not_fight(void **state) {
    (void)state;
    for (int test = 0; test < 4; test++) {
        pen_scene *scene;
        assert_ok(pen_scene_create(&scene));
        placing at = random_placing(false, 0);
        bool decal = test % 2;
        add_floor(scene, &at, 2, 0, 1, true);
        paint_last(scene, 0, PEN_ALPHA_OPAQUE);
        add_floor(scene, &at, 3, 0, 7, false);
        paint_last(scene, 1, decal ? PEN_ALPHA_BLEND : PEN_ALPHA_OPAQUE);
        assert_int_equal(count_shadowed(scene, &at, 1, 1, PEN_VISIBILITY_RAYS), 0);
    }
}

/* An exporter's six decimals leave it a hair beneath the floor, which must not shadow it. */
static void a_label_that_wins_its_plane_is_lit(void **state) {
    (void)state;
    pen_scene *scene;
    assert_ok(pen_scene_create(&scene));
    placing at = random_placing(true, 0);
    add_floor(scene, &at, 2, 0, 1, true);
    paint_last(scene, 0, PEN_ALPHA_OPAQUE);
    add_floor(scene, &at, 2, -1e-6, 1, true);
    assert_int_equal(count_shadowed(scene, &at, 1, 1, PEN_VISIBILITY_RAYS), 0);
}

static int make_renderer(void **state) {
    (void)state;
    return (int)pen_renderer_create(NULL, &renderer);
}

static int destroy_renderer(void **state) {
    (void)state;
    pen_renderer_destroy(renderer);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_floor_never_shadows_itself),
        cmocka_unit_test(coplanar_floors_do_not_fight),
        cmocka_unit_test(a_label_that_wins_its_plane_is_lit),
        cmocka_unit_test(an_inside_out_mesh_is_lit_only_when_seen_from_outside),
        cmocka_unit_test(a_small_thing_keeps_its_shadow_on_a_huge_floor),
    };
    return cmocka_run_group_tests(tests, make_renderer, destroy_renderer);
}
