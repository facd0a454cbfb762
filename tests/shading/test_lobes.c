/* Each layer of a material, as drawn, against the formulas of its glTF extension. */
#include "bench.h"
#include "scenes.h"

enum { CASES = 12 };
static const vector normal = {0, 0, 1};

typedef struct directions {
    vector view, light;
} directions;

/* The green of a square under 1 lux: BRDF times N.L. Its tangent is +X, and its bitangent, which
 * runs up its texture, is -Y. */
static double drawn(void **state, pen_material_desc material, directions to) {
    bench *b = start(state);
    add(b, material, (placing){.size = {100, 100}});
    add_light(b->scene, sun_light(scaled(to.light, -1), 1));
    to_floats(scaled(to.view, 5), b->camera.eye);
    draw(b);
    return mean(b, 1);
}

static vector direction_at(double from_normal, double around) {
    return vec(sin(from_normal) * cos(around), sin(from_normal) * sin(around), cos(from_normal));
}

/* The light lies within about `spread` radians of the mirror direction. */
static directions near_mirror(uint64_t *seed, double spread) {
    const double tilt = random_between(seed, 0.2, 1.3), around = random_between(seed, 0, 2 * M_PI);
    const double light_tilt = fmin(tilt + random_between(seed, -spread, spread), 1.4);
    const double light_around = around + M_PI + random_between(seed, -spread, spread);
    return (directions){direction_at(tilt, around), direction_at(light_tilt, light_around)};
}

static vector half_vector(directions to) {
    return unit(plus(to.view, to.light));
}

/* D times V of KHR_materials_anisotropy, which is appendix B's when the alphas are equal. */
static double microfacets(directions to, double turn, double along, double across) {
    const vector t = vec(cos(turn), sin(turn), 0), b = cross(normal, t), h = half_vector(to);
    const double spread = pow(dot(t, h) / along, 2) + pow(dot(b, h) / across, 2) + h.z * h.z;
    const vector v = vec(along * dot(t, to.view), across * dot(b, to.view), to.view.z);
    const vector l = vec(along * dot(t, to.light), across * dot(b, to.light), to.light.z);
    return 1 / (M_PI * along * across * spread * spread) * 0.5 /
           (l.z * length(v) + v.z * length(l));
}

static double schlick(double f0, double cosine) {
    return f0 + (1 - f0) * pow(1 - cosine, 5);
}

static void anisotropy_stretches_the_highlight_along_the_turned_tangent(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < CASES; i++) {
        pen_material_desc metal = ggx(all(0.6), 1, random_between(&seed, 0.2, 0.5));
        metal.anisotropy = (float)random_between(&seed, 0.5, 1);
        metal.anisotropy_rotation = (float)random_between(&seed, 0, M_PI);
        const directions to = near_mirror(&seed, 0.5);
        const double alpha = pow(metal.roughness, 2);
        const double along = alpha + (1 - alpha) * pow(metal.anisotropy, 2);
        const double wanted = to.light.z * schlick(0.6, dot(to.view, half_vector(to))) *
                              microfacets(to, -metal.anisotropy_rotation, along, alpha);
        assert_near(drawn(state, metal, to) / wanted, 1, 2e-3);
    }
}

static void clearcoat_mixes_its_highlight_over_the_base_and_its_emission(void **state) {
    uint64_t seed = 2;
    for (int i = 0; i < CASES; i++) {
        pen_material_desc coated = lambertian(0.5f);
        coated.flags &= ~(uint32_t)PEN_MATERIAL_CONSERVE_ENERGY;
        coated.emissive[1] = 0.1f;
        const directions to = near_mirror(&seed, 0.15);
        const double base = drawn(state, coated, to);
        coated.clearcoat = (float)random_between(&seed, 0.5, 1);
        coated.clearcoat_roughness = (float)random_between(&seed, 0.15, 0.4);
        const double alpha = pow(coated.clearcoat_roughness, 2);
        const double weight = coated.clearcoat * schlick(0.04, to.view.z);
        const double coat = to.light.z * microfacets(to, 0, alpha, alpha);
        assert_near(drawn(state, coated, to) / (base + weight * (coat - base)), 1, 2e-3);
    }
}

static double charlie_fit(double x, double alpha) {
    static const double rough[] = {21.5473, 3.82987, 0.19823, -1.97760, -4.32054},
                        smooth[] = {25.3245, 3.32435, 0.16801, -1.27393, -4.85967};
    double k[5];
    for (int i = 0; i < 5; i++)
        k[i] = rough[i] + (smooth[i] - rough[i]) * pow(1 - alpha, 2);
    return k[0] / (1 + k[1] * pow(x, k[2])) + k[3] * x + k[4];
}

static double charlie_lambda(double cosine, double alpha) {
    return exp(cosine < 0.5 ? charlie_fit(cosine, alpha)
                            : 2 * charlie_fit(0.5, alpha) - charlie_fit(1 - cosine, alpha));
}

/* With its N.L. */
static double charlie(directions to, double alpha) {
    const double sine2 = 1 - pow(half_vector(to).z, 2);
    const double masking = 1 + charlie_lambda(to.view.z, alpha) + charlie_lambda(to.light.z, alpha);
    return (2 + 1 / alpha) * pow(sine2, 0.5 / alpha) / (2 * M_PI) / (4 * to.view.z * masking);
}

static double charlie_albedo(vector view, double alpha) {
    enum { STEPS = 100 };
    double total = 0;
    for (int row = 0; row < STEPS; row++)
        for (int column = 0; column < STEPS; column++) {
            const vector light = direction_at(acos((row + 0.5) / STEPS), 2 * M_PI * column / STEPS);
            total += charlie((directions){view, light}, alpha);
        }
    return total * 2 * M_PI / (STEPS * STEPS);
}

static void sheen_is_the_charlie_lobe_over_a_base_scaled_by_its_albedo(void **state) {
    uint64_t seed = 3;
    for (int i = 0; i < CASES; i++) {
        const double around = random_between(&seed, 0, 2 * M_PI);
        const directions to = {direction_at(random_between(&seed, 0.6, 1.3), around),
                               direction_at(random_between(&seed, 0.6, 1.3), around + 0.5)};
        pen_material_desc velvet = lambertian(0);
        velvet.sheen_color[1] = 0.8f;
        velvet.sheen_roughness = (float)random_between(&seed, 0.4, 1);
        const double alpha = pow(velvet.sheen_roughness, 2), lobe = 0.8 * charlie(to, alpha);
        assert_near(drawn(state, velvet, to) / lobe, 1, 2e-3);
        velvet.base_color[1] = 1;
        const double passes = (drawn(state, velvet, to) - lobe) / (to.light.z / M_PI);
        assert_near(passes, 1 - 0.8 * charlie_albedo(to.view, alpha), 5e-3);
    }
}

/* Head on, for green: a quarter-wave film reflects ((n - f^2) / (n + f^2))^2, and a half-wave film
 * as if it were absent. The channel is a band of wavelengths, so this holds only to 0.01. */
static void a_thin_film_interferes(void **state) {
    const directions to = {direction_at(0.02, 0), direction_at(0.02, M_PI)};
    const double highlight = microfacets(to, 0, 0.25, 0.25), film = 1.8;
    pen_material_desc coated = ggx(all(0), 0, 0.5);
    coated.iridescence = 1;
    coated.iridescence_ior = (float)film;
    coated.iridescence_thickness[1] = (float)(540 / (4 * film));
    assert_near(drawn(state, coated, to) / highlight,
                pow((1.5 - film * film) / (1.5 + film * film), 2), 0.01);
    coated.iridescence_thickness[1] *= 2;
    assert_near(drawn(state, coated, to) / highlight, 0.04, 0.01);
}

static void diffuse_transmission_moves_its_share_to_the_far_side(void **state) {
    pen_material_desc paper = lambertian(0.8f);
    paper.diffuse_transmission = 0.25f;
    paper.diffuse_transmission_color[1] = 0.6f;
    directions to = {direction_at(0.4, 1), direction_at(0.7, 2)};
    assert_near(drawn(state, paper, to), 0.75 * 0.8 * cos(0.7) / M_PI, 1e-4);
    to.light.z *= -1;
    assert_near(drawn(state, paper, to), 0.25 * 0.6 * cos(0.7) / M_PI, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(anisotropy_stretches_the_highlight_along_the_turned_tangent),
        cmocka_unit_test(clearcoat_mixes_its_highlight_over_the_base_and_its_emission),
        cmocka_unit_test(sheen_is_the_charlie_lobe_over_a_base_scaled_by_its_albedo),
        cmocka_unit_test(a_thin_film_interferes),
        cmocka_unit_test(diffuse_transmission_moves_its_share_to_the_far_side),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
