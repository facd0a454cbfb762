// The visibility pass: writes which primitive of which instance each pixel sees, and nothing else.
// One draw covers many instances: vertices are fetched through the list that raster_cull.wgsl made.

#include "raster_project.wgsl"
#if MASKS
#include "material_alpha.wgsl"
#endif

@bind var<storage, read> raster_list: array<u32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) ids: vec2u,
#if MASKS
    @location(1) barycentrics: vec2f,
#endif
}

@vertex
fn vertex(@builtin(vertex_index) number: u32) -> Corner {
#if RASTER_LINES
    let corner_count = 2u;
#else
#if RASTER_POINTS
    let corner_count = 1u;
#else
    let corner_count = 3u;
#endif
#endif
    let listed = raster_list[number / corner_count];
    let cluster = clusters[listed / CLUSTER_SIZE];
    let primitive = cluster.y + listed % CLUSTER_SIZE;
    var corner = number % corner_count;
    if (instances[cluster.x].flags & INSTANCE_MIRRORED) != 0u {
        corner = corner_count - 1u - corner;
    }
    let corners = primitive_corners(cluster.x, primitive);

    var out: Corner;
    out.clip = clip_position(cluster.x, select(corners.x, select(corners.y, corners.z, corner == 2u), corner > 0u));
    out.ids = vec2u(cluster.x + 1u, primitive);
#if MASKS
    out.barycentrics = vec2f(vec2(corner) == vec2(1u, 2u));
#endif
    return out;
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec2u {
#if MASKS
    if material_is_cut_out(corner.ids.x - 1u, corner.ids.y, corner.barycentrics) {
        discard;
    }
#endif
    return corner.ids;
}
