// Fills the visibility buffer: which primitive of which instance each pixel sees, and nothing else.
// One draw covers many instances: vertices are fetched through the list that raster_cull.wgsl made.

#arguments RasterArgs
#include "lib/geometry/raster.wgsl"

@bind var<storage, read> raster_list: array<u32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) ids: vec2u,
}

@vertex
fn vertex(@builtin(vertex_index) number: u32) -> Corner {
    let corner = raster_corner(number, raster_list[number / corners_per_primitive()], current.args.depth_range);
    return Corner(corner.clip, corner.ids);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec2u {
    return corner.ids;
}
