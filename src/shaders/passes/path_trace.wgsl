// Follows light back from the current layer's surfaces, by one random path each: to the environment,
// and over frame.bounces other surfaces to their emission and the lights. Light that is refracted
// at the first surface is left to the next layer.

#arguments PathArgs
#include "lib/film/bounced.wgsl"
#include "lib/film/guides.wgsl"
#include "lib/frame/loop_guard.wgsl"
#include "lib/frame/sequence.wgsl"
#include "lib/geometry/hit.wgsl"
#include "lib/light/environment_sampling.wgsl"
#include "lib/light/path_budget.wgsl"
#include "lib/light/radiance_cache.wgsl"
#include "lib/light/sampling.wgsl"
#include "lib/material/bsdf_sampling.wgsl"
#include "lib/material/lux_meter.wgsl"
#include "lib/material/medium.wgsl"
#include "lib/trace/trace.wgsl"

@bind var<storage, read> hits: array<Hit>;

// Passing through glass or a blended surface is not a bounce.
const MOST_PASSAGES = 12u;
// Paths start to be ended at random when they carry less than the inverse of this.
const ROULETTE = 2.5;
const LEAST_ROUGH_WIDENING = 0.1;

// A cell of the radiance cache is as wide as a path's cone, if that is at least this share of the
// picture's height where the path starts. Smaller ones would be too many to fill.
const CELL_IN_PICTURE = 1.0 / 64.0;
// A cell with n times this many deposits lets one path in n go on, to add another.
const FEWEST_DEPOSITS = 16.0;

// From the cell that it will add to, a walk counts its light afresh.
struct Deposit {
    key: u32, // or 0
    throughput: vec3f, // the walk's up to there
    radiance: vec3f,
}

struct RandomWalk {
    origin: vec3f,
    direction: vec3f,
    start: f32,  // of the search along it
    length: f32, // of the ray before it
    throughput: vec3f,
    radiance: vec3f,
    direct: vec3f, // what it had before its first broad bounce brought any
    pdf: f32, // with which the last bounce picked its direction
    receiver: Receiver, // and where that was
    bounces: u32,
    medium: u32,
    width: f32, // of the cone that the ray stands for, at its origin
    widening: f32,
    ended: bool,
    sequence: Sequence,
    least_cell: f32,
    deposit: Deposit,
    vertices: u32,
    budget: PathBudget,
    index: u32,       // of its pixel
    in_mirror: bool,  // the denoiser's guides are those of what it meets next
    at_cut_away: bool, // see is_cut_away()
    past_wall: bool,   // it has passed such a sheet, which no shadow ray can
}

// What each of a vertex's pairs of random numbers is for.
const FOR_ENVIRONMENT = 0u;
const FOR_LAMP_POINT = 1u;
const FOR_SCATTERING = 2u;
const FOR_LAMP_CHOICE = 3u;
const FOR_ENDING = 4u; // by roulette, and in the cache
const FOR_ALPHA = 5u;

fn random_for(walk: ptr<function, RandomWalk>, purpose: u32) -> vec2f {
    return stratified_pair((*walk).sequence.sample, (*walk).sequence.stream + 8u * (*walk).vertices + purpose);
}

// Light that arrives if nothing is in the way.
struct Connection {
    direction: vec3f,
    length: f32,
    light: vec3f,
    pdf: f32, // with which the environment would have been aimed at; 0 for a lamp
    shadowed: bool,
}

fn aim_at_environment(random: vec2f) -> Connection {
    if environment.importance_levels == 0u {
        return Connection();
    }
    let aim = environment_sample(random);
    return Connection(aim.xyz, HUGE, vec3f(1.0), aim.w, true);
}

// A mapped normal sends some rays to the wrong side of the surface; they are mirrored back, as if
// they had met the next bump, which also dims them.
fn on_side(s: Surface, direction: vec3f, above: bool) -> vec3f {
    let cosine = dot(s.normal, direction);
    return direction - s.normal * select(0.0, 2.0 * cosine, (cosine >= 0.0) != above);
}

// After a rough bounce, a mirror's image of a small lamp would only be found as fireflies, so
// reflections are roughened there. Clear glass stays clear.
fn softened_bsdf(s: Surface, material: Material, after_rough: bool) -> Bsdf {
    let least = select(0.0, 0.35, after_rough);
    var m = material;
    m.roughness = max(m.roughness, least);
    m.clearcoat_roughness = max(m.clearcoat_roughness, least);
    var b = bsdf_prepare(s, m);
#if TRANSMISSION
    if material.roughness < least {
        b.through = ggx_lobe(b.through.axes, min(b.through.alpha, vec2f(ggx_alpha(material.roughness))), s.view);
    }
#endif
    return b;
}

// Starts the walk's ray, whose direction is set, at this surface.
fn leave(walk: ptr<function, RandomWalk>, s: Surface, origin: vec3f) {
    (*walk).origin = origin;
#if LAYERS
    let cosine = dot(s.face_normal, (*walk).direction);
    let crosses = cosine < 0.0 && (instances[s.instance].flags & INSTANCE_SEE_THROUGH) != 0u;
    (*walk).start = select(0.0, trace_start_past(s.clearance, (*walk).length, cosine), crosses);
#endif
}

// A bounce never gives back more than it received. What the camera sees keeps its material's look.
fn conserving_share(m: Material, b: Bsdf) -> f32 {
    let scale = select(1.0, 1.0 / PI, m.shading == PEN_SHADING_BLINN_PHONG && !m.conserves_energy);
    return min(scale, 1.0 / max(greatest(reflected_albedo(b) + PI * b.translucent + b.transmitted), 1e-6));
}

fn guide_through_mirror(walk: ptr<function, RandomWalk>, albedo: vec3f, normal: vec3f) {
    if (*walk).in_mirror {
        add_guide((*walk).index, saturate((*walk).throughput * albedo), 0.0, 0.5 * ((*walk).receiver.normal + normal),
                  hits[(*walk).index].distance);
        (*walk).in_mirror = false;
    }
}

// Adds the light that shadow rays find at this surface, and turns the walk to its next ray.
fn scatter(walk: ptr<function, RandomWalk>, s: Surface, m: Material, first: bool, path: Path) {
    const TO_ENVIRONMENT = 0u;
    const TO_LAMP = 1u;
    const ONWARD = 2u;
    let b = softened_bsdf(s, m, (*walk).widening > LEAST_ROUGH_WIDENING);
    let chances = lobe_chances(b, !first);
    let onward = bsdf_sample(b, chances, random_for(walk, FOR_SCATTERING));
    let last = (*walk).bounces == frame.bounces && !onward.refracted;
    let arriving = (*walk).throughput * select(conserving_share(m, b), 1.0, first);
    guide_through_mirror(walk, saturate(reflected_albedo(b) + b.transmitted + m.emissive), b.normal);
    (*walk).in_mirror = first && guides_lie_behind(path, b);
    (*walk).past_wall = false;
    let receiver = light_receiver(s.position, b.normal, b.two_sided, first);
    var lamp = LightSample();
    // One loop for all three, so that the BSDF and the traversal are compiled once.
    for (var kind = 0u; kind <= ONWARD; kind++) {
        var to = Connection(); // wgpu does not clear a bare `var` on each pass of a loop
#if SAMPLED_ENVIRONMENT
        if kind == TO_ENVIRONMENT {
            to = aim_at_environment(random_for(walk, FOR_ENVIRONMENT));
        }
#endif
#if BOUNCES || EMITTERS || SAMPLED_LIGHTS
        if kind == TO_LAMP && light_tree.shining_count + light_tree.emitter_count > 0u {
            lamp = sample_lights(receiver, vec3f(random_for(walk, FOR_LAMP_CHOICE).x, random_for(walk, FOR_LAMP_POINT)));
            to = Connection(lamp.direction, HUGE, lamp.radiance, 0.0, lamp.shadowed);
        }
#endif
        if kind == ONWARD {
            to = Connection(onward.direction, HUGE, vec3f(f32(!onward.refracted)), 0.0, true);
        }
        if greatest(to.light) <= 0.0 {
            continue;
        }
        let lobes = bsdf_scattered(b, to.direction);
        let own_pdf = max(bsdf_pdf(b, chances, to.direction), 1e-20);
        let direction = on_side(s, to.direction, dot(b.normal, to.direction) >= 0.0);
        let mirrored = any(direction != to.direction);
        let carried = arriving * select(lobes.diffuse + lobes.specular, lobes_in_view(lobes), first) *
            select(vec3f(1.0), saturate(reflected_albedo(b) + b.transmitted + PI * b.translucent), mirrored);
        var light = carried * to.light;
        let origin = ray_origin(s, direction);
        var ray = ShadowRay(direction, to.length);
        if kind == TO_LAMP {
            light *= light_sample_weight(lamp, select(own_pdf, 0.0, (*walk).bounces == frame.bounces));
            ray = light_shadow_ray(receiver, lamp, origin);
        }
        let connects = select(!mirrored, last, kind == ONWARD);
#if SAMPLED_ENVIRONMENT
        // The balance heuristic (Veach 1995). The environment is never aimed at in a mirror.
        if connects && kind != TO_LAMP {
            if kind == ONWARD && !mirrored {
                to.pdf = environment_pdf(direction);
            }
            light *= environment_radiance(direction) / (own_pdf + to.pdf);
        }
#else
        light *= f32(kind == TO_LAMP);
#endif
        if kind == ONWARD {
            (*walk).throughput = carried / own_pdf;
            (*walk).pdf = select(own_pdf, 1e30, mirrored);
            (*walk).receiver = receiver;
            (*walk).widening = max((*walk).widening, min(0.2 * inverseSqrt(own_pdf), 0.3));
        }
        if greatest(light) > 0.0 && connects {
            if to.shadowed {
                light *= trace_shadow(origin, ray.direction, ray.length);
            }
            (*walk).radiance += light;
        }
    }

    let above = dot(b.normal, onward.direction) >= 0.0;
    if onward.refracted {
        (*walk).throughput *= b.transmitted / chances.w;
    }
    (*walk).direction = on_side(s, onward.direction, above);
    leave(walk, s, ray_origin(s, (*walk).direction));
    (*walk).medium = select(medium_behind(s, m, (*walk).medium), (*walk).medium, above);
    (*walk).bounces += u32(!onward.refracted);
    (*walk).ended = last;
}

fn note_direct_light(walk: ptr<function, RandomWalk>) {
    if (*walk).bounces == 1u && (*walk).pdf <= LEAST_SHARP_PDF && (*walk).deposit.key == 0u {
        (*walk).direct = min((*walk).direct, (*walk).radiance);
    }
}

// Adds what a surface sends along the walk by itself, and scatters there.
fn add_vertex(walk: ptr<function, RandomWalk>, s: Surface, primitive: u32, path: Path) {
    let first = (*walk).vertices == 0u;
    (*walk).vertices += 1u;
    let m = material_on_path(s, first);
    if first {
        (*walk).throughput *= m.alpha;
    }
#if LAYERS
    let luck = random_for(walk, FOR_ALPHA).x;
    if !first && luck >= m.alpha {
        leave(walk, s, ray_origin_below(s));
        return;
    }
#endif
    if !first {
        var emitted = m.emissive;
        if greatest(emitted) > 0.0 && !(*walk).past_wall {
            emitted = weighted_emission((*walk).receiver, (*walk).pdf, s, primitive, emitted);
        }
        if (*walk).at_cut_away {
            (*walk).radiance += (*walk).throughput * emitted;
            (*walk).past_wall = true;
            leave(walk, s, ray_origin_below(s));
            return;
        }
        let own = select(emitted + m.base_color * frame.ambient * m.occlusion, m.base_color, m.unlit);
        (*walk).radiance += (*walk).throughput * own;
        note_direct_light(walk);
    }
    (*walk).ended = m.unlit;
    if m.unlit {
        guide_through_mirror(walk, m.base_color, m.normal);
    } else {
        scatter(walk, s, m, first, path);
    }
}

// Whether the walk has met a one-sided sheet that the camera sees through, and so lets light through
// too: any wall of a doll's house, or a sheet that stands between the camera and the path's start.
fn is_cut_away(walk: ptr<function, RandomWalk>, hit: Hit, outward: vec3f) -> bool {
    const KIND = INSTANCE_HOLLOW | INSTANCE_DOUBLE_SIDED | INSTANCE_SEE_THROUGH;
    let is_parallel = frame.orthographic != 0u;
    if (instances[hit.instance].flags & KIND) != INSTANCE_HOLLOW ||
        dot(outward, select(frame.eye - hit.position, -frame.forward, is_parallel)) >= 0.0 {
        return false;
    }
    if frame.cuts_walls_away != 0u || (*walk).vertices > 1u || current.layer > 0u {
        return frame.cuts_walls_away != 0u;
    }
    let to_eye = select(unit_or(frame.eye - (*walk).origin, -frame.forward), -frame.forward, is_parallel);
    let reach = (view_depth((*walk).origin) - frame.z_near) / -dot(to_eye, frame.forward);
    return greatest(trace_shadow((*walk).origin, to_eye, reach)) <= 0.0;
}

// What glows, passes light or mirrors it looks different to each path.
fn is_cached(instance: u32) -> bool {
    let record = material_record(instances[instance].material);
    return ((instances[instance].flags & INSTANCE_SEE_THROUGH) == 0u) & (greatest(record.emissive) <= 0.0) &
        (record.shading != PEN_SHADING_UNLIT) & ((record.metallic < 0.5) | (record.roughness > 0.6));
}

// Ends the walk with the light that the cache has for this hit, or has it go on and add to that.
fn visit_cache(walk: ptr<function, RandomWalk>, hit: Hit, outward: vec3f, luck: f32) {
#if RADIANCE_CACHE
    let width = (*walk).width;
    if current.args.uses_cache == 0u || (*walk).widening <= LEAST_ROUGH_WIDENING || width < (*walk).least_cell || !is_cached(hit.instance) {
        return;
    }
    let cell = cache_cell(hit.instance, hit.position, outward * -sign(dot(outward, (*walk).direction)), width);
    // Only points that see the cell's middle belong to it, or light would pass a wall that crosses it.
    let before = hit.position - (*walk).direction * (0.01 * (*walk).length);
    let to_middle = hit.position + cell.to_middle - before;
    if greatest(trace_shadow(before, unit_or(to_middle, outward), length(to_middle))) <= 0.0 {
        return;
    }
    let cached = cached_radiance(cell.key);
    note_direct_light(walk);
    let has_cell = (*walk).deposit.key != 0u;
    if cached.count > FEWEST_DEPOSITS && (has_cell || luck * cached.count > FEWEST_DEPOSITS) {
        (*walk).radiance += (*walk).throughput * cached.mean;
        (*walk).ended = true;
    } else if !has_cell {
        (*walk).deposit = Deposit(cell.key, (*walk).throughput, (*walk).radiance);
        (*walk).throughput = vec3f(1.0);
        (*walk).radiance = vec3f(0.0);
    }
#endif
}

// Follows the walk's ray to the next surface, or ends the walk in the environment or the cache.
fn travel(walk: ptr<function, RandomWalk>, luck: f32) -> Hit {
    let met = trace_closest((*walk).origin, (*walk).direction, RayHit((*walk).start, NO_HIT, NO_HIT, vec2f(0.0)), HUGE, 0u);
    (*walk).radiance += (*walk).throughput * lamps_along((*walk).receiver, select((*walk).pdf, 0.0, (*walk).past_wall), (*walk).origin, (*walk).direction, met.t);
    if met.instance == NO_HIT {
#if SAMPLED_ENVIRONMENT
        // Shadow rays bring the bright parts through glass unbent, so the weight is that of the
        // direction in which this ray leaves: caustics are flattened, and make no fireflies.
        let weight = (*walk).pdf / ((*walk).pdf + environment_pdf((*walk).direction));
        var sky = weight * environment_radiance((*walk).direction);
        // Only scattered rays bring this light, so a sun is spread out, or it would be all fireflies.
        if (*walk).past_wall {
            sky = environment_blurred((*walk).direction, 0.5 * (*walk).widening);
        }
        (*walk).radiance += (*walk).throughput * sky;
#endif
        guide_through_mirror(walk, vec3f(1.0), (*walk).receiver.normal);
        (*walk).ended = true;
        return Hit();
    }
#if TRANSMISSION || DIFFUSE_TRANSMISSION
    (*walk).throughput *= medium_transmittance((*walk).medium, met.t);
#endif
    (*walk).length = met.t;
    (*walk).width += (*walk).widening * met.t;
    let corners = mesh_corners(met.instance, met.primitive);
    let hit = hit_on(met.instance, met.primitive, corners, met.barycentrics, Path());
    let inverse = instances[hit.instance].mesh_from_world;
    let outward = unit_or(mat3x3f(inverse[0].xyz, inverse[1].xyz, inverse[2].xyz) * cross(corners[1], corners[2]), (*walk).direction);
    (*walk).at_cut_away = is_cut_away(walk, hit, outward);
    if !(*walk).at_cut_away {
        visit_cache(walk, hit, outward, luck);
    }
    return hit;
}

// Russian roulette, for paths that are over their budget or have grown dim.
fn survives(walk: ptr<function, RandomWalk>, luck: f32) -> bool {
    (*walk).budget = after_bounce((*walk).budget, (*walk).vertices, (*walk).pdf);
    (*walk).throughput *= (*walk).budget.gain;
    let chance = saturate(greatest((*walk).throughput) * select(1e6, ROULETTE, (*walk).bounces > 1u));
    (*walk).throughput /= max(chance, 1e-30);
    return luck < chance;
}

fn start_walk_at(pixel: vec2u, path: Path) -> RandomWalk {
    var walk = RandomWalk();
    walk.index = pixel_index(pixel);
    walk.direction = path.direction;
    walk.throughput = path.throughput;
    walk.medium = path.medium;
    walk.direct = vec3f(HUGE);
    walk.sequence = pixel_sequence(pixel);
    walk.budget = path_budget(pixel, walk.sequence);
    return walk;
}

// An invocation takes the same pixel of each tile in its run. It starts the next path as soon as one
// ends, so that it does not idle while its neighbours' longer paths go on.
@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var column = id.x / TILE_SIZE * current.args.run * TILE_SIZE + id.x % TILE_SIZE;
    let end = min(column + current.args.run * TILE_SIZE, path_columns());
    var walk = RandomWalk();
    walk.ended = true;
    var hit = Hit();
    loop {
        var path = Path();
        let across = basis_around(walk.direction) * walk.width;
        var spread = mat2x3f(across[0], across[1]);
        var pixel = frame.size;
        while walk.ended && column < end && !in_region(pixel) {
            pixel = pixel_of_path(live_pixel(vec3u(column, id.yz)));
            column += TILE_SIZE;
            if in_region(pixel) {
                pixel = select(pixel, frame.size, hits[pixel_index(pixel)].instance == NO_HIT);
            }
        }
        if in_region(pixel) {
            path = path_at(pixel);
            walk = start_walk_at(pixel, path);
            hit = hits[walk.index];
            spread = path_spread(path, hit.distance);
            walk.width = length(spread[0]);
            walk.least_cell = walk.width * (CELL_IN_PICTURE * f32(frame.picture_size.y) / frame.footprint_scale);
        }
        if walk.ended {
            break;
        }

        add_vertex(&walk, surface_at(hit, walk.direction, spread), hit.primitive, path);
#if BOUNCES
        let luck = random_for(&walk, FOR_ENDING);
        if !walk.ended {
            walk.ended = !survives(&walk, luck.x) | (walk.vertices > frame.bounces + MOST_PASSAGES);
        }
        if !walk.ended {
            hit = travel(&walk, luck.y);
        }
#else
        walk.ended = true;
#endif
        if walk.ended {
#if RADIANCE_CACHE
            if walk.deposit.key != 0u {
                deposit_radiance(walk.index, walk.deposit.key, max(walk.radiance, vec3f(0.0)));
                walk.radiance = walk.deposit.radiance + walk.deposit.throughput * walk.radiance;
            }
#endif
            // The limit keeps the square of a sample finite.
            let light = clamp(walk.radiance, vec3f(0.0), vec3f(1e15));
            film_add(PLANE_NOISY, walk.index, vec4f(light, select(0.0, packed_bounced(light - walk.direct), current.layer == 0u)));
        }
    }
    report_cut_loops();
}
