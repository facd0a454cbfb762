// Measures one round of light on the unseen ground, with and without the scene in the way.
// Round 0 adds the environment's, which is what grounds a model that has no lights.

#arguments ShadeArgs
#include "lib/film/film.wgsl"
#include "lib/frame/loop_guard.wgsl"
#include "lib/frame/random.wgsl"
#include "lib/frame/sequence.wgsl"
#include "lib/light/environment.wgsl"
#include "lib/light/list.wgsl"
#include "lib/light/tree.wgsl"
#include "lib/trace/trace.wgsl"

@bind var<storage, read> hits: array<Hit>;

const SKY_RAYS = 4u;
// How far a surface darkens the sky for the ground, in radii of the subject.
const CONTACT_RADII = 1.0;
// What lies within this share of that counts twice, since a wall alone hides only half of the sky.
const FOOT_SHARE = 0.15;
const TRACED_PICKS = 4u;

// One ray's worth of light.
struct Beam {
    ray: ShadowRay,
    irradiance: f32,
}

// A traced picture with few samples gives each light several, as no learned denoiser cleans the ground.
fn beams_a_light() -> u32 {
    return select(1u, 4u, frame.smooths_ground != 0u && frame.sample_count <= 8u);
}

// For one of a sample's `count` rays, of which there are at most four.
fn random_of_ray(pixel: vec2u, purpose: u32, number: u32, count: u32) -> vec2f {
    let sequence = pixel_sequence(pixel);
    return stratified_pair(sequence.sample * count + number, hash(sequence.stream + purpose) + (sequence.sample >> 30u));
}

fn beam_of_light(light: u32, position: vec3f, pixel: vec2u, number: u32) -> Beam {
    let aim = light_sample(light, position, random_of_ray(pixel, 2u + light, number, beams_a_light()));
    var ray = shadow_ray(position, aim.direction, aim.distance, position);
    ray.length *= f32(aim.shadowed);
    return Beam(ray, luminance(aim.radiance) * max(dot(aim.direction, ground_normal()), 0.0) / max(aim.pdf, 1e-30));
}

// Its length is random, so that a surface counts for less the farther it is, by (1 - t / reach)^2:
// the shadow is dark where the scene stands, and soon gone.
fn beam_of_sky(pixel: vec2u, number: u32) -> Beam {
    let random = random_of_ray(pixel, 0u, number, SKY_RAYS);
    let turn = 2.0 * PI * random.y;
    let direction = from_y_up(vec3f(sqrt(random.x) * cos(turn), sqrt(1.0 - random.x), sqrt(random.x) * sin(turn)), frame.z_up);
    let farness = random_of_ray(pixel, 1u, number, SKY_RAYS).x;
    return Beam(ShadowRay(direction, CONTACT_RADII * frame.subject_radius * (1.0 - sqrt(farness))),
                PI * luminance(environment_blurred(direction, 0.3)) / f32(SKY_RAYS));
}

// No shadow lies on the environment that glass shows.
fn background_share(path: Path) -> f32 {
    return select(luminance(path.throughput), path.coverage, ends_in_environment(path));
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    let pixel = live_pixel(id);
    let tile = first_live_tile() + group.xy;
    let index = pixel_index(pixel);
    if !in_region(pixel) || hits[index].primitive != GROUND_HIT {
        return;
    }
    let position = hits[index].position;
    let first_round = u32(current.round == 0u);
    var pick_count = current.args.light_picks;
#if SAMPLED_LIGHTS
    pick_count = TRACED_PICKS;
#endif
    var picks = pick_count * first_round;
    var sky_rays = 0u;
    var sum = vec4f(0.0, PI * luminance(frame.ambient), 1.0, 0.0) * f32(first_round);
#if ENVIRONMENT
    let is_near = distance(position, frame.scene_center) < frame.scene_radius + CONTACT_RADII * frame.subject_radius;
    sky_rays = select(0u, SKY_RAYS * first_round, is_near);
    sum.y += PI * luminance(environment_diffuse(ground_normal())) * f32(first_round);
#endif

    // One loop for all three kinds of beam, since each call of trace_shadow() is compiled anew.
    var list = open_light_list(tile);
    var beam = Beam();
    var seeks_foot = false;
    var light = 0u;
    var light_rays = 0u;
    while has_more_lights(list) || light_rays + picks + sky_rays > 0u || seeks_foot {
        let of_sky = sky_rays > 0u || seeks_foot;
        if seeks_foot {
            beam.ray.length *= FOOT_SHARE;
        } else if of_sky {
            sky_rays--;
#if ENVIRONMENT
            beam = beam_of_sky(pixel, sky_rays);
#endif
        } else if picks > 0u {
            picks--;
            let random = (f32(picks) + spread_point(pixel, 0xffff0000u, sample_seed()).x) / f32(pick_count);
            let picked = pick_light_for(Receiver(position, ground_normal(), false, vec3f(0.0, 1.0, 0.0)), random);
            beam = beam_of_light(picked.index, position, pixel, 0u);
            beam.irradiance *= select(0.0, 1.0 / (picked.probability * f32(pick_count)), picked.probability > 0.0);
        } else {
            if light_rays == 0u {
                light = take_light(&list);
                light_rays = beams_a_light();
            }
            light_rays--;
            beam = beam_of_light(light, position, pixel, light_rays);
            beam.irradiance /= f32(beams_a_light());
        }
        var lost = 0.0;
        if beam.irradiance > 0.0 {
            lost = 1.0 - luminance(trace_shadow(position, beam.ray.direction, beam.ray.length));
            sum += beam.irradiance * select(vec4f(lost, 1.0, 0.0, 0.0), vec4f(0.0, 0.0, 0.0, lost), of_sky);
        }
        seeks_foot = of_sky && !seeks_foot && lost > 0.0;
    }
    let fade = 1.0 - smoothstep(0.6, 1.0, ground_remoteness(position));
    film_add(PLANE_GROUND, index, sum * vec4f(fade, 1.0, 1.0, fade) * background_share(path_at(pixel)));
    report_cut_loops();
}
