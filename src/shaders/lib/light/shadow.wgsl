// How much of a light gets to a surface, by one ray.

#include "lib/geometry/surface.wgsl"
#include "lib/light/light.wgsl"
#include "lib/material/record.wgsl"
#include "lib/trace/trace.wgsl"

// Light from behind a one-sided, translucent wall has to cross its other face first. Bounces follow
// it there; without them, the two faces count as one.
fn shines_through_wall(s: Surface, towards: vec3f) -> bool {
#if DIFFUSE_TRANSMISSION && !BOUNCES
    return dot(s.normal, towards) < 0.0 && (instances[s.instance].flags & INSTANCE_DOUBLE_SIDED) == 0u &&
        material_record(s.material).diffuse_transmission > 0.0;
#else
    return false;
#endif
}

// Of the light that lies `distance` along `direction`.
fn visibility(s: Surface, direction: vec3f, distance: f32) -> vec3f {
    let origin = ray_origin_on_face(s, direction);
    let ray = shadow_ray(s.position, direction, distance, origin);
    let spared = s.inside_out || shines_through_wall(s, direction);
    return trace_shadow_from(RaySource(s.instance, ray_lift(s, direction), spared), origin, ray.direction, ray.length);
}
