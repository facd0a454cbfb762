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

const DISC_CORNERS = 16u;

// Of a polygon with the disc's area. One corner lies towards `at`, so the light stays round.
fn disc_corner(radius: f32, at: vec3f, corner: u32) -> vec3f {
    const SAME_AREA = 1.0130524;
    let towards = unit_or(vec3f(at.xy, 0.0), vec3f(1.0, 0.0, 0.0));
    let turn = 2.0 * PI * f32(corner) / f32(DISC_CORNERS);
    return (towards * cos(turn) + vec3f(-towards.y, towards.x, 0.0) * sin(turn)) * (radius * SAME_AREA);
}
