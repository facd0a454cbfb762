// Carries each line of sight through the current layer's surface, or ends it there.

#include "film.wgsl"
#include "status.wgsl"
#include "surface.wgsl"
#include "material.wgsl"

@bind var<storage, read> hits: array<Hit>;

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = pixel_index(id.xy);
    if !in_region(id.xy) || (paths[index].state & PATH_ALIVE) == 0u {
        return;
    }
    let hit = hits[index];
    if hit.instance == NO_HIT || (instances[hit.instance].flags & INSTANCE_SEE_THROUGH) == 0u {
        paths[index].state = 0u;
        return;
    }
    var path = paths[index];
    let m = material_at(surface_at(hit, path.direction, path_spread(path, hit.distance)));
    path.throughput *= 1.0 - m.alpha;
    path.coverage *= 1.0 - m.alpha;
    // What is left would not show even in a float picture.
    if greatest(path.throughput) < 1e-6 {
        path.state = 0u;
    } else {
        need_layers(current.layer + 2u);
    }
    paths[index] = path;
}
