// The data views (AOVs), from the first hit at each pixel's centre.

#arguments OutputArgs
#include "lib/film/output.wgsl"
#include "lib/frame/loop_guard.wgsl"
#include "lib/geometry/surface.wgsl"
#include "lib/light/query.wgsl"
#include "lib/material/material.wgsl"

@bind var<storage, read> hits: array<Hit>;

fn lights_reaching(position: vec3f) -> u32 {
    let point = Region(mat2x3f(position, position), mat2x3f(position, position));
    let count = light_tree.shining_count;
    var reaching = 0u;
    var walk = start_walk(0u, count);
    loop {
        let group = next_light_group(point, &walk);
        if group == NO_HIT {
            break;
        }
        for (var light = 8u * group; light < min(8u * group + 8u, count); light++) {
            reaching += u32(greatest(light_arriving(light, position).irradiance) > 0.0);
        }
    }
    report_cut_loops();
    return reaching;
}

// From dark blue through green and yellow to red and white at 1,024, evenly in the logarithm.
fn heat_color(count: f32) -> vec3f {
    let t = saturate(log2(count + 1.0) / 10.0);
    let rainbow = saturate(1.5 - abs(5.0 * t - vec3f(3.3, 2.3, 1.3)));
    return select(vec3f(0.0), max(rainbow, vec3f(saturate(6.0 * t - 5.0))), count > 0.0);
}

// The nearest that the scene's sphere can be is white, and the farthest nearly black.
fn depth_shade(depth: f32) -> vec3f {
    let middle = view_depth(frame.scene_center);
    let nearest = max(middle - frame.scene_radius, 0.0);
    return vec3f(1.0 - 0.95 * saturate((depth - nearest) / (middle + frame.scene_radius - nearest)));
}

fn data_at(hit: Hit, pixel: vec2u) -> vec3f {
    let bytes = wants_bytes(current.args);
    switch current.args.view {
        case PEN_VIEW_DEPTH: {
            return select(vec3f(view_depth(hit.position)), depth_shade(view_depth(hit.position)), bytes);
        }
        case PEN_VIEW_ID: {
            let color = 0.2 + 0.8 * unpack4x8unorm(hash(hit.instance + 1u)).rgb;
            return select(vec3f(f32(hit.instance + 1u)), color, bytes);
        }
        case PEN_VIEW_LIGHT_COUNT: {
            let count = f32(lights_reaching(hit.position));
            return select(vec3f(count), heat_color(count), bytes);
        }
        default: {
            let path = camera_path(pixel);
            let m = material_at(surface_at(hit, path.direction, path_spread(path, hit.distance)));
            let as_values = select(m.base_color, m.normal, current.args.view == PEN_VIEW_NORMAL);
            let as_bytes = select(encode(m.base_color), 0.5 + 0.5 * m.normal, current.args.view == PEN_VIEW_NORMAL);
            return select(as_values, as_bytes, bytes);
        }
    }
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy) {
        return;
    }
    let hit = hits[pixel_index(id.xy)];
    if current.args.format == PEN_FORMAT_R32U {
        output[pixel_index(id.xy)] = hit.instance + 1u; // NO_HIT wraps round to 0
        return;
    }
    var value = vec4f(0.0);
    if hit.instance != NO_HIT {
        value = vec4f(data_at(hit, id.xy), 1.0);
    } else if current.args.is_picture != 0u && wants_bytes(current.args) && frame.background != PEN_BACKGROUND_TRANSPARENT {
        value = vec4f(frame.background_color, 1.0);
    }
    store_pixel(current.args, id.xy, value);
}
