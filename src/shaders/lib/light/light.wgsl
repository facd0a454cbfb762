// The light that arrives at a point from one source.

#include "lib/light/layout.wgsl"

@bind var<storage, read> lights: array<vec4u>;

fn light_word(index: u32, word: u32) -> vec4f {
    return bitcast<vec4f>(lights[index * LIGHT_WORDS + word]);
}

fn light_flags(index: u32) -> u32 {
    return lights[index * LIGHT_WORDS + 1u].w;
}

struct Arrival {
    direction: vec3f, // towards the light
    distance: f32,
    irradiance: vec3f, // on a surface that faces the light
}

// The cheap test that comes before light_arriving().
fn light_in_range(index: u32, position: vec3f) -> bool {
    let sphere = light_word(index, 0u);
    let offset = sphere.xyz - position;
    return dot(offset, offset) < sphere.w;
}

// `to_light` and `axis` are unit. Half their sum squared is 1 - cos, without the cancellation that
// would put out a narrow spot.
fn cone_factor(to_light: vec3f, axis: vec3f, shape: vec4f, flags: u32) -> f32 {
    let sum = to_light + axis;
    let ramp = saturate((shape.x - 0.5 * dot(sum, sum)) * shape.y);
    return ramp * ramp * select(1.0, 3.0 - 2.0 * ramp, (flags & LIGHT_SMOOTHSTEP) != 0u);
}

fn light_arriving(index: u32, position: vec3f) -> Arrival {
    let flags = light_flags(index);
    let offset = light_word(index, 0u).xyz - position;
    let shape = light_word(index, 3u);
    let distance_squared = dot(offset, offset);
    // A light that lies on the point adds nothing.
    let inverse_distance = select(0.0, inverseSqrt(distance_squared), distance_squared > 1e-30);
    var arrival = Arrival(offset * inverse_distance, distance_squared * inverse_distance,
                          light_word(index, 1u).xyz);

    var window = saturate(1.0 - square(distance_squared * shape.z));
    window *= select(1.0, window, (flags & LIGHT_SQUARED_WINDOW) != 0u);
    var falloff = inverse_distance * inverse_distance;
    if (flags & (LIGHT_ODD_FALLOFF | LIGHT_SPOT | LIGHT_DIRECTIONAL)) != 0u {
        let axis = light_word(index, 2u).xyz;
        if (flags & LIGHT_ODD_FALLOFF) != 0u && falloff > 0.0 {
            let terms = light_word(index, 4u);
            let polynomial = dot(terms.xyz, vec3f(1.0, arrival.distance, distance_squared));
            let power = pow(inverse_distance, terms.w);
            falloff = min(select(power, 1.0 / polynomial, (flags & LIGHT_POLYNOMIAL) != 0u), 1e30);
        }
        if (flags & LIGHT_SPOT) != 0u {
            falloff *= cone_factor(arrival.direction, axis, shape, flags);
        }
        if (flags & LIGHT_DIRECTIONAL) != 0u {
            arrival.direction = -axis;
            arrival.distance = HUGE;
            falloff = 1.0;
        }
    }
    arrival.irradiance *= window * falloff;
    return arrival;
}

struct ShadowRay {
    direction: vec3f,
    length: f32,
}

// From `origin` to a point of the source, uniform over the cone that its sphere or disc fills.
fn shadow_ray(index: u32, origin: vec3f, random: vec2f) -> ShadowRay {
    let source = light_word(index, 2u);
    let directional = (light_flags(index) & LIGHT_DIRECTIONAL) != 0u;
    let offset = light_word(index, 0u).xyz - origin;
    let distance = max(length(offset), 1e-18);
    var ray = ShadowRay(select(offset / distance, -source.xyz, directional), distance);
    if source.w > 0.0 {
        let sine = select(min(source.w / distance, 1.0), sin(source.w), directional);
        let drop = random.x * sine * sine / (1.0 + sqrt(1.0 - sine * sine)); // 1 - cos
        let spread = sqrt(drop * (2.0 - drop));
        let turn = 2.0 * PI * random.y;
        ray.direction = basis_around(ray.direction) * vec3f(spread * cos(turn), spread * sin(turn), 1.0 - drop);
        ray.length *= select(1.0 - drop - sqrt(max(sine * sine - spread * spread, 0.0)), 0.0, sine >= 1.0);
    }
    // Stop short, or a lamp that is set on a wall would be shadowed by it at random.
    ray.length = select(ray.length * 0.9999, HUGE, directional);
    return ray;
}
