// Curves from scene-linear colour to display-linear colour.

#include "lib/maths/maths.wgsl"

// Khronos PBR Neutral.
fn tone_map_neutral(color: vec3f) -> vec3f {
    const REFLECTANCE = 0.04;
    const KNEE = 0.8 - REFLECTANCE;
    const DESATURATION = 0.15;
    let least = min(min(color.r, color.g), min(color.b, 2.0 * REFLECTANCE));
    let lowered = color - (least - least * least / (4.0 * REFLECTANCE));
    let peak = max(greatest(lowered), KNEE);
    let new_peak = 1.0 - square(1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    let kept = 1.0 / (DESATURATION * (peak - new_peak) + 1.0);
    return mix(vec3f(new_peak), lowered * (new_peak / peak), kept);
}

// Sobotka's AgX in Rec. 2020, with Wrensch's polynomial for its sigmoid. Matrices are by rows.
fn tone_map_agx(color: vec3f) -> vec3f {
    const WIDE_FROM_SRGB = mat3x3f(0.6274, 0.3293, 0.0433, 0.0691, 0.9195, 0.0113, 0.0164, 0.0880, 0.8956);
    const SRGB_FROM_WIDE = mat3x3f(1.6605, -0.5876, -0.0728, -0.1246, 1.1329, -0.0083, -0.0182, -0.1006, 1.1187);
    const INSET = mat3x3f(0.8566272, 0.0951212, 0.0482516, 0.1373190, 0.7612420, 0.1014390,
                          0.1118982, 0.0767994, 0.8113024);
    const OUTSET = mat3x3f(1.1271006, -0.1106066, -0.0164939, -0.1413298, 1.1578237, -0.0164939,
                           -0.1413298, -0.1106066, 1.2519364);
    const LOWEST_EV = -12.47393;
    const STOPS = 16.5;
    let x = saturate((log2(max(color * WIDE_FROM_SRGB * INSET, vec3f(1e-10))) - LOWEST_EV) / STOPS);
    let curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return saturate(pow(max(curve * OUTSET, vec3f(1e-10)), vec3f(2.2)) * SRGB_FROM_WIDE);
}

// Hill's fit of the ACES transforms, brightened as in three.js. Matrices are by rows.
fn tone_map_aces(color: vec3f) -> vec3f {
    const INPUT = mat3x3f(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    const OUTPUT = mat3x3f(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    let c = color / 0.6 * INPUT;
    return saturate((c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.4329510) + 0.238081) * OUTPUT);
}

fn tone_map(color: vec3f, curve: u32) -> vec3f {
    let c = clamp(color, vec3f(0.0), vec3f(1e12));
    switch curve {
        case PEN_TONEMAP_NEUTRAL: { return tone_map_neutral(c); }
        case PEN_TONEMAP_AGX: { return tone_map_agx(c); }
        case PEN_TONEMAP_ACES: { return tone_map_aces(c); }
        case PEN_TONEMAP_REINHARD: { return c / (1.0 + c); }
        default: { return c; }
    }
}
