// What rays and the rasteriser need of a material to pass through it.

#include "material_record.wgsl"

#if TEXTURES
fn finest_texel(map: PlacedMap, weights: vec3f) -> vec4f {
    return texture_sample(map.image, map.sampling, map.uvs * weights, vec2f(0.0), vec2f(0.0));
}
#endif

fn material_is_cut_out(instance: u32, primitive: u32, barycentrics: vec2f) -> bool {
    let material = instances[instance].material;
    let header = material_header(material);
    let corners = primitive_corners(instance, primitive);
    let weights = corner_weights(barycentrics);
    var opacity = material_row(material, ROW_BASE).a * vertex_color(instance, corners, weights).a;
#if TEXTURES
    if (header.map_slots & (1u << PEN_MAP_BASE_COLOR)) != 0u {
        opacity *= finest_texel(place_map(header, PEN_MAP_BASE_COLOR, instance, corners), weights).a;
    }
#endif
    // Interpolating ones can give just under 1, which a cutoff of 1 must keep.
    return header.alpha_mode == PEN_ALPHA_MASK && opacity * 1.000001 < material_row(material, ROW_EMISSIVE).w;
}

// A solid's coefficients, for a unit of length.
fn material_absorption(instance: u32) -> vec3f {
    return material_row(instances[instance].material, ROW_VOLUME).rgb;
}

// The share of a shadow ray that passes a face, unbent. Each face of a solid takes half of its tint.
fn material_shadow_tint(instance: u32, primitive: u32, barycentrics: vec2f) -> vec3f {
    let material = instances[instance].material;
    let header = material_header(material);
    let corners = primitive_corners(instance, primitive);
    let weights = corner_weights(barycentrics);
    var base = material_row(material, ROW_BASE) * vertex_color(instance, corners, weights);
    var surface = material_row(material, ROW_SURFACE);
    var volume = material_row(material, ROW_VOLUME);
#if TEXTURES
    var slots = 1u << PEN_MAP_BASE_COLOR;
    if volume.w > 0.0 {
        slots |= (1u << PEN_MAP_METALLIC_ROUGHNESS) | (1u << PEN_MAP_TRANSMISSION);
    }
    for (slots &= header.map_slots; slots != 0u; slots &= slots - 1u) {
        let slot = firstTrailingBit(slots);
        let texel = finest_texel(place_map(header, slot, instance, corners), weights);
        base *= select(vec4f(1.0), texel, slot == PEN_MAP_BASE_COLOR);
        surface.x *= select(1.0, texel.b, slot == PEN_MAP_METALLIC_ROUGHNESS);
        volume.w *= select(1.0, texel.r, slot == PEN_MAP_TRANSMISSION);
    }
#endif
    let alpha = select(1.0, saturate(base.a), header.alpha_mode == PEN_ALPHA_BLEND);
    var tint = vec3f(0.0);
#if TRANSMISSION
    tint = select(saturate(base.rgb), sqrt(saturate(base.rgb)), surface.w > 0.0);
    let specular = material_row(material, ROW_SPECULAR);
    tint *= volume.w * (1.0 - surface.x) * (1.0 - min(greatest(specular.rgb), 1.0) * specular.w);
#endif
    return mix(vec3f(1.0), tint, alpha);
}
