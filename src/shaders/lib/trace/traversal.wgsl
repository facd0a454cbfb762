// A GPU's way through the scene's two-level BVH. The CPU's is render/cpu/traversal.c, whose triangle
// test and choice among hits must stay the same as these.
//
// The hierarchies are records of three cells in the geometry heap, and the scene's root is at 0.
// Every step reads one record, so lanes at different kinds of record still share their loads.
//             cell 0: xyz, w           cell 1: xyz, w           cell 2: xyz, w
//   node      corner, first child      low bounds, steps x, y   high bounds, step z | BVH_FOR_*
//   triangle  corner, primitive        corner, 0                corner, BVH_TRIANGLE
//   instance  row, its mesh's root     row, instance            row, flags | BVH_INSTANCE | BVH_FOR_*
// A node has up to four children, side by side. Their bounds are a byte each, counted in steps from
// the node's corner; a step is the upper half of a float. Rows are those of mesh_from_world.

#include "lib/geometry/geometry.wgsl"
#include "lib/trace/filter.wgsl"

struct RayHit {
    t: f32,
    instance: u32, // or NO_HIT
    primitive: u32,
    barycentrics: vec2f,
}

// Each entry is a node's first child << 4, and a bit for each child that is still to be visited.
// It is not local, since that would be cleared for every ray.
var<private> trace_stack: array<u32, 32>;

fn trace_reciprocal(direction: vec3f) -> vec3f {
    return 1.0 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
}

fn trace_bytes(word: u32) -> vec4f {
    return vec4f(vec4i((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)));
}

// Where the ray enters each child's box within `span`, or HUGE if it does not.
fn trace_children(a: vec4u, b: vec4u, c: vec4u, origin: vec3f, reciprocal: vec3f, span: vec2f) -> vec4f {
    let stride = bitcast<vec3f>(vec3u(b.w << 16u, b.w & 0xffff0000u, c.w & 0xffff0000u)) * reciprocal;
    let start = (bitcast<vec3f>(a.xyz) - origin) * reciprocal;
    let rounding = 1e-6 * (abs(start) + 255.0 * abs(stride));
    let early = start - rounding;
    let late = start + rounding;
    let backwards = reciprocal < vec3f(0.0);
    let near = select(b.xyz, c.xyz, backwards);
    let far = select(c.xyz, b.xyz, backwards);
    let enter = max(max(trace_bytes(near.x) * stride.x + early.x, trace_bytes(near.y) * stride.y + early.y),
                    max(trace_bytes(near.z) * stride.z + early.z, vec4f(span.x)));
    let leave = min(min(trace_bytes(far.x) * stride.x + late.x, trace_bytes(far.y) * stride.y + late.y),
                    min(trace_bytes(far.z) * stride.z + late.z, vec4f(span.y)));
    return select(vec4f(HUGE), enter, enter <= leave);
}

// Projects along the direction, onto the two axes that it follows least (Woop et al. 2013).
fn trace_shear(direction: vec3f, reciprocal: vec3f) -> mat2x3f {
    let size = abs(direction);
    let along_x = size.x >= max(size.y, size.z);
    let along_y = !along_x && size.y >= size.z;
    let slope = direction * -select(select(reciprocal.z, reciprocal.y, along_y), reciprocal.x, along_x);
    return mat2x3f(
        select(select(vec3f(1.0, 0.0, slope.x), vec3f(1.0, slope.x, 0.0), along_y), vec3f(slope.y, 1.0, 0.0), along_x),
        select(select(vec3f(0.0, 1.0, slope.y), vec3f(0.0, slope.z, 1.0), along_y), vec3f(slope.z, 0.0, 1.0), along_x));
}

// The side of a projected edge that the ray passes. The triangle across the edge gets the opposite
// answer, even for a ray exactly on it; comparing the products keeps them from being fused.
fn trace_side(p: vec2f, q: vec2f) -> bool {
    let left = p.x * q.y;
    let right = p.y * q.x;
    return select(left > right, select(p.y > q.y, p.x > q.x, p.y == q.y), left == right);
}

fn trace_area(p: vec2f, q: vec2f) -> f32 {
    return abs(p.x * q.y - p.y * q.x);
}

// Of hits whose t differ by no more than `tolerance` of it, the later surface lies on top, as a
// label does on its box. NO_HIT wraps round to lie beneath all.
fn trace_precedes(a: RayHit, b: RayHit, tolerance: f32) -> bool {
    return select(a.t < b.t, select(a.instance + 1u > b.instance + 1u, a.primitive > b.primitive, a.instance == b.instance),
                  abs(a.t - b.t) <= tolerance * abs(a.t));
}

// `shadow` repeats TRACE_SHADOW, as a constant.
fn traverse(ray: RayQuery, shadow: bool) -> RayResult {
    let after = RayHit(ray.after_t, ray.after_instance, ray.after_primitive, vec2f(0.0));
    let rays = select(select(BVH_FOR_ALL, BVH_FOR_LAYERS, (ray.options & TRACE_SEE_THROUGH_ONLY) != 0u),
                      BVH_FOR_SHADOWS, shadow);
    let world_reciprocal = trace_reciprocal(ray.direction);
    var found = RayHit(ray.t_max, NO_HIT, NO_HIT, vec2f(0.0));
    var sums = RayResult();
    var origin = ray.origin;
    var reciprocal = world_reciprocal;
    var direction: vec3f;
    var shear: mat2x3f;
    var instance: u32;
    var flags: u32;
    var found_opaque = false;
    var at = 0u;
    var siblings = 0u; // the top of the stack
    var height = 0u;
    var instance_height = 0u; // the entries below it are the top level's
    loop {
        let a = geometry_at(at);
        let b = geometry_at(at + 1u);
        let c = geometry_at(at + 2u);
        var children = 0u;
        var first = 15u; // the children to prefer
        if (c.w & BVH_TRIANGLE) != 0u {
            let corner = bitcast<vec3f>(a.xyz) - origin;
            let p = corner * shear;
            let q = (bitcast<vec3f>(b.xyz) - origin) * shear;
            let r = (bitcast<vec3f>(c.xyz) - origin) * shear;
            let side = trace_side(p, q);
            if (side == trace_side(q, r)) & (side == trace_side(r, p)) {
                let areas = vec3f(trace_area(q, r), trace_area(r, p), trace_area(p, q));
                let weights = areas.yz / (areas.x + areas.y + areas.z);
                let edges = mat2x3f(bitcast<vec3f>(b.xyz) - bitcast<vec3f>(a.xyz),
                                    bitcast<vec3f>(c.xyz) - bitcast<vec3f>(a.xyz));
                let normal = cross(edges[0], edges[1]);
                let facing = dot(normal, direction);
                // The plane is taken through the hit itself, where a sliver's rough normal matters least.
                var hit = RayHit(dot(normal, corner + edges * weights) / facing, instance, a.w, weights);
                let one_sided = (flags & INSTANCE_DOUBLE_SIDED) == 0u;
                let opaque = (flags & INSTANCE_SEE_THROUGH) == 0u;
                var counts = hit.t < ray.t_max;
                if shadow {
                    counts &= hit.t > 0.0;
                } else {
                    let culling = ray.options & select(TRACE_CULL_SURFACES, TRACE_CULL_SOLIDS, (flags & INSTANCE_SOLID) != 0u);
                    let culled = (culling != 0u) & one_sided & (facing > 0.0);
                    let again = (instance == after.instance) & (a.w == after.primitive);
                    hit.t *= select(1.0, 1.0 + ray.decal, opaque);
                    counts &= !culled & !again & (opaque | (hit.t > 0.0)) & trace_precedes(after, hit, 0.0) &
                        trace_precedes(hit, found, select(0.0, TRACE_COPLANAR, opaque & found_opaque));
                }
#if MASKS || LAYERS
                if counts & ((flags & select(INSTANCE_MASKED, INSTANCE_MASKED | INSTANCE_SEE_THROUGH, shadow)) != 0u) {
                    let filtered = trace_filter(RayCandidate(weights, hit.t, facing, instance, a.w, flags, select(0u, TRACE_SHADOW, shadow)));
                    sums.dimming = min(sums.dimming + filtered.dimming, vec3u(TRACE_MOST_DIMMING));
                    sums.absorbed += filtered.absorbed;
                    sums.entered += filtered.entered;
                    counts = (filtered.instance != NO_HIT) | (shadow & all(sums.dimming == vec3u(TRACE_MOST_DIMMING)));
                }
#endif
                if counts {
                    found = hit;
                    found_opaque = opaque;
                    if shadow {
                        break;
                    }
                }
            }
        } else if (c.w & BVH_INSTANCE) != 0u {
            instance = b.w;
            flags = c.w >> 16u;
            let rows = mat3x3f(bitcast<vec3f>(a.xyz), bitcast<vec3f>(b.xyz), bitcast<vec3f>(c.xyz));
            let shift = vec3f(instances[instance].mesh_from_world[0].w, instances[instance].mesh_from_world[1].w,
                              instances[instance].mesh_from_world[2].w);
            let is_source = instance == ray.source;
            origin = (ray.origin + select(vec3f(0.0), ray.lift, is_source)) * rows + shift;
            direction = ray.direction * rows;
            reciprocal = trace_reciprocal(direction);
            shear = trace_shear(direction, reciprocal);
            instance_height = height + u32((siblings & 15u) != 0u);
            children = u32(((c.w & rays) != 0u) & !(is_source & ((ray.options & TRACE_SPARES_SOURCE) != 0u)));
        } else {
            let span = select(vec2f(after.t * (1.0 - 2.0 * ray.decal), found.t * (1.0 + TRACE_COPLANAR)),
                              vec2f(0.0, ray.t_max), shadow);
            let enter = trace_children(a, b, c, origin, reciprocal, span);
            let met = select(vec4u(0u), vec4u(1u, 2u, 4u, 8u), enter < vec4f(HUGE));
            children = (met.x | met.y | met.z | met.w) & (c.w >> firstTrailingBit(rays));
            if !shadow {
                let nearest = select(vec4u(0u), met, enter == vec4f(min(min(enter.x, enter.y), min(enter.z, enter.w))));
                first = nearest.x | nearest.y | nearest.z | nearest.w;
            }
        }

        if children != 0u {
            if (siblings & 15u) != 0u {
                trace_stack[height] = siblings;
                height++;
            }
            siblings = (a.w << 4u) | children;
        } else if (siblings & 15u) == 0u {
            if height == 0u {
                break;
            }
            if height <= instance_height {
                origin = ray.origin;
                reciprocal = world_reciprocal;
                instance_height = 0u;
            }
            height--;
            siblings = trace_stack[height];
        }
        let choice = select(siblings, children & first, (children & first) != 0u);
        let bit = choice & (0u - choice);
        siblings ^= bit;
        at = (siblings >> 4u) + BVH_RECORD_CELLS * ((bit >> 1u) - (bit >> 3u));
    }
    return RayResult(sums.dimming, found.t, sums.absorbed, found.instance, sums.entered, found.primitive, found.barycentrics);
}
