// Lists the triangles that may cover a pixel's centre, which in a dense mesh are few. The list keeps
// their order, so that surfaces at the same depth come out the same on every run. A workgroup does
// RASTER_CULL_GROUP clusters, all of one draw: `test` counts, `place` sums up, `write_list` lists.

#arguments RasterArgs
#include "lib/geometry/raster.wgsl"

// For each cluster a bit for each primitive that is kept; then a count for each workgroup.
@bind var<storage, read_write> raster_counts: array<atomic<u32>>;
@bind var<storage, read_write> raster_list: array<u32>;
@bind var<storage, read_write> raster_draws: array<vec4u>; // as an indirect draw reads them

// Rasterisers snap vertices to a sixteenth of a pixel or finer.
const SNAP = 0.07;

fn may_be_seen(instance: u32, primitive: u32) -> bool {
    let flags = instances[instance].flags;
    let corners = primitive_corners(instance, primitive);
    let a = clip_position(instance, corners.x, current.args.depth_range);
    let b = clip_position(instance, corners.y, current.args.depth_range);
    let c = clip_position(instance, corners.z, current.args.depth_range);
    let half_size = 0.5 * vec2f(frame.size);
    let p = (a.xy / a.w + 1.0) * half_size;
    let q = (b.xy / b.w + 1.0) * half_size;
    let r = (c.xy / c.w + 1.0) * half_size;
    let low = min(p, min(q, r));
    let high = max(p, max(q, r));
    let margin = SNAP + 1e-6 * greatest(vec3f(max(abs(low), abs(high)), 0.0));
    let first = max(ceil(low - 0.5 - margin), vec2f(0.0));
    let last = min(floor(high - 0.5 + margin), vec2f(frame.size) - 1.0);
    let area = ((q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x)) *
        select(1.0, -1.0, (flags & INSTANCE_MIRRORED) != 0u);
    let faces_away = area < -2.0 * margin * dot(high - low, vec2f(1.0)) && (flags & INSTANCE_DOUBLE_SIDED) == 0u;

    let is_line_or_point = (flags & (INSTANCE_LINES | INSTANCE_POINTS)) != 0u;
    let crosses_eye_plane = min(a.w, min(b.w, c.w)) <= 0.0;
    return max(a.w, max(b.w, c.w)) > 0.0 && (is_line_or_point || crosses_eye_plane || (all(first <= last) && !faces_away));
}

fn group_number(group: vec3u, groups: vec3u) -> u32 {
    return group.y * groups.x + group.x;
}

@compute @workgroup_size(RASTER_CULL_GROUP)
fn test(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) thread: u32) {
    let number = group_number(group, groups) * RASTER_CULL_GROUP + thread;
    if number >= current.args.cluster_count {
        return;
    }
    let cluster = clusters[number];
    let end = select(min(cluster.y + CLUSTER_SIZE, instances[cluster.x].primitive_count), 0u, cluster.y == NO_HIT);
    var kept = 0u;
    for (var primitive = cluster.y; primitive < end; primitive++) {
        kept |= u32(may_be_seen(cluster.x, primitive)) << (primitive - cluster.y);
    }
    atomicStore(&raster_counts[number], kept);
    atomicAdd(&raster_counts[current.args.cluster_count + number / RASTER_CULL_GROUP], countOneBits(kept));
}

var<workgroup> span_totals: array<u32, RASTER_CULL_GROUP>;

// Turns one draw's counts into places in the list, which starts where its clusters would.
@compute @workgroup_size(RASTER_CULL_GROUP)
fn place(@builtin(local_invocation_index) thread: u32) {
    let span = (current.args.end_group - current.args.first_group + RASTER_CULL_GROUP - 1u) / RASTER_CULL_GROUP;
    let first = current.args.cluster_count + current.args.first_group + thread * span;
    let end = min(first + span, current.args.cluster_count + current.args.end_group);
    var total = 0u;
    for (var at = first; at < end; at++) {
        total += atomicLoad(&raster_counts[at]);
    }
    span_totals[thread] = total;
    workgroupBarrier();
    let start = current.args.first_group * RASTER_CULL_GROUP * CLUSTER_SIZE;
    var next = start;
    for (var other = 0u; other < thread; other++) {
        next += span_totals[other];
    }
    for (var at = first; at < end; at++) {
        next += atomicExchange(&raster_counts[at], next);
    }
    if thread == RASTER_CULL_GROUP - 1u {
        let corners = current.args.corner_count;
        raster_draws[current.args.draw] = vec4u((next - start) * corners, 1u, start * corners, 0u);
    }
}

@compute @workgroup_size(RASTER_CULL_GROUP)
fn write_list(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
              @builtin(local_invocation_index) thread: u32) {
    let first = group_number(group, groups) * RASTER_CULL_GROUP;
    if first >= current.args.cluster_count {
        return;
    }
    var next = atomicLoad(&raster_counts[current.args.cluster_count + first / RASTER_CULL_GROUP]);
    for (var other = 0u; other < RASTER_CULL_GROUP; other++) {
        next += select(0u, countOneBits(atomicLoad(&raster_counts[first + other])), other < thread);
    }
    for (var kept = atomicLoad(&raster_counts[first + thread]); kept != 0u; kept &= kept - 1u) {
        raster_list[next] = (first + thread) * CLUSTER_SIZE + countTrailingZeros(kept);
        next++;
    }
}
