// Adds finished samples to the sums. They hold running means, so a tile can stop at any number.

#arguments AccumulateArgs
#include "lib/film/contrast.wgsl"
#include "lib/film/moments.wgsl"
#include "lib/frame/live_tiles.wgsl"
#include "lib/frame/status.wgsl"

@bind var<storage, read> film: array<vec4f>;
@bind var<storage, read_write> sums: array<vec4f>;

fn samples_with_this() -> f32 {
    return f32(current.sample + place_in_stack() + 1u);
}

// `at` is a place in the sums.
fn sample_at(at: u32) -> vec4f {
    return film[at + place_in_stack() * plane_index(PLANE_MOMENTS, 0u)];
}

fn with_sample(at: u32, value: vec4f) -> vec4f {
    return select(sums[at] + (value - sums[at]) / samples_with_this(), value, samples_with_this() == 1.0);
}

fn add_moments(index: u32) {
    let lit = sample_at(plane_index(PLANE_LIT, index));
    var unlit = vec4f(0.0);
    var ground = vec4f(0.0);
#if UNLIT
    unlit = sample_at(plane_index(PLANE_UNLIT, index));
#endif
#if GROUND
    ground = sample_at(plane_index(PLANE_GROUND, index));
#endif
    let values = vec4f(min(luminance(lit.rgb), 1e15), outline(lit, unlit), ground_darkness(ground), 0.0);
    let at = plane_index(PLANE_MOMENTS, index);
    sums[at] = vec4f(with_sample(at, values * values).xyz, samples_with_this());
}

fn add_sample(index: u32) {
    let pixel_count = frame.size.x * frame.size.y;
    for (var plane = 0u; plane < current.args.plane_count; plane++) {
        let at = plane * pixel_count + index;
        var value = sample_at(at);
#if NOISY
        if at == plane_index(PLANE_NOISY, index) {
            value.w = square(luminance(value.rgb));
        }
#endif
#if NOISELESS
        if at == plane_index(PLANE_NOISELESS, index) {
            value = vec4f(contrast_moments(value.x, sample_at(plane_index(PLANE_LIT, index)).a), value.w);
        }
#endif
        sums[at] = with_sample(at, value);
    }
#if ADAPTIVE
    add_moments(index);
#endif
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if sample_is_spoiled() {
        return;
    }
    if all(id.xy == vec2u(0u)) {
        status.samples_done = current.sample + current.args.sample_count;
    }
    if !in_region(live_pixel(id)) {
        return;
    }
    let index = pixel_index(id.xy);
    for (var place = 0u; place < current.args.sample_count; place++) {
        enter_stack(place);
        add_sample(index);
    }
}
