// Shows the visible lights that stand before the current layer's surfaces, and ends those lines of
// sight.

#include "lib/film/film.wgsl"
#include "lib/light/tree.wgsl"

@bind var<storage, read_write> hits: array<Hit>;

struct SeenSource {
    radiance: vec3f,
    exists: bool,
    is_bare: bool, // it shows no picture
}

fn nearest_source(path: Path, surface_distance: f32) -> SeenSource {
    var reach = surface_distance;
    var seen = SeenSource();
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
            seen = SeenSource(min(source.radiance * source_pattern(source, ray), vec3f(1e15)), true,
                              (source.flags & LIGHT_FLAT) == 0u || source.tables <= 0xffffu);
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
    if !seen.exists {
        return;
    }
    let radiance = seen.radiance * path.throughput;
    film_add(PLANE_LIT, index, vec4f(radiance, path.coverage));
    // The exposure is for what a lamp lights.
    if seen.is_bare && (frame.flags & PEN_RENDER_AUTO_EXPOSURE) != 0u {
        film_add(PLANE_METER, index, vec4f(0.0, 0.0, path.coverage, 0.0));
    }
#if NOISELESS
    film_add(PLANE_NOISELESS, index, vec4f(luminance(radiance), 0.0, 0.0, 0.0));
#endif
    hits[index] = Hit(vec3f(0.0), NO_HIT, vec2f(0.0), NO_HIT, 0.0);
#if LAYERS
    paths[index].state = 0u;
#endif
}
