// The side of a cylinder along Z, seen from beyond its radius. `size` is that radius and half the
// length. A sample turns evenly about the axis, and then rises evenly in the sine of its elevation.

#include "lib/light/kinds/source.wgsl"

// In the plane of a direction across the axis.
struct TubeSlice {
    reach: f32, // across the axis, to the tube
    ends: vec2f, // the sines of the elevations of its ends
    pdf: f32,
}

// Half the angle that its width takes up. The series keeps a thin one exact.
fn tube_half_angle(size: vec2f, at: vec3f) -> f32 {
    let sine = min(size.x / length(at.xy), 1.0);
    return select(asin(sine), sine * (1.0 + sine * sine / 6.0), sine < 0.1);
}

fn tube_slice(size: vec2f, at: vec3f, across: vec2f) -> TubeSlice {
    let along = -dot(at.xy, across);
    let nearest = at.xy + along * across;
    let reach = max(along - sqrt(max(size.x * size.x - dot(nearest, nearest), 0.0)), 1e-6 * size.x);
    let z = vec2f(-size.y, size.y) - at.z;
    let distances = sqrt(z * z + reach * reach);
    let ends = z / distances;
    // Past an end the two sines are alike, so their difference is taken from their squares.
    let past_end = square(reach / distances.x) * (4.0 * size.y * -at.z) / (distances.y * distances.y * (ends.x + ends.y));
    let span = select(ends.y - ends.x, past_end, abs(at.z) > size.y);
    return TubeSlice(reach, ends, 1.0 / max(2.0 * tube_half_angle(size, at) * span, 1e-30));
}

fn tube_sample(size: vec2f, at: vec3f, random: vec2f) -> SourceRay {
    let inwards = -normalize(at.xy);
    let turn = tube_half_angle(size, at) * (2.0 * random.y - 1.0);
    let across = inwards * cos(turn) + vec2f(-inwards.y, inwards.x) * sin(turn);
    let slice = tube_slice(size, at, across);
    let rise = mix(slice.ends.x, slice.ends.y, random.x);
    let z = clamp(at.z + slice.reach * rise * inverseSqrt(max(1.0 - rise * rise, 1e-14)), -size.y, size.y);
    let offset = vec3f(across * slice.reach, z - at.z);
    return SourceRay(normalize(offset), length(offset), slice.pdf);
}

fn tube_hit(size: vec2f, at: vec3f, direction: vec3f) -> SourceRay {
    let run = max(length(direction.xy), 1e-12);
    let across = direction.xy / run;
    if dot(at.xy, across) >= 0.0 || abs(at.x * across.y - at.y * across.x) > size.x {
        return SourceRay(direction, 0.0, 0.0);
    }
    let slice = tube_slice(size, at, across);
    let distance = slice.reach / run;
    return SourceRay(direction, distance, select(0.0, slice.pdf, abs(at.z + direction.z * distance) <= size.y));
}

const TUBE_CORNERS = 12u;

// Along the near side of one end's rim, and back along the other's. The corners within an arc stand
// out, to give back the area that its chords cut off.
fn tube_corner(size: vec2f, at: vec3f, corner: u32) -> vec3f {
    let first_end = corner < TUBE_CORNERS / 2u;
    let share = f32(select(TUBE_CORNERS - 1u - corner, corner, first_end)) / f32(TUBE_CORNERS / 2u - 1u);
    let half_arc = 0.5 * PI - tube_half_angle(size, at);
    let turn = half_arc * (2.0 * share - 1.0);
    let radius = size.x * (1.0 + select(0.0, half_arc * half_arc / 60.0, abs(share - 0.5) < 0.49));
    let outwards = normalize(at.xy);
    return vec3f((outwards * cos(turn) + vec2f(-outwards.y, outwards.x) * sin(turn)) * radius, select(size.y, -size.y, first_end));
}
