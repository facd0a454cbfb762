// The visibility pass: writes which primitive of which instance each pixel sees, and nothing else.
// One draw covers many instances: vertices are fetched through a list of clusters.
// current.values: an orthographic camera's farthest depth, and the inverse of its depth range.

#include "frame.wgsl"
#include "geometry.wgsl"
#if MASKS
#include "material_alpha.wgsl"
#endif

@bind var<storage, read> clusters: array<vec2u>; // instance, first primitive

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) ids: vec2u,
#if MASKS
    @location(1) barycentrics: vec2f,
#endif
}

// Depth is reversed, and in perspective has no far plane.
fn clip_position(position: vec3f) -> vec4f {
    let offset = position - frame.eye;
    let depth = dot(offset, frame.forward);
    let orthographic = frame.orthographic != 0u;
    let w = select(depth, 1.0, orthographic);
    let z = select(frame.z_near, (current.values.x - depth) * current.values.y, orthographic);
    let half_region = 0.5 * vec2f(frame.size);
    let middle = vec2f(frame.origin) + half_region - 0.5 * vec2f(frame.picture_size) + current.jitter;
    let pixels = vec2f(dot(offset, frame.right), dot(offset, frame.up)) / frame.pixel_size;
    return vec4f((pixels - vec2f(middle.x, -middle.y) * w) / half_region, z, w);
}

// Every primitive takes three vertex numbers, so that all topologies share one list: lines use the
// first two thirds of a cluster's numbers and points the first third.
@vertex
fn vertex(@builtin(vertex_index) number: u32) -> Corner {
    let cluster = clusters[number / (3u * CLUSTER_SIZE)];
    let flags = instances[cluster.x].flags;
    let in_cluster = number % (3u * CLUSTER_SIZE);
#if WIRES
    let corner_count = select(1u, 2u, (flags & INSTANCE_LINES) != 0u);
#else
    let corner_count = 3u;
#endif
    let primitive = cluster.y + in_cluster / corner_count;
    var corner = in_cluster % corner_count;
    if (flags & INSTANCE_MIRRORED) != 0u {
        corner = corner_count - 1u - corner;
    }

    var out: Corner;
    out.clip = vec4f(0.0, 0.0, -1.0, 1.0); // clipped
    if primitive < min(cluster.y + CLUSTER_SIZE, instances[cluster.x].primitive_count) {
        let corners = primitive_corners(cluster.x, primitive);
        let index = select(corners.x, select(corners.y, corners.z, corner == 2u), corner > 0u);
        let local = vertex_position(geometry_at(instances[cluster.x].vertices + index));
        out.clip = clip_position(vec4f(local, 1.0) * instances[cluster.x].world_from_mesh);
    }
    out.ids = vec2u(cluster.x + 1u, primitive);
#if MASKS
    out.barycentrics = vec2f(vec2(corner) == vec2(1u, 2u));
#endif
    return out;
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec2u {
#if MASKS
    if material_is_cut_out(corner.ids.x - 1u, corner.ids.y, corner.barycentrics) {
        discard;
    }
#endif
    return corner.ids;
}
