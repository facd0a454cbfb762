// Stretches the picture over a host's texture.
// current.values: clip z is x * depth + y, and clip w is z * depth + w.
// current.numbers.x: 1 if the target will encode what it is given as sRGB.

#include "step.wgsl"

@bind var picture: texture_2d<f32>;
@bind(picture_depth:unfiltered) var picture_depth: texture_2d<f32>;
@bind var linear_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

struct Pixel {
    @location(0) color: vec4f,
#if PRESENT_DEPTH
    @builtin(frag_depth) depth: f32,
#endif
}

@vertex
fn vertex(@builtin(vertex_index) number: u32) -> Corner {
    let uv = 2.0 * vec2f(vec2(number) == vec2(1u, 2u));
    return Corner(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

@fragment
fn fragment(corner: Corner) -> Pixel {
    var out: Pixel;
    let size = textureDimensions(picture);
    let texel = min(vec2u(corner.uv * vec2f(size)), size - 1u);
    let same_size = all(size == current.numbers.zw);
    out.color = select(textureSampleLevel(picture, linear_sampler, corner.uv, 0.0), textureLoad(picture, texel, 0), same_size);
    if current.numbers.x != 0u {
        let c = out.color.rgb;
        out.color = vec4f(select(pow((c + 0.055) / 1.055, vec3f(2.4)), c / 12.92, c <= vec3f(0.04045)), out.color.a);
    }
#if PRESENT_DEPTH
    let depth = textureLoad(picture_depth, texel, 0).x;
    let clip = current.values.xz * depth + current.values.yw;
    out.depth = select(0.0, saturate(clip.x / clip.y), depth >= 0.0);
#endif
    return out;
}
