// A triangle, seen from either side. `corners` holds the first corner, relative to the point that is
// lit, and the two edges from it. Nearby it is sampled evenly over its solid angle (Arvo 1995, in
// the form of Peters 2021), and from afar over its area.

#include "lib/light/kinds/source.wgsl"

struct SphericalTriangle {
    corners: mat3x3f, // unit vectors
    volume: f32,      // their triple product
    solid_angle: f32, // 0 if it is sampled by area
}

fn spherical_triangle(corners: mat3x3f) -> SphericalTriangle {
    let normal = cross(corners[1], corners[2]);
    let longest_squared = max(dot(corners[1], corners[1]), dot(corners[2], corners[2]));
    if dot(corners[0], corners[0]) > 25.0 * longest_squared {
        return SphericalTriangle();
    }
    let a = corners[0];
    let b = a + corners[1];
    let c = a + corners[2];
    let scales = inverseSqrt(max(vec3f(dot(a, a), dot(b, b), dot(c, c)), vec3f(1e-24)));
    let units = mat3x3f(a * scales.x, b * scales.y, c * scales.z);
    let volume = abs(dot(units[0], normal)) * scales.y * scales.z;
    let solid_angle = 2.0 * atan2(volume, 1.0 + dot(units[0], units[1]) + dot(units[0] + units[1], units[2]));
    return SphericalTriangle(units, volume, select(0.0, solid_angle, solid_angle > 0.02 && volume > 1e-4));
}

// `place` holds the weights of the two edges.
fn triangle_ray(corners: mat3x3f, solid_angle: f32, place: vec2f) -> SourceRay {
    let offset = corners * vec3f(1.0, place);
    let distance = max(length(offset), 1e-18);
    let direction = offset / distance;
    let seen_area = 0.5 * abs(dot(cross(corners[1], corners[2]), direction));
    let by_area = select(0.0, distance * distance / seen_area, seen_area > 1e-18 * distance * distance);
    return SourceRay(direction, distance, select(by_area, 1.0 / solid_angle, solid_angle > 0.0));
}

// The weights of the two edges at a sample.
fn triangle_sample(corners: mat3x3f, seen: SphericalTriangle, random: vec2f) -> vec2f {
    if seen.solid_angle <= 0.0 {
        return sqrt(random.x) * vec2f(1.0 - random.y, random.y);
    }
    let a = seen.corners[0];
    let b = seen.corners[1];
    let c = seen.corners[2];
    let half_part = 0.5 * random.x * seen.solid_angle;
    let axis = a * (seen.volume * cos(half_part) - dot(a + b, c) * sin(half_part)) + c * ((1.0 + dot(a, b)) * sin(half_part));
    let split = axis * (2.0 * dot(a, axis) / dot(axis, axis)) - a;
    let opening = 0.5 * dot(b - split, b - split);
    let drop = random.y * opening;
    let reach = sqrt(random.y * (2.0 - drop) / max(2.0 - opening, 1e-12));
    let direction = b * (1.0 - drop - reach * (1.0 - opening)) + split * reach;

    let across = cross(direction, corners[0]);
    let weights = saturate(vec2f(-dot(across, corners[2]), dot(across, corners[1])) /
        dot(direction, cross(corners[1], corners[2])));
    return weights / max(weights.x + weights.y, 1.0);
}
