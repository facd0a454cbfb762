// How much of a light gets to a surface, by one ray.

#include "surface.wgsl"
#include "light.wgsl"
#include "random.wgsl"
#include "trace.wgsl"

fn light_visibility(light: u32, s: Surface, pixel: vec2u) -> vec3f {
    let flags = light_flags(light);
    if (flags & LIGHT_SHADOWS) == 0u {
        return vec3f(1.0);
    }
    let towards = select(normalize(light_word(light, 0u).xyz - s.position), -light_word(light, 2u).xyz,
                         (flags & LIGHT_DIRECTIONAL) != 0u);
    let origin = ray_origin(s, towards);
    let ray = shadow_ray(light, origin, spread_point(pixel, light, current.seed));
    return trace_shadow_from(ShadowReceiver(s.instance, s.viewer_in_mesh), origin, ray.direction, ray.length);
}
