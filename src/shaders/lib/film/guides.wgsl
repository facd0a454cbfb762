// What the denoiser knows of a pixel's surfaces.

#include "lib/film/film.wgsl"
#include "lib/material/bsdf_sampling.wgsl"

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
    let albedo = (reflected_albedo(b) + PI * b.translucent + frosted + 1e-3) * path.throughput * m.alpha;
    let weight = luminance(albedo);
    film_add(PLANE_ALBEDO, index, vec4f(albedo, m.roughness * weight));
    film_add(PLANE_NORMAL, index, vec4f(b.normal, hit.distance) * weight);
}
