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

fn need_layers(count: u32) {
    if count > atomicLoad(&status.layers_needed) {
        atomicMax(&status.layers_needed, count);
    }
    if count > current.layer_count {
        atomicOr(&status.problems, PROBLEM_LAYERS);
    }
}
