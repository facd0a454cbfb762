// The environment's light on a surface, without shadows: each lobe's albedo times the mean radiance
// over it (Karis 2013).

#include "lib/light/environment.wgsl"
#include "lib/material/bsdf.wgsl"

// A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers 2014).
fn lobe_center(normal: vec3f, view: vec3f, alpha: f32) -> vec3f {
    return mix(normal, reflect(-view, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
}

fn environment_reflected(g: Ggx, view: vec3f) -> vec3f {
#if ANISOTROPY
    // A row of round lobes, at evenly likely slopes along the stretch.
    let stretch = sqrt(max(square(g.alpha.x) - square(g.alpha.y), 0.0));
    let taps = select(1.0, 12.0, stretch > 0.1 * g.alpha.y);
    let alpha = max(g.alpha.y, 1.2 * stretch / taps);
    var sum = vec4f(0.0);
    for (var i = 0.5; i < taps; i += 1.0) {
        let sine = 1.6 * i / taps - 0.8;
        let facet = normalize(g.axes[2] + g.axes[0] * (stretch * sine * inverseSqrt(1.0 - sine * sine)));
        let center = lobe_center(facet, view, alpha);
        let weight = saturate(dot(facet, view)) * saturate(4.0 * dot(center, g.axes[2])) + 1e-6;
        sum += vec4f(environment_blurred(center, alpha), 1.0) * weight;
    }
    return sum.rgb / sum.w;
#else
    return environment_blurred(lobe_center(g.axes[2], view, g.alpha.x), g.alpha.x);
#endif
}

// A narrow lobe seen head on escapes most of what shades a crevice (Lagarde and de Rousiers 2014).
fn specular_occlusion(g: Ggx, occlusion: f32) -> f32 {
    return saturate(pow(g.nv + occlusion, exp2(-16.0 * g.alpha.y - 1.0)) - 1.0 + occlusion);
}

fn environment_prefiltered(b: Bsdf, occlusion: f32) -> Lobes {
    // Fresnel's grazing term averages under 2% over a cosine lobe, so diffuse_fade is left out.
    var lobes = Lobes(b.diffuse * environment_diffuse(b.normal), b.specular_albedo * environment_reflected(b.ggx, b.view));
#if DIFFUSE_TRANSMISSION
    lobes.diffuse += b.translucent * environment_diffuse(-b.normal);
#endif
#if SHEEN
    // Fibres catch light from near the horizon, on the viewer's side.
    lobes.specular += b.sheen.albedo * environment_diffuse(b.view + b.normal * (0.5 - 0.5 * b.ggx.nv));
#endif
#if CLEARCOAT
    lobes.specular += b.coat_albedo * environment_blurred(lobe_center(b.coat.axes[2], b.view, b.coat.alpha.x), b.coat.alpha.x);
#endif
    lobes.diffuse *= PI * occlusion;
#if TEXTURES
    lobes.specular *= select(1.0, specular_occlusion(b.ggx, occlusion), occlusion < 1.0);
#endif
    return lobes;
}
