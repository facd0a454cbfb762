// The materials buffer. Mirrors render/materials.c and render/albedo_table.h.

#include "geometry.wgsl"
#if TEXTURES
#include "texture.wgsl"
#endif

struct Materials {
    albedos: array<vec4f, ALBEDO_TABLE_SIZE * ALBEDO_TABLE_SIZE>,
    rows: array<vec4u>, // MATERIAL_ROWS for each material, then MAP_ROWS for each of their maps
}

@bind var<storage, read> materials: Materials;

// The rows that follow a material's header.
const ROW_BASE = 1u;         // colour, opacity
const ROW_EMISSIVE = 2u;     // radiance, alpha cutoff
const ROW_SPECULAR = 3u;     // reflectance at normal incidence, weight
const ROW_SURFACE = 4u;      // metallic, roughness or Blinn-Phong's shininess, ior, thickness
const ROW_SHEEN = 5u;        // colour, roughness
const ROW_FINISH = 6u;       // clearcoat, its roughness, anisotropy, its rotation
const ROW_VOLUME = 7u;       // absorption per unit of length, transmission
const ROW_FILM = 8u;         // iridescence, its ior, least and greatest thickness
const ROW_TRANSLUCENCY = 9u; // diffuse transmission's colour and factor

struct MaterialHeader {
    shading: u32,
    alpha_mode: u32,
    conserves_energy: bool,
    map_slots: u32, // a bit for each PEN_MAP_* that it has
    first_map: u32,
}

fn material_header(material: u32) -> MaterialHeader {
    let row = materials.rows[material * MATERIAL_ROWS];
    return MaterialHeader(row.x, row.y >> 16u, (row.y & PEN_MATERIAL_CONSERVE_ENERGY) != 0u, row.z, row.w);
}

fn material_row(material: u32, row: u32) -> vec4f {
    return bitcast<vec4f>(materials.rows[material * MATERIAL_ROWS + row]);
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

fn place_map(header: MaterialHeader, slot: u32, instance: u32, corners: vec3u) -> PlacedMap {
    let at = header.first_map + MAP_ROWS * countOneBits(header.map_slots & ((1u << slot) - 1u));
    let first = materials.rows[at];
    let u = bitcast<vec3f>(first.xyz);
    let v = bitcast<vec4f>(materials.rows[at + 1u]);
    let offset = vec2f(u.z, v.z);
    let uvs = mat2x2f(u.x, v.x, u.y, v.y) * corner_uvs(instance, corners, (first.w >> 7u) & 3u);
    return PlacedMap(first.w >> 9u, first.w & 127u, v.w, uvs + mat3x2f(offset, offset, offset));
}
