// Lays out the sampled light and its guides for Open Image Denoise, and takes the result back.

#arguments ExchangeArgs
#include "lib/film/mean.wgsl"

@bind var<storage, read_write> denoised: array<vec4f>;

fn apron_index(plane: u32, place: vec2u) -> u32 {
    return denoised_index(plane, place.y * (frame.size.x + 2u * DENOISER_APRON) + place.x);
}

// The apron mirrors the picture.
fn hand_over(place: vec2u) {
    let last = vec2i(frame.size) - 1;
    let mirrored = last - abs(last - abs(vec2i(place) - i32(DENOISER_APRON)));
    let index = pixel_index(vec2u(max(mirrored, vec2i(0))));
    let albedo = film_mean(PLANE_ALBEDO, index).rgb;
    let normal = film_mean(PLANE_NORMAL, index).xyz / max(luminance(albedo), 1e-20);
    denoised[apron_index(DENOISER_LIGHT, place)] = film_mean(PLANE_NOISY, index);
    denoised[apron_index(DENOISER_ALBEDO, place)] = vec4f(saturate(albedo), 0.0);
    denoised[apron_index(DENOISER_NORMAL, place)] = vec4f(normal, 0.0);
}

fn take_back(pixel: vec2u) {
    let index = pixel_index(pixel);
    let has_surface = film_mean(PLANE_NORMAL, index).w > 0.0;
    denoised[denoised_index(DENOISED_LIGHT, index)] =
        select(film_mean(PLANE_NOISY, index), denoised[apron_index(DENOISER_LIGHT, pixel + DENOISER_APRON)], has_surface);
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if current.args.takes_back != 0u {
        if in_region(id.xy) {
            take_back(id.xy);
        }
    } else if all(id.xy < frame.size + 2u * DENOISER_APRON) {
        hand_over(id.xy);
    }
}
