// Emissive triangles as lights, picked through a binary tree that knows their position, power and
// facing (after Conty Estevez and Kulla 2018). Scattered rays find them too, so the tree's estimates
// steer the noise alone, and a triangle that it leaves out still gives its light.

#include "lib/geometry/surface.wgsl"
#include "lib/light/kinds/triangle.wgsl"
#include "lib/light/tree.wgsl"
#include "lib/material/alpha.wgsl"
#include "lib/material/material.wgsl"

#load EmitterNode emitter_node_at lights

fn emitter_node(node: u32) -> EmitterNode {
    return emitter_node_at(light_tree.emitter_nodes_start + node * EMITTER_NODE_ROWS);
}

// About cos / d^2 for a box at `offset`; 0 only if all of it is below the horizon.
fn box_importance(to: Receiver, offset: vec3f, half_size: vec3f) -> f32 {
    let inverse_distance = inverseSqrt(max(max(dot(offset, offset), 0.5 * dot(half_size, half_size)), 1e-30));
    let height = dot(offset, to.normal) + dot(half_size, abs(to.normal));
    return select(saturate(height * inverse_distance), 1.0, to.two_sided) * inverse_distance * inverse_distance;
}

// An estimate of the irradiance from a node.
fn emitter_importance(node: EmitterNode, to: Receiver) -> f32 {
    let half_size = vec3f(bitcast<vec2f>(vec2u(node.half_size_xy << 16u, node.half_size_xy & 0xffff0000u)), node.half_size_z);
    let offset = node.center - to.position;
    let inverse_distance = inverseSqrt(max(max(dot(offset, offset), 0.5 * dot(half_size, half_size)), 1e-30));
    // max(c, 0) is (c + |c|) / 2. The mean of c follows from the mean normal, and that of |c| is taken
    // from its variance, to which both the normals' spread and the box's depth add.
    let facing = unpack4x8snorm(node.facing);
    let mean = -dot(facing.xyz, offset) * inverse_distance;
    let depth = dot(abs(facing.xyz), half_size) * inverse_distance;
    let magnitude = sqrt(mean * mean + 0.25 * max(1.0 - dot(facing.xyz, facing.xyz), 1e-3) + depth * depth / 3.0);
    let cosine = min(0.5 * ((1.0 - facing.w) * mean + (1.0 + facing.w) * magnitude), 1.0);
    return node.power * cosine * box_importance(to, offset, half_size);
}

// As descend_light_tree(), over the leaves. `seed` renews the random number once a deep descent has
// used up its digits.
#noinline
fn descend_emitter_tree(to: Receiver, random: f32, seed: u32, wanted: u32) -> PickedLight {
    var picked = PickedLight(0u, 1.0);
    var remaining = random;
    var renewed_at = 1.0;
    var children = 1u;
    var count = light_tree.emitter_count;
    while count > 1u && picked.probability > 0.0 {
        let left = emitter_node(children);
        let weights = vec2f(emitter_importance(left, to), emitter_importance(emitter_node(children + 1u), to));
        let total = weights.x + weights.y;
        let share = select(0.0, weights.x / total, total > 0.0);
        let goes_left = select(wanted < picked.index + left.count, remaining < share, wanted == NO_HIT);
        let chance = select(1.0 - share, share, goes_left);
        picked.probability *= select(0.0, chance, total > 0.0);
        remaining = min(select(remaining - share, remaining, goes_left) / max(chance, 1e-30), 0.99999994);
        if picked.probability < 1e-4 * renewed_at {
            renewed_at = picked.probability;
            remaining = fraction_of(hash(seed + children));
        }
        picked.index += select(left.count, 0u, goes_left);
        children += 2u * select(left.count, 1u, goes_left);
        count = select(count - left.count, left.count, goes_left);
    }
    return picked;
}

// What leaves a point of a triangle along a direction at this cosine, and its alpha.
#noinline
fn emitted_radiance(instance: u32, corners: vec3u, weights: vec3f, cosine: f32) -> vec4f {
    let record = material_record(instances[instance].material);
    var emitted = vec4f(record.emissive, 1.0);
    var slots = 1u << PEN_MAP_EMISSIVE;
#if MASKS || LAYERS
    if record.alpha_mode != PEN_ALPHA_OPAQUE {
        emitted.a = record.opacity * vertex_color(instance, corners, weights).a;
        slots |= 1u << PEN_MAP_BASE_COLOR;
    }
#endif
#if TEXTURES
    for (slots &= record.map_slots; slots != 0u; slots &= slots - 1u) {
        let slot = firstTrailingBit(slots);
        let texel = finest_texel(place_map(record, slot, instance, corners), weights);
        emitted *= select(vec4f(1.0, 1.0, 1.0, texel.a), vec4f(texel.rgb, 1.0), slot == PEN_MAP_EMISSIVE);
    }
#endif
#if MASKS
    if record.alpha_mode == PEN_ALPHA_MASK {
        emitted.a = f32(emitted.a * 1.000001 >= record.alpha_cutoff);
    }
#endif
#if CLEARCOAT
    emitted *= vec4f(vec3f(1.0 - record.clearcoat * clearcoat_fresnel(cosine)), 1.0);
#endif
    return emitted;
}

// A mesh that casts no shadow would not hide its own far side, so its backs are left to scattered rays.
fn is_aimed_at(instance: u32, front: bool) -> bool {
    return front || (instances[instance].flags & INSTANCE_NO_SHADOW) == 0u;
}

fn emitter_sample(to: Receiver, random: vec3f) -> LightSample {
    let picked = descend_emitter_tree(to, random.x, hash(bitcast<u32>(random.y)) ^ bitcast<u32>(random.z), NO_HIT);
    if picked.probability <= 0.0 {
        return LightSample();
    }
    let leaves = lights[light_tree.emitter_leaves_start + picked.index / 2u];
    let leaf = select(leaves.xy, leaves.zw, (picked.index & 1u) != 0u);
    let instance = leaf.x;
    let vertices = primitive_corners(instance, leaf.y);
    let at = vertices + instances[instance].vertices;
    let first = vertex_position(geometry_at(at.x));
    let world_from_mesh = instances[instance].world_from_mesh;
    let corners = mat3x3f(vec4f(first, 1.0) * world_from_mesh - to.position,
                          vec4f(vertex_position(geometry_at(at.y)) - first, 0.0) * world_from_mesh,
                          vec4f(vertex_position(geometry_at(at.z)) - first, 0.0) * world_from_mesh);
    let seen = spherical_triangle(corners);
    let place = triangle_sample(corners, seen, random.yz);
    let ray = triangle_ray(corners, seen.solid_angle, place);
    let cosine = dot(unit_or(cross(corners[1], corners[2]), ray.direction), ray.direction);
    let front = (cosine < 0.0) != ((instances[instance].flags & INSTANCE_MIRRORED) != 0u);
    let emitted = emitted_radiance(instance, vertices, corner_weights(place), abs(cosine));
    let radiance = emitted.rgb * (saturate(emitted.a) * f32(ray.pdf > 0.0 && is_aimed_at(instance, front)));
    return LightSample(ray.direction, ray.distance, radiance, ray.pdf * picked.probability, true, 0.0);
}

// With which emitter_sample() would have chosen this point of a surface.
fn emitter_pdf(to: Receiver, s: Surface, primitive: u32) -> f32 {
    let start = light_buffer_word(light_tree.emitter_map_start, s.instance);
    if start == NO_HIT || !is_aimed_at(s.instance, s.front) {
        return 0.0;
    }
    let leaf = light_buffer_word(light_tree.emitter_map_start, start + primitive);
    if leaf == NO_HIT {
        return 0.0;
    }
    let corners = mat3x3f(s.position - to.position - s.edges * s.weights.yz, s.edges[0], s.edges[1]);
    return triangle_ray(corners, spherical_triangle(corners).solid_angle, s.weights.yz).pdf *
        descend_emitter_tree(to, 0.0, 0u, leaf).probability;
}
