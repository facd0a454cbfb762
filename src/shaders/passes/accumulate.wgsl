// Adds a finished sample to the sums.

#arguments AccumulateArgs
#include "lib/film/contrast.wgsl"
#include "lib/frame/status.wgsl"

@bind var<storage, read> film: array<vec4f>;
@bind var<storage, read_write> sums: array<vec4f>;

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy) || sample_is_spoiled() {
        return;
    }
    let pixel_count = frame.size.x * frame.size.y;
    let index = pixel_index(id.xy);
    for (var plane = 0u; plane < current.args.plane_count; plane++) {
        let at = plane * pixel_count + index;
        var value = film[at];
#if NOISY
        if at == plane_index(PLANE_NOISY, index) {
            value.w = square(luminance(value.rgb));
        }
#endif
#if NOISELESS
        if at == plane_index(PLANE_NOISELESS, index) {
            value = vec4f(contrast_moments(value.x, film[plane_index(PLANE_LIT, index)].a), value.w);
        }
#endif
        sums[at] = value + select(sums[at], vec4f(0.0), current.sample == 0u);
    }
    if index == 0u {
        status.samples_done = current.sample + 1u;
    }
}
