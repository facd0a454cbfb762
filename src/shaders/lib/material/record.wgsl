// The materials buffer.

#include "lib/geometry/geometry.wgsl"
#include "lib/material/texture.wgsl"
#include "render/layout/materials.h"

struct Materials {
    albedos: array<vec4f, ALBEDO_TABLE_SIZE * ALBEDO_TABLE_SIZE>,
    rows: array<vec4u>,
}

@bind var<storage, read> materials: Materials;
#load MaterialRecord material_record_at materials.rows
#load MapRecord map_record_at materials.rows

// Only the fields that a caller uses are read.
fn material_record(material: u32) -> MaterialRecord {
    return material_record_at(material * MATERIAL_ROWS);
}

fn vertex_color(instance: u32, corners: vec3u, weights: vec3f) -> vec4f {
#if COLORS
    return corner_attributes(instance, corners, INSTANCE_HAS_COLORS, vec4f(1.0)) * weights;
#else
    return vec4f(1.0);
#endif
}

// A material's map, laid on one primitive.
struct PlacedMap {
    image: u32,
    sampling: u32,
    strength: f32,
    uvs: mat3x2f, // of the corners, transformed
}

fn place_map(record: MaterialRecord, slot: u32, instance: u32, corners: vec3u) -> PlacedMap {
    let map = map_record_at(record.first_map + MAP_ROWS * countOneBits(record.map_slots & ((1u << slot) - 1u)));
    let u = map.u_from_uv;
    let v = map.v_from_uv;
    let offset = vec2f(u.z, v.z);
    let uvs = mat2x2f(u.x, v.x, u.y, v.y) * corner_uvs(instance, corners, (map.source >> 9u) & 3u);
    return PlacedMap(map.source >> 11u, map.source & 511u, map.strength, uvs + mat3x2f(offset, offset, offset));
}
