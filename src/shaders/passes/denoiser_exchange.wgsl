// Lays out the sampled light and its guides for the host's denoiser, and takes the result back.

#arguments ExchangeArgs
#include "lib/film/mean.wgsl"

@bind var<storage, read_write> denoised: array<vec4f>;

fn exchange_index(plane: u32, index: u32) -> u32 {
    return plane * frame.size.x * frame.size.y + index;
}

fn hand_over(index: u32) {
    let albedo = film_mean(PLANE_ALBEDO, index).rgb;
    let normal = film_mean(PLANE_NORMAL, index).xyz / max(luminance(albedo), 1e-20);
    let noisy = film_mean(PLANE_NOISY, index);
    denoised[exchange_index(DENOISER_LIGHT, index)] = vec4f(noisy.rgb, (noisy.w - square(luminance(noisy.rgb))) / samples_at(index));
    denoised[exchange_index(DENOISER_ALBEDO, index)] = vec4f(saturate(albedo), samples_at(index));
    var sky = 0.0;
#if NOISELESS
    sky = film_mean(PLANE_NOISELESS, index).w;
#endif
    denoised[exchange_index(DENOISER_NORMAL, index)] = vec4f(normal, sky);
}

fn take_back(index: u32) {
    let has_surface = film_mean(PLANE_NORMAL, index).w > 0.0;
    denoised[exchange_index(DENOISED_LIGHT, index)] =
        select(film_mean(PLANE_NOISY, index), denoised[exchange_index(DENOISER_LIGHT, index)], has_surface);
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !in_region(id.xy) {
        return;
    }
    if current.args.takes_back != 0u {
        take_back(pixel_index(id.xy));
    } else {
        hand_over(pixel_index(id.xy));
    }
}
