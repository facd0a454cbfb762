// Rays through the scene. Directions are unit vectors.

#include "lib/trace/margins.wgsl"
#include "lib/trace/traversal.wgsl"

// The instance that a shadow ray leaves.
struct RaySource {
    instance: u32, // or NO_HIT
    lift: vec3f,   // of the origin, for this instance alone
    spared: bool,  // the ray passes through it
}

const NO_SOURCE = RaySource(NO_HIT, vec3f(0.0), false);

fn trace_ray(ray: RayQuery, shadow: bool) -> RayResult {
#if PACKETS
    return traceRays(trace_filter, &geometry_0, ray);
#else
    return traverse(ray, shadow);
#endif
}

// The first hit before t_max that follows `after` in the order of trace_precedes(), so
// that calls along one ray meet each of several coplanar see-through surfaces once. With
// after.instance == NO_HIT, that is the first beyond after.t. Behind the origin, only opaque ones count.
fn trace_closest(origin: vec3f, direction: vec3f, after: RayHit, t_max: f32, options: u32) -> RayHit {
    let found = trace_ray(RayQuery(origin, t_max, direction, options, vec3f(0.0), NO_HIT, after.t, after.instance,
                                   after.primitive, trace_decal()), false);
    return RayHit(found.t, found.instance, found.primitive, found.barycentrics);
}

// The share of light that gets through. Both faces of a surface block it.
fn trace_shadow_from(source: RaySource, origin: vec3f, direction: vec3f, t_max: f32) -> vec3f {
    let options = TRACE_SHADOW | select(0u, TRACE_SPARES_SOURCE, source.spared);
    let found = trace_ray(RayQuery(origin, t_max, direction, options, source.lift, source.instance, 0.0, 0u, 0u, 0.0), true);
    var share = vec3f(1.0);
#if LAYERS
    share = select(exp2(vec3f(found.dimming) / -f32(TRACE_PER_STOP)), vec3f(0.0), found.dimming == vec3u(TRACE_MOST_DIMMING));
#endif
#if TRANSMISSION
    // No ray to the sky ends in a solid: one that seems to has met a mesh with holes.
    let last_stretch = max(found.entered, vec3f(0.0)) * select(t_max, 0.0, t_max >= HUGE);
    share *= exp(-max(found.absorbed + last_stretch, vec3f(0.0)));
#endif
    return select(vec3f(0.0), share, found.instance == NO_HIT);
}

fn trace_shadow(origin: vec3f, direction: vec3f, t_max: f32) -> vec3f {
    return trace_shadow_from(NO_SOURCE, origin, direction, t_max);
}
