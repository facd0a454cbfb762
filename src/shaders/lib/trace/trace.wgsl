// Rays through the scene's two-level BVH. Directions are unit vectors.
//
// The hierarchies are records of three cells in the geometry heap, and the scene's root is at 0.
// Every step reads one record, so lanes at different kinds of record still share their loads.
//             cell 0: xyz, w           cell 1: xyz, w           cell 2: xyz, w
//   node      corner, first child      low bounds, steps x, y   high bounds, step z | BVH_FOR_*
//   triangle  corner, primitive        corner, 0                corner, BVH_TRIANGLE
//   instance  row, its mesh's root     row, instance            row, flags | BVH_INSTANCE | BVH_FOR_*
// A node has up to four children, side by side. Their bounds are a byte each, counted in steps from
// the node's corner; a step is the upper half of a float. Rows are those of mesh_from_world.
//
// On a GPU each ray goes its own way. On the CPU a packet of rays walks together, to wherever any of
// them needs to go: all read one record, and the stack is plain integers.

#include "lib/geometry/geometry.wgsl"
#include "lib/material/alpha.wgsl"
#include "lib/trace/margins.wgsl"
#include "render/layout/frame.h"

struct RayHit {
    t: f32,
    instance: u32, // or NO_HIT
    primitive: u32,
    barycentrics: vec2f,
}

// Culling passes over the back faces of one-sided instances.
const TRACE_CULL_SURFACES = 1u;
const TRACE_CULL_SOLIDS = 2u;
const TRACE_SEE_THROUGH_ONLY = 4u;

// Each entry is a node's first child << 4, and a bit for each child that is still to be visited.
// It is not local, since that would be cleared for every ray.
var<private> trace_stack: array<u32, 32>;

fn trace_reciprocal(direction: vec3f) -> vec3f {
    return 1.0 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
}

// Of the rays that walk together.
fn any_ray(condition: bool) -> bool {
#if PACKETS
    return subgroupAny(condition);
#else
    return condition;
#endif
}

// A bit for each child.
fn any_ray_bits(conditions: vec4<bool>, searching: bool) -> u32 {
    return u32(any_ray(conditions.x & searching)) | (u32(any_ray(conditions.y & searching)) << 1u) |
        (u32(any_ray(conditions.z & searching)) << 2u) | (u32(any_ray(conditions.w & searching)) << 3u);
}

// Each child's bound along one axis, in steps: the low one, or the high one.
fn trace_bounds(low: u32, high: u32, takes_high: bool) -> vec4f {
#if PACKETS
    return select(unpack4x8float(low), unpack4x8float(high), takes_high);
#else
    return vec4f(vec4i((vec4u(select(low, high, takes_high)) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)));
#endif
}

struct Crossings {
    enter: vec4f,
    met: vec4<bool>,
}

// Where and whether the ray enters each child's box within `span`.
fn trace_children(a: vec4u, b: vec4u, c: vec4u, origin: vec3f, reciprocal: vec3f, span: vec2f) -> Crossings {
    let stride = bitcast<vec3f>(vec3u(b.w << 16u, b.w & 0xffff0000u, c.w & 0xffff0000u)) * reciprocal;
    let start = (bitcast<vec3f>(a.xyz) - origin) * reciprocal;
    let rounding = 1e-6 * (abs(start) + 255.0 * abs(stride));
    let early = start - rounding;
    let late = start + rounding;
    let back = reciprocal < vec3f(0.0);
    let enter = max(max(trace_bounds(b.x, c.x, back.x) * stride.x + early.x, trace_bounds(b.y, c.y, back.y) * stride.y + early.y),
                    max(trace_bounds(b.z, c.z, back.z) * stride.z + early.z, vec4f(span.x)));
    let leave = min(min(trace_bounds(c.x, b.x, back.x) * stride.x + late.x, trace_bounds(c.y, b.y, back.y) * stride.y + late.y),
                    min(trace_bounds(c.z, b.z, back.z) * stride.z + late.z, vec4f(span.y)));
    return Crossings(enter, enter <= leave);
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

struct Traced {
    hit: RayHit,
    // What see-through surfaces take from a shadow ray, in stops. Integers add up the same in any
    // order, so a refitted hierarchy gives the very picture of a new one.
    dimming: vec3u,
    // What solids absorb: each adds its coefficients times t where the ray leaves it, and takes them
    // off where the ray enters. The terms are rounded, so that their order does not matter either.
    absorbed: vec3f,
    entered: vec3f, // the coefficients of those that the ray ends in
}

// The instance that a shadow ray leaves.
struct RaySource {
    instance: u32, // or NO_HIT
    lift: vec3f,   // of the origin, for this instance alone
    spared: bool,  // the ray passes through it
}

const NO_SOURCE = RaySource(NO_HIT, vec3f(0.0), false);

const TRACE_PER_STOP = 16777216.0;
const TRACE_MOST_STOPS = 100.0;

// `shadow` is a constant at each call: such a ray ends at any opaque hit, not the first.
fn trace_ray(world_origin: vec3f, world_direction: vec3f, after: RayHit, t_max: f32, options: u32,
             shadow: bool, source: RaySource) -> Traced {
    let takes_all = (options & TRACE_SEE_THROUGH_ONLY) == 0u;
    let own_rays = select(select(BVH_FOR_LAYERS, BVH_FOR_ALL, takes_all), BVH_FOR_SHADOWS, shadow);
    let rays = select(select(BVH_FOR_LAYERS, BVH_FOR_ALL, any_ray(takes_all)), BVH_FOR_SHADOWS, shadow);
    let world_reciprocal = trace_reciprocal(world_direction);
    var found = Traced(RayHit(t_max, NO_HIT, NO_HIT, vec2f(0.0)), vec3u(0u), vec3f(0.0), vec3f(0.0));
    var origin = world_origin;
    var reciprocal = world_reciprocal;
    var direction: vec3f;
    var shear: mat2x3f;
    var instance: u32;
    var flags: u32;
    var found_opaque = false;
    var searching = true; // in this part of the hierarchy; false only while others in its packet are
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
            if searching & (side == trace_side(q, r)) & (side == trace_side(r, p)) {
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
                var counts = hit.t < t_max;
                if shadow {
                    counts &= hit.t > 0.0;
                } else {
                    let culling = options & select(TRACE_CULL_SURFACES, TRACE_CULL_SOLIDS, (flags & INSTANCE_SOLID) != 0u);
                    let culled = (culling != 0u) & one_sided & (facing > 0.0);
                    let again = (instance == after.instance) & (a.w == after.primitive);
                    hit.t *= select(1.0, 1.0 + trace_decal(), opaque);
                    counts &= !culled & !again & (opaque | (hit.t > 0.0)) & trace_precedes(after, hit, 0.0) &
                        trace_precedes(hit, found.hit, select(0.0, TRACE_COPLANAR, opaque & found_opaque));
                }
#if MASKS
                if counts & ((flags & INSTANCE_MASKED) != 0u) {
                    counts = !material_is_cut_out(instance, a.w, weights);
                }
#endif
#if LAYERS
                if shadow && (counts & !opaque) {
                    let tint = clamp(material_shadow_tint(instance, a.w, weights), vec3f(1e-31), vec3f(1.0));
                    let most = vec3u(u32(TRACE_MOST_STOPS * TRACE_PER_STOP));
                    found.dimming = min(found.dimming + vec3u(abs(log2(tint)) * TRACE_PER_STOP), most);
                    counts = all(found.dimming == most);
#if TRANSMISSION
                    if (flags & INSTANCE_SOLID) != 0u {
                        let leaves = material_absorption(instance) * select(-1.0, 1.0, facing > 0.0);
                        found.absorbed += round(leaves * (hit.t * 4096.0)) / 4096.0;
                        found.entered -= leaves;
                    }
#endif
                }
#endif
                if counts {
                    found.hit = hit;
                    found_opaque = opaque;
                    searching = !shadow;
                }
            }
            if shadow && !any_ray(found.hit.instance == NO_HIT) {
                break;
            }
        } else if (c.w & BVH_INSTANCE) != 0u {
            let is_source = b.w == source.instance;
            let enters = searching & ((c.w & own_rays) != 0u) & !(is_source & source.spared);
            if any_ray(enters) {
                instance = b.w;
                flags = c.w >> 16u;
                let rows = mat3x3f(bitcast<vec3f>(a.xyz), bitcast<vec3f>(b.xyz), bitcast<vec3f>(c.xyz));
                let shift = vec3f(instances[b.w].mesh_from_world[0].w, instances[b.w].mesh_from_world[1].w,
                                  instances[b.w].mesh_from_world[2].w);
                origin = (world_origin + select(vec3f(0.0), source.lift, is_source)) * rows + shift;
                direction = world_direction * rows;
                reciprocal = trace_reciprocal(direction);
                shear = trace_shear(direction, reciprocal);
                instance_height = height + u32((siblings & 15u) != 0u);
                searching = enters;
                children = 1u;
            }
        } else {
            let span = select(vec2f(after.t * (1.0 - 2.0 * trace_decal()), found.hit.t * (1.0 + TRACE_COPLANAR)),
                              vec2f(0.0, t_max), shadow);
            let boxes = trace_children(a, b, c, origin, reciprocal, span);
            children = any_ray_bits(boxes.met, searching) & (c.w >> firstTrailingBit(rays));
            if !shadow && (children & (children - 1u)) != 0u {
                let enter = select(vec4f(HUGE), boxes.enter, boxes.met);
                let nearest = min(min(enter.x, enter.y), min(enter.z, enter.w));
                first = any_ray_bits(enter == vec4f(nearest), nearest < HUGE);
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
                origin = world_origin;
                reciprocal = world_reciprocal;
                instance_height = 0u;
                searching = !shadow | (found.hit.instance == NO_HIT);
            }
            height--;
            siblings = trace_stack[height];
        }
        let choice = select(siblings, children & first, (children & first) != 0u);
        let bit = choice & (0u - choice);
        siblings ^= bit;
        at = (siblings >> 4u) + BVH_RECORD_CELLS * ((bit >> 1u) - (bit >> 3u));
    }
    return found;
}

// The first hit before t_max that follows `after` in the order of trace_precedes(), so
// that calls along one ray meet each of several coplanar see-through surfaces once. With
// after.instance == NO_HIT, that is the first beyond after.t. Behind the origin, only opaque ones count.
#noinline
fn trace_closest(origin: vec3f, direction: vec3f, after: RayHit, t_max: f32, options: u32) -> RayHit {
    return trace_ray(origin, direction, after, t_max, options, false, NO_SOURCE).hit;
}

// The share of light that gets through. Both faces of a surface block it.
#noinline
fn trace_shadow_from(source: RaySource, origin: vec3f, direction: vec3f, t_max: f32) -> vec3f {
    let found = trace_ray(origin, direction, RayHit(), t_max, 0u, true, source);
    var share = vec3f(1.0);
#if LAYERS
    let stops = vec3f(found.dimming) / TRACE_PER_STOP;
    share = select(exp2(-stops), vec3f(0.0), stops >= vec3f(TRACE_MOST_STOPS));
#endif
#if TRANSMISSION
    // No ray to the sky ends in a solid: one that seems to has met a mesh with holes.
    let last_stretch = max(found.entered, vec3f(0.0)) * select(t_max, 0.0, t_max >= HUGE);
    share *= exp(-max(found.absorbed + last_stretch, vec3f(0.0)));
#endif
    return select(vec3f(0.0), share, found.hit.instance == NO_HIT);
}

fn trace_shadow(origin: vec3f, direction: vec3f, t_max: f32) -> vec3f {
    return trace_shadow_from(NO_SOURCE, origin, direction, t_max);
}
