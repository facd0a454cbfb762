// Points and spots: how a light dims with distance, and away from its axis.

#include "lib/light/tables.wgsl"

fn range_window(light: Light, distance_squared: f32) -> f32 {
    let window = saturate(1.0 - square(distance_squared * light.inverse_range_squared));
    return window * select(1.0, window, (light.flags & LIGHT_SQUARED_WINDOW) != 0u);
}

// In place of the inverse square.
fn odd_falloff(light: Light, distance: f32) -> f32 {
    let polynomial = dot(light.falloff, vec3f(1.0, distance, distance * distance));
    let power = pow(distance, -light.falloff.x);
    return min(select(power, 1.0 / polynomial, (light.flags & LIGHT_POLYNOMIAL) != 0u), 1e30);
}

// Half the square of the two unit vectors' sum is 1 - cos, without the cancellation that would put
// out a narrow spot.
fn cone_factor(light: Light, to_light: vec3f) -> f32 {
    let sum = to_light + light.direction;
    let ramp = saturate((light.shape.x - 0.5 * dot(sum, sum)) * light.shape.y);
    return ramp * ramp * select(1.0, 3.0 - 2.0 * ramp, (light.flags & LIGHT_SMOOTHSTEP) != 0u);
}

// What its profile and its image let through.
#noinline
fn point_filter(light: Light, to_light: vec3f) -> vec3f {
    let leaving = -to_light * light_axes(light);
    var passed = vec3f(1.0);
    if (light.tables & 0xffffu) != 0u {
        passed = profile_share(light.tables & 0xffffu, leaving);
    }
    if light.tables > 0xffffu {
        let edge = light.shape.x;
        let tangent = sqrt(edge * (2.0 - edge)) / (1.0 - edge);
        passed *= image_color(light.tables >> 16u, leaving.xy / max(leaving.z * tangent, 1e-12), true);
    }
    return passed;
}

// The intensity that, by the inverse square, gives a point the light that it gets.
fn point_intensity(light: Light, to_light: vec3f, distance: f32) -> vec3f {
    var intensity = light.color * range_window(light, distance * distance);
    if (light.flags & LIGHT_ODD_FALLOFF) != 0u {
        intensity *= odd_falloff(light, distance) * distance * distance;
    }
    if (light.flags & LIGHT_SPOT) != 0u {
        intensity *= cone_factor(light, to_light);
    }
#if LIGHT_TABLES
    if light.tables != 0u && greatest(intensity) > 0.0 {
        intensity *= point_filter(light, to_light);
    }
#endif
    return intensity;
}
