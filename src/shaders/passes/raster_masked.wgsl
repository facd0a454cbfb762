// As raster.wgsl, for materials with an alpha mask.

#arguments RasterArgs
#include "lib/geometry/raster.wgsl"
#include "lib/material/alpha.wgsl"

@bind var<storage, read> raster_list: array<u32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) ids: vec2u,
    @location(1) barycentrics: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) number: u32) -> Corner {
    let corner = raster_corner(number, raster_list[number / corners_per_primitive()], current.args.depth_range);
    return Corner(corner.clip, corner.ids, corner.barycentrics);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec2u {
    if material_is_cut_out(corner.ids.x - 1u, corner.ids.y, corner.barycentrics) {
        discard;
    }
    return corner.ids;
}
