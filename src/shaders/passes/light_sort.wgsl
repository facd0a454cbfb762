// A stable radix sort of the lights by kind and position, eight bits a pass. Being stable, it gives
// the same order on every run, and so the same sums.

#arguments LightSortArgs
#include "lib/frame/step.wgsl"
#include "lib/light/layout.wgsl"

@bind var<storage, read> light_positions: array<f32>;
@bind var<storage, read> light_sources: array<vec4u>;
@bind var<storage, read_write> light_order: array<vec2u>; // key, light
@bind var<storage, read_write> light_histograms: array<u32>;
#load Light uploaded_light_at light_sources

const MASK_WORDS = SORT_GROUP_SIZE / 32u;

var<workgroup> counts: array<atomic<u32>, SORT_GROUP_SIZE>;
var<workgroup> next_place: array<u32, SORT_GROUP_SIZE>;
var<workgroup> holders: array<atomic<u32>, SORT_GROUP_SIZE * MASK_WORDS>; // a bit for each thread

// The place along a Hilbert curve over the grid's two longest sides, so that any run of lights lies
// close together. A side that is longer than the curve's cells is simply halved.
fn cell_of(position: vec3f) -> u32 {
    var place = saturate((position - light_tree.grid_min) / light_tree.grid_size);
    var size = light_tree.grid_size;
    for (var round = 0u; round < 2u; round++) {
        place = select(place, place.yxz, size.y > size.x);
        size = select(size, size.yxz, size.y > size.x);
        place = select(place, place.xzy, size.z > size.y);
        size = select(size, size.xzy, size.z > size.y);
    }
    let wanted = light_tree.key_bits - 2u;
    var code = 0u;
    var bits = 0u;
    for (; bits < wanted; bits++) {
        let upper = step(vec3f(0.5), place);
        let inner = 2.0 * place - upper;
        if size.x > 1.4 * size.y {
            code = 2u * code + u32(upper.x);
            place.x = inner.x;
            size.x *= 0.5;
        } else if size.z > 2.0 * size.x {
            code = 2u * code + u32(upper.z);
            place.z = inner.z;
            size.z *= 0.5;
        } else {
            code = 4u * code + ((3u * u32(upper.x)) ^ u32(upper.y));
            let turned = select(inner.yx, 1.0 - inner.yx, upper.x > 0.0);
            place = vec3f(select(turned, inner.xy, upper.y > 0.0), place.z);
            size *= vec3f(0.5, 0.5, 1.0);
            bits++;
        }
    }
    return code >> (bits - wanted);
}

// Lights that reach far are kept apart, or they would swell every node that holds one.
fn key_of(light: u32) -> u32 {
    let record = uploaded_light_at(light * LIGHT_ROWS);
    let flags = record.flags;
    var kind = u32(record.range_squared <= light_tree.large_range_squared);
    if (flags & LIGHT_UNLIMITED) != 0u {
        kind = 2u;
    }
    if (flags & LIGHT_OFF) != 0u {
        kind = 3u;
    }
    let at = 3u * light;
    let position = vec3f(light_positions[at], light_positions[at + 1u], light_positions[at + 2u]);
    let cell = select(cell_of(position), 0u, (flags & LIGHT_DIRECTIONAL) != 0u);
    return (kind << (light_tree.key_bits - 2u)) | cell;
}

fn digit_of(key: u32) -> u32 {
    return (key >> current.args.shift) & 255u;
}

fn item_of(group: u32, round: u32, thread: u32) -> u32 {
    return (group * current.args.rounds + round) * SORT_GROUP_SIZE + thread;
}

@compute @workgroup_size(SORT_GROUP_SIZE)
fn count(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    atomicStore(&counts[thread], 0u); // wgpu-native does not clear workgroup memory
    workgroupBarrier();
    for (var round = 0u; round < current.args.rounds; round++) {
        let item = item_of(group.x, round, thread);
        if item < light_tree.count {
            if current.args.shift == 0u {
                light_order[current.args.source + item] = vec2u(key_of(item), item);
            }
            atomicAdd(&counts[digit_of(light_order[current.args.source + item].x)], 1u);
        }
    }
    workgroupBarrier();
    light_histograms[group.x * SORT_GROUP_SIZE + thread] = atomicLoad(&counts[thread]);
}

@compute @workgroup_size(SORT_GROUP_SIZE)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
           @builtin(local_invocation_index) thread: u32) {
    // Each thread keeps the books for the digit of its own number.
    var total = 0u;
    var place = 0u;
    for (var other = 0u; other < groups.x; other++) {
        let in_other = light_histograms[other * SORT_GROUP_SIZE + thread];
        total += in_other;
        place += select(0u, in_other, other < group.x);
    }
    atomicStore(&counts[thread], total);
    for (var word = 0u; word < MASK_WORDS; word++) {
        atomicStore(&holders[thread * MASK_WORDS + word], 0u);
    }
    workgroupBarrier();
    for (var digit = 0u; digit < SORT_GROUP_SIZE; digit++) {
        place += select(0u, atomicLoad(&counts[digit]), digit < thread);
    }

    for (var round = 0u; round < current.args.rounds; round++) {
        next_place[thread] = place;
        workgroupBarrier();
        let item = item_of(group.x, round, thread);
        let pair = light_order[current.args.source + min(item, light_tree.count - 1u)];
        let row = digit_of(pair.x) * MASK_WORDS;
        let own_bit = 1u << (thread % 32u);
        if item < light_tree.count {
            atomicOr(&holders[row + thread / 32u], own_bit);
        }
        workgroupBarrier();
        var rank = countOneBits(atomicLoad(&holders[row + thread / 32u]) & (own_bit - 1u));
        for (var word = 0u; word < thread / 32u; word++) {
            rank += countOneBits(atomicLoad(&holders[row + word]));
        }
        if item < light_tree.count {
            light_order[current.args.destination + next_place[digit_of(pair.x)] + rank] = pair;
        }
        workgroupBarrier();
        for (var word = 0u; word < MASK_WORDS; word++) {
            place += countOneBits(atomicExchange(&holders[thread * MASK_WORDS + word], 0u));
        }
    }
}
