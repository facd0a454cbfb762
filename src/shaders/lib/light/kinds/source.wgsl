// What the kinds of light with a size have in common. Each works in the light's own axes, where the
// light lies at the origin and shines along +Z, and gives, for a point `at`:
//   KIND_sample  a ray to the source, and its pdf
//   KIND_hit     the same for a ray that something else chose
//   KIND_corner  its outline, or KIND_projected_solid_angle, for light without noise

#include "lib/maths/maths.wgsl"

struct SourceRay {
    direction: vec3f,
    distance: f32,
    pdf: f32, // per solid angle; 0 if the ray misses
}

// Uniform over the cone around `axis` whose half angle has this 1 - cos.
fn cone_direction(axis: vec3f, opening: f32, random: vec2f) -> vec3f {
    let drop = random.x * opening;
    let turn = 2.0 * PI * random.y;
    return basis_around(axis) * vec3f(sqrt(drop * (2.0 - drop)) * vec2f(cos(turn), sin(turn)), 1.0 - drop);
}

// 1 - cos, without cancellation.
fn cone_opening(sine_squared: f32) -> f32 {
    return sine_squared / (1.0 + sqrt(saturate(1.0 - sine_squared)));
}

// To a point of the plane z = 0 that was chosen evenly over `area`.
fn ray_to_plane(at: vec3f, place: vec2f, area: f32) -> SourceRay {
    let offset = vec3f(place, 0.0) - at;
    let distance = length(offset);
    return SourceRay(offset / distance, distance, distance * distance * distance / (at.z * area));
}

// Where a ray that heads for that plane meets it.
fn plane_crossing(at: vec3f, direction: vec3f) -> vec2f {
    return at.xy + direction.xy * (at.z / max(-direction.z, 1e-12));
}
