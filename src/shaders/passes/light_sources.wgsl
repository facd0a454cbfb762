// Shows the visible lights that stand before the current layer's surfaces, and ends those lines of
// sight.

#include "lib/film/film.wgsl"
#include "lib/light/tree.wgsl"

@bind var<storage, read_write> hits: array<Hit>;

// The radiance of the nearest, and in w whether there is one.
fn nearest_source(path: Path, surface_distance: f32) -> vec4f {
    var reach = surface_distance;
    var seen = vec4f(0.0);
    var walk = start_ray_walk();
    loop {
        let index = next_light_along(&walk, path.origin, path.direction, reach);
        if index == NO_HIT {
            break;
        }
        if (light_flags(index) & LIGHT_VISIBLE) == 0u || !light_has_size(index, path.origin) {
            continue;
        }
        // A range and a falloff limit what it lights, not who sees it.
        var light = light_at(index);
        light.inverse_range_squared = 0.0;
        light.flags &= ~LIGHT_ODD_FALLOFF;
        let source = light_source(light, path.origin);
        if greatest(source.radiance) <= 0.0 {
            continue;
        }
        let ray = source_hit(source, path.direction * source.axes);
        let depth = view_depth(path.origin + path.direction * ray.distance);
        let is_clipped = (path.state & PATH_BENT) == 0u && (depth < frame.z_near || depth > frame.z_far);
        if ray.pdf > 0.0 && ray.distance < reach && !is_clipped {
            reach = ray.distance;
            seen = vec4f(min(source.radiance * source_pattern(source, ray), vec3f(1e15)), 1.0);
        }
    }
    return seen;
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = live_pixel(id);
    let index = pixel_index(pixel);
    if !in_region(pixel) {
        return;
    }
    // Behind rough glass, a light is the glass's own highlight.
    let path = path_at(pixel);
    if (path.state & (PATH_ALIVE | PATH_SCATTERED)) != PATH_ALIVE {
        return;
    }
    // A light that is set on a wall lies in front of it.
    let distance = hits[index].distance;
    let seen = nearest_source(path, select(1e30, (distance - path.travelled) * 1.0001, distance > 0.0));
    if seen.w == 0.0 {
        return;
    }
    let radiance = seen.rgb * path.throughput;
    film_add(PLANE_LIT, index, vec4f(radiance, path.coverage));
#if NOISELESS
    film_add(PLANE_NOISELESS, index, vec4f(luminance(radiance), 0.0, 0.0, 0.0));
#endif
    hits[index] = Hit(vec3f(0.0), NO_HIT, vec2f(0.0), NO_HIT, 0.0);
#if LAYERS
    paths[index].state = 0u;
#endif
}
