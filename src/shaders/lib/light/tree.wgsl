// Two walks over the tree of lights: one picks a light at random, and one follows a ray.

#include "lib/frame/frame.wgsl"
#include "lib/light/light.wgsl"

// A point that is to be lit.
struct Receiver {
    position: vec3f,
    normal: vec3f,
    two_sided: bool,
    kinds: vec3f, // 1 for each kind of light that may be picked: with a range, without, directional
}

// An estimate of the irradiance from a node; 0 only if none can arrive. Most of it comes from the part
// of the box that is nearest, so only that part counts, with its share of the lights. They shine in
// one broad-tailed lobe around their heading, which the part's size widens.
fn node_importance(level: u32, index: u32, to: Receiver) -> f32 {
    let node = light_node_at(node_start(level, index));
    let middle = 0.5 * (node.high + node.low) - to.position;
    let half_centres = 0.5 * (node.high - node.low);
    let gap = max(abs(middle) - half_centres, vec3f(0.0));
    var power = node.power * to.kinds;
    power.x *= f32(dot(gap, gap) < node.range_squared);

    // Within the box, the nearest light is about as far off as the lights are apart.
    let half_size = half_centres + node.radius;
    let least_squared = max(max(dot(gap, gap), dot(half_size, half_size) / f32(16u << (2u * level))), 1e-30);
    let least = sqrt(least_squared);
    let shares = least / (least + half_size);
    let part = half_size * shares;
    let offset = middle - clamp(middle, 0.5 * part - half_size, half_size - 0.5 * part);
    let inverse_distance = inverseSqrt(max(dot(offset, offset), least_squared));
    let inverse_squared = inverse_distance * inverse_distance;

    let rises = dot(middle, to.normal) + dot(half_size, abs(to.normal)) > 0.0;
    let height = dot(offset, to.normal) + dot(part, abs(to.normal));
    let cosine = select(f32(rises) * clamp(height * inverse_distance, 0.05, 1.0), 1.0, to.two_sided);
    let heading = node_heading(node);
    let width = 0.5 * heading.w / (1.001 - heading.w) + 0.3 * dot(part, part) * inverse_squared + 1e-3;
    let lobe = width * (width + 2.0) / square(width + 1.0 + dot(offset, heading.xyz) * inverse_distance);
    return (power.x + power.y) * (shares.x * shares.y * shares.z * inverse_squared) * cosine * lobe + power.z;
}

fn may_pick(to: Receiver, flags: u32) -> f32 {
    let kind = flags & (LIGHT_UNLIMITED | LIGHT_DIRECTIONAL);
    return dot(to.kinds, vec3f(vec3(kind) == vec3(0u, LIGHT_UNLIMITED, LIGHT_DIRECTIONAL)));
}

fn light_importance(index: u32, to: Receiver) -> f32 {
    let light = light_at(index);
    let arrival = light_unfiltered(index, to.position);
    var strength = may_pick(to, light.flags) * dot(arrival.irradiance, vec3f(1.0));
    let cosine = dot(arrival.direction, to.normal);
    // How far its rim rises over its centre.
    var spread = select(0.0, light.radius, (light.flags & LIGHT_DIRECTIONAL) != 0u);
#if AREA_LIGHTS
    strength *= shape_factor(light, arrival);
    spread += light.radius / max(arrival.distance, 1e-18);
#endif
#if LIGHT_TABLES
    // Taken at its centre, a profile may be dark where the rest of the light is not.
    if (light.tables & 0xffffu) != 0u && strength > 0.0 {
        strength *= profile_share(light.tables & 0xffffu, -arrival.direction * light_axes(light)).g + 1e-4 + 0.1 * saturate(spread);
    }
#endif
    return strength * saturate(select(cosine, abs(cosine), to.two_sided) + spread);
}

struct PickedLight {
    index: u32,
    probability: f32, // 0 if no light was found
}

// Descends the tree, to each child in proportion to an estimate of its light. That is zero only where
// no light can arrive, so dividing by the probability is unbiased. It goes to `wanted` or, if that is
// NO_HIT, where `random` leads.
#noinline
fn descend_light_tree(to: Receiver, random: f32, wanted: u32) -> PickedLight {
    var picked = PickedLight(0u, f32(light_tree.shining_count > 0u));
    var remaining = random;
    for (var level = light_tree.top_level + 1u; level > 0u && picked.probability > 0.0; level--) {
        // One pass of weighted reservoir sampling, which rescales the one random number as it goes.
        let shift = 3u * (level - 1u);
        let first = 8u * picked.index;
        let count = min(((light_tree.shining_count - 1u) >> shift) + 1u, 8u);
        var total = 0.0;
        var chosen = 0.0;
        for (var place = 0u; place < count; place++) {
            let child = first + place;
            var weight = 0.0;
            if child << shift < light_tree.shining_count {
                if level == 1u {
                    weight = light_importance(child, to);
                } else {
                    weight = node_importance(level - 2u, child, to);
                }
            }
            if weight > 0.0 {
                total += weight;
                let share = weight / total;
                let taken = select(child == wanted >> shift, remaining < share, wanted == NO_HIT);
                picked.index = select(picked.index, child, taken);
                chosen = select(chosen, weight, taken);
                remaining = min(select(remaining - share, remaining, taken) / max(select(1.0 - share, share, taken), 1e-30), 0.99999994);
            }
        }
        picked.probability *= select(0.0, chosen / total, total > 0.0);
    }
    return picked;
}

fn pick_light_for(to: Receiver, random: f32) -> PickedLight {
    return descend_light_tree(to, random, NO_HIT);
}

// Visits the tree in order, with no stack. Level 0 is the lights themselves.
struct RayWalk {
    level: u32,
    node: u32,
}

fn start_ray_walk() -> RayWalk {
    return RayWalk(light_tree.top_level, 0u);
}

// The next light with a size whose bounds the ray meets, or NO_HIT.
fn next_light_along(walk: ptr<function, RayWalk>, origin: vec3f, direction: vec3f, reach: f32) -> u32 {
    let reciprocal = 1.0 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
    var level = (*walk).level;
    var node = (*walk).node;
    var found = NO_HIT;
    while found == NO_HIT && node << (3u * level) < light_tree.shining_count {
        var bounds = LightNode();
        if level == 0u {
            let light = light_at(node);
            bounds.low = light.position;
            bounds.high = light.position;
            bounds.radius = select(0.0, light.radius, (light.flags & LIGHT_AREA) != 0u);
        } else {
            bounds = light_node_at(node_start(level - 1u, node));
        }
        let to_low = (bounds.low - origin - 1.001 * bounds.radius) * reciprocal;
        let to_high = (bounds.high - origin + 1.001 * bounds.radius) * reciprocal;
        let met = bounds.radius > 0.0 && max(greatest(min(to_low, to_high)), 0.0) <= min(-greatest(-max(to_low, to_high)), reach);
        if met && level > 0u {
            level--;
            node *= 8u;
        } else {
            found = select(NO_HIT, node, met);
            node++;
            let climb = min(countTrailingZeros(node) / 3u, light_tree.top_level - level);
            level += climb;
            node >>= 3u * climb;
        }
    }
    *walk = RayWalk(level, node);
    return found;
}
