// Adds one round of lights to the current layer's surfaces; a workgroup does one tile. Round 0 also
// adds all that does not come from a light.
// current.values.w: 1 if the lights bring no noise.

#include "film.wgsl"
#include "loop_guard.wgsl"
#include "surface.wgsl"
#include "material.wgsl"
#include "bsdf.wgsl"
#include "light_list.wgsl"
#if ENVIRONMENT
#include "environment_prefiltered.wgsl"
#endif
#if NOISY
#include "guides.wgsl"
#endif
#if SHADOWS
#include "shadow.wgsl"
#endif
#if BUDGET
#include "budget.wgsl"
#endif

@bind var<storage, read> hits: array<Hit>;

// What a light would add if nothing were in its way.
fn unshadowed_light(light: u32, s: Surface, bsdf: Bsdf) -> vec3f {
    let arrival = light_arriving(light, s.position);
    return arrival.irradiance * lobes_in_view(bsdf_eval(bsdf, arrival.direction));
}

fn needs_ray(light: u32) -> bool {
#if SHADOWS
    return (light_flags(light) & LIGHT_SHADOWS) != 0u;
#else
    return false;
#endif
}

#if SHADOWS && !BUDGET
// Each pixel runs ahead to its own next ray, so that no lane idles while the others trace.
fn direct_light(tile: vec2u, pixel: vec2u, s: Surface, bsdf: Bsdf) -> vec3f {
    var sum = vec3f(0.0);
    var list = open_light_list(tile);
    loop {
        var light = NO_HIT;
        while light == NO_HIT && has_more_lights(list) {
            let next = take_light(&list);
            light = select(NO_HIT, next, light_in_range(next, s.position) & light_faces(next, s.position, bsdf));
        }
        if light == NO_HIT {
            break;
        }
        var added = unshadowed_light(light, s, bsdf);
        if greatest(added) > 0.0 {
            added *= light_visibility(light, s, pixel);
        }
        sum += added;
    }
    return sum;
}

// False only if the light is surely behind a surface that takes none from there.
fn light_faces(light: u32, position: vec3f, bsdf: Bsdf) -> bool {
#if CLEARCOAT
    return true;
#else
    let in_front = dot(light_word(light, 0u).xyz - position, bsdf.normal) >= 0.0;
    return in_front | bsdf.two_sided | ((light_flags(light) & LIGHT_DIRECTIONAL) != 0u);
#endif
}
#endif

#if !SHADOWS && !BUDGET
fn direct_light(tile: vec2u, pixel: vec2u, s: Surface, bsdf: Bsdf) -> vec3f {
    var sum = vec3f(0.0);
    var list = open_light_list(tile);
    while has_more_lights(list) {
        let light = take_light(&list);
        if light_in_range(light, s.position) {
            sum += unshadowed_light(light, s, bsdf);
        }
    }
    return sum;
}
#endif

fn light_without_sources(m: Material, bsdf: Bsdf) -> vec3f {
    let ambient = Lobes(m.base_color * frame.ambient * m.occlusion, vec3f(0.0));
    return lobes_in_view(ambient) + m.emissive * f32(frame.view == PEN_VIEW_COMBINED);
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    let pixel = live_pixel(id);
    let tile = first_live_tile() + group.xy;
    let first_round = current.round == 0u;
    if !first_round && !has_more_lights(open_light_list(tile)) {
        return;
    }
    let index = pixel_index(pixel);
    if !in_region(pixel) || hits[index].instance == NO_HIT {
        return;
    }
    let hit = hits[index];
    let path = path_at(pixel);
    let s = surface_at(hit, path.direction, path_spread(path, hit.distance));
    let m = material_at(s);
    let weight = path.throughput * m.alpha;
    let coverage = select(0.0, path.coverage * m.alpha, first_round);
#if UNLIT
    if m.unlit {
        if first_round {
            film_add(PLANE_UNLIT, index, vec4f(weight * (m.base_color + m.emissive), coverage));
        }
        return;
    }
#endif

    let bsdf = bsdf_prepare(s, m);
#if BUDGET
    var radiance = budgeted_light(tile, pixel, s, bsdf, weight, m.base_color);
#else
    var radiance = direct_light(tile, pixel, s, bsdf);
#endif
    var steady = radiance * current.values.w;
    var sky = vec3f(0.0);
    if first_round {
#if ENVIRONMENT
        sky = lobes_in_view(environment_prefiltered(bsdf, m.occlusion));
#endif
#if !SAMPLED_ENVIRONMENT
        radiance += sky;
#endif
        radiance += light_without_sources(m, bsdf);
        steady += light_without_sources(m, bsdf) + sky;
#if NOISY
        add_guides(path, hit, index, m, bsdf);
#endif
        if (frame.flags & PEN_RENDER_AUTO_EXPOSURE) != 0u {
            film_add(PLANE_METER, index, vec4f(greatest(reflected_albedo(bsdf) + bsdf.transmitted + PI * bsdf.translucent),
                                               greatest(m.emissive), 0.0, 0.0) * coverage);
        }
    }
#if STEADY
    if (path.state & PATH_SCATTERED) == 0u {
        film_add(PLANE_STEADY, index, vec4f(min(luminance(weight * steady), 1e30), 0.0, 0.0, luminance(weight * sky)));
    }
#endif
#if NOISY && TRANSMISSION
    add_radiance(path, index, weight * min(radiance, vec3f(1e15)));
    radiance = vec3f(0.0);
#endif
    film_add(PLANE_LIT, index, vec4f(weight * min(radiance, vec3f(1e30)), coverage));
#if SHADOWS
    report_cut_loops();
#endif
}
