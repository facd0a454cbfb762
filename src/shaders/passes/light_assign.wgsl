// Lists the lights that can reach what each tile sees; a thread does one tile. A list is a count,
// the group of eight lights to resume from, and entries of a group and a mask: group << 8 | mask.
// What does not fit waits for the next round. The first and last rounds walk on, for as long as an
// old driver lets them loop, to learn how many more rounds there are.

#arguments LightAssignArgs
#include "lib/frame/live_tiles.wgsl"
#include "lib/frame/loop_guard.wgsl"
#include "lib/frame/status.wgsl"
#include "lib/light/query.wgsl"

@bind var<storage, read> hits: array<Hit>;
@bind var<storage, read_write> light_lists: array<u32>;

const MOST_GROUPS_WALKED = 3000u;

// False if the tile sees nothing.
fn find_region(tile: vec2u, region: ptr<function, Region>) -> bool {
    // Points go to the nearer or the farther box by a first look at the tile's corners and middle.
    var nearest = HUGE;
    var farthest = 0.0;
    for (var i = 0u; i < 9u; i++) {
        let pixel = min(tile * TILE_SIZE + vec2u(i % 3u, i / 3u) * (TILE_SIZE - 1u) / 2u, frame.size - 1u);
        let distance = hits[pixel_index(pixel)].distance;
        nearest = min(nearest, select(HUGE, distance, distance > 0.0));
        farthest = max(farthest, distance);
    }
    let split = 0.5 * nearest + 0.5 * farthest;
    var low = mat2x3f(vec3f(HUGE), vec3f(HUGE));
    var high = mat2x3f(vec3f(-HUGE), vec3f(-HUGE));
    for (var i = 0u; i < TILE_SIZE * TILE_SIZE; i++) {
        let pixel = min(tile * TILE_SIZE + vec2u(i % TILE_SIZE, i / TILE_SIZE), frame.size - 1u);
        let position = hits[pixel_index(pixel)].position;
        let distance = hits[pixel_index(pixel)].distance;
        let near = distance > 0.0 && distance <= split;
        let far = distance > split;
        low[0] = select(low[0], min(low[0], position), near);
        high[0] = select(high[0], max(high[0], position), near);
        low[1] = select(low[1], min(low[1], position), far);
        high[1] = select(high[1], max(high[1], position), far);
    }
    let has_near = low[0].x <= high[0].x;
    let has_far = low[1].x <= high[1].x;
    *region = Region(mat2x3f(select(low[1], low[0], has_near), select(low[0], low[1], has_far)),
                     mat2x3f(select(high[1], high[0], has_near), select(high[0], high[1], has_far)));
    return has_near || has_far;
}

@compute @workgroup_size(8, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy * TILE_SIZE) || !tile_is_live(id.xy) {
        return;
    }
    enter_stack(id.z);
    let list = tile_index(id.xy) * LIGHT_LIST_WORDS;
    let count = current.args.count;
    var group = select(light_lists[list + 1u], 0u, current.round == 0u);
    light_lists[list] = 0u;
    light_lists[list + 1u] = NO_HIT;
    var region: Region;
    if count == 0u || group == NO_HIT {
        return;
    }
    if !find_region(id.xy, &region) {
        return;
    }

    var rounds = 1u;
    var entries = 0u;
    var listed = 0u;
    var walked = 0u;
    let looks_ahead = current.round == 0u || current.round + 1u == current.round_count;
    var walk = start_walk(group, count);
    loop {
        walked++;
        group = next_light_group(region, &walk);
        if group == NO_HIT {
            break;
        }
        let mask = light_group_mask(region, group, count);
        if mask == 0u {
            continue;
        }
        if entries == LIGHT_LIST_WORDS - 2u || listed + countOneBits(mask) > frame.lights_per_round {
            if rounds == 1u {
                light_lists[list + 1u] = group;
            }
            rounds++;
            entries = 0u;
            listed = 0u;
            if !looks_ahead || walked > MOST_GROUPS_WALKED {
                break;
            }
        }
        if rounds == 1u {
            light_lists[list + 2u + entries] = (group << 8u) | mask;
            light_lists[list] = entries + 1u;
        }
        entries++;
        listed += countOneBits(mask);
    }
    need_rounds(current.round + rounds);
    report_cut_loops();
}
