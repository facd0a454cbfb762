// Holds a moving frame's paths to a fixed mean length, without bias: a fixed share of them takes each
// further bounce, and carries the light of the rest. Neighbouring pixels share the lengths out evenly.
//
// Threads that run side by side wait for the longest of their paths. So a large frame groups them:
// a workgroup takes the pixels of one rank from GROUPED_TILES tiles, and its paths end together.

#include "lib/frame/random.wgsl"
#include "lib/frame/sequence.wgsl"

const FURTHER_SHARE = 0.75;
const LEAST_SHARP_PDF = 4.0;
const GROUP_WIDTH = GROUPED_TILES * TILE_SIZE;

struct PathBudget {
    lot: f32,       // the path goes on while this lies below `share`
    sharp_lot: f32, // takes its place in a reflection, where groups would show
    share: f32,     // of the paths that have come this far
    gain: f32,      // of the light that it finds past the last bounce; 0 if it ends there
}

fn groups_paths() -> bool {
    return frame.groups_paths != 0u && current.layer == 0u;
}

// Of the columns that threads take.
fn path_columns() -> u32 {
    return select(frame.size.x, (frame.size.x + GROUP_WIDTH - 1u) & ~(GROUP_WIDTH - 1u), groups_paths());
}

// The pixel whose path the thread at this place follows.
fn pixel_of_path(place: vec2u) -> vec2u {
    if !groups_paths() {
        return place;
    }
    let thread = place.y % TILE_SIZE * TILE_SIZE + place.x % TILE_SIZE;
    let quad = vec2u(thread % (GROUP_WIDTH / 2u), thread / (GROUP_WIDTH / 2u));
    let corner = (place & ~(vec2u(GROUP_WIDTH, TILE_SIZE) - 1u)) + 2u * quad;
    return pixel_of_rank(corner, place.x / TILE_SIZE % GROUPED_TILES);
}

fn path_budget(pixel: vec2u, sequence: Sequence) -> PathBudget {
    if frame.bouncing_share == 0.0 {
        return PathBudget(0.0, 0.0, 1.0, 1.0);
    }
    var within = vec2f(stratified_pair(sequence.sample, sequence.stream).x);
    if groups_paths() {
        within.x = spread_point(pixel / vec2u(GROUP_WIDTH, TILE_SIZE / 2u), 0u, sample_seed() / 4u).x;
    }
    let lots = 0.25 * (f32(rank_in_quad(pixel)) + 0.99999 * within);
    return PathBudget(lots.x, lots.y, 1.0, 1.0);
}

// `pdf` is that of the path's new direction: a first, sharp reflection cannot be borrowed from a neighbour.
fn after_bounce(budget: PathBudget, vertices: u32, pdf: f32) -> PathBudget {
    if frame.bouncing_share == 0.0 {
        return budget;
    }
    let reflects = vertices <= 1u && pdf > LEAST_SHARP_PDF;
    let chance = select(select(FURTHER_SHARE, frame.bouncing_share, vertices <= 1u), 1.0, reflects);
    let lot = select(budget.lot, budget.sharp_lot, reflects);
    let share = budget.share * chance;
    return PathBudget(lot, lot, share, select(0.0, 1.0 / chance, lot < share));
}
