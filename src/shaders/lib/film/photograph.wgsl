// The photograph behind the scene.

#include "lib/film/output.wgsl"

@bind var<uniform> photograph: Photograph;
@bind var photograph_texels: texture_2d<f32>;

// Linear. It is filtered by hand, so that at its own size every adapter gives its very bytes.
fn photograph_at(pixel: vec2u) -> vec3f {
    let from_middle = vec2f(pixel + frame.origin) + 0.5 - 0.5 * vec2f(frame.picture_size);
    let place = from_middle * photograph.step + 0.5 * photograph.size - 0.5;
    let share = fract(place);
    var color = vec3f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let corner = vec2f(f32(i % 2u), f32(i / 2u));
        let texel = vec2u(clamp(floor(place) + corner, vec2f(0.0), photograph.size - 1.0));
        let weights = mix(1.0 - share, share, corner);
        color += weights.x * weights.y * decode_srgb(textureLoad(photograph_texels, texel, 0).rgb);
    }
    return color;
}
