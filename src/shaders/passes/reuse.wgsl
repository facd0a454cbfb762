// Cleans the sampled light of an interactive frame's one sample, by reusing that of earlier frames and
// of neighbours (after Schied et al. 2017). Light is shared only between points of one surface, so none
// passes a wall or an edge.

#arguments ReuseArgs
#include "lib/film/bounced.wgsl"
#include "lib/film/history.wgsl"
#include "lib/film/mean.wgsl"
#include "lib/frame/status.wgsl"

// Until the result comes, plane 0 holds what compare() tells survey(), and plane 2 the answer.
@bind var<storage, read_write> denoised: array<vec4f>;
// In w, the exact_light_at() of that frame.
@bind var<storage, read_write> last_result: array<vec4f>;
@bind var<uniform> reused_frame: Frame;

// Neighbours count as alike up to about this many deviations of their difference. Direct light
// gets less at wider steps, which keeps its shadows.
const DIRECT_TOLERANCE = 4.0;
const BOUNCED_TOLERANCE = 8.0;
// A reflection moves with the camera and not with its surface, so its history is kept short.
const GLOSSY_ROUGHNESS = 0.3;
const MOST_GLOSSY_SAMPLES = 6.0;

fn guide_at(pixel: vec2u) -> Guide {
    return guide_in(current.args.half, pixel_index(pixel));
}

fn divisor_at(index: u32) -> vec3f {
    let albedo = only_sample[plane_index(PLANE_ALBEDO, index)].rgb;
    return albedo + 0.02 * greatest(albedo) + 1e-6;
}

fn with_square(light: vec3f) -> vec4f {
    let bounded = clamp(light, vec3f(0.0), vec3f(1e15));
    return vec4f(bounded, square(luminance(bounded)));
}

fn sample_at(index: u32) -> Parts {
    let sample = only_sample[plane_index(PLANE_NOISY, index)];
    let bounced = unpacked_bounced(sample.w);
    let scale = 1.0 / divisor_at(index);
    return Parts(with_square((sample.rgb - bounced) * scale), with_square(bounced * scale));
}

// What listed lights add without noise. It needs no history, but tells when they change.
fn exact_light_at(index: u32) -> f32 {
    return length(min(only_sample[plane_index(PLANE_LIT, index)].rgb / divisor_at(index), vec3f(1e15)));
}

// Its tile has enough samples, so the film holds an old one, and the pixel keeps what it had.
fn is_idle(index: u32) -> bool {
    return samples_at(index) < f32(current.sample + 1u);
}

// The lowest bits of the direct light's variance tell, for each tap of the next step over space,
// whether the surface runs unbroken to it. So no step hops over a thin wall.
const ALL_TAPS = 511u;

fn with_open_taps(variance: f32, taps: u32) -> f32 {
    return bitcast<f32>((bitcast<u32>(max(variance, 1e-36)) & ~ALL_TAPS) | taps);
}

// ---- Over time

// Fetches what the last frame had at each pixel's point.
@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn reproject(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy) {
        return;
    }
    let index = pixel_index(id.xy);
    let last = 1u - current.args.half;
    if is_idle(index) {
        keep(current.args.half, index, history_in(last, index), guide_in(last, index));
        return;
    }
    let albedo = only_sample[plane_index(PLANE_ALBEDO, index)];
    let weight = max(luminance(albedo.rgb), 1e-20);
    let surface = only_sample[plane_index(PLANE_NORMAL, index)] / weight;
    var guide = Guide(surface.xyz, albedo.w / weight, surface.w * dot(camera_path(id.xy).direction, frame.forward), vec2f(0.0));

    let point = point_under(frame, id.xy, guide.depth);
    let before = projected(reused_frame, point);
    var light = Parts();
    var total = 0.0;
    if current.args.most_samples.y > 1.0 && guide.depth > 0.0 && before.z > 0.0 && all(abs(before.xy) < vec2f(1e6)) {
        let corner = floor(before.xy - 0.5);
        let share = before.xy - 0.5 - corner;
        let tolerance = 2.0 * max(pixel_width_at(frame, guide.depth), pixel_width_at(reused_frame, before.z));
        for (var tap = 0u; tap < 4u; tap++) {
            let next = vec2u(tap & 1u, tap >> 1u);
            let pixel = vec2u(vec2i(corner) + vec2i(next));
            if all(pixel < reused_frame.size) {
                let at = pixel.y * reused_frame.size.x + pixel.x;
                let other = guide_in(last, at);
                let nearness = select(1.0 - share, share, next != vec2u(0u)) + 1e-3;
                let part = nearness.x * nearness.y *
                    likeness(guide, other, gap_between(guide, other, point_under(reused_frame, pixel, other.depth) - point, tolerance));
                let remembered = history_in(last, at);
                light = Parts(light.direct + remembered.direct * part, light.bounced + remembered.bounced * part);
                guide.counts += other.counts * part;
                total += part;
            }
        }
    }
    let scale = select(0.0, 1.0 / total, total > 1e-4);
    // What is spread over more pixels than it came from, or hardly matches, counts for less.
    guide.counts *= scale * min(square(frame.pixel_size / max(reused_frame.pixel_size, 1e-30)), 1.0) * min(20.0 * total, 1.0);
    keep(current.args.half, index, Parts(light.direct * scale, light.bounced * scale), guide);
}

// How a sample differs from its history, and the variance of that. The history remembers rare, bright
// samples: without them, a frame that has none would pass for a change, and light would be lost.
fn change_from(before: vec4f, now: vec3f) -> vec4f {
    let change = now - before.rgb;
    return vec4f(change, 0.5 * (dot(change, change) + 3.0 * max(before.w - square(luminance(before.rgb)), 0.0)));
}

// After the scene has changed, sums up how a tile's samples differ from its history. A thread does a tile.
@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn compare(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy * TILE_SIZE) {
        return;
    }
    var sums = Parts();
    var exact = vec2f(0.0); // before and now
    var direct = vec3f(0.0);
    for (var i = 0u; i < TILE_SIZE * TILE_SIZE; i++) {
        let pixel = id.xy * TILE_SIZE + vec2u(i % TILE_SIZE, i / TILE_SIZE);
        let guide = guide_at(min(pixel, frame.size - 1u));
        if in_region(pixel) && guide.counts.x > 0.0 {
            let before = history_in(current.args.half, pixel_index(pixel));
            let now = sample_at(pixel_index(pixel));
            sums.direct += change_from(before.direct, now.direct.rgb);
            sums.bounced += change_from(before.bounced, now.bounced.rgb);
            direct += max(before.direct.rgb, now.direct.rgb);
            let place = min(vec2u(max(projected(reused_frame, point_under(frame, pixel, guide.depth)).xy, vec2f(0.0))), reused_frame.size - 1u);
            exact += vec2f(last_result[place.y * reused_frame.size.x + place.x].w, exact_light_at(pixel_index(pixel)));
        }
    }
    set_step(1u, tile_index(id.xy), sums);
    let changed = max(length(sums.direct.rgb) - 2.0 * sqrt(sums.direct.w), 0.0) + abs(exact.x - exact.y);
    let total = length(direct) + max(exact.x, exact.y);
    denoised[tile_index(id.xy)] = vec4f(changed / max(total, 1e-30), f32(total > 0.0), 0.0, 0.0);
}

// Finds what share of the picture's direct light has changed. Much of it means a change everywhere,
// also where the light is too noisy to show one, as bounced light often is.
@compute @workgroup_size(1)
fn survey() {
    let tiles = (frame.size + TILE_SIZE - 1u) / TILE_SIZE;
    let grid = min(tiles, vec2u(24u));
    var sums = vec2f(0.0);
    for (var i = 0u; i < grid.x * grid.y; i++) {
        sums += denoised[tile_index((2u * vec2u(i % grid.x, i / grid.x) + 1u) * tiles / (2u * grid))].xy;
    }
    denoised[2u * frame.size.x * frame.size.y] = vec4f(sums.x / max(sums.y, 1e-30));
}

// Sums of changes, in deviations of their noise.
fn deviations(sums: Parts) -> vec2f {
    return vec2f(length(sums.direct.rgb), length(sums.bounced.rgb)) * inverseSqrt(vec2f(sums.direct.w, sums.bounced.w) + 1e-36);
}

// 0 where the light has changed by more than its noise explains, in the pixel's tile, around it or overall.
fn trust_in_history(pixel: vec2u) -> vec2f {
    let tile = pixel / TILE_SIZE;
    var around = Parts();
    for (var tap = 0; tap < 9; tap++) {
        let other = vec2u(vec2i(tile) + vec2i(tap % 3, tap / 3) - 1);
        if all(other <= (frame.size - 1u) / TILE_SIZE) {
            let sums = step_in(1u, tile_index(other));
            around = Parts(around.direct + sums.direct, around.bounced + sums.bounced);
        }
    }
    var doubt = smoothstep(vec2f(2.0), vec2f(3.5), max(deviations(around), deviations(step_in(1u, tile_index(tile)))));
    doubt = max(doubt, smoothstep(vec2f(0.1, 0.05), vec2f(0.3), denoised[2u * frame.size.x * frame.size.y].xx));
    return (1.0 - doubt) * (1.0 - doubt);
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
            let gap = gap_between(here, there, point_under(frame, pixel, there.depth) - point, tolerance);
            open |= u32(gap < 1.0) << u32(tap);
        }
    }
    return open;
}

// A few samples tell little of their own noise.
fn with_variance(mean: vec4f, count: f32) -> vec4f {
    let squared = square(luminance(mean.rgb));
    return vec4f(mean.rgb, (max(mean.w - squared, 0.0) + 4.0 * squared / (count * count)) / count);
}

// Adds the sample to the history, and hands on the mean and its variance.
@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn blend(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy) {
        return;
    }
    let index = pixel_index(id.xy);
    var guide = guide_at(id.xy);
    var most = current.args.most_samples;
    if (current.args.flags & REUSE_MOVING) != 0u && guide.roughness < GLOSSY_ROUGHNESS {
        most.x = min(most.x, MOST_GLOSSY_SAMPLES);
    }
    guide.counts = min(guide.counts, most - 1.0);
    if (current.args.flags & REUSE_CHANGED) != 0u {
        guide.counts *= trust_in_history(id.xy);
    }
    guide.counts += 1.0;
    let shares = f32(!is_idle(index)) / guide.counts;
    let before = history_in(current.args.half, index);
    let now = sample_at(index);
    let mean = Parts(mix(before.direct, now.direct, shares.x), mix(before.bounced, now.bounced, shares.y));
    keep(current.args.half, index, mean, guide);
    var light = Parts(with_variance(mean.direct, guide.counts.x), with_variance(mean.bounced, guide.counts.y));
    light.direct.w = with_open_taps(light.direct.w, open_to_neighbours(id.xy, guide));
    set_step(0u, index, light);
}

// ---- Over space

struct Blur {
    sum: vec4f,
    taken: f32,
}

fn with_tap(blur: Blur, own: vec4f, other: vec4f, nearness: f32, tolerance: f32) -> Blur {
    let surprise = square(luminance(other.rgb - own.rgb) / tolerance) / (own.w + other.w + 1e-37);
    let weight = nearness * square(saturate(1.0 - 0.5 * surprise));
    return Blur(blur.sum + other * vec4f(vec3f(weight), weight * weight), blur.taken + weight);
}

// What two neighbours hold back from each other because their light differs stays with each, so a
// step keeps the light however skewed its noise is.
fn blurred(blur: Blur, own: vec4f, alike: f32) -> vec4f {
    let kept = alike - blur.taken;
    return (blur.sum + own * vec4f(vec3f(kept), kept * kept)) / vec4f(vec3f(alike), alike * alike);
}

// One step of the a-trous filter.
fn smoothed_light(center: vec2u, here: Guide) -> Parts {
    let stride = current.args.stride;
    let own = step_in(current.args.source, pixel_index(center));
    let point = point_under(frame, center, here.depth);
    let flatness = pixel_width_at(frame, here.depth) * (1.5 + 0.5 * f32(stride));
    let direct_tolerance = DIRECT_TOLERANCE * inverseSqrt(sqrt(f32(stride)));
    var direct = Blur();
    var bounced = Blur();
    var alike = 1.0;
    var open = 0u;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2i(tap % 3, tap / 3) - 1;
        let pixel = vec2u(vec2i(center) + offset * i32(stride));
        let bit = 1u << u32(tap);
        if select((bitcast<u32>(own.direct.w) & bit) != 0u, tap != 4 && in_region(pixel), stride == 1u) {
            let there = guide_at(pixel);
            let other = step_in(current.args.source, pixel_index(pixel));
            let gap = gap_between(here, there, point_under(frame, pixel, there.depth) - point, flatness);
            let nearness = select(0.5, 0.25, all(offset != vec2i(0))) * likeness(here, there, gap);
            open |= bitcast<u32>(other.direct.w) & bit;
            alike += nearness;
            direct = with_tap(direct, own.direct, other.direct, nearness, direct_tolerance);
#if BOUNCES
            bounced = with_tap(bounced, own.bounced, other.bounced, nearness, BOUNCED_TOLERANCE);
#endif
        }
    }
    var light = Parts(blurred(direct, own.direct, alike), blurred(bounced, own.bounced, alike));
    light.direct.w = with_open_taps(light.direct.w, open);
    return light;
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn spread(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy) || sample_is_spoiled() {
        return;
    }
    let index = pixel_index(id.xy);
    let here = guide_at(id.xy);
    var light = Parts();
    if here.depth > 0.0 {
        light = smoothed_light(id.xy, here);
    }
    if current.args.result_share == 0.0 {
        set_step(1u - current.args.source, index, light);
        return;
    }
    var result = select(only_sample[plane_index(PLANE_NOISY, index)].rgb, (light.direct.rgb + light.bounced.rgb) * divisor_at(index), here.depth > 0.0);
    // A resting view averages its results, which smooths their edges.
    if current.args.result_share < 1.0 {
        result = mix(last_result[index].rgb, result, select(current.args.result_share, 0.0, is_idle(index)));
    }
    last_result[index] = vec4f(result, exact_light_at(index));
    denoised[denoised_index(DENOISED_LIGHT, index)] = vec4f(result, 0.0);
}
