// Judges how urgently each tile needs more samples; a thread does one tile. Errors are those of the
// exposed picture, about as the eye weighs them.

#include "lib/film/mean.wgsl"
#include "lib/film/moments.wgsl"
#include "lib/frame/status.wgsl"

@bind(urgencies) var new_urgencies: texture_storage_2d<r32float, write>;

// Pixels around a tile count too, so that what it just missed is not left out.
const MARGIN = 1u;
// The squared error for each sample, below which a tile has enough.
const ENOUGH = 8e-7;
// Of the variance of sampled light, what is left after denoising; and of the ground's, after its blur.
const DENOISED_SHARE = 0.02;
const BLURRED_SHARE = 0.02;

fn squared_error(index: u32, samples: f32) -> f32 {
    let moments = film_mean(PLANE_MOMENTS, index);
    let exposure = exp2(frame.exposure_ev + status.exposure_ev);
    let noisy = film_mean(PLANE_NOISY, index);
    let lit = film_mean(PLANE_LIT, index);
    var unlit = vec4f(0.0);
#if UNLIT
    unlit = film_mean(PLANE_UNLIT, index);
#endif
    let exact = luminance(lit.rgb);
    let shown = (exact + luminance(noisy.rgb)) * exposure + luminance(unlit.rgb) + 0.01;
    // The slope of a square root, and above white of a logarithm.
    let slope = 0.25 * square(exposure / max(sqrt(shown), shown));
    var share = 1.0;
#if DENOISED
    share = DENOISED_SHARE;
#endif
    let outline_variance = max(moments.y - square(outline(lit, unlit)), 0.0);
    // Positions within the pixel are stratified, so the error at an edge falls faster than noise.
    let edges = (slope * max(moments.x - exact * exact, 0.0) + 0.25 * outline_variance) * inverseSqrt(samples);
    var noise = share * slope * max(noisy.w - square(luminance(noisy.rgb)), 0.0);
#if TRANSMISSION
    let beyond = film_mean(PLANE_BEYOND, index);
    noise += share * max(beyond.w - square(luminance(beyond.rgb)), 0.0);
#endif
#if GROUND
    noise += BLURRED_SHARE * max(moments.z - square(ground_darkness(film_mean(PLANE_GROUND, index))), 0.0);
#endif
    return min((edges + noise) / samples, 1.0);
}

fn tile_urgency(tile: vec2u) -> u32 {
    let first = max(tile * TILE_SIZE, vec2u(MARGIN)) - MARGIN;
    let size = min((tile + 1u) * TILE_SIZE + MARGIN, frame.size) - first;
    let samples = f32(current.sample + 1u);
    var sum = 0.0;
    for (var i = 0u; i < size.x * size.y; i++) {
        sum += squared_error(pixel_index(first + vec2u(i % size.x, i / size.x)), samples);
    }
    // Twice the samples leave a quarter of this.
    let need = sum / (f32(size.x * size.y) * samples * ENOUGH);
    return u32(clamp(0.5 * f32(URGENCY_PER_DOUBLING) * log2(max(need, 1e-9)) + 1.0, 0.0, f32(URGENCY_LEVELS - 1u)));
}

@compute @workgroup_size(8, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy * TILE_SIZE) || sample_is_spoiled() {
        return;
    }
    var urgency = 0u;
    if samples_at(pixel_index(id.xy * TILE_SIZE)) == f32(current.sample + 1u) {
        urgency = tile_urgency(id.xy);
    }
    textureStore(new_urgencies, id.xy, vec4f(f32(urgency)));
    if urgency > 0u {
        atomicAdd(&status.urgent_tiles[urgency], 1u);
    }
}
