// Hands the picture to a host's texture.

#arguments PresentArgs
#include "lib/film/present.wgsl"
#include "lib/frame/step.wgsl"

@vertex
fn vertex(@builtin(vertex_index) number: u32) -> Corner {
    return screen_corner(number);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return presented_color(corner.uv, current.args);
}
