// A light with a size, on a surface that the camera sees. Its diffuse light is a closed form, and its
// highlight is summed over a few directions, from the light and from the glossy lobes. Each part then
// picks one of those directions, in proportion to its light, for a shadow ray.

#include "lib/light/light.wgsl"
#include "lib/material/bsdf.wgsl"

// Light that arrives if one ray gets through.
struct Contribution {
    light: vec3f,
    direction: vec3f,
    distance: f32,
}

// Weighted reservoir sampling, which stretches one random number to use it again.
struct Candidates {
    sum: Contribution,
    weight: f32,
    random: f32,
}

fn add_candidate(candidates: ptr<function, Candidates>, offered: Contribution, weight: f32) {
    (*candidates).sum.light += offered.light;
    if weight > 0.0 {
        (*candidates).weight += weight;
        let share = weight / (*candidates).weight;
        let random = (*candidates).random;
        let taken = random < share;
        (*candidates).sum.direction = select((*candidates).sum.direction, offered.direction, taken);
        (*candidates).sum.distance = select((*candidates).sum.distance, offered.distance, taken);
        (*candidates).random = min(select(random - share, random, taken) / max(select(1.0 - share, share, taken), 1e-30), 0.99999994);
    }
}

// A sharp highlight has a ray of its own; otherwise `broad` holds all of the light.
struct Contributions {
    broad: Contribution,
    sharp: Contribution,
}

const LOBE_SAMPLES = 4u;
const SHARP_ALPHA = 0.2;

// The share of lobe samples that go to the clearcoat.
fn coat_share(b: Bsdf) -> f32 {
#if CLEARCOAT
    return select(0.0, 0.5, b.coat_weight > 0.0);
#else
    return 0.0;
#endif
}

fn glossy_direction(b: Bsdf, of_coat: bool, random: vec2f) -> vec3f {
    var lobe = b.ggx;
#if CLEARCOAT
    if of_coat {
        lobe = b.coat;
    }
#endif
    return reflect(-b.view, ggx_sample_normal(lobe, b.view, random));
}

fn glossy_pdf(b: Bsdf, direction: vec3f) -> f32 {
    var pdf = ggx_pdf(b.ggx, b.view, direction);
#if CLEARCOAT
    pdf = mix(pdf, ggx_pdf(b.coat, b.view, direction), coat_share(b));
#endif
    return pdf;
}

// Of the narrowest lobe that reflects anything.
fn least_alpha(b: Bsdf) -> f32 {
    var alpha = select(HUGE, b.ggx.alpha.y, greatest(b.specular_albedo) > 0.0);
#if CLEARCOAT
    alpha = min(alpha, select(HUGE, b.coat.alpha.y, b.coat_weight > 0.0));
#endif
    return alpha;
}

// A lattice whose points come in the order of their first coordinate. Each odd one mirrors the one
// before, which steadies their sum.
fn lattice_point(shift: vec2f, number: u32, count: u32) -> vec2f {
    let point = vec2f(shift.x, fract(shift.y + f32(number / 2u) * 0.618034));
    let placed = select(point, 0.99999994 - point, (number & 1u) != 0u);
    return vec2f((placed.x + f32(number)) / f32(count), placed.y);
}

// random.zy shifts the directions. random.x picks the diffuse light's, by inverting their distribution
// in order, so that a pixel's shadow rays are as well spread over the light as random.xy is over the
// square. random.w picks among the rest.
#noinline
fn area_light(index: u32, position: vec3f, b: Bsdf, random: vec4f) -> Contributions {
    let source = light_source(light_at(index), position);
    if greatest(source.radiance) <= 0.0 {
        return Contributions();
    }
    let size = light_at(index).radius * inverseSqrt(max(dot(source.at, source.at), 1e-30));
    let alpha = least_alpha(b);
    let light_samples = select(select(8u, 4u, size < 0.4), 1u, size < min(0.05, 0.25 * alpha));
    let lobe_samples = select(0u, LOBE_SAMPLES, size > alpha);

    var diffuse = vec3f(0.0);
    var diffuse_weight = 0.0;
    var early_sums = vec4f(0.0); // of that weight, up to each light sample
    var late_sums = vec4f(0.0);
    var rest = Candidates(Contribution(), 0.0, random.w);
    var sampled_solid_angle = 0.0; // projected
    var last = Contribution();
    for (var i = 0u; i < light_samples + lobe_samples; i++) {
        let of_light = i < light_samples;
        var ray = SourceRay();
        if of_light {
            ray = source_sample(source, lattice_point(random.zy, i, light_samples));
        } else {
            let number = i - light_samples;
            let point = fract(random.zy + f32(number) * vec2f(1.0 / f32(LOBE_SAMPLES), 0.618034));
            ray = source_hit(source, glossy_direction(b, f32(number & 1u) * coat_share(b) > 0.0, point) * source.axes);
        }
        if ray.pdf <= 0.0 {
            continue;
        }
        let direction = source.axes * ray.direction;
        let pattern = source_pattern(source, ray);
        let lobes = bsdf_eval(b, direction);
        let cosine = dot(b.normal, direction);
        let pdfs = vec2f(f32(light_samples) * ray.pdf, f32(lobe_samples) * glossy_pdf(b, direction));
        let own_pdf = max(select(pdfs.y, pdfs.x, of_light), 1e-30);
        let glossy = lobes.specular / (own_pdf * (1.0 + square(min(select(pdfs.x, pdfs.y, of_light) / own_pdf, 1e15))));
        let scattered = lobes.diffuse * (f32(of_light) / own_pdf);

        let other = pattern * lobes_in_view(Lobes(scattered * f32(cosine <= 0.0), glossy));
        add_candidate(&rest, Contribution(other, direction, ray.distance), luminance(other));
        last = Contribution(pattern * b.diffuse, direction, ray.distance);
        if of_light && cosine > 0.0 {
            sampled_solid_angle += cosine / own_pdf;
            let weight = luminance(pattern) * cosine / own_pdf;
            diffuse += pattern * scattered;
            diffuse_weight += weight;
            early_sums += select(vec4f(0.0), vec4f(weight), vec4u(0u, 1u, 2u, 3u) >= vec4u(i));
            late_sums += select(vec4f(0.0), vec4f(weight), vec4u(4u, 5u, 6u, 7u) >= vec4u(i));
        }
    }

    // The samples give the mean colour, and the closed form how much of it there is.
    let wanted = vec4f(random.x * diffuse_weight);
    let passed = u32(dot(vec4f(early_sums <= wanted) + vec4f(late_sums <= wanted), vec4f(1.0)));
    let aim = source_sample(source, lattice_point(random.zy, min(passed, light_samples - 1u), light_samples));
    var mean = Contribution(diffuse / max(sampled_solid_angle, 1e-37), source.axes * aim.direction, aim.distance);
    if sampled_solid_angle <= 0.0 {
        // Only a sliver stands above the horizon, if anything.
        mean = last;
        mean.direction = unit_or(last.direction + b.normal * (0.01 - dot(b.normal, last.direction)), b.normal);
    }
    if greatest(mean.light) > 0.0 {
        mean.light = lobes_in_view(Lobes(mean.light * source_projected_solid_angle(source, b.normal * source.axes), vec3f(0.0)));
    }
    mean.light *= source.radiance;
    rest.sum.light *= source.radiance;
    if alpha < SHARP_ALPHA || b.two_sided {
        return Contributions(mean, rest.sum);
    }
    rest.weight = luminance(rest.sum.light);
    add_candidate(&rest, mean, luminance(mean.light));
    return Contributions(rest.sum, Contribution());
}
