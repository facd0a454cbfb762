// Finds the lights that can reach a set of points, in their sorted order, eight at a time.

#include "light.wgsl"

// Two boxes, since a tile on a silhouette holds a near surface and a far one.
struct Region {
    low: mat2x3f,
    high: mat2x3f,
}

fn gap_squared(low: vec3f, high: vec3f, other_low: vec3f, other_high: vec3f) -> f32 {
    let gap = max(max(low - other_high, other_low - high), vec3f(0.0));
    return dot(gap, gap);
}

// The margin covers rounding, so that culling never changes a sum.
fn within_range(region: Region, low: vec3f, high: vec3f, range_squared: f32) -> bool {
    return min(gap_squared(region.low[0], region.high[0], low, high),
               gap_squared(region.low[1], region.high[1], low, high)) < range_squared * 1.0001;
}

// Against the sphere around a box. `edge` is 1 - cos of the cone's angle.
fn within_cone(low: vec3f, high: vec3f, apex: vec3f, axis: vec3f, edge: f32) -> bool {
    let offset = 0.5 * ((low - apex) + (high - apex));
    let outside = (1.0 - edge) * length(cross(offset, axis)) -
        sqrt(max(edge * (2.0 - edge), 0.0)) * dot(offset, axis);
    return outside <= 0.5 * distance(low, high) + 1e-3 * length(offset);
}

fn light_may_reach(region: Region, index: u32) -> bool {
    let sphere = light_word(index, 0u);
    var reaches = within_range(region, sphere.xyz, sphere.xyz, sphere.w);
    if reaches && (light_flags(index) & LIGHT_SPOT) != 0u {
        let axis = light_word(index, 2u).xyz;
        let edge = light_word(index, 3u).x;
        reaches = within_cone(region.low[0], region.high[0], sphere.xyz, axis, edge) ||
            within_cone(region.low[1], region.high[1], sphere.xyz, axis, edge);
    }
    return reaches;
}

// A place in the walk over the tree, which needs no stack.
struct Walk {
    level: u32,
    node: u32,
}

// The highest node that starts with this node of `level`.
fn walk_from(level: u32, node: u32) -> Walk {
    let rise = min(countTrailingZeros(node) / 3u, light_tree.top_level - level);
    return Walk(level + rise, node >> (3u * rise));
}

// The first group of eight, from `first` on and among the first `count` lights, whose bounds reach
// the region; or NO_HIT.
fn next_light_group(region: Region, first: u32, count: u32) -> u32 {
    var walk = walk_from(0u, first);
    while node_exists(walk.level, walk.node, count) {
        let at = node_start(walk.level, walk.node);
        let low = bitcast<vec4f>(lights[at]);
        if !within_range(region, low.xyz, bitcast<vec3f>(lights[at + 1u].xyz), low.w) {
            walk = walk_from(walk.level, walk.node + 1u);
        } else if walk.level == 0u {
            return walk.node;
        } else {
            walk = Walk(walk.level - 1u, 8u * walk.node);
        }
    }
    return NO_HIT;
}

// A bit for each light of the group that may reach the region.
fn light_group_mask(region: Region, group: u32, count: u32) -> u32 {
    var mask = 0u;
    for (var index = 8u * group; index < min(8u * group + 8u, count); index++) {
        mask |= u32(light_may_reach(region, index)) << (index % 8u);
    }
    return mask;
}
