// Smooths the sampled light in the mean of the samples so far. The light is divided by the albedo,
// blurred by ever wider steps wherever neighbours share a surface and differ by no more than their
// noise explains, and multiplied again (after Schied et al. 2017). As the noise falls, so does the blur.
// The stages share one pipeline, which is quicker to make than three.

#arguments DenoiseArgs
#include "lib/film/mean.wgsl"
#include "lib/frame/live_tiles.wgsl"
#include "lib/frame/status.wgsl"

// Planes: the guides, two that take turns at holding the light and its variance, DENOISED_BEYOND.
@bind var<storage, read_write> denoised: array<vec4u>;

// Neighbours count as alike up to about this many deviations of their difference.
const TOLERANCE = 3.0;
// A far noisier neighbour is a firefly or an edge, whose copies would show at each step's distance.
const MOST_NOISE_BORROWED = 2.0;
const FIREFLY_RATIO = 2.0;

struct Guide {
    normal: vec3f, // a mean, so shorter at edges
    roughness: f32,
    sky: f32, // the unshadowed environment light over the albedo, in stops: it knows of highlights
    position: vec3f,
    width: f32, // of the pixel there
}

fn scratch_index(plane: u32, pixel: vec2u) -> u32 {
    return denoised_index(plane, pixel_index(pixel));
}

fn light_in(plane: u32, pixel: vec2u) -> vec4f {
    return bitcast<vec4f>(denoised[scratch_index(plane, pixel)]);
}

// Where there is none, no light was sampled.
fn has_guide(pixel: vec2u) -> bool {
    return in_region(pixel) && denoised[scratch_index(0u, pixel)].z != 0u;
}

fn guide_at(pixel: vec2u) -> Guide {
    let packed = denoised[scratch_index(0u, pixel)];
    let values = vec4f(unpack2x16snorm(packed.x), unpack2x16snorm(packed.y));
    let distance = bitcast<f32>(packed.z);
    let path = camera_path(pixel);
    let width = frame.pixel_size * select(distance, 1.0, frame.orthographic != 0u);
    return Guide(values.xyz, values.w, bitcast<f32>(packed.w), path.origin + path.direction * distance, width);
}

// How unlike two surfaces are, as the exponent of a weight. A pixel `a` on a crease holds some of
// each side, as its short normal tells, and takes from both.
fn unlikeness(a: Guide, b: Guide, pixels_apart: f32) -> f32 {
    let turn = a.normal - b.normal;
    let off_plane = abs(dot(a.normal + b.normal, a.position - b.position)) / (pixels_apart * (a.width + b.width));
    return 12.0 * max(dot(turn, turn) - 1.5 * (1.0 - dot(a.normal, a.normal)), 0.0) + 8.0 * abs(a.roughness - b.roughness) + 0.5 * off_plane * off_plane +
        square(a.sky - b.sky) * min(f32(min(current.sample + 1u, frame.sample_count)), 32.0);
}

fn albedo_divisor(index: u32) -> vec3f {
    let albedo = film_mean(PLANE_ALBEDO, index).rgb;
    return albedo + 0.02 * greatest(albedo) + 1e-6;
}

fn divide(center: vec2u) {
    let index = pixel_index(center);
    let albedo = film_mean(PLANE_ALBEDO, index);
    let weight = max(luminance(albedo.rgb), 1e-20);
    let surface = film_mean(PLANE_NORMAL, index) / weight;
    var sky = 0.0;
#if SAMPLED_ENVIRONMENT
    sky = log2(film_mean(PLANE_NOISELESS, index).w / weight + 1e-20);
#endif
    denoised[scratch_index(0u, center)] = vec4u(pack2x16snorm(surface.xy), pack2x16snorm(vec2f(surface.z, albedo.w / weight)),
                                               bitcast<vec2u>(vec2f(surface.w, sky)));

    let noisy = film_mean(current.args.plane, index);
    let divisor = albedo_divisor(index);
    let variance = max(noisy.w - square(luminance(noisy.rgb)), 0.0) / ((samples_at(index) - 1.0) * square(luminance(divisor)));
    // A single sample tells nothing of its own noise.
    let unknown = select(0.0, 1e30, current.args.plane == PLANE_NOISY || noisy.w > 0.0);
    denoised[scratch_index(2u, center)] =
        bitcast<vec4u>(vec4f(noisy.rgb / divisor, select(unknown, min(variance, 1e30), current.sample > 0u)));
}

// The scatter among a pixel's samples overrates the noise of their stratified mean, and the scatter
// among neighbours takes detail for noise, so the lesser of the two is used. Both count a pixel's own
// distance from the rest, so that a firefly is taken for noise. One that outshines all around it is dimmed.
fn estimate_noise(center: vec2u) {
    let here = guide_at(center);
    let light = light_in(2u, center);
    var totals = vec4f(0.0); // of weights, luminance differences, their squares, and variances
    var brightest = 0.0;
    let reach = select(1, 2, current.sample < 7u);
    let side = 2 * reach + 1;
    for (var tap = 0; tap < side * side; tap++) {
        let pixel = vec2u(vec2i(center) + vec2i(tap % side, tap / side) - reach);
        if has_guide(pixel) {
            let there = guide_at(pixel);
            let other = light_in(2u, pixel);
            let difference = luminance(other.rgb - light.rgb);
            totals += vec4f(1.0, difference, difference * difference, other.w) * exp(-unlikeness(here, there, f32(reach)));
            brightest = max(brightest, select(luminance(other.rgb), 0.0, all(pixel == center)));
        }
    }
    let means = totals / max(totals.x, 1e-20);
    let variance = min(max(means.z - 0.5 * means.y * means.y, 0.0), max(means.w, light.w));
    let is_lone = totals.x > 2.0 && variance > 0.0;
    let dimming = select(1.0, min(FIREFLY_RATIO * brightest / max(luminance(light.rgb), 1e-30), 1.0), is_lone);
    denoised[scratch_index(1u, center)] = bitcast<vec4u>(vec4f(light.rgb * dimming, variance));
}

fn blur(center: vec2u) {
    let stride = current.args.stride;
    let source = 1u + (firstTrailingBit(stride) & 1u);
    let here = guide_at(center);
    let light = light_in(source, center);
    var sum = light;
    var weights = 1.0;
    for (var tap = 0; tap < 9 && light.w > 0.0; tap++) {
        let offset = vec2i(tap % 3, tap / 3) - 1;
        let pixel = vec2u(vec2i(center) + offset * i32(stride));
        if tap != 4 && has_guide(pixel) {
            let there = guide_at(pixel);
            let other = light_in(source, pixel);
            let difference = greatest(abs(other.rgb - light.rgb));
            let surprise = difference * inverseSqrt(light.w + min(other.w, MOST_NOISE_BORROWED * light.w)) / TOLERANCE;
            let nearness = select(0.5, 0.25, all(offset != vec2i(0)));
            let weight = nearness * exp(-unlikeness(here, there, f32(stride)) - surprise * surprise);
            sum += other * vec4f(vec3f(weight), weight * weight);
            weights += weight;
        }
    }
    sum /= vec4f(vec3f(weights), weights * weights);
    var destination = 3u - source;
    if current.args.result != 0u {
        destination = current.args.result;
        sum *= vec4f(albedo_divisor(pixel_index(center)), 0.0);
    }
    denoised[scratch_index(destination, center)] = bitcast<vec4u>(sum);
}

fn pass_over(pixel: vec2u) {
    denoised[scratch_index(DENOISED_LIGHT, pixel)] = bitcast<vec4u>(film_mean(PLANE_NOISY, pixel_index(pixel)));
#if TRANSMISSION
    denoised[scratch_index(DENOISED_BEYOND, pixel)] = bitcast<vec4u>(film_mean(PLANE_BEYOND, pixel_index(pixel)));
#endif
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = live_pixel(id);
    if !in_region(pixel) {
        return;
    }
    if current.args.stage == DENOISE_DIVIDE {
        denoised[scratch_index(0u, pixel)] = vec4u(0u);
        if film_mean(PLANE_NORMAL, pixel_index(pixel)).w > 0.0 {
            divide(pixel);
#if LAYERS
            if current.layer == 0u {
                keep_live(pixel);
            }
#endif
        } else {
            pass_over(pixel);
        }
    } else if has_guide(pixel) {
        if current.args.stage == DENOISE_ESTIMATE {
            estimate_noise(pixel);
        } else {
            blur(pixel);
        }
    }
}
