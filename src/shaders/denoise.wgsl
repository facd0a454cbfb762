// Smooths the sampled light in the mean of the samples so far. The light is divided by the albedo,
// blurred by ever wider steps wherever neighbours share a surface and differ by no more than their
// noise explains, and multiplied again (after Schied et al. 2017). As the noise falls, so does the blur.
// current.numbers: the film's plane; the step in pixels; on the last step, where the result goes.

#include "film_mean.wgsl"

// Planes: the guides, two that take turns at holding the light and its variance, DENOISED_BEYOND.
@bind var<storage, read_write> denoised: array<vec4u>;

// Neighbours count as alike up to about this many deviations of their difference.
const TOLERANCE = 3.0;

struct Guide {
    normal: vec3f, // a mean, so shorter at edges
    roughness: f32,
    sky: f32, // the unshadowed environment light over the albedo, in stops: it knows of highlights
    position: vec3f,
    width: f32, // of the pixel there; 0 where no light was sampled
}

fn scratch_index(plane: u32, pixel: vec2u) -> u32 {
    return plane * frame.size.x * frame.size.y + pixel_index(pixel);
}

fn light_in(plane: u32, pixel: vec2u) -> vec4f {
    return bitcast<vec4f>(denoised[scratch_index(plane, pixel)]);
}

fn guide_at(pixel: vec2u) -> Guide {
    let packed = denoised[scratch_index(0u, pixel)];
    let values = vec4f(unpack2x16snorm(packed.x), unpack2x16snorm(packed.y));
    let distance = bitcast<f32>(packed.z);
    let path = camera_path(pixel);
    let width = frame.pixel_size * select(distance, f32(distance > 0.0), frame.orthographic != 0u);
    return Guide(values.xyz, values.w, bitcast<f32>(packed.w), path.origin + path.direction * distance, width);
}

// How unlike two surfaces are, as the exponent of a weight.
fn unlikeness(a: Guide, b: Guide, pixels_apart: f32) -> f32 {
    let turn = a.normal - b.normal;
    let off_plane = abs(dot(a.normal + b.normal, a.position - b.position)) / (pixels_apart * (a.width + b.width));
    return 12.0 * dot(turn, turn) + 8.0 * abs(a.roughness - b.roughness) + 0.5 * off_plane * off_plane +
        square(a.sky - b.sky) * min(f32(current.sample + 1u), 32.0);
}

fn albedo_divisor(index: u32) -> vec3f {
    let albedo = film_mean(PLANE_ALBEDO, index).rgb;
    return albedo + 0.02 * greatest(albedo) + 1e-6;
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn divide(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy) {
        return;
    }
    let index = pixel_index(id.xy);
    let albedo = film_mean(PLANE_ALBEDO, index);
    let weight = max(luminance(albedo.rgb), 1e-20);
    let surface = film_mean(PLANE_NORMAL, index) / weight;
    var sky = 0.0;
#if SAMPLED_ENVIRONMENT
    sky = log2(film_mean(PLANE_STEADY, index).w / weight + 1e-20);
#endif
    denoised[scratch_index(0u, id.xy)] = vec4u(pack2x16snorm(surface.xy), pack2x16snorm(vec2f(surface.z, albedo.w / weight)),
                                               bitcast<vec2u>(vec2f(surface.w, sky)));

    let noisy = film_mean(current.numbers.x, index);
    let divisor = albedo_divisor(index);
    let variance = max(noisy.w - square(luminance(noisy.rgb)), 0.0) / (f32(current.sample) * square(luminance(divisor)));
    // A single sample tells nothing of its own noise.
    let unknown = select(0.0, 1e30, current.numbers.x == PLANE_NOISY || noisy.w > 0.0);
    denoised[scratch_index(2u, id.xy)] =
        bitcast<vec4u>(vec4f(noisy.rgb / divisor, select(unknown, min(variance, 1e30), current.sample > 0u)));
}

// The scatter among a pixel's samples overrates the noise of their stratified mean, and the scatter
// among neighbours takes detail for noise, so the lesser of the two is used. Both count a pixel's own
// distance from the rest, so that a firefly is taken for noise.
@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn estimate_noise(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy) {
        return;
    }
    let here = guide_at(id.xy);
    let light = light_in(2u, id.xy);
    var sums = vec4f(0.0); // of weights, luminance differences, their squares, and variances
    let reach = select(1, 2, current.sample < 7u);
    let side = 2 * reach + 1;
    for (var tap = 0; tap < side * side && here.width > 0.0; tap++) {
        let pixel = vec2u(vec2i(id.xy) + vec2i(tap % side, tap / side) - reach);
        if in_region(pixel) {
            let there = guide_at(pixel);
            let other = light_in(2u, pixel);
            let difference = luminance(other.rgb - light.rgb);
            sums += vec4f(1.0, difference, difference * difference, other.w) *
                select(0.0, exp(-unlikeness(here, there, f32(reach))), there.width > 0.0);
        }
    }
    let means = sums / max(sums.x, 1e-20);
    let variance = min(max(means.z - 0.5 * means.y * means.y, 0.0), max(means.w, light.w));
    denoised[scratch_index(1u, id.xy)] = bitcast<vec4u>(vec4f(light.rgb, variance));
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn blur(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy) {
        return;
    }
    let stride = current.numbers.y;
    let source = 1u + (firstTrailingBit(stride) & 1u);
    let here = guide_at(id.xy);
    let light = light_in(source, id.xy);
    var sum = light;
    var weights = 1.0;
    for (var tap = 0; tap < 9 && here.width > 0.0 && light.w > 0.0; tap++) {
        let offset = vec2i(tap % 3, tap / 3) - 1;
        let pixel = vec2u(vec2i(id.xy) + offset * i32(stride));
        if tap != 4 && in_region(pixel) {
            let there = guide_at(pixel);
            let other = light_in(source, pixel);
            let difference = greatest(abs(other.rgb - light.rgb));
            let surprise = difference * inverseSqrt(light.w + other.w) / TOLERANCE;
            let nearness = select(0.5, 0.25, all(offset != vec2i(0)));
            let weight = select(0.0, nearness * exp(-unlikeness(here, there, f32(stride)) - surprise * surprise), there.width > 0.0);
            sum += other * vec4f(vec3f(weight), weight * weight);
            weights += weight;
        }
    }
    sum /= vec4f(vec3f(weights), weights * weights);
    var destination = 3u - source;
    if current.numbers.z != 0u {
        destination = current.numbers.z;
        sum *= vec4f(albedo_divisor(pixel_index(id.xy)), 0.0);
    }
    denoised[scratch_index(destination, id.xy)] = bitcast<vec4u>(sum);
}
