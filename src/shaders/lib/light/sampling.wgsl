// Next-event estimation over all lights and emissive triangles, and the weights that share their light
// with the rays that a surface scatters: multiple importance sampling, by the power heuristic (Veach
// 1995). A path keeps the Receiver of its last bounce, and the pdf of the ray that left it.

#include "lib/light/emitters.wgsl"

// At a path's first vertex, the lights that the tiles list are summed already.
fn light_receiver(position: vec3f, normal: vec3f, two_sided: bool, first_vertex: bool) -> Receiver {
    var unlisted = vec3f(0.0);
#if SAMPLED_LIGHTS
    unlisted.y = 1.0;
#endif
    return Receiver(position, normal, two_sided, select(vec3f(1.0), unlisted, first_vertex));
}

// The chance that a sample goes to the emissive triangles. Neither estimate knows of shadows, so
// neither side is starved.
fn emitter_share(to: Receiver) -> f32 {
#if EMITTERS
    if light_tree.shining_count == 0u || greatest(to.kinds) == 0.0 {
        return 1.0;
    }
    let weights = vec2f(emitter_importance(emitter_node(0u), to), node_importance(light_tree.top_level, 0u, to));
    if min(weights.x, weights.y) <= 0.0 {
        return f32(weights.y <= 0.0);
    }
    return clamp(weights.x / (weights.x + weights.y), 0.25, 0.75);
#else
    return 0.0;
#endif
}

// random.x picks a light, and random.yz a point on it.
fn sample_lights(to: Receiver, random: vec3f) -> LightSample {
    let share = emitter_share(to);
    var found = LightSample();
#if EMITTERS
    if random.x < share {
        found = emitter_sample(to, vec3f(random.x / share, random.yz));
        found.pdf *= share;
    }
#endif
    if random.x >= share && greatest(to.kinds) > 0.0 {
        let picked = pick_light_for(to, (random.x - share) / (1.0 - share));
        if picked.probability > 0.0 {
            found = light_sample(picked.index, to.position, random.yz);
            found.pdf *= picked.probability * (1.0 - share);
        }
    }
    return found;
}

fn power_heuristic(pdf: f32, other_pdf: f32) -> f32 {
    return 1.0 / (1.0 + square(min(other_pdf / max(pdf, 1e-30), 1e15)));
}

// What multiplies a sample's radiance and the BSDF. `bsdf_pdf` is that of scattering in the sample's
// direction, or 0 if no ray is scattered from there.
fn light_sample_weight(found: LightSample, bsdf_pdf: f32) -> f32 {
    let other_pdf = select(0.0, bsdf_pdf, bsdf_pdf > found.found_above);
    return select(0.0, power_heuristic(found.pdf, other_pdf) / found.pdf, found.pdf > 1e-30);
}

fn light_shadow_ray(to: Receiver, found: LightSample, origin: vec3f) -> ShadowRay {
    return shadow_ray(to.position, found.direction, found.distance, origin);
}

// A mesh that lights nothing still shows in a mirror.
const LEAST_MIRROR_PDF = 100.0;

// The weighted emission of a surface that a scattered ray has met. Call it only if there is some.
fn weighted_emission(to: Receiver, bsdf_pdf: f32, s: Surface, primitive: u32, filtered: vec3f) -> vec3f {
    if (instances[s.instance].flags & INSTANCE_NO_LIGHT) != 0u {
        return filtered * f32(bsdf_pdf > LEAST_MIRROR_PDF);
    }
    var emitted = filtered;
#if EMITTERS && TEXTURES
    // The two weights sum to 1 only if both rays see the same texels.
    emitted = emitted_radiance(s.instance, s.corners, s.weights, abs(dot(s.face_normal, s.view))).rgb;
#endif
#if EMITTERS
    emitted *= power_heuristic(bsdf_pdf, emitter_pdf(to, s, primitive) * emitter_share(to));
#endif
    return emitted;
}

// The weighted radiance of the lights that a scattered ray passes through within `reach`.
fn lamps_along(to: Receiver, bsdf_pdf: f32, origin: vec3f, direction: vec3f, reach: f32) -> vec3f {
    var sum = vec3f(0.0);
#if AREA_LIGHTS && SHADOWS
    if bsdf_pdf <= LEAST_GLOSSY_PDF || greatest(to.kinds) == 0.0 {
        return sum;
    }
    var walk = start_ray_walk();
    loop {
        let index = next_light_along(&walk, origin, direction, min(reach, 1e30) * 1.0002);
        if index == NO_HIT {
            break;
        }
        let flags = light_flags(index);
        if !casts_shadows(flags) || may_pick(to, flags) == 0.0 || !light_has_size(index, origin) {
            continue;
        }
        let source = light_source(light_at(index), origin);
        if greatest(source.radiance) <= 0.0 {
            continue;
        }
        // A light that is set on a wall lies in front of it.
        let ray = source_hit(source, direction * source.axes);
        if ray.pdf > 0.0 && ray.distance * 0.9999 < reach {
            let pdf = ray.pdf * descend_light_tree(to, 0.0, index).probability * (1.0 - emitter_share(to));
            sum += source.radiance * source_pattern(source, ray) * power_heuristic(bsdf_pdf, pdf);
        }
    }
#endif
    return sum;
}
