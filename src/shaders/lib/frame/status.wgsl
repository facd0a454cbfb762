// What the GPU tells the host about a batch of samples.

#include "lib/frame/frame.wgsl"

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
