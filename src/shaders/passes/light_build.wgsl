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
#load LightTable built_table_at lights

struct Summary {
    node: LightNode,
    heading: vec3f, // not yet packed
}

const NO_LIGHTS = Summary(LightNode(vec3f(HUGE), -1.0, vec3f(-HUGE), 0.0, vec3f(0.0), 0u), vec3f(0.0));

// As LightTable.moments, of any light; estimates are enough.
fn light_moments(light: Light) -> vec2f {
    var moments = select(vec2f(1.0, 0.0), vec2f(0.25, 2.0 / 3.0), (light.flags & LIGHT_FLAT) != 0u);
    let profile = light.tables & 0xffffu;
    if profile != 0u {
        moments = built_table_at(light_tree.tables_start + (profile - 1u) * LIGHT_TABLE_ROWS).moments;
    }
    if (light.flags & LIGHT_SPOT) != 0u {
        let share = 0.5 * (light.shape.x - 0.6 * min(1.0 / light.shape.y, light.shape.x));
        moments = vec2f(min(moments.x, share), max(moments.y, 1.0 - share));
    }
    return vec2f(max(moments.x, 1e-9), moments.y);
}

fn place_light(index: u32) -> Summary {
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
    let moments = light_moments(light);
    let power = share * (dot(light.color, vec3f(1.0 / 3.0)) * moments.x);
    return Summary(LightNode(position, light.range_squared, position, radius, power, 0u), light.direction * moments.y);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let level = current.args.level;
    if !node_exists(level, id.x, light_tree.shining_count) {
        return;
    }
    var node = NO_LIGHTS.node;
    var flow = vec3f(0.0); // headings times power
    for (var child = 8u * id.x; child < 8u * id.x + 8u; child++) {
        var summary = NO_LIGHTS;
        if level == 0u {
            if child < light_tree.shining_count {
                summary = place_light(child);
            }
        } else if node_exists(level - 1u, child, light_tree.shining_count) {
            summary.node = built_node_at(node_start(level - 1u, child));
            let heading = node_heading(summary.node);
            summary.heading = heading.xyz * (1.0 - heading.w);
        }
        let part = summary.node;
        flow += summary.heading * (part.power.x + part.power.y);
        node = LightNode(min(node.low, part.low), max(node.range_squared, part.range_squared),
                         max(node.high, part.high), max(node.radius, part.radius), node.power + part.power, 0u);
    }
    let at = node_start(level, id.x);
    lights[at] = bitcast<vec4u>(vec4f(node.low, node.range_squared));
    lights[at + 1u] = bitcast<vec4u>(vec4f(node.high, node.radius));
    lights[at + 2u] = vec4u(bitcast<vec3u>(node.power), packed_heading(flow / max(node.power.x + node.power.y, 1e-30)));
}
