// What the GPU tells the host about a batch of samples. Mirrors render/uniforms.h.
// The host guesses how many rounds of lights and layers of surfaces a sample takes. If it guessed
// too few, `problems` is set, the sample is left out, and the host draws it again with more.

#include "frame.wgsl"

struct Status {
    problems: atomic<u32>,
    rounds_needed: atomic<u32>,
    layers_needed: atomic<u32>,
    samples_done: u32,
    exposure_ev: f32,
    live: array<atomic<u32>, 4>, // the next layer's first tile, inverted, and its last one's successor
}

@bind var<storage, read_write> status: Status;

fn sample_is_spoiled() -> bool {
    return atomicLoad(&status.problems) != 0u;
}

fn need_rounds(count: u32) {
    if count > atomicLoad(&status.rounds_needed) {
        atomicMax(&status.rounds_needed, count);
    }
    if count > current.round_count {
        atomicOr(&status.problems, PROBLEM_ROUNDS);
    }
}

// Reading first spares most threads the write.
fn raise_live_bound(bound: u32, value: u32) {
    if value > atomicLoad(&status.live[bound]) {
        atomicMax(&status.live[bound], value);
    }
}

fn keep_live(pixel: vec2u) {
    let tile = pixel / TILE_SIZE;
    raise_live_bound(0u, ~tile.x);
    raise_live_bound(1u, ~tile.y);
    raise_live_bound(2u, tile.x + 1u);
    raise_live_bound(3u, tile.y + 1u);
}

fn need_next_layer(pixel: vec2u) {
    keep_live(pixel);
    let count = current.layer + 2u;
    if count > atomicLoad(&status.layers_needed) {
        atomicMax(&status.layers_needed, count);
    }
    if count > current.layer_count {
        atomicOr(&status.problems, PROBLEM_LAYERS);
    }
}
