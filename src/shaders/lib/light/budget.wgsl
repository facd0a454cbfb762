// Direct light with frame.ray_budget shadow rays. Every listed light is evaluated, and each ray goes
// to one of them, chosen in proportion to what it would add.

#include "lib/frame/random.wgsl"
#include "lib/light/direct.wgsl"
#include "lib/light/estimate.wgsl"
#include "lib/light/tree.wgsl"

// What a light would add if nothing were in its way. One with a size gives its highlight from its
// centre, which is enough to share out the rays.
fn unshadowed_light(light: u32, s: Surface, bsdf: Bsdf) -> vec3f {
    let arrival = light_arriving(light, s.position);
    let lobes = bsdf_eval(bsdf, arrival.direction);
    var lit = Lobes(lobes.diffuse * arrival.irradiance, lobes.specular * arrival.irradiance);
#if AREA_LIGHTS
    if light_has_size(light, s.position) && !bsdf.two_sided {
        let source = light_source(light_at(light), s.position);
        lit = Lobes(vec3f(0.0), vec3f(0.0));
        if greatest(source.radiance) > 0.0 {
            let pattern = source_pattern(source, SourceRay(arrival.direction * source.axes, arrival.distance, 1.0));
            let irradiance = source.radiance * source_projected_solid_angle(source, bsdf.normal * source.axes);
            lit = Lobes(bsdf.diffuse * irradiance * pattern, lobes.specular * arrival.irradiance * pattern);
        }
    }
#endif
    return lobes_in_view(lit);
}

// Weighted reservoir sampling, for up to four rays at once.
struct Choices {
    lights: vec4u,
    randoms: vec4f, // each is stretched to be used again
    total: f32,
}

fn weight_of(light: vec3f) -> f32 {
    return light.r + light.g + light.b;
}

fn offer(choices: ptr<function, Choices>, light: u32, weight: f32) {
    (*choices).total += weight;
    let share = weight / (*choices).total;
    let randoms = (*choices).randoms;
    let taken = randoms < vec4f(share);
    (*choices).lights = select((*choices).lights, vec4u(light), taken);
    (*choices).randoms = min(select((randoms - share) / max(1.0 - share, 1e-9), randoms / share, taken), vec4f(0.99999994));
}

// Returns the light that needs no ray, and leaves the rest in `estimates`.
fn budgeted_light(tile: vec2u, pixel: vec2u, s: Surface, bsdf: Bsdf, throughput: vec3f, color: vec3f,
                  light_picks: u32) -> vec3f {
    let random = spread_point(pixel, 0xffff0000u + current.round, sample_seed());
    let rays = frame.ray_budget;
    var choices = Choices(vec4u(0u), fract(random.x + vec4f(0.0, 1.0, 2.0, 3.0) / f32(rays)), 0.0);
    var certain = vec3f(0.0);
    var uncertain = vec3f(0.0);
    var list = open_light_list(tile);
    while has_more_lights(list) {
        let light = take_light(&list);
        if light_in_range(light, s.position) {
            let added = unshadowed_light(light, s, bsdf);
            var shown = added;
#if AREA_LIGHTS
            if light_has_size(light, s.position) {
                let parts = sampled_area_light(light, pixel, s, bsdf);
                shown = parts.broad.light + parts.sharp.light;
            }
#endif
            if !casts_shadows(light_flags(light)) {
                certain += shown;
            } else if weight_of(added) > 0.0 {
                uncertain += shown;
                offer(&choices, light, weight_of(added));
            }
        }
    }
    let picks = select(0u, light_picks, current.round == 0u);
    let receiver = Receiver(s.position, bsdf.normal, bsdf.two_sided, vec3f(0.0, 1.0, 0.0));
    for (var pick = 0u; pick < picks; pick++) {
        let picked = pick_light_for(receiver, (f32(pick) + random.y) / f32(picks));
        let weight = weight_of(unshadowed_light(picked.index, s, bsdf));
        if picked.probability > 0.0 && weight > 0.0 {
            offer(&choices, picked.index, weight / (picked.probability * f32(picks)));
        }
    }

    var estimate = estimates[pixel_index(pixel)];
    estimate.normal = pack4x8snorm(vec4f(s.normal, 0.0));
    var chosen = choices.lights;
    for (var ray = 0u; ray < rays && choices.total > 0.0; ray++) {
        var added = unshadowed_light(chosen.x, s, bsdf);
        added *= throughput * (choices.total / (max(weight_of(added), 1e-37) * f32(rays)));
        estimate.whole += added;
#if SHADOWS
        let aim = light_sample(chosen.x, s.position, spread_point(pixel, chosen.x, sample_seed()));
        if aim.shadowed {
            added *= visibility(s, aim.direction, aim.distance);
        }
#endif
        estimate.lit += added;
        chosen = chosen.yzwx;
    }
    estimate.guide += uncertain * throughput;
    if light_picks > 0u {
        estimate.guide = (color + 0.04) * throughput;
        estimate.whole = estimate.guide;
    }
    estimates[pixel_index(pixel)] = estimate;
    return certain;
}
