// How a surface scatters light towards the viewer. From the top, glTF's lobes are clearcoat, sheen
// and a GGX interface; under that, light is scattered back, scattered through, or refracted.
// What a lobe takes from those below depends on the view alone, so it is settled once a pixel.

#include "lib/material/albedo.wgsl"
#include "lib/material/iridescence.wgsl"
#include "lib/material/material.wgsl"
#include "lib/material/sheen.wgsl"

struct Lobes {
    diffuse: vec3f,
    specular: vec3f,
}

fn lobes_in_view(lobes: Lobes) -> vec3f {
    return lobes.diffuse * f32(frame.view != PEN_VIEW_SPECULAR) + lobes.specular * f32(frame.view != PEN_VIEW_DIFFUSE);
}

// Every colour includes the dimming by the lobes above it.
struct Bsdf {
    shading: u32,
    two_sided: bool, // light from behind the normal can contribute
    normal: vec3f,
    view: vec3f,
    shininess: f32,

    ggx: Ggx,
    fresnel: Fresnel,
    specular_albedo: vec3f,
    diffuse: vec3f,     // albedo / pi
    diffuse_fade: f32,  // how much of the diffuse light Fresnel's grazing term takes
    translucent: vec3f, // the same for diffuse transmission

    coat: Ggx,
    coat_weight: f32,
    coat_albedo: f32,
    sheen: Sheen,

    transmitted: vec3f, // the share that is refracted, or trapped by total internal reflection
    through: Ggx,       // the microfacets that refract it
    solid: bool,
    eta: f32,  // the index on the viewer's side over that on the other
    glow: f32, // 1 where a light behind the surface shows as a blurred spot
}

// Smooth or mapped normals can face away from the viewer, where no microfacet model holds.
fn turned_to_view(normal: vec3f, view: vec3f) -> vec3f {
    return unit_or(normal + view * max(1e-3 - dot(normal, view), 0.0), view);
}

fn isotropic_lobe(normal: vec3f, alpha: f32, view: vec3f) -> Ggx {
    return ggx_lobe(basis_around(normal), vec2f(alpha), view);
}

fn base_lobe(m: Material, normal: vec3f, view: vec3f) -> Ggx {
    let alpha = ggx_alpha(m.roughness);
#if ANISOTROPY
    let across = unit_or(cross(normal, m.anisotropy_direction), basis_around(normal)[1]);
    return ggx_lobe(mat3x3f(cross(across, normal), across, normal),
                    vec2f(mix(alpha, 1.0, square(m.anisotropy)), alpha), view);
#else
    return isotropic_lobe(normal, alpha, view);
#endif
}

// Adds the clearcoat and the sheen, and returns the share of light that passes them.
fn add_top_lobes(b: ptr<function, Bsdf>, m: Material) -> f32 {
    var passes = 1.0;
#if CLEARCOAT
    let coat = isotropic_lobe(turned_to_view(m.clearcoat_normal, (*b).view), ggx_alpha(m.clearcoat_roughness), (*b).view);
    let reflectance = m.clearcoat * clearcoat_fresnel(coat.nv);
    let coat_albedo = albedos_at(coat.nv, coat.alpha.x).ggx;
    (*b).coat = coat;
    (*b).coat_weight = reflectance;
    (*b).coat_albedo = reflectance * coat_albedo;
    passes = 1.0 - select(reflectance, (*b).coat_albedo, m.conserves_energy);
#endif
#if SHEEN
    let alpha = max(square(m.sheen_roughness), LEAST_SHEEN_ALPHA);
    let albedo = albedos_at((*b).ggx.nv, alpha).sheen;
    // The published fit reflects more than it receives at the most grazing angles.
    let color = m.sheen_color / max(albedo, 1.0);
    (*b).sheen = Sheen(color * passes, alpha, sheen_lambda((*b).ggx.nv, alpha), color * passes * albedo);
    passes *= saturate(1.0 - greatest(color) * albedo);
#endif
    return passes;
}

fn dielectric_fresnel(m: Material, g: Ggx, inside: bool) -> Fresnel {
    var f = Fresnel(min(m.specular, vec3f(1.0)) * m.specular_weight, vec3f(m.specular_weight));
#if TRANSMISSION
    if inside {
        // Schlick's curve holds for the angle in the air. Past the critical angle the refracted
        // share carries the reflection, and roughness blurs the rise towards that angle away.
        let outer_cosine2 = 1.0 - square(m.ior) * (1.0 - g.nv * g.nv);
        let rise = grazing_weight(sqrt(saturate(outer_cosine2))) * saturate(1.0 - 10.0 * g.alpha.y);
        let reflectance = mix(f.facing, f.grazing, rise) * f32(outer_cosine2 > 0.0 || g.alpha.y > SMOOTH_ALPHA);
        f = Fresnel(reflectance, reflectance);
    }
#endif
    return f;
}

fn under_thin_film(f: Fresnel, m: Material, nv: f32) -> Fresnel {
#if IRIDESCENCE
    if m.iridescence > 0.0 && m.film_thickness.y > 0.0 {
        let reflectance = thin_film_reflectance(nv, m.film_ior, m.film_thickness.y, f.facing);
        return Fresnel(mix(f.facing, reflectance, m.iridescence), mix(f.grazing, reflectance, m.iridescence));
    }
#endif
    return f;
}

// Shares out the light that enters the dielectric. `refracted` is the same share, as a mirror-like
// ray finds it.
fn add_body(b: ptr<function, Bsdf>, s: Surface, m: Material, enters: f32, refracted: f32) {
    let scattered = enters * (1.0 - m.transmission) / PI;
    (*b).diffuse = m.base_color * (scattered * (1.0 - m.diffuse_transmission));
#if DIFFUSE_TRANSMISSION
    (*b).translucent = m.diffuse_transmission_color * (scattered * m.diffuse_transmission);
    (*b).two_sided = m.diffuse_transmission > 0.0;
#endif
#if TRANSMISSION
    // Light crosses a solid's surface twice, and its colour should be the base colour.
    (*b).transmitted = select(m.base_color, sqrt(m.base_color), m.solid) * (refracted * m.transmission);
    (*b).solid = m.solid;
    (*b).eta = select(m.ior, 1.0 / m.ior, s.front);
    // A wall with the index of air blurs nothing; in a solid, refraction itself sees to that.
    let blur = select(saturate(2.0 * (m.ior - 1.0)), f32(m.ior > 1.0), m.solid);
    (*b).through = ggx_lobe((*b).ggx.axes, max((*b).ggx.alpha * blur, vec2f(LEAST_ALPHA)), s.view);
    (*b).glow = f32(m.transmission > 0.0 && (*b).through.alpha.y > 0.01 && !(m.solid && s.front));
    (*b).two_sided = (*b).two_sided || (*b).glow > 0.0;
#endif
}

fn prepare_gltf(s: Surface, m: Material) -> Bsdf {
    var b: Bsdf;
    b.view = s.view;
    b.normal = turned_to_view(m.normal, s.view);
    b.ggx = base_lobe(m, b.normal, s.view);
    let passes = add_top_lobes(&b, m);
    let albedos = ggx_albedos(b.ggx, s.view);
    let inside = m.solid && !s.front && m.transmission > 0.0;
    var dielectric = under_thin_film(dielectric_fresnel(m, b.ggx, inside), m, b.ggx.nv);
    var metal = under_thin_film(Fresnel(m.base_color, vec3f(1.0)), m, b.ggx.nv);

    var enters = 1.0 - greatest(dielectric.facing);
    b.diffuse_fade = (greatest(dielectric.grazing) - greatest(dielectric.facing)) / max(enters, 1e-6);
#if CONSERVE_ENERGY
    if m.conserves_energy {
        dielectric = with_multiple_scattering(dielectric, albedos);
        metal = with_multiple_scattering(metal, albedos);
        enters = saturate(1.0 - greatest(fresnel_albedo(dielectric, albedos)));
        b.diffuse_fade = 0.0;
    }
#endif
    b.fresnel = Fresnel(mix(dielectric.facing, metal.facing, m.metallic) * passes,
                        mix(dielectric.grazing, metal.grazing, m.metallic) * passes);
    b.specular_albedo = fresnel_albedo(b.fresnel, albedos);
    let body = passes * (1.0 - m.metallic);
    add_body(&b, s, m, body * enters, body * saturate(1.0 - greatest(fresnel_albedo(dielectric, albedos))));
    return b;
}

#noinline
fn bsdf_prepare(s: Surface, m: Material) -> Bsdf {
    var b = prepare_gltf(s, m);
    b.shading = m.shading;
#if GGX_TEXTBOOK
    if m.shading == PEN_SHADING_GGX_TEXTBOOK {
        let seen = f32(dot(m.normal, s.view) > 0.0);
        b.diffuse = m.base_color * (1.0 - b.fresnel.facing) * (seen * (1.0 - m.metallic) / PI);
        b.fresnel = Fresnel(b.fresnel.facing * seen, b.fresnel.grazing * seen);
    }
#endif
#if BLINN_PHONG
    if m.shading == PEN_SHADING_BLINN_PHONG {
        b.normal = m.normal;
        b.shininess = m.shininess;
        let scale = select(1.0, 1.0 / PI, m.conserves_energy);
        b.diffuse = m.base_color * scale;
        b.diffuse_fade = 0.0;
        b.fresnel.facing = m.specular * scale;
        // The highlight's integral, seen head on; it is not normalised.
        b.specular_albedo = b.fresnel.facing * (8.0 * PI / (m.shininess + 2.0) * (1.0 - exp2(-0.5 * m.shininess - 1.0)));
    }
#endif
    return b;
}

fn reflected_albedo(b: Bsdf) -> vec3f {
    return PI * b.diffuse + b.specular_albedo + b.coat_albedo + b.sheen.albedo;
}

// All of bsdf_eval() but the refracted light, which rays find for themselves.
fn bsdf_scattered(b: Bsdf, to_light: vec3f) -> Lobes {
    let cosine = dot(b.normal, to_light);
    let nl = saturate(cosine);
    let h = to_light + b.view;
    let h2 = dot(h, h);
#if BLINN_PHONG
    if b.shading == PEN_SHADING_BLINN_PHONG {
        let highlight = pow(clamp(dot(b.normal, h) * inverseSqrt(max(h2, 1e-12)), 1e-30, 1.0), b.shininess);
        return Lobes(b.diffuse * nl, b.fresnel.facing * select(0.0, highlight, nl >= 1e-4 && h2 > 1e-12));
    }
#endif
    var lobes: Lobes;
#if GGX || GGX_TEXTBOOK
    let light_root = smith_root(b.ggx, to_light, nl);
    var masking = smith_masking(b.ggx, nl, light_root);
#if GGX_TEXTBOOK
    if b.shading == PEN_SHADING_GGX_TEXTBOOK {
        masking = (nl + light_root) * (b.ggx.nv + b.ggx.view_root);
    }
#endif
    let grazing = grazing_weight(0.5 * sqrt(h2));
    lobes.diffuse = b.diffuse * (nl * (1.0 - b.diffuse_fade * grazing));
    lobes.specular = (b.fresnel.facing + (b.fresnel.grazing - b.fresnel.facing) * grazing) *
        (nl * ggx_distribution(b.ggx, h, masking));
#endif
#if DIFFUSE_TRANSMISSION
    lobes.diffuse += b.translucent * saturate(-cosine);
#endif
#if SHEEN
    if greatest(b.sheen.color) > 0.0 {
        lobes.specular += sheen_reflected(b.sheen, b.ggx.nv, nl, square(dot(b.normal, h)) / max(h2, 1e-12));
    }
#endif
#if CLEARCOAT
    lobes.specular += b.coat_weight * ggx_reflected(b.coat, b.view, to_light);
#endif
    return lobes;
}

// Radiance for each unit of irradiance that arrives at right angles from `to_light`.
fn bsdf_eval(b: Bsdf, to_light: vec3f) -> Lobes {
    var lobes = bsdf_scattered(b, to_light);
#if TRANSMISSION
    lobes.specular += b.transmitted * (b.glow * ggx_reflected(b.through, b.view, reflect(to_light, b.normal)));
#endif
    return lobes;
}
