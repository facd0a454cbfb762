// How a surface scatters light towards the viewer.

#include "material.wgsl"

struct Lobes {
    diffuse: vec3f,
    specular: vec3f,
}

struct Bsdf {
    shading: u32,
    two_sided: bool, // light from behind the normal can contribute
    normal: vec3f,
    view: vec3f,
    nv: f32,
    alpha2: f32,
    view_root: f32,
    shininess: f32,
    diffuse: vec3f,
    f0: vec3f,
}

fn bsdf_prepare(s: Surface, m: Material) -> Bsdf {
    var b: Bsdf;
    b.shading = m.shading;
    b.normal = m.normal;
    b.view = s.view;
    b.nv = max(dot(b.normal, b.view), 1e-4);
    b.alpha2 = square(max(square(m.roughness), LEAST_ALPHA));
    b.view_root = sqrt(mix(b.nv * b.nv, 1.0, b.alpha2));
    b.shininess = m.shininess;
    b.f0 = mix(min(m.specular, vec3f(1.0)), m.base_color, m.metallic);
    b.diffuse = m.base_color * ((1.0 - m.metallic) / PI) *
        select(vec3f(1.0 - greatest(m.specular)), 1.0 - b.f0, m.shading == PEN_SHADING_GGX_TEXTBOOK);
    if m.shading == PEN_SHADING_BLINN_PHONG {
        b.diffuse = m.base_color;
        b.f0 = m.specular;
    }
    return b;
}

// Radiance for each unit of irradiance that arrives at right angles from `to_light`.
fn bsdf_eval(b: Bsdf, to_light: vec3f) -> Lobes {
    let nl = saturate(dot(b.normal, to_light));
    let h = to_light + b.view;
    let h2 = max(dot(h, h), 1e-12);
    let nh = dot(b.normal, h);
#if BLINN_PHONG
    if b.shading == PEN_SHADING_BLINN_PHONG {
        let highlight = pow(clamp(nh * inverseSqrt(h2), 1e-30, 1.0), b.shininess);
        return Lobes(b.diffuse * nl, b.f0 * select(0.0, highlight, nl >= 1e-4));
    }
#endif
    let across = h - b.normal * nh;
    let spread = max(dot(across, across) + b.alpha2 * nh * nh, 1e-14);
    let light_root = sqrt(mix(nl * nl, 1.0, b.alpha2));
    var masking = 2.0 * (nl * b.view_root + b.nv * light_root);
#if GGX_TEXTBOOK
    if b.shading == PEN_SHADING_GGX_TEXTBOOK {
        masking = (nl + light_root) * (b.nv + b.view_root);
    }
#endif
    let c = saturate(1.0 - 0.5 * sqrt(h2));
    let grazing = square(c * c) * c;
    let lobe = b.alpha2 * h2 * h2 * nl / (PI * spread * spread * masking);
    return Lobes(b.diffuse * (nl - nl * grazing), mix(b.f0, vec3f(1.0), grazing) * lobe);
}
