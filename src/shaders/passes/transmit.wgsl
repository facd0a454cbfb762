// Carries each line of sight through the current layer's surface, or ends it there. Reflections are
// not followed here, so smooth glass has one way on, and no noise.

#arguments TransmitArgs
#include "lib/film/film.wgsl"
#include "lib/frame/sequence.wgsl"
#include "lib/frame/status.wgsl"
#include "lib/light/environment.wgsl"
#include "lib/material/bsdf_sampling.wgsl"
#include "lib/trace/margins.wgsl"

@bind var<storage, read> hits: array<Hit>;

// After these, a ray goes straight on, which lets out one that total internal reflection has trapped.
const MOST_BENDS = 10u;

// The background that shows through glass. What is merely not covered is left to resolve.wgsl.
fn show_beyond(path: Path, index: u32) {
    let through = max(path.throughput - path.coverage, vec3f(0.0));
#if ENVIRONMENT
    if ends_in_environment(path) {
        add_radiance(path, index, through * environment_blurred(path.direction, 0.5 * path_blur(path)));
        return;
    }
#endif
    film_add(PLANE_BEYOND, index, vec4f(through, select(0.0, square(luminance(through)), (path.state & PATH_SCATTERED) != 0u)));
}

fn bend(path: ptr<function, Path>, s: Surface, m: Material, b: Bsdf, distance: f32, random: vec2f) {
    let may_bend = ((*path).state & 0xffffu) / PATH_ONE_BEND < MOST_BENDS;
    let refracted = select(-s.view, refracted_direction(b, ggx_sample_normal(b.through, b.view, random)), may_bend);
    let crosses = dot(refracted, b.normal) < 0.0;
    // A shading normal can send a ray to the other side of the face than it means to.
    let cosine = dot(refracted, s.face_normal);
    (*path).direction = refracted - s.face_normal * select(0.0, 2.0 * cosine, (cosine < 0.0) != crosses);
    (*path).origin = s.position + s.face_normal * select(s.clearance, -s.clearance, crosses);
    (*path).medium = select((*path).medium, medium_behind(s, m, (*path).medium), crosses);
    (*path).passed_t = select(0.0, trace_start_past(s.clearance, distance - (*path).travelled, cosine), crosses);
    (*path).travelled = distance;
    (*path).passed_instance = NO_HIT;
    let spread = select(b.through.alpha.y * select(1.0, 0.5 * abs(1.0 - b.eta), b.solid), 0.0, is_smooth(b.through));
    let blur = length(vec2f(spread, unpack2x16unorm((*path).state).y));
    (*path).state = ((((*path).state & 0xffffu) + PATH_ONE_BEND * u32(may_bend)) | PATH_BENT) | pack2x16unorm(vec2f(0.0, blur));
    (*path).state |= select(PATH_SCATTERED, 0u, is_smooth(b.through));
}

fn pass_surface(path: ptr<function, Path>, hit: Hit, pixel: vec2u) {
    let s = surface_at(hit, (*path).direction, path_spread(*path, hit.distance));
    const GLOW_AND_SHADE = (1u << PEN_MAP_EMISSIVE) | (1u << PEN_MAP_OCCLUSION);
    let transmits = material_record(s.material).transmission > 0.0;
    let m = material_with_maps(s, select(1u << PEN_MAP_BASE_COLOR, ~GLOW_AND_SHADE, transmits));
    var passes = vec3f(1.0 - m.alpha);
    var open = 1.0 - m.alpha;
    let stream = pixel_stream(pixel) ^ 0x80000000u;
    let luck = stratified_pair(sample_seed(), stream);
#if TRANSMISSION
    if m.transmission > 0.0 && !m.unlit {
        let b = bsdf_prepare(s, m);
        if !b.solid && is_smooth(b.through) {
            passes += b.transmitted * m.alpha;
        } else if luck.x < m.alpha {
            bend(path, s, m, b, hit.distance, stratified_pair(sample_seed(), stream + 1u));
            passes = b.transmitted;
            open = 0.0;
        } else {
            passes = vec3f(1.0);
            open = 1.0;
        }
    }
#endif
    (*path).throughput *= passes;
    (*path).coverage *= open;
#if TRANSMISSION
    // A scattered path is noisy already, so a dim one may as well play Russian roulette.
    if ((*path).state & PATH_SCATTERED) != 0u {
        let chance = saturate(5.0 * greatest((*path).throughput));
        (*path).throughput *= select(0.0, 1.0 / chance, luck.y < chance);
    }
#endif
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = live_pixel(id);
    let index = pixel_index(pixel);
    if !in_region(pixel) || (paths[index].state & PATH_ALIVE) == 0u {
        return;
    }
    let hit = hits[index];
    var path = paths[index];
    let escapes = hit.instance == NO_HIT;
    var goes_on = false;
    if !escapes && (instances[hit.instance].flags & INSTANCE_SEE_THROUGH) != 0u {
        pass_surface(&path, hit, pixel);
        // What is left below this would not show even in a float picture.
        goes_on = greatest(path.throughput) >= 1e-6;
    }
#if TRANSMISSION
    if escapes {
        show_beyond(path, index);
    }
#endif
    if goes_on {
        need_next_layer(pixel);
        if current.args.counts_crossings != 0u {
            atomicAdd(&status.crossings, current.layer + 1u);
        }
        paths[index] = path;
    } else {
        paths[index].state = 0u;
    }
}
