// The sum of a tile's lights at a surface, each with its shadow ray.

#include "lib/light/list.wgsl"
#include "lib/light/shadow.wgsl"
#include "lib/material/bsdf.wgsl"

// What a light would add if nothing were in its way.
fn unshadowed_light(light: u32, s: Surface, bsdf: Bsdf) -> vec3f {
    let arrival = light_arriving(light, s.position);
    return arrival.irradiance * lobes_in_view(bsdf_eval(bsdf, arrival.direction));
}

fn needs_ray(light: u32) -> bool {
#if SHADOWS
    return (light_flags(light) & LIGHT_SHADOWS) != 0u;
#else
    return false;
#endif
}

// Each pixel runs ahead to its own next ray, so that no lane idles while the others trace.
fn shadowed_sum(tile: vec2u, pixel: vec2u, s: Surface, bsdf: Bsdf) -> vec3f {
    var sum = vec3f(0.0);
    var list = open_light_list(tile);
    loop {
        var light = NO_HIT;
        while light == NO_HIT && has_more_lights(list) {
            let next = take_light(&list);
            light = select(NO_HIT, next, light_in_range(next, s.position) & light_faces(next, s.position, bsdf));
        }
        if light == NO_HIT {
            break;
        }
        var added = unshadowed_light(light, s, bsdf);
        if greatest(added) > 0.0 {
            added *= light_visibility(light, s, pixel);
        }
        sum += added;
    }
    return sum;
}

// False only if the light is surely behind a surface that takes none from there.
fn light_faces(light: u32, position: vec3f, bsdf: Bsdf) -> bool {
#if CLEARCOAT
    return true;
#else
    let in_front = dot(light_word(light, 0u).xyz - position, bsdf.normal) >= 0.0;
    return in_front | bsdf.two_sided | ((light_flags(light) & LIGHT_DIRECTIONAL) != 0u);
#endif
}

fn unshadowed_sum(tile: vec2u, s: Surface, bsdf: Bsdf) -> vec3f {
    var sum = vec3f(0.0);
    var list = open_light_list(tile);
    while has_more_lights(list) {
        let light = take_light(&list);
        if light_in_range(light, s.position) {
            sum += unshadowed_light(light, s, bsdf);
        }
    }
    return sum;
}

fn direct_light(tile: vec2u, pixel: vec2u, s: Surface, bsdf: Bsdf) -> vec3f {
#if SHADOWS
    return shadowed_sum(tile, pixel, s, bsdf);
#else
    return unshadowed_sum(tile, s, bsdf);
#endif
}
