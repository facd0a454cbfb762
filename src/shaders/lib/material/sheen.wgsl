// KHR_materials_sheen: Conty and Kulla's "Charlie" lobe (2017).

#include "lib/maths/maths.wgsl"

struct Sheen {
    color: vec3f,
    alpha: f32,
    view_lambda: f32,
    albedo: vec3f,
}

fn sheen_exponent(x: f32, alpha: f32) -> f32 {
    let t = square(1.0 - alpha);
    return mix(21.5473, 25.3245, t) / (1.0 + mix(3.82987, 3.32435, t) * pow(max(x, 1e-9), mix(0.19823, 0.16801, t))) +
        mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

fn sheen_lambda(cosine: f32, alpha: f32) -> f32 {
    let nearer_end = sheen_exponent(min(cosine, 1.0 - cosine), alpha);
    return exp(select(2.0 * sheen_exponent(0.5, alpha) - nearer_end, nearer_end, cosine < 0.5));
}

// With its cosine. `nh2` is N.H squared.
fn sheen_reflected(sheen: Sheen, nv: f32, nl: f32, nh2: f32) -> vec3f {
    let distribution = (2.0 + 1.0 / sheen.alpha) * pow(max(1.0 - nh2, 1e-9), 0.5 / sheen.alpha) / (2.0 * PI);
    let masking = 4.0 * nv * (1.0 + sheen.view_lambda + sheen_lambda(nl, sheen.alpha));
    return sheen.color * select(0.0, distribution / masking, nl > 0.0);
}
