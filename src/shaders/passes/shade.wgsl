// Adds one round of lights to the current layer's surfaces; a workgroup does one tile. Round 0 also
// adds all that does not come from a light.

#arguments ShadeArgs
#include "lib/film/film.wgsl"
#include "lib/film/guides.wgsl"
#include "lib/frame/loop_guard.wgsl"
#include "lib/geometry/surface.wgsl"
#include "lib/light/budget.wgsl"
#include "lib/light/direct.wgsl"
#include "lib/light/environment_prefiltered.wgsl"
#include "lib/light/list.wgsl"
#include "lib/material/bsdf.wgsl"
#include "lib/material/lux_meter.wgsl"

@bind var<storage, read> hits: array<Hit>;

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
    let m = material_on_path(s, true);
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
    var radiance: vec3f;
    var soft = vec3f(0.0);
#if BUDGET
    radiance = budgeted_light(tile, pixel, s, bsdf, weight, m.base_color, current.args.light_picks);
#else
    let direct = direct_light(tile, pixel, s, bsdf);
    radiance = direct.whole;
    soft = direct.soft;
#endif
    var noiseless = radiance * f32(current.args.lights_are_noiseless);
#if NOISY
    if current.args.denoises_penumbras != 0u {
        film_add(PLANE_NOISY, index, vec4f(weight * min(soft, vec3f(1e15)), 0.0));
        radiance = max(radiance - soft, vec3f(0.0));
    }
#endif
    var sky = vec3f(0.0);
    if first_round {
#if ENVIRONMENT
        sky = lobes_in_view(environment_prefiltered(bsdf, m.occlusion));
#endif
#if !SAMPLED_ENVIRONMENT
        radiance += sky;
#endif
        radiance += light_without_sources(m, bsdf);
        noiseless += light_without_sources(m, bsdf) + sky;
#if NOISY
        add_guides(path, hit, index, m, bsdf, current.args.denoises_penumbras != 0u);
#endif
        if (frame.flags & PEN_RENDER_AUTO_EXPOSURE) != 0u {
            film_add(PLANE_METER, index, vec4f(greatest(reflected_albedo(bsdf) + bsdf.transmitted + PI * bsdf.translucent),
                                               greatest(m.emissive), 0.0, 0.0) * coverage);
        }
    }
#if NOISELESS
    if (path.state & PATH_SCATTERED) == 0u {
        film_add(PLANE_NOISELESS, index, vec4f(min(luminance(weight * noiseless), 1e30), 0.0, 0.0, luminance(weight * sky)));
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
