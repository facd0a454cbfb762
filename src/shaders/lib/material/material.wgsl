// A material's values at one point of a surface, with its maps applied.

#include "lib/geometry/surface.wgsl"
#include "lib/material/ggx.wgsl"
#include "lib/material/record.wgsl"

struct Material {
    shading: u32,
    unlit: bool,
    conserves_energy: bool,
    base_color: vec3f,
    alpha: f32, // 1 unless blended
    emissive: vec3f,
    occlusion: f32,
    normal: vec3f,
    metallic: f32,
    roughness: f32, // for Blinn-Phong, that of the most similar GGX lobe
    shininess: f32,
    specular: vec3f, // the dielectric's reflectance at normal incidence, or Blinn-Phong's colour
    specular_weight: f32,
    ior: f32,
    solid: bool, // the mesh encloses a volume

    // These stay zero in a shader without their feature.
    transmission: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal: vec3f,
    sheen_color: vec3f,
    sheen_roughness: f32,
    iridescence: f32,
    film_ior: f32,
    film_thickness: vec2f, // the least, and that at this point
    anisotropy: f32,
    anisotropy_direction: vec3f,
    diffuse_transmission: f32,
    diffuse_transmission_color: vec3f,
}

// Normals and the direction of anisotropy are still in tangent space.
fn material_factors(s: Surface, record: MaterialRecord) -> Material {
    let base = vec4f(record.base_color, record.opacity) * vertex_color(s.instance, s.corners, s.weights);
    var m: Material;
    m.shading = record.shading;
    m.unlit = record.shading == PEN_SHADING_UNLIT || !s.has_normal;
    m.conserves_energy = record.conserves_energy != 0u;
    m.base_color = base.rgb;
    m.alpha = base.a;
    m.emissive = record.emissive;
    m.occlusion = 1.0;
    m.normal = vec3f(0.0, 0.0, 1.0);
    m.metallic = record.metallic;
    m.roughness = record.roughness;
    m.specular = record.specular;
    m.specular_weight = record.specular_weight;
    m.ior = record.ior;
#if BLINN_PHONG
    m.shininess = record.shininess;
#endif
#if TRANSMISSION || DIFFUSE_TRANSMISSION
    m.transmission = record.transmission;
    m.solid = record.solid != 0u;
#endif
#if CLEARCOAT
    m.clearcoat = record.clearcoat;
    m.clearcoat_roughness = record.clearcoat_roughness;
    m.clearcoat_normal = m.normal;
#endif
#if ANISOTROPY
    m.anisotropy = record.anisotropy;
    m.anisotropy_direction = vec3f(cos(record.anisotropy_rotation), sin(record.anisotropy_rotation), 0.0);
#endif
#if SHEEN
    m.sheen_color = record.sheen_color;
    m.sheen_roughness = record.sheen_roughness;
#endif
#if IRIDESCENCE
    m.iridescence = record.iridescence;
    m.film_ior = record.film_ior;
    m.film_thickness = record.film_thickness;
#endif
#if DIFFUSE_TRANSMISSION
    m.diffuse_transmission_color = record.diffuse_transmission_color;
    m.diffuse_transmission = record.diffuse_transmission;
#endif
    return m;
}

fn decode_normal(texel: vec4f, strength: f32) -> vec3f {
    return (texel.xyz * 2.0 - 1.0) * vec3f(strength, strength, 1.0);
}

fn apply_map(m: ptr<function, Material>, slot: u32, texel: vec4f, strength: f32) {
    switch slot {
        case PEN_MAP_BASE_COLOR: {
            (*m).base_color *= texel.rgb;
            (*m).alpha *= texel.a;
        }
        case PEN_MAP_METALLIC_ROUGHNESS: {
            (*m).roughness *= texel.g;
            (*m).metallic *= texel.b;
        }
        case PEN_MAP_NORMAL: { (*m).normal = decode_normal(texel, strength); }
        case PEN_MAP_OCCLUSION: { (*m).occlusion = saturate(mix(1.0, texel.r, strength)); }
        case PEN_MAP_EMISSIVE: { (*m).emissive *= texel.rgb; }
        case PEN_MAP_SPECULAR_WEIGHT: { (*m).specular_weight *= texel.a; }
        case PEN_MAP_SPECULAR_COLOR: {
            (*m).specular *= texel.rgb;
            if (*m).shading == PEN_SHADING_SPECULAR_GLOSSINESS {
                (*m).roughness = mix(1.0, (*m).roughness, texel.a);
            }
        }
        default: { apply_extension_map(m, slot, texel, strength); }
    }
}

fn apply_extension_map(m: ptr<function, Material>, slot: u32, texel: vec4f, strength: f32) {
#if CLEARCOAT
    (*m).clearcoat *= select(1.0, texel.r, slot == PEN_MAP_CLEARCOAT);
    (*m).clearcoat_roughness *= select(1.0, texel.g, slot == PEN_MAP_CLEARCOAT_ROUGHNESS);
    if slot == PEN_MAP_CLEARCOAT_NORMAL {
        (*m).clearcoat_normal = decode_normal(texel, strength);
    }
#endif
#if SHEEN
    (*m).sheen_color *= select(vec3f(1.0), texel.rgb, slot == PEN_MAP_SHEEN_COLOR);
    (*m).sheen_roughness *= select(1.0, texel.a, slot == PEN_MAP_SHEEN_ROUGHNESS);
#endif
#if TRANSMISSION
    (*m).transmission *= select(1.0, texel.r, slot == PEN_MAP_TRANSMISSION);
#endif
#if IRIDESCENCE
    (*m).iridescence *= select(1.0, texel.r, slot == PEN_MAP_IRIDESCENCE);
    if slot == PEN_MAP_IRIDESCENCE_THICKNESS {
        (*m).film_thickness.y = mix((*m).film_thickness.x, (*m).film_thickness.y, texel.g);
    }
#endif
#if ANISOTROPY
    if slot == PEN_MAP_ANISOTROPY {
        let turn = (*m).anisotropy_direction;
        let along = texel.rg * 2.0 - 1.0;
        (*m).anisotropy_direction = turn * along.x + vec3f(-turn.y, turn.x, 0.0) * along.y;
        (*m).anisotropy *= texel.b;
    }
#endif
#if DIFFUSE_TRANSMISSION
    (*m).diffuse_transmission *= select(1.0, texel.a, slot == PEN_MAP_DIFFUSE_TRANSMISSION);
    (*m).diffuse_transmission_color *= select(vec3f(1.0), texel.rgb, slot == PEN_MAP_DIFFUSE_TRANSMISSION_COLOR);
#endif
}

// World from tangent space: from the mesh's tangents, or else from how `uvs` run over the triangle.
// On a back face all three axes turn round.
fn tangent_frame(s: Surface, uvs: mat3x2f) -> mat3x3f {
    let flags = instances[s.instance].flags;
    let side = select(-1.0, 1.0, s.front);
    let first = uvs[1] - uvs[0];
    let second = uvs[2] - uvs[0];
    let orientation = sign(first.x * second.y - second.x * first.y);
    var tangent = s.edges * vec2f(second.y, -first.y) * orientation;
    let image_up = s.edges * vec2f(second.x, -first.x) * orientation;
    var handedness = dot(cross(s.normal, tangent), image_up);
    if (flags & INSTANCE_HAS_TANGENTS) != 0u {
        let given = corner_attributes(s.instance, s.corners, INSTANCE_HAS_TANGENTS, vec4f(0.0)) * s.weights;
        tangent = vec4f(given.xyz, 0.0) * instances[s.instance].world_from_mesh;
        handedness = given.w * select(side, -side, (flags & INSTANCE_MIRRORED) != 0u);
    }
    tangent = unit_or(tangent - s.normal * dot(s.normal, tangent), basis_around(s.normal)[0]) * side;
    return mat3x3f(tangent, cross(s.normal, tangent) * select(1.0, -1.0, handedness < 0.0), s.normal);
}

fn clearcoat_fresnel(cosine: f32) -> f32 {
    return mix(0.04, 1.0, grazing_weight(cosine));
}

// Reads only the maps that have a bit in `wanted`.
#noinline
fn material_with_maps(s: Surface, wanted: u32) -> Material {
    let record = material_record(s.material);
    var m = material_factors(s, record);
    var frame_uvs: mat3x2f;
#if ANISOTROPY
    frame_uvs = corner_uvs(s.instance, s.corners, 0u);
#endif
#if TEXTURES
    const DIRECTED = (1u << PEN_MAP_NORMAL) | (1u << PEN_MAP_CLEARCOAT_NORMAL) | (1u << PEN_MAP_ANISOTROPY);
    let frame_slot = firstTrailingBit(record.map_slots & DIRECTED);
    for (var slots = record.map_slots & wanted; slots != 0u; slots &= slots - 1u) {
        let slot = firstTrailingBit(slots);
        let map = place_map(record, slot, s.instance, s.corners);
        let texel = texture_sample(map.image, map.sampling, map.uvs * s.weights,
                                   map.uvs * s.weights_dx, map.uvs * s.weights_dy);
        apply_map(&m, slot, texel, map.strength);
        if slot == frame_slot {
            frame_uvs = map.uvs;
        }
    }
#endif
    m.alpha = select(1.0, saturate(m.alpha), record.alpha_mode == PEN_ALPHA_BLEND);
#if NORMAL_MAPS || ANISOTROPY
    let world_from_tangent = tangent_frame(s, frame_uvs);
    m.normal = unit_or(world_from_tangent * m.normal, s.normal);
    m.clearcoat_normal = unit_or(world_from_tangent * m.clearcoat_normal, s.normal);
    m.anisotropy_direction = world_from_tangent * m.anisotropy_direction;
#else
    m.normal = s.normal;
    m.clearcoat_normal = s.normal;
#endif
#if CLEARCOAT
    m.emissive *= 1.0 - m.clearcoat * clearcoat_fresnel(abs(dot(m.clearcoat_normal, s.view)));
#endif
    return m;
}

fn material_at(s: Surface) -> Material {
    return material_with_maps(s, 0xffffffffu);
}
