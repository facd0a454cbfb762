#include "probe.h"

#include "render/passes/dispatch.h"

#include <stdio.h>

static const char kernel[] =
    "#arguments ProbeArgs\n"
    "struct ProbeArgs { values: vec4f, count: u32 }\n"
    "#include \"lib/material/bsdf_sampling.wgsl\"\n"
    "#include \"lib/frame/sequence.wgsl\"\n"
    "@bind var<storage, read_write> values: array<vec4f>;\n"
    "fn direction_at(height: f32, turns: f32) -> vec3f {\n"
    "    let turn = 2.0 * PI * turns;\n"
    "    return vec3f(sqrt(1.0 - height * height) * vec2f(cos(turn), sin(turn)), height);\n"
    "}\n"
    "fn independent_pair(index: u32) -> vec2f {\n"
    "    return vec2f(fraction_of(hash(2u * index + 1u)), fraction_of(hash(2u * index + 2u)));\n"
    "}\n"
    "fn flat_bsdf(material: u32, view: vec3f) -> Bsdf {\n"
    "    var s: Surface;\n"
    "    s.view = view;\n"
    "    s.normal = vec3f(0.0, 0.0, 1.0);\n"
    "    s.front = true;\n"
    "    s.has_normal = true;\n"
    "    s.material = material;\n"
    "    return bsdf_prepare(s, material_at(s));\n"
    "}\n"
    "@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {\n"
    "    if id.x < current.args.count { values[id.x] = probe(values[id.x], id.x); }\n"
    "}\n";

int probe_open(void **state) {
    probe *p = calloc(1, sizeof *p);
    *state = p;
    if (!p || pen_device_open_begin(&p->gpu, NULL, false) || pen_device_open_poll(&p->gpu))
        return 1;
    const pen_frame_uniform frame = {0};
    pen_device_write_uniform(&p->gpu, "frame", &frame, sizeof frame);
    pen_device_buffer(&p->gpu, "instances", 16);
    pen_device_buffer(&p->gpu, "geometry", 16);
    probe_set_materials(p, NULL, 0);
    return 0;
}

int probe_close(void **state) {
    probe *p = *state;
    pen_materials_release(&p->materials);
    pen_device_close(&p->gpu);
    free(p);
    return 0;
}

void probe_set_materials(probe *p, const pen_material_desc *descs, size_t count) {
    pen_scene *scene;
    assert_ok(pen_scene_create(&scene));
    pen_instance_desc instance = {.struct_size = sizeof instance};
    const pen_shape_desc plane = {.struct_size = sizeof plane, .size = {1, 1}};
    assert_ok(pen_scene_add_shape(scene, &plane, &instance.mesh));
    for (size_t i = 0; i < count; i++) {
        assert_ok(pen_scene_add_material(scene, &descs[i], NULL, &instance.material));
        assert_ok(pen_scene_add_instances(scene, &instance, 1, NULL));
    }
    assert_ok(pen_materials_sync(&p->materials, &p->gpu, scene));
    pen_scene_destroy(scene);
}

static char *joined(const char *first, const char *second) {
    char *text;
    require(asprintf(&text, "%s%s", first, second) > 0, "out of memory");
    return text;
}

void probe_run(probe *p, const char *text, pen_features features, vec4 parameters, vec4 *values,
               size_t count) {
    char *source = joined(kernel, text);
    const struct {
        vec4 values;
        uint32_t count;
    } args = {parameters, (uint32_t)count};
    pen_device_buffer(&p->gpu, "values", count * sizeof *values);
    pen_device_write(&p->gpu, "values", 0, values, count * sizeof *values);
    pen_device_dispatch(&p->gpu, source, features, PEN_WITH_ARGS((pen_step){0}, args),
                        (uint32_t)pen_divide_up(count, 64), 1);
    free(source);
    assert_ok(pen_device_read(&p->gpu, "values", values, count * sizeof *values));
}

enum { SIDE = 24, BINS = SIDE * SIDE };

/* Bins are of equal area: 24 heights by 24 turns. Each value gets the bin of one sample, and the
 * integral of the pdf over a 256th of one bin. */
static const char binning[] =
    "fn probe(input: vec4f, index: u32) -> vec4f {\n"
    "    let drawn = draw(independent_pair(index));\n"
    "    let place = vec2f(0.5 + 0.5 * drawn.z, fract(atan2(drawn.y, drawn.x) / (2.0 * PI)));\n"
    "    let bin = min(floor(place * 24.0), vec2f(23.0));\n"
    "    var sum = 0.0;\n"
    "    for (var i = 0u; i < 8u; i++) {\n"
    "        let at = (input.xy + stratified_pair(u32(input.z) * 8u + i, index % 576u)) / 24.0;\n"
    "        sum += pdf(direction_at(2.0 * at.x - 1.0, at.y));\n"
    "    }\n"
    "    return vec4f(bin.x * 24.0 + bin.y, sum / 8.0, 0.0, 0.0);\n"
    "}\n";

void assert_sampler_matches_pdf(probe *p, const char *text, pen_features features,
                                vec4 parameters) {
    enum { PARTS = 256, COUNT = BINS * PARTS };
    static vec4 values[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const int row = i % BINS / SIDE, part = i / BINS;
        values[i] = (vec4){(float)row, (float)(i % SIDE), (float)part, 0};
    }
    char *source = joined(text, binning);
    probe_run(p, source, features, parameters, values, COUNT);
    free(source);

    double seen[BINS] = {0}, expected[BINS] = {0};
    for (int i = 0; i < COUNT; i++) {
        seen[(int)values[i].x]++;
        expected[i % BINS] += values[i].y * 4 * M_PI;
    }
    /* Bins that expect too few for the test are pooled. */
    double statistic = 0, freedom = -1, pooled_seen = 0, pooled_expected = 0, total = 0;
    for (int i = 0; i < BINS; i++) {
        total += expected[i] / COUNT;
        if (expected[i] < 5) {
            pooled_seen += seen[i];
            pooled_expected += expected[i];
        } else {
            statistic += pow(seen[i] - expected[i], 2) / expected[i];
            freedom++;
        }
    }
    statistic += pow(pooled_seen - pooled_expected, 2) / fmax(pooled_expected, 5);
    assert_near(total, 1, 0.005);
    /* Wilson and Hilferty's normal form; 4 deviations happen by chance once in 30,000. */
    const double variance = 2 / (9 * freedom);
    const double deviations = (cbrt(statistic / freedom) - 1 + variance) / sqrt(variance);
    require(deviations < 4, "chi-square is %.0f for %.0f degrees of freedom, at (%g, %g, %g)",
            statistic, freedom, parameters.x, parameters.y, parameters.z);
}
