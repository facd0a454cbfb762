// What culling and drawing share. A cluster is CLUSTER_SIZE primitives of one instance, and a
// primitive's number is its cluster's times that, plus its place in it.
// current.values: an orthographic camera's farthest depth, and the inverse of its depth range.

#include "frame.wgsl"
#include "geometry.wgsl"

@bind var<storage, read> clusters: array<vec2u>; // instance, first primitive

// Depth is reversed, and in perspective has no far plane.
fn clip_position(instance: u32, vertex: u32) -> vec4f {
    let local = vertex_position(geometry_at(instances[instance].vertices + vertex));
    let offset = vec4f(local, 1.0) * instances[instance].world_from_mesh - frame.eye;
    let depth = dot(offset, frame.forward);
    let orthographic = frame.orthographic != 0u;
    let w = select(depth, 1.0, orthographic);
    let z = select(frame.z_near, (current.values.x - depth) * current.values.y, orthographic);
    let half_region = 0.5 * vec2f(frame.size);
    let middle = vec2f(frame.origin) + half_region - 0.5 * vec2f(frame.picture_size) + current.jitter;
    let pixels = vec2f(dot(offset, frame.right), dot(offset, frame.up)) / frame.pixel_size;
    return vec4f((pixels - vec2f(middle.x, -middle.y) * w) / half_region, z, w);
}
