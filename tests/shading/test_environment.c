/* The environment's mapping, filters and sampler. */
#include "probe.h"

enum { WIDTH = 256, HEIGHT = 128 };

static const char lookups[] =
    "#include \"lib/light/environment.wgsl\"\n"
    "fn probe(input: vec4f, index: u32) -> vec4f {\n"
    "    return vec4f(environment_radiance(input.xyz).g, environment_diffuse(input.xyz).g,\n"
    "                 environment_blurred(input.xyz, input.w).g, 0.0);\n"
    "}\n";

typedef double (*radiance_fn)(double x, double y, double z);

/* A new scene each time, as a batch has. NULL gives the studio. */
static void light_with(probe *p, radiance_fn radiance, float intensity, float rotation) {
    static float pixels[HEIGHT][WIDTH][4];
    pen_scene *scene;
    assert_ok(pen_scene_create(&scene));
    pen_environment_desc desc = {.struct_size = sizeof desc,
                                 .source = PEN_ENVIRONMENT_STUDIO,
                                 .intensity = intensity,
                                 .rotation = rotation};
    if (radiance) {
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                const double polar = M_PI * (y + 0.5) / HEIGHT;
                const double turn = 2 * M_PI * ((x + 0.5) / WIDTH - 0.5);
                pixels[y][x][1] =
                    (float)radiance(sin(polar) * cos(turn), cos(polar), sin(polar) * sin(turn));
            }
        const pen_texture_desc texture = {.struct_size = sizeof texture,
                                          .format = PEN_FORMAT_RGBA32F,
                                          .width = WIDTH,
                                          .height = HEIGHT,
                                          .pixels = pixels};
        desc.source = PEN_ENVIRONMENT_TEXTURE;
        assert_ok(pen_scene_add_texture(scene, &texture, &desc.texture));
    }
    assert_ok(pen_scene_set_environment(scene, &desc));
    assert_ok(pen_environment_sync(&p->environment, &p->gpu, scene, true));
    pen_scene_destroy(scene);
}

enum { DIRECTIONS = 70 };

/* The six axes, which lie on the seam and the poles, then random directions. */
static void look_around(probe *p, float alpha, vec4 *directions, vec4 *seen) {
    uint64_t seed = 3;
    for (int i = 0; i < DIRECTIONS; i++) {
        double d[3];
        for (int c = 0; c < 3; c++)
            d[c] = i < 6 ? (c == i % 3) * (i < 3 ? 1 : -1) : random_between(&seed, -1, 1);
        const double length = sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
        seen[i] = directions[i] =
            (vec4){(float)(d[0] / length), (float)(d[1] / length), (float)(d[2] / length), alpha};
    }
    probe_run(p, lookups, 0, (vec4){0}, seen, DIRECTIONS);
}

static double slope(double x, double y, double z) {
    return 1 + 0.2 * x + 0.4 * y + 0.6 * z;
}

/* A cosine lobe keeps two thirds of a linear gradient. */
static void a_gradient_gives_its_irradiance(void **state) {
    vec4 d[DIRECTIONS], seen[DIRECTIONS];
    light_with(*state, slope, 1, 0);
    look_around(*state, 0.02f, d, seen);
    for (int i = 0; i < DIRECTIONS; i++) {
        const double radiance = slope(d[i].x, d[i].y, d[i].z);
        assert_near(seen[i].x, radiance, 0.005);
        assert_near(seen[i].y, 1 + (radiance - 1) * 2 / 3, 0.02);
        assert_near(seen[i].z, radiance, 0.02);
    }
}

static void turning_and_dimming_upload_nothing(void **state) {
    probe *p = *state;
    vec4 d[DIRECTIONS], seen[DIRECTIONS];
    light_with(p, slope, 1, 0);
    const uint64_t uploaded = p->gpu.uploaded_bytes;
    light_with(p, slope, 0.5f, (float)M_PI / 2);
    assert_int_equal(p->gpu.uploaded_bytes, uploaded);
    look_around(p, 0, d, seen);
    for (int i = 0; i < DIRECTIONS; i++)
        assert_near(seen[i].x, 0.5 * slope(-d[i].z, d[i].y, d[i].x), 0.005);
}

/* Far brighter than a half float holds. */
static double sun(double x, double y, double z) {
    (void)x;
    return 0.6 * y + 0.8 * z > 0.998 ? 1e6 : 0;
}

static void a_sun_gives_a_cosine(void **state) {
    vec4 d[DIRECTIONS], seen[DIRECTIONS];
    light_with(*state, sun, 1, 0);
    look_around(*state, 0, d, seen);
    const double head_on = 1e6 * (1 - 0.998 * 0.998);
    for (int i = 0; i < DIRECTIONS; i++)
        assert_near(seen[i].y / head_on, fmax(0.6 * d[i].y + 0.8 * d[i].z, 0), 0.04);
}

static void the_studio_lights_white_to_about_four_fifths(void **state) {
    vec4 d[DIRECTIONS], seen[DIRECTIONS];
    light_with(*state, NULL, 1, 0);
    look_around(*state, 0, d, seen);
    double sum = 0, count = 0;
    for (int i = 0; i < DIRECTIONS; i++) {
        require(seen[i].y > 0.3 && seen[i].y < 1.3, "a white surface shows %g", seen[i].y);
        sum += d[i].y > -0.3f ? seen[i].y : 0;
        count += d[i].y > -0.3f;
    }
    assert_near(sum / count, 0.8, 0.1);
}

static void samples_follow_the_density(void **state) {
    static const char sampler[] =
        "#include \"lib/light/environment_sampling.wgsl\"\n"
        "fn draw(random: vec2f) -> vec3f { return environment_sample(random).xzy; }\n"
        "fn pdf(direction: vec3f) -> f32 { return environment_pdf(direction.xzy); }\n";
    light_with(*state, NULL, 1, 0.7f);
    assert_sampler_matches_pdf(*state, sampler, 0, (vec4){0});
    light_with(*state, slope, 1, 0);
    assert_sampler_matches_pdf(*state, sampler, 0, (vec4){0});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gradient_gives_its_irradiance),
        cmocka_unit_test(turning_and_dimming_upload_nothing),
        cmocka_unit_test(a_sun_gives_a_cosine),
        cmocka_unit_test(the_studio_lights_white_to_about_four_fifths),
        cmocka_unit_test(samples_follow_the_density),
    };
    return cmocka_run_group_tests(tests, probe_open, probe_close);
}
