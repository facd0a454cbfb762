// The sum of a tile's lights at a surface, each with its shadow ray.

#include "lib/frame/random.wgsl"
#include "lib/frame/sequence.wgsl"
#include "lib/light/area.wgsl"
#include "lib/light/list.wgsl"
#include "lib/light/shadow.wgsl"

// Of a light that counts as a point.
fn point_contribution(light: u32, pixel: vec2u, s: Surface, bsdf: Bsdf) -> Contribution {
    let arrival = light_arriving(light, s.position);
    var added = Contribution(arrival.irradiance * lobes_in_view(bsdf_eval(bsdf, arrival.direction)), arrival.direction, arrival.distance);
#if SHADOWS
    if (light_flags(light) & LIGHT_DIRECTIONAL) != 0u {
        added.direction = directional_sample(light_at(light), spread_point(pixel, light, sample_seed()));
    }
#endif
#if AREA_LIGHTS
    // Nothing stands between a sphere and a point inside it.
    added.distance *= f32((light_flags(light) & LIGHT_SPHERE) == 0u);
#endif
    return added;
}

fn sampled_area_light(light: u32, pixel: vec2u, s: Surface, bsdf: Bsdf) -> Contributions {
    let sequence = pixel_sequence(pixel);
    let stream = hash(sequence.stream + light);
    let random = vec4f(stratified_pair(sequence.sample, stream), stratified_pair(sequence.sample, stream + 1u));
    return area_light(light, s.position, bsdf, random);
}

fn contributions(light: u32, pixel: vec2u, s: Surface, bsdf: Bsdf) -> Contributions {
#if AREA_LIGHTS
    if light_has_size(light, s.position) {
        return sampled_area_light(light, pixel, s, bsdf);
    }
#endif
    return Contributions(point_contribution(light, pixel, s, bsdf), Contribution());
}

fn shadowed_light(light: u32, pixel: vec2u, s: Surface, bsdf: Bsdf) -> vec3f {
    let both = contributions(light, pixel, s, bsdf);
    var sum = vec3f(0.0);
    var part = both.broad;
    var parts = 1u;
#if AREA_LIGHTS
    parts = 2u;
#endif
    // A loop, so that the traversal is compiled once.
    for (; parts > 0u; parts--) {
#if SHADOWS
        if greatest(part.light) > 0.0 && casts_shadows(light_flags(light)) {
            part.light *= visibility(s, part.direction, part.distance);
        }
#endif
        sum += part.light;
        part = both.sharp;
    }
    return sum;
}

// False only if the light is surely behind a surface that takes none from there.
fn light_faces(index: u32, position: vec3f, bsdf: Bsdf) -> bool {
#if CLEARCOAT || !SHADOWS
    return true;
#else
    let light = light_at(index);
    var height = dot(light.position - position, bsdf.normal);
#if AREA_LIGHTS
    height += light.radius;
#endif
    return (height >= 0.0) | bsdf.two_sided | ((light.flags & LIGHT_DIRECTIONAL) != 0u);
#endif
}

struct DirectLight {
    whole: vec3f,
    soft: vec3f, // the part that comes from lights with wide penumbras, and so has noise
}

// Twice the sun's, whose shadows are all but sharp.
const LEAST_SOFT_ANGLE = 0.01;

fn is_soft(light: u32) -> bool {
    let flags = light_flags(light);
    return ((flags & LIGHT_AREA) != 0u) | (((flags & LIGHT_DIRECTIONAL) != 0u) & (light_at(light).radius > LEAST_SOFT_ANGLE));
}

fn direct_light(tile: vec2u, pixel: vec2u, s: Surface, bsdf: Bsdf) -> DirectLight {
    var sum = DirectLight();
    var list = open_light_list(tile);
    while has_more_lights(list) {
        var light = take_light(&list);
        var reaches = light_in_range(light, s.position) & light_faces(light, s.position, bsdf);
#if SHADOWS && !PACKETS
        // Each pixel runs ahead to its own next ray, so that no lane idles while the others trace.
        while !reaches && has_more_lights(list) {
            light = take_light(&list);
            reaches = light_in_range(light, s.position) & light_faces(light, s.position, bsdf);
        }
#endif
        if reaches {
            let added = shadowed_light(light, pixel, s, bsdf);
            sum.whole += added;
#if NOISY
            sum.soft += select(vec3f(0.0), added, is_soft(light));
#endif
        }
    }
    return sum;
}
