// The "lights" buffer: every light, sorted so that neighbours in space are neighbours in memory,
// and then the levels of an implicit tree over them. A node of level 0 bounds 8 lights, and a node
// above it 8 nodes.
//
//   light   0  position, range squared (negative: off)    3  the cone's edge as 1 - cos, the
//           1  colour times intensity, LIGHT_* flags         inverse width of its ramp, the inverse
//           2  direction, radius                             of the range squared, unused
//                                                         4  polynomial's coefficients, decay
//   node    0  least position, greatest range squared     2  power: of lights with a range, of
//           1  greatest position, unused                     those without, of directional ones

#include "lib/maths/maths.wgsl"
#include "render/layout/lights.h"

@bind var<uniform> light_tree: LightTree;

fn node_start(level: u32, node: u32) -> u32 {
    return light_tree.level_starts[level / 4u][level % 4u] + node * LIGHT_NODE_WORDS;
}

// Whether a node holds any of the first `count` lights.
fn node_exists(level: u32, node: u32, count: u32) -> bool {
    return node << (3u * level) < (count + 7u) / 8u;
}
