// Where things lie in the "lights" buffer; render/layout/lights.h describes it.

#include "lib/maths/maths.wgsl"
#include "render/layout/lights.h"

@bind var<uniform> light_tree: LightTree;

fn node_start(level: u32, node: u32) -> u32 {
    return light_tree.level_starts[level / 4u][level % 4u] + node * LIGHT_NODE_ROWS;
}

fn packed_heading(mean: vec3f) -> u32 {
    return pack4x8snorm(vec4f(unit_or(mean, vec3f(0.0)), sqrt(saturate(1.0 - length(mean)))));
}

// A unit vector or zero, and how much shorter the mean is.
fn node_heading(node: LightNode) -> vec4f {
    let heading = unpack4x8snorm(node.heading);
    return vec4f(heading.xyz * inverseSqrt(max(dot(heading.xyz, heading.xyz), 0.5)), heading.w * heading.w);
}

// Whether a node holds any of the first `count` lights.
fn node_exists(level: u32, node: u32, count: u32) -> bool {
    return node << (3u * level) < (count + 7u) / 8u;
}
