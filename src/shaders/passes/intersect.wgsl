// Finds the surface that each line of sight meets next. The rasteriser draws only what is opaque,
// so see-through surfaces in front of that, and whatever a bent ray meets, are found by rays.

#arguments IntersectArgs
#include "lib/film/film.wgsl"
#include "lib/geometry/hit.wgsl"
#include "lib/material/medium.wgsl"
#include "lib/trace/trace.wgsl"

@bind var<storage, read_write> hits: array<Hit>;
@bind var picture_depth: texture_storage_2d<r32float, write>;
@bind var visibility: texture_2d<u32>;

const NOTHING = Hit(vec3f(0.0), NO_HIT, vec2f(0.0), NO_HIT, 0.0);

// The rasteriser snaps vertices to a grid, so the point is found anew with the exact ray.
fn rasterised_hit(pixel: vec2u, path: Path) -> Hit {
    let ids = textureLoad(visibility, pixel, 0).xy;
    if ids.x == 0u {
        return NOTHING;
    }
    let instance = ids.x - 1u;
    let corners = mesh_corners(instance, ids.y);
    let world_from_mesh = instances[instance].world_from_mesh;
    let first = vec4f(corners[1], 0.0) * world_from_mesh;
    let second = vec4f(corners[2], 0.0) * world_from_mesh;
    let to_corner = vec4f(corners[0], 1.0) * world_from_mesh - path.origin;
    let shift = path.direction * dot(to_corner, path.direction) - to_corner;

    var across_second = cross(path.direction, second);
#if LINES_OR_POINTS
    if (instances[instance].flags & INSTANCE_LINES) != 0u {
        let along = first - path.direction * dot(first, path.direction);
        let share = saturate(dot(shift, along) / max(dot(along, along), 1e-37));
        return hit_on(instance, ids.y, corners, vec2f(share, 0.0), path);
    }
#endif
    let area = dot(first, across_second);
    let barycentrics = vec2f(dot(shift, across_second), dot(shift, cross(first, path.direction))) / area;
    return hit_on(instance, ids.y, corners, select(vec2f(0.0), barycentrics, abs(area) > 1e-37), path);
}

fn ground_hit(path: Path, start: f32) -> Hit {
    let up = ground_normal();
    let distance = (frame.ground_height - dot(path.origin, up)) / min(dot(path.direction, up), -1e-9);
    let position = path.origin + path.direction * distance;
    if distance <= start || ground_remoteness(position) >= 1.0 {
        return NOTHING;
    }
    return Hit(select(position, vec3f(frame.ground_height), up > vec3f(0.0)), NO_HIT, vec2f(0.0), GROUND_HIT, path.travelled + distance);
}

fn next_hit(pixel: vec2u) -> Hit {
    var path = camera_path(pixel);
    if current.layer > 0u {
        path = path_at(pixel);
    }
    if (path.state & PATH_ALIVE) == 0u {
        return NOTHING;
    }
    let straight = (path.state & PATH_BENT) == 0u;
    let per_depth = 1.0 / dot(path.direction, frame.forward);
    var limit = select(HUGE, frame.z_far * per_depth, straight);
    var hit = NOTHING;
    let start = min(path.passed_t, 0.0);
    let rasterised = (path.state & (PATH_BENT | PATH_PAST_LINE)) == 0u;
#if RASTER
    if rasterised {
        hit = rasterised_hit(pixel, path);
    }
    if hit.distance > limit {
        hit = NOTHING;
    }
#endif

#if LAYERS || !RASTER
    var options = TRACE_CULL_SURFACES | select(0u, TRACE_CULL_SOLIDS, straight & (path.medium == NO_HIT));
    var after = RayHit(path.passed_t, path.passed_instance, path.passed_primitive, vec2f(0.0));
    if current.layer == 0u {
        after.t = frame.z_near * per_depth;
    }
#if RASTER
    options |= select(0u, TRACE_SEE_THROUGH_ONLY, rasterised);
    // A decal in the plane of an opaque surface lies on top of it.
    limit = select(hit.distance * 1.00002, limit, hit.instance == NO_HIT);
#endif
    let met = trace_closest(path.origin, path.direction, after, limit, options);
    if met.instance != NO_HIT {
        hit = hit_on(met.instance, met.primitive, mesh_corners(met.instance, met.primitive), met.barycentrics, path);
    }
#if TRANSMISSION
    let reached = select(met.t, hit.distance - path.travelled, met.instance == NO_HIT);
    path.throughput *= medium_transmittance(path.medium, select(reached - max(path.passed_t, 0.0), 0.0, hit.instance == NO_HIT));
#endif
#if LAYERS
    path.passed_t = met.t;
    path.passed_instance = met.instance;
    path.passed_primitive = met.primitive;
#if LINES_OR_POINTS
    // The rasteriser kept nothing of what lies behind a line or point, so rays find that.
    if met.instance == NO_HIT && hit.instance != NO_HIT {
        path.state |= PATH_PAST_LINE;
        path.passed_t = after.t;
        path.passed_instance = after.instance;
        path.passed_primitive = after.primitive;
    }
#endif
    paths[pixel_index(pixel)] = path;
#endif
#endif

#if GROUND
    if hit.instance == NO_HIT {
        hit = ground_hit(path, start);
    }
#endif
    return hit;
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = live_pixel(id);
    if !in_region(pixel) {
        return;
    }
#if ADAPTIVE || STACKED
    for (var plane = 0u; plane < current.args.planes_to_clear; plane++) {
        film[in_own_film(plane * frame.size.x * frame.size.y + pixel_index(pixel))] = vec4f(0.0);
    }
#endif
    let hit = next_hit(pixel);
    hits[pixel_index(pixel)] = hit;
    if current.args.keeps_depth != 0u && id.z == 0u {
        let depth = select(view_depth(hit.position), -1.0, hit.instance == NO_HIT);
        textureStore(picture_depth, pixel + frame.origin, vec4f(depth));
    }
}
