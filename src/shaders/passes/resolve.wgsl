// Turns the film into a picture: exposure, tone map, background, encoding.

#arguments OutputArgs
#include "lib/film/contrast.wgsl"
#include "lib/film/mean.wgsl"
#include "lib/film/output.wgsl"
#include "lib/film/photograph.wgsl"
#include "lib/film/tonemap.wgsl"
#include "lib/frame/status.wgsl"
#include "lib/light/environment.wgsl"

// Lit surfaces as they are shown, premultiplied. Each keeps its own brightness at an edge.
fn displayed(lit: vec4f) -> vec3f {
    if !wants_bytes(current.args) {
        return lit.rgb;
    }
    let coverage = clamp(lit.a, 1e-6, 1.0);
    let exposed = white_balanced(lit.rgb) * (exp2(frame.exposure_ev + status.exposure_ev) / coverage);
    return saturate(tone_map(min(exposed, vec3f(1e9)), frame.tonemap)) * coverage;
}

// The same, for a pixel whose parts may differ widely. They are blended with a gamma of 2, about as
// the eye weighs them.
fn displayed_by_parts(lit: vec4f, index: u32) -> vec3f {
#if NOISELESS && SUMMED
    let coverage = max(lit.a, 1e-6);
    let levels = contrast_levels(film_mean(PLANE_NOISELESS, index) / coverage, luminance(lit.rgb) / coverage);
    if wants_bytes(current.args) && frame.tonemap != PEN_TONEMAP_NONE && levels.darker_share < 1.0 {
        let blend = mix(sqrt(displayed(vec4f(lit.rgb * levels.gains.y, lit.a))),
                        sqrt(displayed(vec4f(lit.rgb * levels.gains.x, lit.a))), levels.darker_share);
        return blend * blend;
    }
#endif
    return displayed(lit);
}

// Less than half a level, so that what is exactly on a level stays there.
fn dither(pixel: vec2u) -> f32 {
    let place = pixel + frame.origin;
    return (fraction_of(place.x * 0xc13fa9a9u + place.y * 0x91e10da5u) - 0.5) * (0.98 / 255.0);
}

// Falls to nothing within `width` pixels of the picture's edges.
fn border_fade(pixel: vec2u, width: vec2f) -> f32 {
    let place = pixel + frame.origin;
    let inside = vec2f(min(place, frame.picture_size - 1u - place)) / width;
    return 1.0 - frame.border_fade * (1.0 - smoothstep(0.0, 1.0, inside.x) * smoothstep(0.0, 1.0, inside.y));
}

// The share of the pixel that the ground's shadow covers. The environment's part of it is soft, and
// comes from few rays, so it is averaged over the neighbours. So is a light's penumbra, but only
// over those that differ by no more than its noise explains.
fn ground_shadow(pixel: vec2u) -> f32 {
    let ground = film_mean(PLANE_GROUND, pixel_index(pixel));
    if ground.y <= 0.0 {
        return 0.0;
    }
    var around = vec2f(0.0);
    var alike = vec2f(0.0);
    let sharpness = 0.45 * sqrt(samples_at(pixel_index(pixel)));
    for (var i = 0; i < 49; i++) {
        let offset = vec2i(i % 7, i / 7) - 3;
        let other = vec2u(clamp(vec2i(pixel) + offset, vec2i(0), vec2i(frame.size) - 1));
        let there = film_mean(PLANE_GROUND, pixel_index(other)) * f32((4 - abs(offset.x)) * (4 - abs(offset.y)));
        around += there.zw;
        alike += there.xy * square(saturate(1.0 - square(sharpness * (there.x / max(there.y, 1e-30) - ground.x / ground.y))));
    }
    let lights = select(ground.xy, alike, frame.smooths_ground != 0u);
    let hidden = ground.z * around.y / (around.x * ground.y);
    // What is near counts twice, so that can pass 1. The curve deepens it, and stops short of black.
    let contact = 0.92 * (1.0 - exp(-hidden * (1.1 + 2.0 * hidden))) * border_fade(pixel, vec2f(0.07 * f32(min(frame.picture_size.x, frame.picture_size.y))));
    // A light's shadow may run far, and would seem cut off if it ended as quickly.
    let cast_by_lights = lights.x / lights.y * border_fade(pixel, 0.2 * vec2f(frame.picture_size));
    return ground.z * saturate(cast_by_lights + contact);
}

// Colour and straight alpha, for premultiplied light and the share of a page that shows through it.
// Laid over white, it gives the picture on white. Bytes are laid over a page as they are encoded, so
// the alpha of shadows and glass is what tells the encoded pictures on white and on black apart.
fn cut_out(color: vec3f, through: vec3f, is_coverage: bool) -> vec4f {
    var passed = min(min(through.r, through.g), through.b);
    var own = color + (through - passed);
    if wants_bytes(current.args) && !is_coverage {
        let on_white = encode(color + through);
        let lift = on_white - encode(color);
        passed = min(min(lift.r, lift.g), lift.b);
        own = on_white - passed;
    }
    let alpha = saturate(1.0 - passed);
    let straight = own / max(alpha, 1e-6);
    return vec4f(select(straight, encode(straight), wants_bytes(current.args) && is_coverage), alpha);
}

fn finished_pixel(pixel: vec2u) -> vec4f {
    let index = pixel_index(pixel);
    var lit = lit_mean(index);
    var rest = vec4f(0.0);
#if UNLIT
    rest = film_mean(PLANE_UNLIT, index);
#endif
    var open = saturate(1.0 - lit.a - rest.a);
    open = select(open, 0.0, open < 1e-5);
    var beyond = vec3f(0.0);
#if TRANSMISSION
    beyond = beyond_mean(index);
#endif
    var is_coverage = greatest(beyond) <= 0.0;
#if GROUND
    is_coverage = false;
    let unshadowed = 1.0 - saturate(ground_shadow(pixel) / max(open + luminance(beyond), 1e-6));
    open *= unshadowed;
    beyond *= unshadowed;
#endif

    var background = select(frame.background_color, decode(frame.background_color), wants_bytes(current.args));
    if frame.background == PEN_BACKGROUND_IMAGE {
        background = photograph_at(pixel);
    }
    var is_plain = true;
#if ENVIRONMENT
    if frame.background == PEN_BACKGROUND_ENVIRONMENT && open > 0.0 {
        let direction = camera_path(pixel).direction;
        let sun = select(sun_radiance(direction, frame.pixel_size), vec3f(0.0), frame.orthographic != 0u);
        background = displayed(vec4f(environment_radiance(direction) + sun, 1.0));
        is_plain = false;
    }
#endif

    let is_color = frame.background != PEN_BACKGROUND_TRANSPARENT;
    if is_plain && frame.background != PEN_BACKGROUND_IMAGE && open == 1.0 && greatest(lit.rgb) == 0.0 {
        return select(vec4f(0.0), vec4f(frame.background_color, 1.0), is_color);
    }
    let color = displayed_by_parts(lit, index) + rest.rgb;
    var finished = vec4f(color + (open + beyond) * background, 1.0);
    if frame.background == PEN_BACKGROUND_TRANSPARENT {
        finished = cut_out(color, open + beyond, is_coverage);
    } else if wants_bytes(current.args) {
        finished = vec4f(encode(finished.rgb), 1.0);
    }
    if wants_bytes(current.args) && (frame.flags & PEN_RENDER_DITHER) != 0u && (lit.a > 0.0 || !is_plain) {
        finished += vec4f(vec3f(dither(pixel)), 0.0);
    }
    return finished;
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if in_region(id.xy) && !sample_is_spoiled() {
        store_pixel(current.args, id.xy, finished_pixel(id.xy));
    }
}
