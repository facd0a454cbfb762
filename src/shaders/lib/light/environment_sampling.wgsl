// Picks directions towards the bright parts of the environment. Only light above the mean counts:
// BSDF sampling is better at the rest (Karlik et al. 2019), and must be combined with this.

#include "lib/light/environment.wgsl"

// A quadtree over the panorama. A texel holds the chances of its four cells, in reading order.
@bind(environment_importance:unfiltered) var environment_importance: texture_2d<f32>;

fn solid_angle_pdf(cell_chance: f32, sine: f32) -> f32 {
    let cells = f32(1u << (2u * environment.importance_levels));
    return cell_chance * cells / (2.0 * PI * PI * max(sine, 1e-6));
}

// Goes to the second of two parts in proportion to its weight, and stretches `random` to be used
// again, which keeps a stratified sequence stratified.
fn choose_second(random: ptr<function, f32>, first: f32, second: f32) -> bool {
    let at = *random * (first + second);
    let chosen = at >= first && second > 0.0;
    *random = min(select(at, at - first, chosen) / max(select(first, second, chosen), 1e-30), 0.9999999);
    return chosen;
}

// The direction, and its pdf per solid angle.
fn environment_sample(random: vec2f) -> vec4f {
    var across = random.x;
    var down = random.y;
    var cell = vec2u(0u);
    var chance = 0.0;
    for (var level = environment.importance_levels; level > 0u; level--) {
        let chances = textureLoad(environment_importance, cell, level - 1u);
        let right = choose_second(&across, chances.x + chances.z, chances.y + chances.w);
        let column = select(chances.xz, chances.yw, right);
        let lower = choose_second(&down, column.x, column.y);
        chance = select(column.x, column.y, lower);
        cell = 2u * cell + vec2u(u32(right), u32(lower));
    }
    let place = (vec2f(cell) + vec2f(across, down)) / f32(1u << environment.importance_levels);
    let longitude = 2.0 * PI * (place.x - 0.5 - environment.turn);
    let sine = sin(PI * place.y);
    let direction = vec3f(sine * cos(longitude), cos(PI * place.y), sine * sin(longitude));
    return vec4f(from_y_up(normalize(direction), environment.z_up), solid_angle_pdf(chance, sine));
}

fn environment_pdf(direction: vec3f) -> f32 {
    let side = 1u << environment.importance_levels;
    let cell = min(vec2u(panorama_place(direction) * f32(side)), vec2u(side - 1u));
    let chances = textureLoad(environment_importance, cell / 2u, 0);
    let column = select(chances.xz, chances.yw, (cell.x & 1u) != 0u);
    return solid_angle_pdf(select(column.x, column.y, (cell.y & 1u) != 0u), length(y_up(direction, environment.z_up).xz));
}
