// A light from far away. Its angular radius softens its shadows.

#include "lib/light/kinds/source.wgsl"
#include "lib/light/record.wgsl"

fn directional_sample(light: Light, random: vec2f) -> vec3f {
    if light.radius <= 0.0 {
        return -light.direction;
    }
    return cone_direction(-light.direction, cone_opening(square(sin(light.radius))), random);
}
