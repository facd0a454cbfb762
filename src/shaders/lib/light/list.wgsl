// Reads the current round's lights for a tile, in order. All of a workgroup's threads read the same.

#include "lib/frame/frame.wgsl"
#include "lib/light/light.wgsl"

@bind var<storage, read> light_lists: array<u32>;

struct LightList {
    next: u32,
    end: u32,
    entry: u32, // with the lights that are done taken out of its mask
}

fn open_light_list(tile: vec2u) -> LightList {
#if BRUTE_FORCE
    let first = current.round * frame.lights_per_round;
    return LightList(first, min(first + frame.lights_per_round, light_tree.shining_count), 0u);
#else
    let list = tile_index(tile) * LIGHT_LIST_WORDS;
    return LightList(list + 2u, list + 2u + light_lists[list], 0u);
#endif
}

fn has_more_lights(list: LightList) -> bool {
    return list.next < list.end || (list.entry & 255u) != 0u;
}

fn take_light(list: ptr<function, LightList>) -> u32 {
#if BRUTE_FORCE
    (*list).next++;
    return (*list).next - 1u;
#else
    if ((*list).entry & 255u) == 0u {
        (*list).entry = light_lists[(*list).next];
        (*list).next++;
    }
    let entry = (*list).entry;
    (*list).entry = entry & (entry - 1u);
    return (entry >> 8u) * 8u + countTrailingZeros(entry);
#endif
}
