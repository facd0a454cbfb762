// Picks directions in proportion to a BSDF.

#include "lib/material/bsdf.wgsl"
#include "render/layout/frame.h"

// The chances of the broad lobes (diffuse and sheen), the base's highlight, the clearcoat's, and
// refraction. They are sixteenths, so that a stratified sequence gives every pixel the same number
// of each; and they favour weak lobes, since a faint mirror may hold a bright lamp.
fn lobe_chances(b: Bsdf, with_refraction: bool) -> vec4f {
    let albedos = vec4f(PI * greatest(b.diffuse + b.translucent) + greatest(b.sheen.albedo),
                        greatest(b.specular_albedo), b.coat_albedo,
                        select(0.0, greatest(b.transmitted), with_refraction));
    let weights = sqrt(max(albedos, vec4f(1e-20, 0.0, 0.0, 0.0)) * vec4f(1.0, 0.9, 0.8, 1.1));
    let counts = ceil(weights * (16.0 / dot(weights, vec4f(1.0))) - 1e-3);
    let most = max(max(counts.x, counts.y), max(counts.z, counts.w));
    let is_most = vec4f(counts == vec4f(most));
    return (counts - is_most * ((dot(counts, vec4f(1.0)) - 16.0) / dot(is_most, vec4f(1.0)))) / 16.0;
}

// How broad samples are spread: by the cosine above the surface, by the cosine below it, and evenly
// above it, which suits the sheen.
fn broad_shares(b: Bsdf) -> vec3f {
#if DIFFUSE_TRANSMISSION || SHEEN
    let weights = vec3f(greatest(b.diffuse) + 1e-20, greatest(b.translucent), greatest(b.sheen.albedo) / PI);
    return weights / (weights.x + weights.y + weights.z);
#else
    return vec3f(1.0, 0.0, 0.0);
#endif
}

fn broad_direction(b: Bsdf, random: vec2f) -> vec3f {
    let shares = broad_shares(b);
    let rest = 1.0 - random.y;
    var height = sqrt((rest - shares.y - shares.z) / shares.x);
    if rest <= shares.y {
        height = -sqrt(rest / shares.y);
    } else if rest <= shares.y + shares.z {
        height = (rest - shares.y) / shares.z;
    }
    let turn = 2.0 * PI * random.x;
    return basis_around(b.normal) * vec3f(sqrt(saturate(1.0 - height * height)) * vec2f(cos(turn), sin(turn)), height);
}

fn is_smooth(g: Ggx) -> bool {
    return g.alpha.x <= SMOOTH_ALPHA;
}

// Where a line of sight goes on through glass, or is thrown back inside it. It carries
// b.transmitted whichever microfacet it meets, so no light is lost among them.
fn refracted_direction(b: Bsdf, facet: vec3f) -> vec3f {
    let h = select(facet, b.normal, is_smooth(b.through));
    var direction = reflect(-b.view, h);
    var side = select(-1.0, 1.0, b.solid);
    let bent = refract(-b.view, h, b.eta);
    if b.solid && dot(bent, bent) > 0.0 {
        direction = bent;
        side = -1.0;
    }
    let cosine = dot(direction, b.normal);
    return normalize(direction + b.normal * (side * abs(cosine) - cosine));
}

// The medium of a ray that has crossed the surface.
fn medium_behind(s: Surface, m: Material, medium: u32) -> u32 {
    return select(medium, select(NO_HIT, s.material, s.front), m.solid);
}

struct Scattering {
    direction: vec3f,
    refracted: bool,
}

fn bsdf_sample(b: Bsdf, chances: vec4f, random: vec2f) -> Scattering {
    let ends = vec3f(chances.x, chances.x + chances.y, 1.0 - chances.w);
    let passed = vec3f(vec3f(random.x) >= ends);
    let chosen = vec4f(1.0, passed) - vec4f(passed, 0.0);
    let within = (random.x - dot(chosen.yzw, ends)) / dot(chosen, chances);
    if chosen.x > 0.0 {
        return Scattering(broad_direction(b, vec2f(within, random.y)), false);
    }
    var lobe = b.ggx;
#if CLEARCOAT
    if chosen.z > 0.0 {
        lobe = b.coat;
    }
#endif
#if TRANSMISSION
    if chosen.w > 0.0 {
        lobe = b.through;
    }
#endif
    let facet = ggx_sample_normal(lobe, b.view, vec2f(within, random.y));
#if TRANSMISSION
    if chosen.w > 0.0 {
        return Scattering(refracted_direction(b, facet), true);
    }
#endif
    return Scattering(reflect(-b.view, facet), false);
}

// Per solid angle, of the samples that are not refracted.
fn bsdf_pdf(b: Bsdf, chances: vec4f, direction: vec3f) -> f32 {
    let cosine = dot(b.normal, direction);
    let broad = vec3f(saturate(cosine), saturate(-cosine), select(0.0, 0.5, cosine > 0.0)) / PI;
    var pdf = chances.x * dot(broad, broad_shares(b)) + chances.y * ggx_pdf(b.ggx, b.view, direction);
#if CLEARCOAT
    pdf += chances.z * ggx_pdf(b.coat, b.view, direction);
#endif
    return pdf;
}
