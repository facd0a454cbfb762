// Copies the lights into sorted order, and bounds them level by level. A thread makes one node.

#arguments LightBuildArgs
#include "lib/frame/step.wgsl"
#include "lib/light/layout.wgsl"

@bind var<storage, read> light_positions: array<f32>;
@bind var<storage, read> light_sources: array<vec4u>;
@bind var<storage, read> light_order: array<vec2u>;
@bind var<storage, read_write> lights: array<vec4u>;
#load Light uploaded_light_at light_sources
#load LightNode built_node_at lights

const NO_LIGHTS = LightNode(vec3f(HUGE), -1.0, vec3f(-HUGE), 0.0, vec3f(0.0));

fn place_light(index: u32) -> LightNode {
    let number = light_order[current.args.sorted + index].y;
    let at = 3u * number;
    let position = vec3f(light_positions[at], light_positions[at + 1u], light_positions[at + 2u]) -
        light_tree.anchor;
    let light = uploaded_light_at(number * LIGHT_ROWS);
    lights[index * LIGHT_ROWS] = bitcast<vec4u>(vec4f(position, light.range_squared));
    for (var row = 1u; row < LIGHT_ROWS; row++) {
        lights[index * LIGHT_ROWS + row] = light_sources[number * LIGHT_ROWS + row];
    }

    let kind = light.flags & (LIGHT_UNLIMITED | LIGHT_DIRECTIONAL);
    let share = vec3f(vec3(kind) == vec3(0u, LIGHT_UNLIMITED, LIGHT_DIRECTIONAL));
    let radius = select(0.0, light.radius, (light.flags & LIGHT_AREA) != 0u);
    return LightNode(position, light.range_squared, position, radius, share * dot(light.color, vec3f(1.0 / 3.0)));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let level = current.args.level;
    if !node_exists(level, id.x, light_tree.shining_count) {
        return;
    }
    var node = NO_LIGHTS;
    for (var child = 8u * id.x; child < 8u * id.x + 8u; child++) {
        var part = NO_LIGHTS;
        if level == 0u {
            if child < light_tree.shining_count {
                part = place_light(child);
            }
        } else if node_exists(level - 1u, child, light_tree.shining_count) {
            part = built_node_at(node_start(level - 1u, child));
        }
        node = LightNode(min(node.low, part.low), max(node.range_squared, part.range_squared),
                         max(node.high, part.high), max(node.radius, part.radius), node.power + part.power);
    }
    let at = node_start(level, id.x);
    lights[at] = bitcast<vec4u>(vec4f(node.low, node.range_squared));
    lights[at + 1u] = bitcast<vec4u>(vec4f(node.high, node.radius));
    lights[at + 2u] = bitcast<vec4u>(vec4f(node.power, 0.0));
}
