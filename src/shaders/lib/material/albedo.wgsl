// How much light a lobe reflects in all.

#include "lib/material/ggx.wgsl"
#include "lib/material/record.wgsl"

fn albedos_at(nv: f32, alpha: f32) -> Albedos {
    let place = sqrt(saturate(vec2f(nv, alpha))) * (f32(ALBEDO_TABLE_SIZE) - 1.001);
    let blend = fract(place);
    let low = u32(place.y) * ALBEDO_TABLE_SIZE + u32(place.x);
    let high = low + ALBEDO_TABLE_SIZE;
    let value = mix(mix(materials.albedos[low], materials.albedos[low + 1u], blend.x),
                    mix(materials.albedos[high], materials.albedos[high + 1u], blend.x), blend.y);
    return Albedos(value.x, value.y, value.z, value.w);
}

fn ggx_albedos(g: Ggx, view: vec3f) -> Albedos {
    var albedos = albedos_at(g.nv, sqrt(0.5 * dot(g.alpha, g.alpha)));
#if ANISOTROPY
    // A table would need four axes, so a stretched lobe is integrated here, on a Fibonacci lattice
    // that is densest among the steep microfacets, where the light is lost.
    if g.alpha.x > 1.02 * g.alpha.y {
        const POINTS = 55.0;
        var sum = vec2f(0.0);
        for (var i = 0.5; i < POINTS; i += 1.0) {
            let h = ggx_sample_normal(g, view, vec2f(i * 34.0 / POINTS, 1.0 - square(i / POINTS)));
            let to_light = reflect(-view, h);
            let nl = saturate(dot(g.axes[2], to_light));
            sum += vec2f(1.0, grazing_weight(dot(view, h))) * (2.0 * i / POINTS) * nl /
                smith_masking(g, nl, smith_root(g, to_light, nl));
        }
        sum *= 2.0 * (g.nv + g.view_root) / POINTS;
        albedos.ggx = sum.x;
        albedos.ggx_grazing = sum.y;
    }
#endif
    return albedos;
}

// Schlick's approximation runs between these two reflectances.
struct Fresnel {
    facing: vec3f,
    grazing: vec3f,
}

fn fresnel_albedo(f: Fresnel, albedos: Albedos) -> vec3f {
    return f.facing * (albedos.ggx - albedos.ggx_grazing) + f.grazing * albedos.ggx_grazing;
}

// Scales the lobe to give back the light that leaves after several bounces among the microfacets:
// Turquin's form (2019), with Kulla and Conty's colour (2017).
fn with_multiple_scattering(f: Fresnel, albedos: Albedos) -> Fresnel {
    let mean = saturate(mix(f.facing, f.grazing, 1.0 / 21.0));
    let survives = mean * albedos.ggx_mean / (1.0 - mean * (1.0 - albedos.ggx_mean));
    let gain = 1.0 + survives * (1.0 / albedos.ggx - 1.0);
    return Fresnel(f.facing * gain, f.grazing * gain);
}
