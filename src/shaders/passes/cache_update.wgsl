// Adds a sample's deposits to the radiance cache. One dispatch settles which cell owns each slot, and
// a second adds, so that the result does not depend on the order of the threads.

#arguments CacheArgs
#include "lib/frame/live_tiles.wgsl"
#include "lib/frame/status.wgsl"
#include "lib/light/cache_slots.wgsl"

@bind(radiance_cache) var<storage, read_write> words: array<atomic<u32>>;

// Words within a slot and a deposit, which radiance_cache.h describes. Both start with red, green, blue.
const SLOT_CLAIM = 3u;
const SLOT_HIGH_WORDS = 4u;
const SLOT_COUNT = 7u;
const DEPOSIT_KEY = 3u;

fn add_to_sum(at: u32, nits: f32) {
    let steps = ceil(nits * CACHE_STEPS_PER_NIT);
    let high = floor(steps / 4294967296.0);
    let low = u32(steps - high * 4294967296.0);
    let before = atomicAdd(&words[at], low);
    atomicAdd(&words[at + SLOT_HIGH_WORDS], u32(high) + u32(before + low < low));
}

fn add_deposit(slot: u32, deposit: u32) {
    for (var channel = 0u; channel < 3u; channel++) {
        let nits = bitcast<f32>(atomicLoad(&words[deposit + channel]));
        if nits < CACHE_MOST_NITS {
            add_to_sum(slot + channel, nits);
        } else {
            atomicOr(&words[slot + SLOT_COUNT], CACHE_OVERFLOWED);
        }
    }
    atomicAdd(&words[slot + SLOT_COUNT], 1u);
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(live_pixel(id)) {
        return;
    }
    let deposit = 4u * (CACHE_FIRST_DEPOSIT + pixel_index(id.xy));
    let key = atomicLoad(&words[deposit + DEPOSIT_KEY]);
    if key == 0u {
        return;
    }
    let slot = 4u * cache_row(key);
    if current.args.adds == 0u {
        if !sample_is_spoiled() {
            atomicMax(&words[slot + SLOT_CLAIM], (~current.sample << 24u) | (key & CACHE_CHECKSUM));
        }
        return;
    }
    if owns_slot(key, atomicLoad(&words[slot + SLOT_CLAIM])) && !sample_is_spoiled() {
        add_deposit(slot, deposit);
    }
    atomicStore(&words[deposit + DEPOSIT_KEY], 0u);
}
