// Chooses the exposure as an incident-light meter would: by the light that falls on the surfaces,
// not by what they reflect, so that a black sofa stays dark and a white one bright. A white surface
// in the better-lit part of the picture comes out just short of white.

#include "lib/film/mean.wgsl"
#include "lib/frame/status.wgsl"

const BINS = 256u;
const COARSE = 3.0; // bins to a stop, in the first look and in the second
const FINE = 16.0;
const GRID = 128u; // at most this many pixels a side are looked at
const BETTER_LIT = vec2f(0.7, 0.97); // the quantiles that are averaged
const WHITE = 0.95;

var<workgroup> histogram: array<atomic<u32>, BINS>;
var<workgroup> middle: f32; // of the histogram, in stops

fn count_pixel(index: u32, bins_per_stop: f32) {
    let lit = lit_mean(index);
    let surface = film_mean(PLANE_METER, index);
    if lit.a < 0.5 || surface.z > 0.0 || greatest(lit.rgb) <= 0.0 {
        return;
    }
    // Even black reflects a little, from its gloss.
    let reflectance = mix(0.12, 1.0, saturate(surface.x / lit.a));
    let falling = (max(greatest(white_balanced(lit.rgb)) - surface.y, 0.0) / reflectance + surface.y) / lit.a;
    // Shared between two bins, so that the result moves smoothly with the light.
    let stops = log2(falling) - middle;
    let place = clamp(stops * bins_per_stop + f32(BINS / 2u), 0.0, f32(BINS) - 1.01);
    let upper = u32(fract(place) * 256.0);
    atomicAdd(&histogram[u32(place)], 256u - upper);
    atomicAdd(&histogram[u32(place) + 1u], upper);
}

fn metered_stops(bins_per_stop: f32) -> f32 {
    var total = 0.0;
    for (var bin = 0u; bin < BINS; bin++) {
        total += f32(atomicLoad(&histogram[bin]));
    }
    if total == 0.0 {
        return log2(WHITE);
    }
    var below = 0.0;
    var mean_bin = 0.0;
    for (var bin = 0u; bin < BINS; bin++) {
        let above = below + f32(atomicLoad(&histogram[bin])) / total;
        mean_bin += f32(bin) * max(min(above, BETTER_LIT.y) - max(below, BETTER_LIT.x), 0.0);
        below = above;
    }
    mean_bin /= BETTER_LIT.y - BETTER_LIT.x;
    return middle + (mean_bin - f32(BINS / 2u)) / bins_per_stop;
}

fn look(thread: u32, bins_per_stop: f32) {
    // Not every driver clears workgroup memory.
    for (var bin = thread; bin < BINS; bin += 64u) {
        atomicStore(&histogram[bin], 0u);
    }
    workgroupBarrier();
    let grid = min(frame.size, vec2u(GRID));
    for (var i = thread; i < grid.x * grid.y; i += 64u) {
        let pixel = (2u * vec2u(i % grid.x, i / grid.x) + 1u) * frame.size / (2u * grid);
        count_pixel(pixel_index(pixel), bins_per_stop);
    }
    workgroupBarrier();
    if thread == 0u {
        middle = metered_stops(bins_per_stop);
    }
    workgroupBarrier();
}

// The first look spans every brightness. The second narrows in, so that the result hardly depends
// on where the light falls between two bins.
@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) thread: u32) {
    if thread == 0u {
        middle = 0.0;
    }
    look(thread, COARSE);
    look(thread, FINE);
    if thread == 0u && !sample_is_spoiled() {
        status.exposure_ev = log2(WHITE) - middle;
    }
}
