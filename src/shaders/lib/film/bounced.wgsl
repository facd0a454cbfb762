// The part of a sample's PLANE_NOISY that has bounced, kept in its w: a float whose mantissa holds the
// three channels. They are rounded down, so the rest of the sample is never negative.

#include "lib/maths/maths.wgsl"

const BOUNCED_STEPS = vec3f(128.0, 128.0, 64.0);
const BOUNCED_SHIFTS = vec3u(15u, 7u, 0u);
const BOUNCED_MASKS = vec3u(255u, 255u, 127u);
const EXPONENT_BITS = 0x7f800000u;

fn packed_bounced(light: vec3f) -> f32 {
    let exponent = bitcast<u32>(max(greatest(light), 1e-30)) & EXPONENT_BITS;
    let steps = min(vec3u(max(light, vec3f(0.0)) / bitcast<f32>(exponent) * BOUNCED_STEPS), BOUNCED_MASKS) << BOUNCED_SHIFTS;
    return bitcast<f32>(exponent | steps.x | steps.y | steps.z);
}

fn unpacked_bounced(packed: f32) -> vec3f {
    let bits = bitcast<u32>(packed);
    return vec3f((vec3u(bits) >> BOUNCED_SHIFTS) & BOUNCED_MASKS) / BOUNCED_STEPS * bitcast<f32>(bits & EXPONENT_BITS);
}
