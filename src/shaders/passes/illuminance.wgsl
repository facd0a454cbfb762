// Turns the film into lux: as numbers, or in false colour over a logarithmic scale.

#arguments OutputArgs
#include "lib/film/lettering.wgsl"
#include "lib/film/mean.wgsl"
#include "lib/film/output.wgsl"
#include "lib/frame/status.wgsl"

const BAR_DOTS = 5;
const LEGEND_DOTS = BAR_DOTS + 11;
const MARGIN_DOTS = 14;
const LABEL_DOTS = 26;

// The scale's ends, in stops. Left to itself it spans three decades, up to the whole or half decade
// that holds what the exposure would show as white.
fn scale_stops() -> vec2f {
    if frame.lux_range.y > 0.0 {
        return log2(frame.lux_range);
    }
    const HALF_DECADE = 1.660964;
    let white = log2(PI) - frame.exposure_ev - status.exposure_ev;
    return HALF_DECADE * (ceil(white / HALF_DECADE + 0.25) - vec2f(6.0, 0.0));
}

// From near black through blue, green, yellow and red to white, as the screen shows them.
fn false_color(share: f32) -> vec3f {
    let t = 7.0 * saturate(share);
    var color = mix(vec3f(0.08, 0.0, 0.16), vec3f(0.2, 0.15, 0.7), saturate(t));
    color = mix(color, vec3f(0.1, 0.55, 0.95), saturate(t - 1.0));
    color = mix(color, vec3f(0.1, 0.75, 0.45), saturate(t - 2.0));
    color = mix(color, vec3f(0.9, 0.9, 0.15), saturate(t - 3.0));
    color = mix(color, vec3f(1.0, 0.55, 0.1), saturate(t - 4.0));
    color = mix(color, vec3f(0.85, 0.1, 0.1), saturate(t - 5.0));
    return mix(color, vec3f(1.0), saturate(t - 6.0));
}

// The scale, along the bottom of a picture that has room for it. Alpha is 0 elsewhere.
fn legend(pixel: vec2u, stops: vec2f) -> vec4f {
    let size = vec2i(frame.picture_size);
    let dot_size = max(min(size.x / 200, size.y / 150), 1);
    let place = vec2i(i32(pixel.x) / dot_size - MARGIN_DOTS, LEGEND_DOTS - 1 - (size.y - 1 - i32(pixel.y)) / dot_size);
    let span = size.x / dot_size - 2 * MARGIN_DOTS;
    if place.y < 0 || span < 2 * LABEL_DOTS || size.y < 4 * LEGEND_DOTS {
        return vec4f(0.0);
    }
    if place.y >= 2 && place.y < 2 + BAR_DOTS && place.x >= 0 && place.x <= span {
        return vec4f(false_color(f32(place.x) / f32(span)), 1.0);
    }
    let gaps = select(select(1, 3, span >= 3 * LABEL_DOTS), 6, span >= 6 * LABEL_DOTS);
    let tick = clamp((place.x * gaps + span / 2) / span, 0, gaps);
    let aside = place.x - tick * span / gaps;
    let label = number_word(exp2(mix(stops.x, stops.y, f32(tick) / f32(gaps))));
    let inked = (aside == 0 && place.y == BAR_DOTS + 2) ||
        is_inked(label, vec2i(aside + i32(label.count) * LETTER_PITCH / 2 - 1, place.y - BAR_DOTS - 4)) ||
        is_inked(Word((LETTER_L << 4u) | LETTER_X, 2u), place - vec2i(span + 4, 2));
    return vec4f(vec3f(select(0.12, 1.0, inked)), 1.0);
}

fn finished_pixel(pixel: vec2u) -> vec4f {
    let lit = lit_mean(pixel_index(pixel));
    let lux = PI * max(luminance(lit.rgb), 0.0);
    if !wants_bytes(current.args) {
        return vec4f(vec3f(lux), lit.a);
    }
    let stops = scale_stops();
    let over = legend(pixel + frame.origin, stops);
    if over.a > 0.0 {
        return over;
    }
    if lit.a > 0.0 {
        return vec4f(false_color((log2(max(lux, 1e-30)) - stops.x) / (stops.y - stops.x)), 1.0);
    }
    return vec4f(frame.background_color, 1.0) * f32(frame.background != PEN_BACKGROUND_TRANSPARENT);
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if in_region(id.xy) && !sample_is_spoiled() {
        store_pixel(current.args, id.xy, finished_pixel(id.xy));
    }
}
