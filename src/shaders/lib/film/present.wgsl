// Stretches the picture over a host's texture, with one triangle.

#include "render/layout/arguments.h"

@bind var picture: texture_2d<f32>;
@bind var linear_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

fn screen_corner(number: u32) -> Corner {
    let uv = 2.0 * vec2f(vec2(number) == vec2(1u, 2u));
    return Corner(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

fn picture_texel(uv: vec2f) -> vec2u {
    let size = textureDimensions(picture);
    return min(vec2u(uv * vec2f(size)), size - 1u);
}

fn presented_color(uv: vec2f, args: PresentArgs) -> vec4f {
    let same_size = all(textureDimensions(picture) == args.target_size);
    let color = select(textureSampleLevel(picture, linear_sampler, uv, 0.0), textureLoad(picture, picture_texel(uv), 0), same_size);
    let c = color.rgb;
    let linear = select(pow((c + 0.055) / 1.055, vec3f(2.4)), c / 12.92, c <= vec3f(0.04045));
    return vec4f(select(c, linear, args.target_is_srgb != 0u), color.a);
}
