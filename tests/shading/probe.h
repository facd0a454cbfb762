/* Runs the shipped WGSL functions from kernels of the tests' own. */
#ifndef PROBE_H
#define PROBE_H

#include "testing.h"

#include "render/pack/environment.h"
#include "render/pack/materials.h"

#define EVERY_LOBE                                                                                 \
    (FEATURE_GGX | FEATURE_CONSERVE_ENERGY | FEATURE_CLEARCOAT | FEATURE_SHEEN |                   \
     FEATURE_TRANSMISSION | FEATURE_IRIDESCENCE | FEATURE_ANISOTROPY |                             \
     FEATURE_DIFFUSE_TRANSMISSION)

typedef struct probe {
    pen_device gpu;
    pen_materials materials;
    pen_environment environment;
} probe;

typedef struct vec4 {
    float x, y, z, w;
} vec4;

/* A cmocka group's set-up and tear-down; the state is a probe. */
int probe_open(void **state);
int probe_close(void **state);

/* Uploads these as the materials 1 to `count`. */
void probe_set_materials(probe *p, const pen_material_desc *descs, size_t count);

/* `text` defines `fn probe(input: vec4f, index: u32) -> vec4f`, which replaces each of the values.
 * It may read the floats `current.args.values`, and call `flat_bsdf(material, view)` for a surface
 * whose normal is +Z, `direction_at(height, turns)` and `independent_pair(index)`. */
void probe_run(probe *p, const char *text, pen_features features, vec4 parameters, vec4 *values,
               size_t count);

/* Fails unless samples follow their pdf, by Pearson's chi-square test. `text` defines
 * `fn draw(random: vec2f) -> vec3f` and `fn pdf(direction: vec3f) -> f32`. */
void assert_sampler_matches_pdf(probe *p, const char *text, pen_features features, vec4 parameters);

#endif
