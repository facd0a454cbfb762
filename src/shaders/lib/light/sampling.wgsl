// Picks one light at random by descending the tree, each child in proportion to an estimate of its
// light. The estimate is zero only where no light can arrive, so dividing by the probability is
// unbiased.

#include "lib/light/light.wgsl"

struct PickedLight {
    index: u32,
    probability: f32, // 0 if no light was found
}

struct Receiver {
    position: vec3f,
    normal: vec3f,
    two_sided: bool,
    kinds: vec3f, // 1 for each that may be picked: with a range, without, directional
}

fn node_importance(at: u32, to: Receiver) -> f32 {
    let first = bitcast<vec4f>(lights[at]);
    let high = bitcast<vec3f>(lights[at + 1u].xyz);
    var power = bitcast<vec3f>(lights[at + 2u].xyz) * to.kinds;
    let half_size = 0.5 * (high - first.xyz);
    let offset = 0.5 * (high + first.xyz) - to.position;
    let gap = max(abs(offset) - half_size, vec3f(0.0));
    power.x *= f32(dot(gap, gap) < first.w);
    let distance_squared = max(max(dot(offset, offset), 0.5 * dot(half_size, half_size)), 1e-30);
    let height = dot(offset, to.normal) + dot(half_size, abs(to.normal));
    let cosine = select(saturate(height * inverseSqrt(distance_squared)), 1.0, to.two_sided);
    return (power.x + power.y) * cosine / distance_squared + power.z;
}

fn light_importance(index: u32, to: Receiver) -> f32 {
    let kind = light_flags(index) & (LIGHT_UNLIMITED | LIGHT_DIRECTIONAL);
    let allowed = dot(to.kinds, vec3f(vec3(kind) == vec3(0u, LIGHT_UNLIMITED, LIGHT_DIRECTIONAL)));
    let arrival = light_arriving(index, to.position);
    let cosine = dot(arrival.direction, to.normal);
    return allowed * dot(arrival.irradiance, vec3f(1.0)) * select(max(cosine, 0.0), abs(cosine), to.two_sided);
}

fn pick_light_for(to: Receiver, random: f32) -> PickedLight {
    var picked = PickedLight(0u, f32(light_tree.shining_count > 0u));
    var remaining = random;
    for (var level = light_tree.top_level + 1u; level > 0u && picked.probability > 0.0; level--) {
        // One pass of weighted reservoir sampling, which rescales the one random number as it goes.
        let first = 8u * picked.index;
        var total = 0.0;
        var chosen = 0.0;
        for (var child = first; child < first + 8u; child++) {
            var weight = 0.0;
            if level == 1u {
                if child < light_tree.shining_count {
                    weight = light_importance(child, to);
                }
            } else if node_exists(level - 2u, child, light_tree.shining_count) {
                weight = node_importance(node_start(level - 2u, child), to);
            }
            if weight > 0.0 {
                total += weight;
                let share = weight / total;
                if remaining < share {
                    picked.index = child;
                    chosen = weight;
                    remaining /= share;
                } else {
                    remaining = (remaining - share) / (1.0 - share);
                }
                remaining = min(remaining, 0.99999994);
            }
        }
        picked.probability *= select(0.0, chosen / total, total > 0.0);
    }
    return picked;
}

fn pick_light(position: vec3f, normal: vec3f, two_sided: bool, random: f32) -> PickedLight {
    return pick_light_for(Receiver(position, normal, two_sided, vec3f(1.0)), random);
}
