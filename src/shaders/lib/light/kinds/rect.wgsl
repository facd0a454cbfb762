// A rectangle, seen from the front. Nearby it is sampled evenly over its solid angle (Urena, Fajardo
// and King 2013), and from afar, where that loses precision, over its area.

#include "lib/light/kinds/source.wgsl"

// The sines of the angles at which its two edges along x are seen, from this far off their plane.
fn rect_edge_sines(half_size: vec2f, at: vec3f, depth: f32) -> vec2f {
    let y = vec2f(-half_size.y, half_size.y) - at.y;
    return y * inverseSqrt(y * y + depth * depth);
}

// The signed solid angle from the foot of `at` to the left edge, and from there to the right one;
// zeros if it is sampled by area.
fn rect_sweep(half_size: vec2f, at: vec3f) -> vec2f {
    if dot(at, at) > 25.0 * dot(half_size, half_size) {
        return vec2f(0.0);
    }
    let x = vec2f(-half_size.x, half_size.x) - at.x;
    let across = x * inverseSqrt(x * x + at.z * at.z);
    let edges = rect_edge_sines(half_size, at, at.z);
    let corners = asin(clamp(across.xxyy * edges.xyxy, vec4f(-1.0), vec4f(1.0)));
    let start = corners.y - corners.x;
    let solid_angle = corners.w - corners.z - start;
    return select(vec2f(0.0), vec2f(start, solid_angle), solid_angle > 0.1);
}

fn rect_ray(half_size: vec2f, sweep: vec2f, at: vec3f, place: vec2f) -> SourceRay {
    let ray = ray_to_plane(at, place, 4.0 * half_size.x * half_size.y);
    return SourceRay(ray.direction, ray.distance, select(ray.pdf, 1.0 / sweep.y, sweep.y > 0.0));
}

fn rect_sample(half_size: vec2f, sweep: vec2f, at: vec3f, random: vec2f) -> SourceRay {
    var place = half_size * (2.0 * random - 1.0);
    if sweep.y > 0.0 {
        // Solves asin(s edges.y) - asin(s edges.x) = swept for s, the sine of the angle along x.
        let swept = sweep.x + random.x * sweep.y;
        let edges = rect_edge_sines(half_size, at, at.z);
        let sine = sin(swept);
        let cosine_squared = square(edges.y - edges.x * cos(swept)) - (1.0 - edges.x * edges.x) * sine * sine;
        let x = at.z * sine * inverseSqrt(max(cosine_squared, 1e-14));
        place.x = clamp(at.x + x, -half_size.x, half_size.x);
        let depth = length(vec2f(place.x - at.x, at.z));
        let ends = rect_edge_sines(half_size, at, depth);
        let rise = mix(ends.x, ends.y, random.y);
        place.y = clamp(at.y + depth * rise * inverseSqrt(max(1.0 - rise * rise, 1e-14)), -half_size.y, half_size.y);
    }
    return rect_ray(half_size, sweep, at, place);
}

fn rect_hit(half_size: vec2f, sweep: vec2f, at: vec3f, direction: vec3f) -> SourceRay {
    let place = plane_crossing(at, direction);
    if direction.z >= 0.0 || any(abs(place) > half_size) {
        return SourceRay(direction, 0.0, 0.0);
    }
    return rect_ray(half_size, sweep, at, place);
}

const RECT_CORNERS = 4u;

fn rect_corner(half_size: vec2f, corner: u32) -> vec3f {
    return vec3f(select(-half_size, half_size, vec2(corner == 1u || corner == 2u, corner >= 2u)), 0.0);
}
