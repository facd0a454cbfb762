// Holds a moving frame's paths to a fixed mean length, without bias: a fixed share of them takes each
// further bounce, and carries the light of the rest. Neighbouring pixels share the lengths out evenly.

#include "lib/frame/sequence.wgsl"

const FURTHER_SHARE = 0.75;
const LEAST_SHARP_PDF = 4.0;

struct PathBudget {
    lot: f32,   // the path goes on while this lies below `share`
    share: f32, // of the paths that have come this far
    gain: f32,  // of the light that it finds past the last bounce; 0 if it ends there
}

fn path_budget(pixel: vec2u, sequence: Sequence) -> PathBudget {
    if frame.bouncing_share == 0.0 {
        return PathBudget(0.0, 1.0, 1.0);
    }
    return PathBudget(0.25 * (f32(rank_in_quad(pixel)) + 0.9999 * stratified_pair(sequence.sample, sequence.stream).x), 1.0, 1.0);
}

// `pdf` is that of the path's new direction: a first, sharp reflection cannot be borrowed from a neighbour.
fn after_bounce(budget: PathBudget, vertices: u32, pdf: f32) -> PathBudget {
    if frame.bouncing_share == 0.0 {
        return budget;
    }
    let first_chance = select(frame.bouncing_share, 1.0, pdf > LEAST_SHARP_PDF);
    let chance = select(FURTHER_SHARE, first_chance, vertices <= 1u);
    let share = budget.share * chance;
    return PathBudget(budget.lot, share, select(0.0, 1.0 / chance, budget.lot < share));
}
