// A disc, seen from the front, and sampled over its area.

#include "lib/light/kinds/source.wgsl"

fn disc_sample(radius: f32, at: vec3f, random: vec2f) -> SourceRay {
    let turn = 2.0 * PI * random.y;
    return ray_to_plane(at, radius * sqrt(random.x) * vec2f(cos(turn), sin(turn)), PI * radius * radius);
}

fn disc_hit(radius: f32, at: vec3f, direction: vec3f) -> SourceRay {
    let place = plane_crossing(at, direction);
    if direction.z >= 0.0 || length(place) > radius {
        return SourceRay(direction, 0.0, 0.0);
    }
    return ray_to_plane(at, place, PI * radius * radius);
}

fn disc_is_above_horizon(radius: f32, at: vec3f, normal: vec3f) -> bool {
    return -dot(at, normal) >= radius * length(normal.xy);
}

// Of one that is. The closed form is rearranged so that nothing cancels.
fn disc_projected_solid_angle(radius: f32, at: vec3f, normal: vec3f) -> f32 {
    let scale = inverseSqrt(dot(at, at) + radius * radius);
    let place = at * scale;
    let size = radius * scale;
    let aside = length(place.xy);
    let rims = length(vec2f(place.z, aside - size)) * length(vec2f(place.z, aside + size));
    let beyond = 1.0 - 2.0 * size * size;
    let axial = select(0.5 * (rims - beyond), 2.0 * square(size * place.z) / (rims + beyond), beyond > 0.0);
    let radial = 2.0 * place.z * size * size / (1.0 + rims);
    return max(-PI * dot(vec3f(place.xy * radial, axial), normal) / rims, 0.0);
}

const DISC_CORNERS = 16u;

// For the horizon to cut: a polygon with the disc's area. One corner lies towards `at`, so the light
// stays round.
fn disc_corner(radius: f32, at: vec3f, corner: u32) -> vec3f {
    const SAME_AREA = 1.0130524;
    let towards = unit_or(vec3f(at.xy, 0.0), vec3f(1.0, 0.0, 0.0));
    let turn = 2.0 * PI * f32(corner) / f32(DISC_CORNERS);
    return (towards * cos(turn) + vec3f(-towards.y, towards.x, 0.0) * sin(turn)) * (radius * SAME_AREA);
}
