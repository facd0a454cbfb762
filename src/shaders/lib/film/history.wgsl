// What interactive frames remember of each pixel. It is the light over the albedo, so that textures
// stay sharp, and in two parts: direct light has edges and little noise, and bounced light the reverse.

#include "lib/frame/reprojection.wgsl"

// Each has two halves, which frames or steps take turns to write.
@bind var<storage, read_write> guide_history: array<vec4u>;
@bind var<storage, read_write> light_history: array<vec4f>;
@bind var<storage, read_write> light_steps: array<vec4f>;

const MOST_COUNTED = 64.0;

struct Guide {
    normal: vec3f,
    roughness: f32,
    depth: f32,    // 0 where no light was sampled
    counts: vec2f, // the samples that each part stands for
}

// In w, the history has the mean of the luminance squared, and a step its variance.
struct Parts {
    direct: vec4f,
    bounced: vec4f,
}

// Pixels are numbered in their own frame, whose size may have been another.
fn guide_in(half: u32, index: u32) -> Guide {
    let words = guide_history[half * (arrayLength(&guide_history) / 2u) + index];
    let values = vec4f(unpack2x16snorm(words.x), unpack2x16snorm(words.y));
    return Guide(values.xyz, values.w, bitcast<f32>(words.z), unpack2x16unorm(words.w) * MOST_COUNTED);
}

fn history_in(half: u32, index: u32) -> Parts {
    let plane = arrayLength(&light_history) / 4u;
    var light = Parts(light_history[half * plane + index], vec4f(0.0));
#if BOUNCES
    light.bounced = light_history[(half + 2u) * plane + index];
#endif
    return light;
}

fn keep(half: u32, index: u32, light: Parts, guide: Guide) {
    guide_history[half * (arrayLength(&guide_history) / 2u) + index] =
        vec4u(pack2x16snorm(guide.normal.xy), pack2x16snorm(vec2f(guide.normal.z, guide.roughness)),
              bitcast<u32>(guide.depth), pack2x16unorm(guide.counts / MOST_COUNTED));
    let plane = arrayLength(&light_history) / 4u;
    light_history[half * plane + index] = light.direct;
#if BOUNCES
    light_history[(half + 2u) * plane + index] = light.bounced;
#endif
}

fn step_in(half: u32, index: u32) -> Parts {
    let plane = frame.size.x * frame.size.y;
    var light = Parts(light_steps[half * plane + index], vec4f(0.0));
#if BOUNCES
    light.bounced = light_steps[(half + 2u) * plane + index];
#endif
    return light;
}

fn set_step(half: u32, index: u32, light: Parts) {
    let plane = frame.size.x * frame.size.y;
    light_steps[half * plane + index] = light.direct;
#if BOUNCES
    light_steps[(half + 2u) * plane + index] = light.bounced;
#endif
}

// Below 1 if two points lie within `tolerance` of each other's plane.
fn gap_between(a: Guide, b: Guide, offset: vec3f, tolerance: f32) -> f32 {
    return select(1.0, square(0.5 * dot(a.normal + b.normal, offset) / tolerance), b.depth > 0.0);
}

// From 1 for two points of one surface to 0.
fn likeness(a: Guide, b: Guide, gap: f32) -> f32 {
    let turn = a.normal - b.normal;
    return square(saturate(1.0 - 6.0 * dot(turn, turn) - 4.0 * abs(a.roughness - b.roughness) - gap));
}
