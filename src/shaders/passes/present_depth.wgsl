// Hands the picture and its depth to a host's textures.

#arguments PresentArgs
#include "lib/film/present.wgsl"
#include "lib/frame/step.wgsl"

@bind(picture_depth:unfiltered) var picture_depth: texture_2d<f32>;

struct Pixel {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) number: u32) -> Corner {
    return screen_corner(number);
}

@fragment
fn fragment(corner: Corner) -> Pixel {
    let depth = textureLoad(picture_depth, picture_texel(corner.uv), 0).x;
    let clip = current.args.clip_per_depth * depth + current.args.clip_at_eye;
    return Pixel(presented_color(corner.uv, current.args), select(0.0, saturate(clip.x / clip.y), depth >= 0.0));
}
