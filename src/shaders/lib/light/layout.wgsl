// Where things lie in the "lights" buffer; render/layout/lights.h describes it.

#include "lib/maths/maths.wgsl"
#include "render/layout/lights.h"

@bind var<uniform> light_tree: LightTree;

fn node_start(level: u32, node: u32) -> u32 {
    return light_tree.level_starts[level / 4u][level % 4u] + node * LIGHT_NODE_ROWS;
}

// Whether a node holds any of the first `count` lights.
fn node_exists(level: u32, node: u32, count: u32) -> bool {
    return node << (3u * level) < (count + 7u) / 8u;
}
