// Turns a place on a primitive into a Hit.

#include "lib/frame/frame.wgsl"
#include "lib/geometry/geometry.wgsl"

fn mesh_corners(instance: u32, primitive: u32) -> mat3x3f {
    let at = primitive_corners(instance, primitive) + instances[instance].vertices;
    let a = vertex_position(geometry_at(at.x));
    return mat3x3f(a, vertex_position(geometry_at(at.y)) - a, vertex_position(geometry_at(at.z)) - a);
}

// `corners` holds the first corner and the edges from it. The point is kept just inside the edges:
// on one, it would lie in the plane of the next wall, and light could slip past that.
fn hit_on(instance: u32, primitive: u32, corners: mat3x3f, barycentrics: vec2f, path: Path) -> Hit {
    var weights = clamp(corner_weights(barycentrics), vec3f(2e-6), vec3f(1e6));
    weights /= weights.x + weights.y + weights.z;
    let position = vec4f(corners * vec3f(1.0, weights.yz), 1.0) * instances[instance].world_from_mesh;
    let distance = path.travelled + dot(position - path.origin, path.direction);
    return Hit(position, instance, weights.yz, primitive, max(distance, 1e-30));
}
