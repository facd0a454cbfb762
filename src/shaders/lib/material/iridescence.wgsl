// KHR_materials_iridescence: the reflectance of a thin film (Belcour and Barla 2017).

#include "lib/material/ggx.wgsl"

// The eye's response to one order of interference. The colour matching functions are sums of
// Gaussians, two for X and one each for Y and Z, taken here in Fourier space.
fn interference_color(path_difference_nm: f32, shift: vec3f) -> vec3f {
    const HEIGHT = vec4f(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14) / 1.0685e-7;
    const CENTER = vec4f(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
    const VARIANCE = vec4f(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    const RGB_FROM_XYZ = mat3x3f(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259,
                                 -0.4985314, 0.0415560, 1.0572252);
    let phase = 2e-9 * PI * min(path_difference_nm, 1e6);
    let terms = HEIGHT * sqrt(2.0 * PI * VARIANCE) * cos(CENTER * phase + shift.xyzx) * exp(-phase * phase * VARIANCE);
    return RGB_FROM_XYZ * vec3f(terms.x + terms.w, terms.yz);
}

#noinline
fn thin_film_reflectance(cosine: f32, film_ior: f32, thickness_nm: f32, base_f0: vec3f) -> vec3f {
    let inner_cosine = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / square(film_ior)));
    let top = mix(square((film_ior - 1.0) / (film_ior + 1.0)), 1.0, grazing_weight(cosine));
    let base_amplitude = sqrt(clamp(base_f0, vec3f(0.0), vec3f(0.9999)));
    let base_ior = (1.0 + base_amplitude) / (1.0 - base_amplitude);
    let bottom_amplitude = (base_ior - film_ior) / (base_ior + film_ior);
    let bottom = mix(bottom_amplitude * bottom_amplitude, vec3f(1.0), grazing_weight(inner_cosine));

    let round_trip = clamp(top * bottom, vec3f(1e-5), vec3f(0.9999));
    let from_below = square(1.0 - top) * bottom / (1.0 - round_trip);
    let shift = select(vec3f(PI), vec3f(0.0), base_ior < vec3f(film_ior));
    let path_difference = 2.0 * film_ior * thickness_nm * inner_cosine;
    var reflectance = top + from_below;
    var strength = 2.0 * (from_below - (1.0 - top));
    for (var order = 1.0; order <= 2.0; order += 1.0) {
        strength *= sqrt(round_trip);
        reflectance += strength * interference_color(order * path_difference, order * shift);
    }
    return saturate(reflectance);
}
