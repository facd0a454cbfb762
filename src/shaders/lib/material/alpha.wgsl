// What rays and the rasteriser need of a material to pass through it.

#include "lib/material/record.wgsl"

fn finest_texel(map: PlacedMap, weights: vec3f) -> vec4f {
    return texture_sample(map.image, map.sampling, map.uvs * weights, vec2f(0.0), vec2f(0.0));
}

#noinline
fn material_is_cut_out(instance: u32, primitive: u32, barycentrics: vec2f) -> bool {
    let record = material_record(instances[instance].material);
    let corners = primitive_corners(instance, primitive);
    let weights = corner_weights(barycentrics);
    var opacity = record.opacity * vertex_color(instance, corners, weights).a;
#if TEXTURES
    if (record.map_slots & (1u << PEN_MAP_BASE_COLOR)) != 0u {
        opacity *= finest_texel(place_map(record, PEN_MAP_BASE_COLOR, instance, corners), weights).a;
    }
#endif
    // Interpolating ones can give just under 1, which a cutoff of 1 must keep.
    return record.alpha_mode == PEN_ALPHA_MASK && opacity * 1.000001 < record.alpha_cutoff;
}

// A solid's coefficients, for a unit of length.
fn material_absorption(instance: u32) -> vec3f {
    return material_record(instances[instance].material).absorption;
}

// The share of a shadow ray that passes a face, unbent. Each face of a solid takes half of its tint.
fn material_shadow_tint(instance: u32, primitive: u32, barycentrics: vec2f) -> vec3f {
    let record = material_record(instances[instance].material);
    let corners = primitive_corners(instance, primitive);
    let weights = corner_weights(barycentrics);
    var base = vec4f(record.base_color, record.opacity) * vertex_color(instance, corners, weights);
    var metallic = record.metallic;
    var transmission = record.transmission;
#if TEXTURES
    var slots = 1u << PEN_MAP_BASE_COLOR;
    if transmission > 0.0 {
        slots |= (1u << PEN_MAP_METALLIC_ROUGHNESS) | (1u << PEN_MAP_TRANSMISSION);
    }
    for (slots &= record.map_slots; slots != 0u; slots &= slots - 1u) {
        let slot = firstTrailingBit(slots);
        let texel = finest_texel(place_map(record, slot, instance, corners), weights);
        base *= select(vec4f(1.0), texel, slot == PEN_MAP_BASE_COLOR);
        metallic *= select(1.0, texel.b, slot == PEN_MAP_METALLIC_ROUGHNESS);
        transmission *= select(1.0, texel.r, slot == PEN_MAP_TRANSMISSION);
    }
#endif
    let alpha = select(1.0, saturate(base.a), record.alpha_mode == PEN_ALPHA_BLEND);
    var tint = vec3f(0.0);
#if TRANSMISSION
    tint = select(saturate(base.rgb), sqrt(saturate(base.rgb)), record.solid != 0u);
    tint *= transmission * (1.0 - metallic) * (1.0 - min(greatest(record.specular), 1.0) * record.specular_weight);
#endif
    return mix(vec3f(1.0), tint, alpha);
}
