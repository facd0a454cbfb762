// Reads the mean of the samples so far, of which current.sample is the last.

#include "frame.wgsl"

#if SUMMED
@bind(sums) var<storage, read> samples: array<vec4f>;
#else
@bind(film) var<storage, read> samples: array<vec4f>;
#endif

fn film_mean(plane: u32, index: u32) -> vec4f {
    return samples[plane_index(plane, index)] / f32(current.sample + 1u);
}

// Radiance, premultiplied, and the coverage of lit surfaces.
fn lit_mean(index: u32) -> vec4f {
    var lit = film_mean(PLANE_LIT, index);
#if NOISY
    lit += vec4f(film_mean(PLANE_NOISY, index).rgb, 0.0);
#endif
    return lit;
}
