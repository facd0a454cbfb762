// Copies the lights into sorted order, and bounds them level by level. A thread makes one node.

#arguments LightBuildArgs
#include "lib/frame/step.wgsl"
#include "lib/light/layout.wgsl"

@bind var<storage, read> light_positions: array<f32>;
@bind var<storage, read> light_sources: array<vec4u>;
@bind var<storage, read> light_order: array<vec2u>;
@bind var<storage, read_write> lights: array<vec4u>;

struct Node {
    low: vec3f,
    range_squared: f32,
    high: vec3f,
    power: vec3f,
}

fn place_light(index: u32) -> Node {
    let light = light_order[current.args.sorted + index].y;
    let at = 3u * light;
    let position = vec3f(light_positions[at], light_positions[at + 1u], light_positions[at + 2u]) -
        light_tree.anchor;
    let source = light * LIGHT_WORDS;
    let range_squared = light_sources[source].w;
    let color = light_sources[source + 1u];
    lights[index * LIGHT_WORDS] = vec4u(bitcast<vec3u>(position), range_squared);
    lights[index * LIGHT_WORDS + 1u] = color;
    lights[index * LIGHT_WORDS + 2u] = light_sources[source + 2u];
    lights[index * LIGHT_WORDS + 3u] = light_sources[source + 3u];
    lights[index * LIGHT_WORDS + 4u] = light_sources[source + 4u];

    let kind = color.w & (LIGHT_UNLIMITED | LIGHT_DIRECTIONAL);
    let share = vec3f(vec3(kind) == vec3(0u, LIGHT_UNLIMITED, LIGHT_DIRECTIONAL));
    let power = share * dot(bitcast<vec3f>(color.xyz), vec3f(1.0 / 3.0));
    return Node(position, bitcast<f32>(range_squared), position, power);
}

fn load_node(level: u32, node: u32) -> Node {
    let at = node_start(level, node);
    let first = bitcast<vec4f>(lights[at]);
    return Node(first.xyz, first.w, bitcast<vec3f>(lights[at + 1u].xyz), bitcast<vec3f>(lights[at + 2u].xyz));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let level = current.args.level;
    if !node_exists(level, id.x, light_tree.shining_count) {
        return;
    }
    var node = Node(vec3f(HUGE), -1.0, vec3f(-HUGE), vec3f(0.0));
    for (var child = 8u * id.x; child < 8u * id.x + 8u; child++) {
        var part = Node(vec3f(HUGE), -1.0, vec3f(-HUGE), vec3f(0.0));
        if level == 0u {
            if child < light_tree.shining_count {
                part = place_light(child);
            }
        } else if node_exists(level - 1u, child, light_tree.shining_count) {
            part = load_node(level - 1u, child);
        }
        node = Node(min(node.low, part.low), max(node.range_squared, part.range_squared),
                    max(node.high, part.high), node.power + part.power);
    }
    let at = node_start(level, id.x);
    lights[at] = bitcast<vec4u>(vec4f(node.low, node.range_squared));
    lights[at + 1u] = bitcast<vec4u>(vec4f(node.high, 0.0));
    lights[at + 2u] = bitcast<vec4u>(vec4f(node.power, 0.0));
}
