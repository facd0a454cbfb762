// Reads the mean of the samples so far, of which current.sample is the last.

#include "lib/frame/frame.wgsl"

@bind var<storage, read> sums: array<vec4f>;
@bind(film) var<storage, read> only_sample: array<vec4f>;
@bind(denoised) var<storage, read> smoothed: array<vec4f>;

fn denoised_index(plane: u32, index: u32) -> u32 {
    let size = frame.size + 2u * DENOISER_APRON;
    return plane * size.x * size.y + index;
}

fn smoothed_mean(denoised_plane: u32, index: u32) -> vec3f {
    return smoothed[denoised_index(denoised_plane, index)].rgb;
}

fn film_mean(plane: u32, index: u32) -> vec4f {
#if SUMMED
    return sums[plane_index(plane, index)];
#else
    return only_sample[plane_index(plane, index)];
#endif
}

fn samples_at(index: u32) -> f32 {
#if ADAPTIVE
    return film_mean(PLANE_MOMENTS, index).w;
#else
    return f32(current.sample + 1u);
#endif
}

// Radiance, premultiplied, and the coverage of lit surfaces.
fn lit_mean(index: u32) -> vec4f {
    var lit = film_mean(PLANE_LIT, index);
#if DENOISED
    lit += vec4f(smoothed_mean(DENOISED_LIGHT, index), 0.0);
#endif
#if NOISY && !DENOISED
    lit += vec4f(film_mean(PLANE_NOISY, index).rgb, 0.0);
#endif
    return lit;
}

fn white_balanced(color: vec3f) -> vec3f {
    return max(vec4f(color, 0.0) * frame.white_balance, vec3f(0.0));
}

fn beyond_mean(index: u32) -> vec3f {
#if DENOISED
    return smoothed_mean(DENOISED_BEYOND, index);
#else
    return film_mean(PLANE_BEYOND, index).rgb;
#endif
}
