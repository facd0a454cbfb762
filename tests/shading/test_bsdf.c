/* The BSDF conserves energy, follows the published formulas, and is sampled as it says. */
#include "probe.h"

static const float roughnesses[] = {0, 0.05f, 0.13f, 0.25f, 0.4f, 0.55f, 0.7f, 0.85f, 1};
static const float view_heights[] = {1, 0.8f, 0.5f, 0.3f, 0.17f, 0.08f, 0.03f};
static const float view_turns[] = {0, 0.1f, 0.25f};

enum {
    ROUGHNESSES = PEN_COUNT_OF(roughnesses),
    VIEWS = PEN_COUNT_OF(view_heights) * PEN_COUNT_OF(view_turns)
};

/* What a surface shows under an even light of 1: its greatest and least channel, then the greatest
 * of the highlights alone. Each sample's weight comes from the BSDF that lights use. */
static const char furnace[] =
    "fn probe(input: vec4f, index: u32) -> vec4f {\n"
    "    let b = flat_bsdf(u32(input.x), direction_at(input.y, input.z));\n"
    "    let chances = lobe_chances(b, false);\n"
    "    var sum = Lobes();\n"
    "    for (var i = 0u; i < 4096u; i++) {\n"
    "        let direction = bsdf_sample(b, chances, stratified_pair(i, index)).direction;\n"
    "        let lobes = bsdf_scattered(b, direction);\n"
    "        let pdf = 4096.0 * max(bsdf_pdf(b, chances, direction), 1e-20);\n"
    "        sum = Lobes(sum.diffuse + lobes.diffuse / pdf,\n"
    "                    sum.specular + lobes.specular / pdf);\n"
    "    }\n"
    "    let whole = sum.diffuse + sum.specular + b.transmitted;\n"
    "    return vec4f(greatest(whole), -greatest(-whole), greatest(sum.specular), 0.0);\n"
    "}\n";

static pen_material_desc white(void) {
    return (pen_material_desc){.struct_size = sizeof(pen_material_desc),
                               .flags = PEN_MATERIAL_CONSERVE_ENERGY,
                               .base_color = {1, 1, 1},
                               .diffuse_transmission_color = {1, 1, 1},
                               .iridescence_thickness = {100, 400},
                               .opacity = 1};
}

/* At every roughness and from every side, the brightest channel lies between `least` and `most`. */
static void assert_furnace(probe *p, pen_material_desc desc, float least, float most) {
    pen_material_desc descs[ROUGHNESSES];
    vec4 values[ROUGHNESSES][VIEWS];
    for (int r = 0; r < ROUGHNESSES; r++) {
        descs[r] = desc;
        descs[r].roughness = descs[r].sheen_roughness = roughnesses[r];
        descs[r].clearcoat_roughness = roughnesses[(r + 4) % ROUGHNESSES];
        for (int v = 0; v < VIEWS; v++)
            values[r][v] = (vec4){(float)r + 1, view_heights[v / 3], view_turns[v % 3], 0};
    }
    probe_set_materials(p, descs, ROUGHNESSES);
    probe_run(p, furnace, EVERY_LOBE, (vec4){0}, values[0], (size_t)ROUGHNESSES * VIEWS);
    for (int r = 0; r < ROUGHNESSES; r++)
        for (int v = 0; v < VIEWS; v++) {
            const bool conserves = desc.flags & PEN_MATERIAL_CONSERVE_ENERGY;
            const float shown = conserves ? values[r][v].x : values[r][v].z;
            require(shown >= least && shown <= most, "%.4f at roughness %g, N.V %g, turn %g", shown,
                    roughnesses[r], view_heights[v / 3], view_turns[v % 3]);
        }
}

static void white_metal_vanishes(void **state) {
    pen_material_desc desc = white();
    desc.metallic = 1;
    assert_furnace(*state, desc, 0.98f, 1.02f);
}

static void brushed_white_metal_vanishes(void **state) {
    pen_material_desc desc = white();
    desc.metallic = 1;
    for (int step = 1; step <= 3; step++) {
        desc.anisotropy = (float)step / 3;
        assert_furnace(*state, desc, 0.98f, 1.02f);
    }
}

static void white_dielectrics_vanish(void **state) {
    pen_material_desc desc = white();
    assert_furnace(*state, desc, 0.98f, 1.02f);
    desc.ior = 2.4f;
    desc.metallic = 0.5f;
    assert_furnace(*state, desc, 0.98f, 1.02f);
    desc.flags |= PEN_MATERIAL_CUSTOM_SPECULAR;
    desc.specular_weight = 0.7f;
    memcpy(desc.specular_color, (float[]){30, 1, 0}, sizeof desc.specular_color);
    assert_furnace(*state, desc, 0.98f, 1.02f);
    desc.shading = PEN_SHADING_SPECULAR_GLOSSINESS;
    desc.specular_color[0] = 0.5f;
    assert_furnace(*state, desc, 0.98f, 1.02f);
}

static void white_glass_and_paper_vanish(void **state) {
    pen_material_desc desc = white();
    desc.transmission = 1;
    assert_furnace(*state, desc, 0.98f, 1.02f);
    desc.transmission = 0.3f;
    desc.diffuse_transmission = 0.6f;
    assert_furnace(*state, desc, 0.98f, 1.02f);
}

static void clearcoat_gains_nothing(void **state) {
    pen_material_desc desc = white();
    desc.clearcoat = 1;
    assert_furnace(*state, desc, 0.98f, 1.02f);
}

static void sheen_gains_nothing(void **state) {
    pen_material_desc desc = white();
    memcpy(desc.sheen_color, desc.base_color, sizeof desc.sheen_color);
    assert_furnace(*state, desc, 0.98f, 1.02f);
}

static void thin_film_gains_nothing(void **state) {
    pen_material_desc desc = white();
    desc.iridescence = 1;
    desc.iridescence_ior = 1.8f;
    assert_furnace(*state, desc, 0.98f, 1.02f);
    desc.metallic = 1;
    assert_furnace(*state, desc, 0, 1.02f);
}

/* At roughness 1, seen head on, single scattering keeps 1 - ln 2. */
static void plain_highlight_never_reflects_more_than_it_receives(void **state) {
    pen_material_desc desc = white();
    desc.flags = 0;
    desc.metallic = 1;
    assert_furnace(*state, desc, 0.3f, 1.001f);
    vec4 value = {ROUGHNESSES, 1, 0, 0};
    probe_run(*state, furnace, EVERY_LOBE, (vec4){0}, &value, 1);
    assert_near(value.x, 1 - log(2), 0.002);
}

/* The glTF specification's appendix B, for the red channel, in the plane of incidence. */
static double appendix_b(const pen_material_desc *desc, double view_angle, double light_angle) {
    const double nv = cos(view_angle), nl = cos(light_angle), a2 = pow(desc->roughness, 4);
    const double nh = cos((light_angle - view_angle) / 2), vh = cos((light_angle + view_angle) / 2);
    const double distribution = a2 / (M_PI * pow(nh * nh * (a2 - 1) + 1, 2));
    const double visibility =
        0.5 / (nl * sqrt(a2 + (1 - a2) * nv * nv) + nv * sqrt(a2 + (1 - a2) * nl * nl));
    const double grazing = pow(1 - vh, 5), color = desc->base_color[0];
    const double fresnel = 0.04 + 0.96 * grazing;
    const double dielectric = (1 - fresnel) * color / M_PI + fresnel * distribution * visibility;
    const double metal = (color + (1 - color) * grazing) * distribution * visibility;
    return nl * (dielectric + (metal - dielectric) * desc->metallic);
}

static const char evaluation[] =
    "fn probe(input: vec4f, index: u32) -> vec4f {\n"
    "    let b = flat_bsdf(index + 1u, vec3f(input.x, 0.0, input.y));\n"
    "    let lobes = bsdf_eval(b, vec3f(input.z, 0.0, input.w));\n"
    "    return vec4f(lobes.diffuse + lobes.specular, 0.0);\n"
    "}\n";

static void plain_ggx_is_appendix_b_even_in_sharp_highlights(void **state) {
    enum { COUNT = 256 };
    const pen_features variants[] = {FEATURE_GGX, EVERY_LOBE};
    for (size_t variant = 0; variant < PEN_COUNT_OF(variants); variant++) {
        pen_material_desc descs[COUNT];
        vec4 values[COUNT];
        double wanted[COUNT];
        uint64_t seed = 1;
        for (int i = 0; i < COUNT; i++) {
            descs[i] = (pen_material_desc)PEN_MATERIAL_DESC_INIT;
            descs[i].roughness = (float)exp(random_between(&seed, log(0.04), 0));
            descs[i].metallic = (float)random_between(&seed, 0, 1);
            const double view = random_between(&seed, 0, 1.5);
            const double off = random_between(&seed, -2, 2) * pow(descs[i].roughness, 2);
            const double light = fmin(fmax(view + off, -1.5), 1.55);
            values[i] =
                (vec4){(float)sin(view), (float)cos(view), (float)-sin(light), (float)cos(light)};
            wanted[i] = appendix_b(&descs[i], view, light);
        }
        probe_set_materials(*state, descs, COUNT);
        probe_run(*state, evaluation, variants[variant], (vec4){0}, values, COUNT);
        for (int i = 0; i < COUNT; i++)
            assert_near(values[i].x / wanted[i], 1, 2e-3);
    }
}

static pen_material_desc every_layer(float roughness) {
    pen_material_desc desc = white();
    desc.roughness = desc.sheen_roughness = roughness;
    desc.clearcoat_roughness = 0.8f * roughness;
    desc.metallic = desc.clearcoat = desc.sheen_color[1] = desc.iridescence = 0.5f;
    desc.anisotropy = desc.anisotropy_rotation = desc.diffuse_transmission = 0.6f;
    desc.transmission = 0.3f;
    return desc;
}

static void mirrors_at_grazing_angles_stay_finite(void **state) {
    vec4 values[] = {
        {0, 1, 0, 1},          {0, 1, 0, -1},         {1, 0, -1, 0}, {1, 0, 1, 0},
        {1, 1e-7f, -1, 1e-7f}, {1, 1e-4f, -1, 1e-4f}, {0, -1, 0, 1}, {0.6f, -0.8f, 0.6f, 0.8f}};
    pen_material_desc descs[PEN_COUNT_OF(values)];
    for (size_t i = 0; i < PEN_COUNT_OF(values); i++)
        descs[i] = every_layer(0);
    probe_set_materials(*state, descs, PEN_COUNT_OF(descs));
    probe_run(*state, evaluation, EVERY_LOBE, (vec4){0}, values, PEN_COUNT_OF(values));
    for (size_t i = 0; i < PEN_COUNT_OF(values); i++)
        require(isfinite(values[i].y) && values[i].y >= 0, "case %zu gives %g", i, values[i].y);
}

static void samples_follow_the_density(void **state) {
    static const char sampler[] =
        "fn tested() -> Bsdf {\n"
        "    return flat_bsdf(u32(current.args.values.x), direction_at(current.args.values.y, "
        "0.1));\n"
        "}\n"
        "fn draw(random: vec2f) -> vec3f {\n"
        "    let b = tested();\n"
        "    return bsdf_sample(b, lobe_chances(b, false), random).direction;\n"
        "}\n"
        "fn pdf(direction: vec3f) -> f32 {\n"
        "    let b = tested();\n"
        "    return bsdf_pdf(b, lobe_chances(b, false), direction);\n"
        "}\n";
    pen_material_desc descs[] = {white(), white(), every_layer(0.5f)};
    descs[0].roughness = 0.35f;
    descs[1].roughness = 0.9f;
    descs[1].metallic = 1;
    probe_set_materials(*state, descs, PEN_COUNT_OF(descs));
    assert_sampler_matches_pdf(*state, sampler, FEATURE_GGX, (vec4){1, 0.7f, 0, 0});
    assert_sampler_matches_pdf(*state, sampler, FEATURE_GGX, (vec4){2, 0.2f, 0, 0});
    assert_sampler_matches_pdf(*state, sampler, EVERY_LOBE, (vec4){3, 0.5f, 0, 0});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(white_metal_vanishes),
        cmocka_unit_test(brushed_white_metal_vanishes),
        cmocka_unit_test(white_dielectrics_vanish),
        cmocka_unit_test(white_glass_and_paper_vanish),
        cmocka_unit_test(clearcoat_gains_nothing),
        cmocka_unit_test(sheen_gains_nothing),
        cmocka_unit_test(thin_film_gains_nothing),
        cmocka_unit_test(plain_highlight_never_reflects_more_than_it_receives),
        cmocka_unit_test(plain_ggx_is_appendix_b_even_in_sharp_highlights),
        cmocka_unit_test(mirrors_at_grazing_angles_stay_finite),
        cmocka_unit_test(samples_follow_the_density),
    };
    return cmocka_run_group_tests(tests, probe_open, probe_close);
}
