// What culling and drawing share. A cluster is CLUSTER_SIZE primitives of one instance, and a
// primitive's number is its cluster's times that, plus its place in it.

#include "lib/frame/frame.wgsl"
#include "lib/geometry/geometry.wgsl"

@bind var<storage, read> clusters: array<vec2u>; // instance, first primitive

// Depth is reversed, and in perspective has no far plane. `depth_range` is as in RasterArgs.
fn clip_position(instance: u32, vertex: u32, depth_range: vec2f) -> vec4f {
    let local = vertex_position(geometry_at(instances[instance].vertices + vertex));
    let offset = vec4f(local, 1.0) * instances[instance].world_from_mesh - frame.eye;
    let depth = dot(offset, frame.forward);
    let orthographic = frame.orthographic != 0u;
    let w = select(depth, 1.0, orthographic);
    let z = select(frame.z_near, (depth_range.x - depth) * depth_range.y, orthographic);
    let half_region = 0.5 * vec2f(frame.size);
    let middle = vec2f(frame.origin) + half_region - frame.principal_point + current.jitter;
    let pixels = vec2f(dot(offset, frame.right) / frame.pixel_aspect, dot(offset, frame.up)) / frame.pixel_size;
    return vec4f((pixels - vec2f(middle.x, -middle.y) * w) / half_region, z, w);
}

struct RasterCorner {
    clip: vec4f,
    ids: vec2u, // 1 + the instance, and the primitive
    barycentrics: vec2f,
}

fn corners_per_primitive() -> u32 {
    var count = 3u;
#if RASTER_LINES
    count = 2u;
#endif
#if RASTER_POINTS
    count = 1u;
#endif
    return count;
}

// A draw's vertex of that number, which belongs to the primitive `listed`.
fn raster_corner(number: u32, listed: u32, depth_range: vec2f) -> RasterCorner {
    let cluster = clusters[listed / CLUSTER_SIZE];
    let primitive = cluster.y + listed % CLUSTER_SIZE;
    var corner = number % corners_per_primitive();
    if (instances[cluster.x].flags & INSTANCE_MIRRORED) != 0u {
        corner = corners_per_primitive() - 1u - corner;
    }
    let corners = primitive_corners(cluster.x, primitive);
    let index = select(corners.x, select(corners.y, corners.z, corner == 2u), corner > 0u);
    return RasterCorner(clip_position(cluster.x, index, depth_range), vec2u(cluster.x + 1u, primitive),
                        vec2f(vec2(corner) == vec2(1u, 2u)));
}
