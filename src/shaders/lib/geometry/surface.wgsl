// Rebuilds the geometry at a hit, with the derivatives that choose mip levels.

#include "lib/frame/frame.wgsl"
#include "lib/geometry/geometry.wgsl"
#include "render/layout/rays.h"

struct Surface {
    position: vec3f,
    view: vec3f,        // towards the viewer
    face_normal: vec3f, // on the viewer's side
    normal: vec3f,      // interpolated, and turned round with the face
    front: bool,
    has_normal: bool, // false only for lines and points without normals, which are unlit
    inside_out: bool, // is_seen_inside_out()
    clearance: f32,   // how far from the face a ray must start, given rounding
    bulge: vec3f,     // from the face to the smooth surface that the vertex normals describe
    instance: u32,
    material: u32,
    corners: vec3u,
    weights: vec3f,
    weights_dx: vec3f, // their change from one pixel to the next
    weights_dy: vec3f,
    edges: mat2x3f, // from the first corner to the others
}

// The change in corner weights when a ray along `direction` shifts sideways by `shift`.
fn weights_shift(edges: mat2x3f, direction: vec3f, shift: vec3f) -> vec3f {
    let across_second = cross(direction, edges[1]);
    let area = dot(edges[0], across_second);
    let change = vec2f(dot(shift, across_second), dot(shift, cross(edges[0], direction))) / area;
    return select(vec3f(0.0), vec3f(-change.x - change.y, change), abs(area) > 1e-37);
}

// Hanika 2021: the mean of the point's projections onto the corners' tangent planes, where it lies
// beneath them. Normals that lean by 45 degrees or more belong to a smoothed box, not to a curve.
fn smooth_bulge(edges: mat2x3f, weights: vec3f, normals: mat3x3f, face_normal: vec3f) -> vec3f {
    let upright = face_normal * normals;
    let curved = smoothstep(0.71, 0.77, min(upright.x, min(upright.y, upright.z)));
    let point = edges * weights.yz;
    let beneath = -vec3f(dot(point, normals[0]), dot(point - edges[0], normals[1]),
                         dot(point - edges[1], normals[2]));
    return normals * (weights * max(beneath, vec3f(0.0))) * curved;
}

// From outside, a one-sided mesh that faces inwards shows its far half. The near half, which the
// camera looks through, would make that black, so such a mesh does not shadow itself.
fn is_seen_inside_out(instance: u32) -> bool {
    let radius = instances[instance].inside_out_radius;
    return radius > 0.0 && (instances[instance].flags & INSTANCE_DOUBLE_SIDED) == 0u &&
        length(vec4f(frame.eye, 1.0) * instances[instance].mesh_from_world) > radius;
}

// `direction` is the ray's, and `spread` as from path_spread().
#noinline
fn surface_at(hit: Hit, direction: vec3f, spread: mat2x3f) -> Surface {
    let flags = instances[hit.instance].flags;
    let world_from_mesh = instances[hit.instance].world_from_mesh;
    let inverse = instances[hit.instance].mesh_from_world;
    let normal_matrix = mat3x3f(inverse[0].xyz, inverse[1].xyz, inverse[2].xyz);
    var s: Surface;
    s.position = hit.position;
    s.view = -direction;
    s.instance = hit.instance;
    s.material = instances[hit.instance].material;
    s.corners = primitive_corners(hit.instance, hit.primitive);
    s.weights = corner_weights(hit.barycentrics);
    s.has_normal = true;

    let at = s.corners + instances[hit.instance].vertices;
    let a = geometry_at(at.x);
    let b = geometry_at(at.y);
    let c = geometry_at(at.z);
    s.edges = mat2x3f(vec4f(vertex_position(b) - vertex_position(a), 0.0) * world_from_mesh,
                      vec4f(vertex_position(c) - vertex_position(a), 0.0) * world_from_mesh);
    s.weights_dx = weights_shift(s.edges, direction, spread[0]);
    s.weights_dy = weights_shift(s.edges, direction, spread[1]);

    let winding = select(1.0, -1.0, (flags & INSTANCE_MIRRORED) != 0u);
    let outward = unit_or(cross(s.edges[0], s.edges[1]) * winding, s.view);
    s.front = dot(outward, s.view) >= 0.0;
    // The rasteriser may keep a sliver that the exact ray sees from just behind.
    let one_sided = (flags & (INSTANCE_DOUBLE_SIDED | INSTANCE_SEE_THROUGH)) == 0u;
    s.front = s.front || (one_sided && dot(outward, s.view) > -0.01);
    let side = select(-1.0, 1.0, s.front);
    s.face_normal = outward * side;

    let normals = normal_matrix * mat3x3f(vertex_normal(a), vertex_normal(b), vertex_normal(c)) * side;
    s.normal = unit_or(normals * s.weights, s.face_normal);
#if SHADOWS || BOUNCES || SAMPLED_ENVIRONMENT
    s.bulge = smooth_bulge(s.edges, s.weights, mat3x3f(unit_or(normals[0], s.face_normal),
        unit_or(normals[1], s.face_normal), unit_or(normals[2], s.face_normal)), s.face_normal);
#endif
#if SHADOWS
    s.inside_out = is_seen_inside_out(hit.instance);
#endif
#if LINES_OR_POINTS
    if (flags & (INSTANCE_LINES | INSTANCE_POINTS)) != 0u {
        s.has_normal = a.w != NO_NORMAL;
        s.face_normal = s.normal;
        s.bulge = vec3f(0.0);
    }
#endif

    // Rounding grows with the terms that were summed into each coordinate.
    let extent = max(abs(vertex_position(a)), max(abs(vertex_position(b)), abs(vertex_position(c))));
    let terms = vec4f(extent, 1.0) *
        mat3x4f(abs(world_from_mesh[0]), abs(world_from_mesh[1]), abs(world_from_mesh[2]));
    s.clearance = 1.5e-6 * dot(abs(s.face_normal), terms) + 1.5e-7 * greatest(terms);
    // A label that has won its plane may lie this far beneath the face that it is on.
    s.clearance += TRACE_COPLANAR * abs(hit.distance * dot(s.face_normal, direction));
    return s;
}

fn ray_origin_below(s: Surface) -> vec3f {
    return s.position - s.face_normal * s.clearance;
}

fn ray_origin_on_face(s: Surface, direction: vec3f) -> vec3f {
    return s.position + s.face_normal * select(-s.clearance, s.clearance, dot(s.normal, direction) >= 0.0);
}

// Towards the terminator a ray starts on the smooth surface, so that a coarse mesh does not shadow
// itself facet by facet.
fn ray_lift(s: Surface, direction: vec3f) -> vec3f {
    return s.bulge * select(0.0, saturate(2.0 - 5.0 * dot(s.face_normal, direction)), dot(s.normal, direction) >= 0.0);
}

fn ray_origin(s: Surface, direction: vec3f) -> vec3f {
    return ray_origin_on_face(s, direction) + ray_lift(s, direction);
}
