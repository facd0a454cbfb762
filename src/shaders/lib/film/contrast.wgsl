// Lets a pixel be shown as if each sample had been tone mapped before their mean was taken, so that
// a bright lamp has a smooth edge and dark lettering keeps its weight. The exposure is not known
// while samples are summed, and sampled light is noisy, so what is summed is the first three powers
// of the fourth root of a luminance that has no noise. They fix two levels that stand for the pixel.

#include "lib/maths/maths.wgsl"

fn contrast_moments(noiseless_luminance: f32, coverage: f32) -> vec3f {
    let root = sqrt(sqrt(noiseless_luminance / max(coverage, 1e-6)));
    return vec3f(root, root * root, root * root * root) * coverage;
}

struct Levels {
    gains: vec2f, // of the darker and the brighter part, over the mean
    darker_share: f32,
}

// Gauss's two-point rule. PLANE_NOISELESS's `moments`, and `seen`, the true luminance, are means over
// the covered part.
fn contrast_levels(moments: vec4f, seen: f32) -> Levels {
    let mean = max(moments.x, 1e-9);
    let variance = moments.y / (mean * mean) - 1.0;
    if variance < 1e-3 {
        return Levels(vec2f(1.0), 1.0);
    }
    let lean = 0.5 * (moments.z / (mean * mean * mean) - 3.0 * variance - 1.0) / variance;
    let reach = sqrt(lean * lean + variance);
    let darker_share = 0.5 + 0.5 * lean / reach;
    let roots = max(1.0 + lean + vec2f(-reach, reach), vec2f(0.0));
    var levels = roots * roots * roots * roots * square(mean * mean);

    // The noiseless light lacks bounces and soft shadows. What is seen beyond it, and beyond the error
    // of the sky's estimate, may well lie in the darker part; where less is seen, it counts for less.
    let expected = max(mix(levels.y, levels.x, darker_share), 1e-30);
    let unexplained = max(seen - expected - 0.25 * moments.w, 0.0);
    levels.x = min(levels.x + unexplained / max(darker_share, 1e-6), levels.y);
    let trust = square(saturate(2.0 * seen / expected));
    return Levels(mix(vec2f(1.0), levels / max(mix(levels.y, levels.x, darker_share), 1e-30), trust), darker_share);
}
