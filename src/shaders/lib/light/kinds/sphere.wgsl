// A point or spot with a radius, seen from outside: it is sampled over the cone that it fills.

#include "lib/light/kinds/source.wgsl"

fn sphere_hit(radius: f32, at: vec3f, direction: vec3f) -> SourceRay {
    let along = -dot(at, direction);
    let nearest = at + along * direction;
    let depth_squared = radius * radius - dot(nearest, nearest);
    let pdf = 1.0 / (2.0 * PI * cone_opening(radius * radius / dot(at, at)));
    return SourceRay(direction, along - sqrt(max(depth_squared, 0.0)), select(0.0, pdf, along > 0.0 && depth_squared >= 0.0));
}

fn sphere_sample(radius: f32, at: vec3f, random: vec2f) -> SourceRay {
    let opening = cone_opening(radius * radius / dot(at, at));
    let direction = cone_direction(-normalize(at), opening, random);
    return SourceRay(direction, sphere_hit(radius, at, direction).distance, 1.0 / (2.0 * PI * opening));
}

// Of the part above the horizon (Snyder 1996). A small one counts as a flat disc, where the exact
// form would cancel.
fn sphere_projected_solid_angle(radius: f32, at: vec3f, normal: vec3f) -> f32 {
    let inverse_distance = inverseSqrt(dot(at, at));
    let size = radius * inverse_distance;
    let cosine = -dot(at, normal) * inverse_distance;
    if abs(cosine) >= size {
        return PI * size * size * max(cosine, 0.0);
    }
    if size < 0.1 {
        let height = cosine / size;
        return size * size * size * max(height * acos(-height) + sqrt(1.0 - height * height) * (2.0 + height * height) / 3.0, 0.0);
    }
    let cotangent = sqrt(max(1.0 / (size * size) - 1.0, 1e-12));
    let sine = sqrt(1.0 - cosine * cosine);
    let cut = clamp(-cotangent * cosine / sine, -1.0, 1.0);
    let chord = sine * sqrt(1.0 - cut * cut);
    return max((cosine * acos(cut) - cotangent * chord) * size * size + atan2(chord, cotangent), 0.0);
}
