// The GGX microfacet lobe with height-correlated Smith masking, as seen from one direction.

#include "lib/maths/maths.wgsl"
#include "render/layout/materials.h"

struct Ggx {
    axes: mat3x3f, // the direction of the first alpha, of the second, and the normal
    alpha: vec2f,
    area: f32, // the alphas' product
    nv: f32,
    view_root: f32,
}

// N.X (1 + 2 Lambda(X)), in Smith's masking function.
fn smith_root(g: Ggx, direction: vec3f, cosine: f32) -> f32 {
#if ANISOTROPY
    return max(length(vec3f((direction * g.axes).xy * g.alpha, cosine)), 1e-4);
#else
    return sqrt(g.area + (1.0 - g.area) * (cosine * cosine));
#endif
}

fn ggx_lobe(axes: mat3x3f, alpha: vec2f, view: vec3f) -> Ggx {
    var g = Ggx(axes, alpha, alpha.x * alpha.y, clamp(dot(axes[2], view), 1e-4, 1.0), 0.0);
    g.view_root = smith_root(g, view, g.nv);
    return g;
}

fn ggx_alpha(roughness: f32) -> f32 {
    return max(roughness * roughness, LEAST_ALPHA);
}

fn smith_masking(g: Ggx, nl: f32, light_root: f32) -> f32 {
    return 2.0 * (nl * g.view_root + g.nv * light_root);
}

// D(h) / divisor, for an `h` of any length. It measures h's part along the surface, because
// 1 - N.H^2 cancels to nothing in the highlight of a smooth material.
fn ggx_distribution(g: Ggx, h: vec3f, divisor: f32) -> f32 {
    let nh = dot(g.axes[2], h);
    var tilt: f32;
#if ANISOTROPY
    let along = (h * g.axes).xy;
    tilt = dot(along * along, g.alpha.yx / g.alpha);
#else
    let along = h - g.axes[2] * nh;
    tilt = dot(along, along);
#endif
    let spread = max(tilt + g.area * (nh * nh), 1e-14);
    return (g.area / PI) * square(dot(h, h)) / (spread * spread * divisor);
}

// D V N.L: the lobe without its Fresnel term.
fn ggx_reflected(g: Ggx, view: vec3f, to_light: vec3f) -> f32 {
    let nl = saturate(dot(g.axes[2], to_light));
    return nl * ggx_distribution(g, view + to_light, smith_masking(g, nl, smith_root(g, to_light, nl)));
}

// Schlick's weight of the reflectance at grazing incidence.
fn grazing_weight(cosine: f32) -> f32 {
    let c = saturate(1.0 - cosine);
    return square(c * c) * c;
}

// A microfacet normal, in proportion to its visible area (Dupuy and Benyoub 2023).
fn ggx_sample_normal(g: Ggx, view: vec3f, random: vec2f) -> vec3f {
    let stretched = vec3f((view * g.axes).xy * g.alpha, g.nv) / g.view_root;
    let height = (1.0 - random.y) * (1.0 + stretched.z);
    let radius = sqrt(saturate(1.0 - square(height - stretched.z)));
    let turn = 2.0 * PI * random.x;
    let along = radius * vec2f(cos(turn), sin(turn)) + stretched.xy;
    return normalize(g.axes * vec3f(along * g.alpha, max(height, 1e-9)));
}

// Of the view's reflection in such a normal, per solid angle.
fn ggx_pdf(g: Ggx, view: vec3f, to_light: vec3f) -> f32 {
    let h = view + to_light;
    return select(0.0, ggx_distribution(g, h, 2.0 * (g.nv + g.view_root)), dot(g.axes[2], h) > 0.0);
}
