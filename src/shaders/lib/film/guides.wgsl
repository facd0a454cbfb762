// What the denoiser knows of a pixel's surfaces.

#include "lib/film/film.wgsl"
#include "lib/material/bsdf_sampling.wgsl"

// A mirror has no detail of its own, so path_trace.wgsl adds the guides of what it shows.
fn guides_lie_behind(path: Path, b: Bsdf) -> bool {
#if BOUNCES
    let rest = greatest(PI * (b.diffuse + b.translucent) + b.transmitted + b.sheen.albedo);
    return (path.state & PATH_SCATTERED) == 0u && b.shading != PEN_SHADING_BLINN_PHONG && is_smooth(b.ggx) &&
        rest <= 0.0 && b.coat_albedo <= 0.0 && greatest(b.specular_albedo) > 0.0;
#else
    return false;
#endif
}

fn add_guide(index: u32, albedo: vec3f, roughness: f32, normal: vec3f, distance: f32) {
    let weight = luminance(albedo);
    film_add(PLANE_ALBEDO, index, vec4f(albedo, roughness * weight));
    film_add(PLANE_NORMAL, index, vec4f(normal, distance) * weight);
}

// Rough glass stands in for whatever lies behind it, which changes from sample to sample.
fn add_guides(path: Path, hit: Hit, index: u32, m: Material, b: Bsdf, has_penumbras: bool) {
    if (path.state & PATH_SCATTERED) != 0u {
        return;
    }
    let frosted = b.transmitted * f32(!is_smooth(b.through));
#if !SAMPLED_ENVIRONMENT && !BOUNCES && !EMITTERS && !SAMPLED_LIGHTS
    // Nothing else is noisy, and the denoiser passes over pixels without guides.
    if greatest(frosted) <= 0.0 && !has_penumbras {
        return;
    }
#endif
    let albedo = (reflected_albedo(b) + PI * b.translucent + frosted) * f32(!guides_lie_behind(path, b));
    add_guide(index, (albedo + 1e-3) * path.throughput * m.alpha, m.roughness, b.normal, hit.distance);
}
