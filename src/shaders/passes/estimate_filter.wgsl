// Filters the estimates over the surface and over time, and adds them to the film.

#arguments EstimateFilterArgs
#include "lib/film/film.wgsl"
#include "lib/frame/reprojection.wgsl"
#include "lib/light/estimate.wgsl"

@bind var<storage, read> hits: array<Hit>;
@bind var<storage, read_write> history: array<vec4f>; // lit / whole; depth
@bind var<uniform> last_frame: Frame;

fn normal_at(index: u32) -> vec3f {
    return unpack4x8snorm(estimates[index].normal).xyz;
}

fn ratio_around(pixel: vec2u) -> vec3f {
    let index = pixel_index(pixel);
    let normal = normal_at(index);
    let position = hits[index].position;
    let reach = i32(current.args.reach);
    let pixel_width = frame.pixel_size * select(hits[index].distance, 1.0, frame.orthographic != 0u);
    let tolerance = f32(reach + 1) * pixel_width;
    var lit = vec3f(0.0);
    var whole = vec3f(0.0);
    for (var y = -reach; y <= reach; y++) {
        for (var x = -reach; x <= reach; x++) {
            let other = pixel_index(vec2u(clamp(vec2i(pixel) + vec2i(x, y), vec2i(0), vec2i(frame.size) - 1)));
            let facing = saturate(dot(normal, normal_at(other)));
            let off_plane = abs(dot(hits[other].position - position, normal)) / tolerance;
            let weight = f32((reach + 1 - abs(x)) * (reach + 1 - abs(y))) * square(square(square(facing))) * saturate(1.0 - off_plane);
            lit += weight * estimates[other].lit;
            whole += weight * estimates[other].whole;
        }
    }
    // A colour that no ray was spent on is taken to be shadowed like the others.
    let prior = 1e-3 * f32(current.args.light_picks == 0u);
    return (lit + prior * dot(lit, vec3f(1.0))) / max(whole + prior * dot(whole, vec3f(1.0)), vec3f(1e-37));
}

// What the last frame had at this point of the surface, and 1; or zeros.
fn remembered(position: vec3f) -> vec4f {
    let seen = projected(last_frame, position);
    let place = seen.xy;
    let depth = seen.z;
    if depth <= 0.0 || any(place < vec2f(0.0)) || any(place >= vec2f(last_frame.size)) {
        return vec4f(0.0);
    }
    let before = history[current.args.last_history + u32(place.y) * last_frame.size.x + u32(place.x)];
    return select(vec4f(0.0), vec4f(before.rgb, 1.0), abs(before.w - depth) < 6.0 * pixel_width_at(last_frame, depth));
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = live_pixel(id);
    if !in_region(pixel) {
        return;
    }
    let index = pixel_index(pixel);
    var kept = vec4f(0.0, 0.0, 0.0, -HUGE);
    if greatest(estimates[index].guide) > 0.0 {
        let position = hits[index].position;
        var ratio = ratio_around(pixel);
        if current.args.history_share > 0.0 {
            let before = remembered(position);
            ratio = mix(ratio, before.rgb, before.w * current.args.history_share);
        }
        film_add(PLANE_LIT, index, vec4f(min(estimates[index].guide * ratio, vec3f(1e30)), 0.0));
        kept = vec4f(ratio, view_depth(position));
    }
    if current.layer == 0u {
        history[current.args.next_history + index] = kept;
    }
}
