// Finds the lights that can reach a set of points, in their sorted order, eight at a time.

#include "lib/light/light.wgsl"
#include "render/layout/frame.h"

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

fn spot_may_reach(region: Region, index: u32) -> bool {
    let spot = light_at(index);
    return within_cone(region.low[0], region.high[0], spot.position, spot.direction, spot.shape.x) ||
        within_cone(region.low[1], region.high[1], spot.position, spot.direction, spot.shape.x);
}

fn node_bit(region: Region, first: u32, child: u32) -> u32 {
    let node = light_node_at(first + child * LIGHT_NODE_ROWS);
    return u32(within_range(region, node.low, node.high, node.range_squared)) << child;
}

fn light_bit(region: Region, group: u32, member: u32) -> u32 {
    let light = light_at(8u * group + member);
    return u32(within_range(region, light.position, light.position, light.range_squared)) << member;
}

// This and the next are written out, so that a GPU has all eight loads in flight at once.
fn nodes_in_range(region: Region, at: u32) -> u32 {
    return node_bit(region, at, 0u) | node_bit(region, at, 1u) | node_bit(region, at, 2u) | node_bit(region, at, 3u) |
        node_bit(region, at, 4u) | node_bit(region, at, 5u) | node_bit(region, at, 6u) | node_bit(region, at, 7u);
}

fn lights_in_range(region: Region, group: u32) -> u32 {
    return light_bit(region, group, 0u) | light_bit(region, group, 1u) | light_bit(region, group, 2u) |
        light_bit(region, group, 3u) | light_bit(region, group, 4u) | light_bit(region, group, 5u) |
        light_bit(region, group, 6u) | light_bit(region, group, 7u);
}

// Of the eight numbers from `base` on, a bit for each that is below `end`.
fn bits_below(end: u32, base: u32) -> u32 {
    return (1u << min(end - min(end, base), 8u)) - 1u;
}

// A walk over the groups of eight from `first` on, among the first `count` lights.
struct Walk {
    first: u32,
    count: u32,
    level: u32,
    base: u32,      // the first of the eight nodes being visited
    pending: vec2u, // a byte for each level from this one up: the nodes still to visit
}

fn start_walk(first: u32, count: u32) -> Walk {
    return Walk(first, count, light_tree.top_level, 0u, vec2u(u32(count > 0u), 0u));
}

// The next group whose bounds reach the region, or NO_HIT.
fn next_light_group(region: Region, walk: ptr<function, Walk>) -> u32 {
    var w = *walk;
    var group = NO_HIT;
    while group == NO_HIT && (w.pending.x | w.pending.y) != 0u {
        if (w.pending.x & 255u) == 0u {
            w.pending = vec2u((w.pending.x >> 8u) | (w.pending.y << 24u), w.pending.y >> 8u);
            w.level++;
            w.base = (w.base / 8u) & ~7u;
            continue;
        }
        let node = w.base + countTrailingZeros(w.pending.x);
        w.pending.x &= w.pending.x - 1u;
        if w.level == 0u {
            group = node;
        } else {
            w.level--;
            w.base = 8u * node;
            let end = ((w.count - 1u) >> (3u * w.level + 3u)) + 1u;
            let wanted = bits_below(end, w.base) & ~bits_below(w.first >> (3u * w.level), w.base);
            let children = nodes_in_range(region, node_start(w.level, w.base)) & wanted;
            w.pending = vec2u((w.pending.x << 8u) | children, (w.pending.y << 8u) | (w.pending.x >> 24u));
        }
    }
    *walk = w;
    return group;
}

// A bit for each light of the group that may reach the region.
fn light_group_mask(region: Region, group: u32, count: u32) -> u32 {
    var mask = lights_in_range(region, group) & bits_below(count, 8u * group);
    for (var rest = select(0u, mask, light_tree.spot_count > 0u); rest != 0u; rest &= rest - 1u) {
        let index = 8u * group + countTrailingZeros(rest);
        if (light_flags(index) & LIGHT_SPOT) != 0u && !spot_may_reach(region, index) {
            mask ^= 1u << (index % 8u);
        }
    }
    return mask;
}
