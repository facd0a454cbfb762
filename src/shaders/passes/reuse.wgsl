// Cleans the sampled light of an interactive frame's one sample, by reusing that of earlier frames and
// of neighbours (after Schied et al. 2017). It works on the light over the albedo, so textures stay
// sharp, and only between points of one surface, so none passes a wall or an edge.

#arguments ReuseArgs
#include "lib/film/mean.wgsl"
#include "lib/frame/reprojection.wgsl"
#include "lib/frame/status.wgsl"

// For this frame and the last, a plane of light and its count of samples, and a plane of guides.
@bind var<storage, read_write> light_history: array<vec4u>;
// Its planes 0 and 2 hold what one stage hands to the next.
@bind var<storage, read_write> denoised: array<vec4u>;
@bind var<uniform> reused_frame: Frame;

// Neighbours count as alike up to about this many deviations of their difference.
const TOLERANCE = 4.0;
// A reflection moves with the camera and not with its surface, so its history is kept short.
const GLOSSY_ROUGHNESS = 0.3;
const MOST_GLOSSY_SAMPLES = 6.0;

struct Guide {
    normal: vec3f,
    roughness: f32,
    depth: f32,  // 0 where no light was sampled
    square: f32, // the mean of the luminance squared
}

fn unpacked(words: vec4u) -> Guide {
    let values = vec4f(unpack2x16snorm(words.x), unpack2x16snorm(words.y));
    return Guide(values.xyz, values.w, bitcast<f32>(words.z), bitcast<f32>(words.w));
}

fn plane_size() -> u32 {
    return frame.size.x * frame.size.y;
}

fn light_place(pixel: vec2u) -> u32 {
    return current.args.next_history + pixel_index(pixel);
}

fn guide_at(pixel: vec2u) -> Guide {
    return unpacked(light_history[light_place(pixel) + plane_size()]);
}

fn keep(pixel: vec2u, light: vec4f, guide: Guide) {
    light_history[light_place(pixel)] = bitcast<vec4u>(light);
    light_history[light_place(pixel) + plane_size()] =
        vec4u(pack2x16snorm(guide.normal.xy), pack2x16snorm(vec2f(guide.normal.z, guide.roughness)),
              bitcast<vec2u>(vec2f(guide.depth, guide.square)));
}

fn scratch(plane: u32, index: u32) -> vec4f {
    return bitcast<vec4f>(denoised[plane * plane_size() + index]);
}

fn set_scratch(plane: u32, index: u32, value: vec4f) {
    denoised[plane * plane_size() + index] = bitcast<vec4u>(value);
}

fn divisor_at(index: u32) -> vec3f {
    let albedo = only_sample[plane_index(PLANE_ALBEDO, index)].rgb;
    return albedo + 0.02 * greatest(albedo) + 1e-6;
}

// The pixel got no sample in this call, and keeps what it had.
fn is_idle(index: u32) -> bool {
    return (current.args.flags & REUSE_IDLE_TILES) != 0u && only_sample[plane_index(PLANE_NORMAL, index)].w == 0.0;
}

// Below 1 if two points lie within `tolerance` of each other's plane.
fn step_between(a: Guide, b: Guide, offset: vec3f, tolerance: f32) -> f32 {
    return select(1.0, square(0.5 * dot(a.normal + b.normal, offset) / tolerance), b.depth > 0.0);
}

// From 1 for two points of one surface to 0.
fn likeness(a: Guide, b: Guide, gap: f32) -> f32 {
    let turn = a.normal - b.normal;
    return square(saturate(1.0 - 6.0 * dot(turn, turn) - 4.0 * abs(a.roughness - b.roughness) - gap));
}

// A variance's lowest bits tell, for each tap of the next step over space, whether the surface runs
// unbroken to it. So no step hops over a thin wall.
const ALL_TAPS = 511u;

fn with_open_taps(variance: f32, taps: u32) -> f32 {
    return bitcast<f32>((bitcast<u32>(max(variance, 1e-36)) & ~ALL_TAPS) | taps);
}

// ---- Over time

// Fetches what the last frame had at each pixel's point, and sets this frame's sample beside it.
@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn reproject(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy) {
        return;
    }
    let index = pixel_index(id.xy);
    if is_idle(index) {
        let at = current.args.last_history + index;
        keep(id.xy, bitcast<vec4f>(light_history[at]), unpacked(light_history[at + plane_size()]));
        set_scratch(0u, index, vec4f(0.0));
        return;
    }
    let albedo = only_sample[plane_index(PLANE_ALBEDO, index)];
    let weight = max(luminance(albedo.rgb), 1e-20);
    let surface = only_sample[plane_index(PLANE_NORMAL, index)] / weight;
    var guide = Guide(surface.xyz, albedo.w / weight, surface.w * dot(camera_path(id.xy).direction, frame.forward), 0.0);
    set_scratch(0u, index, vec4f(min(only_sample[plane_index(PLANE_NOISY, index)].rgb / divisor_at(index), vec3f(1e15)), 0.0));

    let point = point_under(frame, id.xy, guide.depth);
    let before = projected(reused_frame, point);
    var light = vec4f(0.0);
    var total = 0.0;
    if current.args.most_samples > 1.0 && guide.depth > 0.0 && before.z > 0.0 && all(abs(before.xy) < vec2f(1e6)) {
        let corner = floor(before.xy - 0.5);
        let share = before.xy - 0.5 - corner;
        let tolerance = 2.0 * max(pixel_width_at(frame, guide.depth), pixel_width_at(reused_frame, before.z));
        for (var tap = 0u; tap < 4u; tap++) {
            let next = vec2u(tap & 1u, tap >> 1u);
            let pixel = vec2u(vec2i(corner) + vec2i(next));
            if all(pixel < reused_frame.size) {
                let at = current.args.last_history + pixel.y * reused_frame.size.x + pixel.x;
                let other = unpacked(light_history[at + reused_frame.size.x * reused_frame.size.y]);
                let nearness = select(1.0 - share, share, next != vec2u(0u)) + 1e-3;
                let part = nearness.x * nearness.y *
                    likeness(guide, other, step_between(guide, other, point_under(reused_frame, pixel, other.depth) - point, tolerance));
                light += bitcast<vec4f>(light_history[at]) * part;
                guide.square += other.square * part;
                total += part;
            }
        }
    }
    let scale = select(0.0, 1.0 / total, total > 1e-4);
    guide.square *= scale;
    // What is spread over more pixels than it came from, or hardly matches, counts for less.
    let spread = min(square(frame.pixel_size / max(reused_frame.pixel_size, 1e-30)), 1.0);
    keep(id.xy, light * scale * vec4f(1.0, 1.0, 1.0, spread * min(20.0 * total, 1.0)), guide);
}

// After the scene has changed, sums up how a tile's samples differ from its history. A thread does a tile.
@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn compare(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy * TILE_SIZE) {
        return;
    }
    var sums = vec4f(0.0);
    for (var i = 0u; i < TILE_SIZE * TILE_SIZE; i++) {
        let pixel = id.xy * TILE_SIZE + vec2u(i % TILE_SIZE, i / TILE_SIZE);
        if in_region(pixel) {
            let before = bitcast<vec4f>(light_history[light_place(pixel)]);
            let now = scratch(0u, pixel_index(pixel)).rgb;
            // Bounded, so that one bright sample neither proves a change nor hides one.
            let usual = max(before.r + before.g + before.b, 1e-30);
            let change = select(vec3f(0.0), min((now - before.rgb) / usual, vec3f(4.0)), before.w > 0.0);
            sums += vec4f(change, dot(change, change));
        }
    }
    set_scratch(2u, tile_index(id.xy), sums);
}

// 0 where the light has changed by more than its noise explains, in the pixel's tile or around it.
fn trust_in_history(pixel: vec2u) -> f32 {
    let tile = pixel / TILE_SIZE;
    var around = vec4f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let other = vec2u(vec2i(tile) + vec2i(tap % 3, tap / 3) - 1);
        if all(other <= (frame.size - 1u) / TILE_SIZE) {
            around += scratch(2u, tile_index(other));
        }
    }
    let own = scratch(2u, tile_index(tile));
    let deviations = sqrt(max(dot(around.rgb, around.rgb) / (around.w + 1e-3), dot(own.rgb, own.rgb) / (own.w + 1e-3)));
    return square(1.0 - smoothstep(2.0, 3.5, deviations));
}

// Other threads rewrite the guides meanwhile, but with the same normals and depths.
fn open_to_neighbours(center: vec2u, here: Guide) -> u32 {
    let point = point_under(frame, center, here.depth);
    let tolerance = 2.0 * pixel_width_at(frame, here.depth);
    var open = 0u;
    for (var tap = 0; tap < 9; tap++) {
        let pixel = vec2u(vec2i(center) + vec2i(tap % 3, tap / 3) - 1);
        if tap != 4 && in_region(pixel) {
            let there = guide_at(pixel);
            let gap = step_between(here, there, point_under(frame, pixel, there.depth) - point, tolerance);
            open |= u32(gap < 1.0) << u32(tap);
        }
    }
    return open;
}

// Adds the sample to the history, and hands on the mean and its variance.
@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn blend(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy) {
        return;
    }
    let index = pixel_index(id.xy);
    let before = bitcast<vec4f>(light_history[light_place(id.xy)]);
    let now = scratch(0u, index).rgb;
    var guide = guide_at(id.xy);
    let is_fleeting = (current.args.flags & REUSE_MOVING) != 0u && guide.roughness < GLOSSY_ROUGHNESS;
    var count = min(before.w, min(current.args.most_samples, select(HUGE, MOST_GLOSSY_SAMPLES, is_fleeting)) - 1.0);
    if (current.args.flags & REUSE_CHANGED) != 0u {
        count *= trust_in_history(id.xy);
    }
    count += 1.0;
    let share = select(1.0 / count, 0.0, is_idle(index));
    let light = mix(before.rgb, now, share);
    guide.square = mix(guide.square, square(luminance(now)), share);
    keep(id.xy, vec4f(light, count), guide);
    // A few samples tell little of their own noise.
    let mean_squared = square(luminance(light));
    let variance = (max(guide.square - mean_squared, 0.0) + 4.0 * mean_squared / (count * count)) / count;
    set_scratch(0u, index, vec4f(light, with_open_taps(variance, open_to_neighbours(id.xy, guide))));
}

// ---- Over space

// One step of the a-trous filter. What two neighbours hold back from each other because their light
// differs stays with each, so the step keeps the light however skewed its noise is.
fn smoothed_light(center: vec2u, here: Guide) -> vec4f {
    let stride = current.args.stride;
    let source = current.args.source;
    let light = scratch(source, pixel_index(center));
    let point = point_under(frame, center, here.depth);
    let tolerance = pixel_width_at(frame, here.depth) * (1.5 + 0.5 * f32(stride));
    var sum = vec4f(0.0);
    var alike = 1.0;
    var taken = 0.0;
    var open = 0u;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2i(tap % 3, tap / 3) - 1;
        let pixel = vec2u(vec2i(center) + offset * i32(stride));
        let bit = 1u << u32(tap);
        if (bitcast<u32>(light.w) & bit) != 0u {
            let there = guide_at(pixel);
            let other = scratch(source, pixel_index(pixel));
            let gap = step_between(here, there, point_under(frame, pixel, there.depth) - point, tolerance);
            open |= bitcast<u32>(other.w) & bit;
            let nearness = select(0.5, 0.25, all(offset != vec2i(0))) * likeness(here, there, gap);
            let surprise = square(luminance(other.rgb - light.rgb) / TOLERANCE) / (light.w + other.w + 1e-37);
            let weight = nearness * square(saturate(1.0 - 0.5 * surprise));
            sum += other * vec4f(vec3f(weight), weight * weight);
            alike += nearness;
            taken += weight;
        }
    }
    let kept = alike - taken;
    sum = (sum + light * vec4f(vec3f(kept), kept * kept)) / vec4f(vec3f(alike), alike * alike);
    return vec4f(sum.rgb, with_open_taps(sum.w, open));
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn spread(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy) || sample_is_spoiled() {
        return;
    }
    let index = pixel_index(id.xy);
    let here = guide_at(id.xy);
    var light = vec4f(0.0);
    if here.depth > 0.0 {
        light = smoothed_light(id.xy, here);
    }
    if current.args.result_share == 0.0 {
        set_scratch(2u - current.args.source, index, light);
        return;
    }
    // A resting view averages its results, which smooths their edges.
    let result = select(only_sample[plane_index(PLANE_NOISY, index)].rgb, light.rgb * divisor_at(index), here.depth > 0.0);
    let earlier = select(result, scratch(DENOISED_LIGHT, index).rgb, current.args.result_share < 1.0);
    set_scratch(DENOISED_LIGHT, index, vec4f(mix(earlier, result, select(current.args.result_share, 0.0, is_idle(index))), 0.0));
#if TRANSMISSION
    set_scratch(DENOISED_BEYOND, index, film_mean(PLANE_BEYOND, index));
#endif
}
