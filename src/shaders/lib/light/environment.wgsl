// Light from all around.

#include "lib/maths/maths.wgsl"
#include "render/layout/environment.h"

@bind var<uniform> environment: Environment;
@bind var environment_atlas: texture_2d<f32>;
@bind var environment_sampler: sampler;

fn panorama_place(world_direction: vec3f) -> vec2f {
    let direction = y_up(world_direction, environment.z_up);
    let flat = length(direction.xz);
    let longitude = select(0.0, atan2(direction.z, direction.x), flat > 1e-12);
    return vec2f(fract(0.5 + longitude / (2.0 * PI) + environment.turn), 0.5 - atan2(direction.y, max(flat, 1e-12)) / PI);
}

#noinline
fn environment_level(place: vec2f, level: u32) -> vec3f {
    let rectangle = environment.levels[level];
    let at = rectangle.xy + rectangle.zw * place;
    return textureSampleLevel(environment_atlas, environment_sampler, at, 0.0).rgb * environment.intensity;
}

fn environment_radiance(direction: vec3f) -> vec3f {
    return environment_level(panorama_place(direction), 0u);
}

// The mean radiance of the sun's disc over a pixel of this angle.
fn sun_radiance(direction: vec3f, pixel_angle: f32) -> vec3f {
    let radius = max(environment.sun_radius, pixel_angle);
    let covered = saturate(0.5 + (radius - length(direction + environment.sun_direction)) / pixel_angle);
    let is_seen = environment.sun_radius > 0.0 && y_up(direction, environment.z_up).y > 0.0;
    return environment.sun_irradiance * select(0.0, covered / (PI * radius * radius), is_seen);
}

// The mean radiance over a cosine lobe, which is what GGX's becomes at alpha 1.
fn environment_diffuse(normal: vec3f) -> vec3f {
    return environment_level(panorama_place(normal), ENVIRONMENT_LEVELS - 1u);
}

// The mean radiance over a GGX lobe that is seen head on.
fn environment_blurred(direction: vec3f, alpha: f32) -> vec3f {
    let scaled = alpha * exp2(f32(ENVIRONMENT_LEVELS - 2u));
    let level = min(select(scaled, 1.0 + log2(scaled), scaled > 1.0), f32(ENVIRONMENT_LEVELS) - 1.001);
    let place = panorama_place(direction);
    return mix(environment_level(place, u32(level)), environment_level(place, u32(level) + 1u), fract(level));
}
