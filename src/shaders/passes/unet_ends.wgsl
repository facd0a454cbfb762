// Takes a tile from the planes DENOISER_* into the denoiser's network, and its light back.

#arguments UnetEndArgs
#include "lib/frame/step.wgsl"
#include "lib/film/unet.wgsl"
#include "render/layout/frame.h"

@bind var<storage, read_write> denoised: array<vec4f>;
// Tiles overlap, so each needs the light as it was before its neighbours were cleaned.
@bind var<storage, read_write> unet_noisy: array<vec4f>;

// The network was trained on this fit to the perceptually uniform curve of Aydin et al. (2008),
// "Extending Quality Metrics to Full Luminance Range Images": a line, a power and a logarithm.
const SLOPE = 1412.83765;
const POWER = vec3f(1.64593172, 0.431384981, -2.94139609e-3); // factor, exponent, offset
const LOGARITHM = vec3f(0.192653254, 6.26026094e-3, 0.998620152); // factor, shift, offset
const LIGHT_JOINTS = vec2f(1.5794576e-6, 3.22087631e-2);
const CURVE_JOINTS = vec2f(2.23151711e-3, 0.370974749);
const CURVE_TOP = LOGARITHM.x * log(65504.0 + LOGARITHM.y) + LOGARITHM.z;

fn uniform_from_light(light: vec3f) -> vec3f {
    let curved = select(LOGARITHM.x * log(light + LOGARITHM.y) + LOGARITHM.z,
                        POWER.x * pow(light, POWER.yyy) + POWER.z, light <= LIGHT_JOINTS.yyy);
    return select(curved, SLOPE * light, light <= LIGHT_JOINTS.xxx) / CURVE_TOP;
}

fn light_from_uniform(value: vec3f) -> vec3f {
    let x = value * CURVE_TOP;
    let curved = select(exp((x - LOGARITHM.z) / LOGARITHM.x) - LOGARITHM.y,
                        pow((x - POWER.z) / POWER.x, 1.0 / POWER.yyy), x <= CURVE_JOINTS.yyy);
    return select(curved, x / SLOPE, x <= CURVE_JOINTS.xxx);
}

// A NaN would spread over the network's whole reach, and a GPU need not compare one rightly.
fn sanitised(value: vec3f, least: f32, most: f32) -> vec3f {
    let is_nan = (bitcast<vec3u>(value) & vec3u(0x7fffffffu)) > vec3u(0x7f800000u);
    return clamp(select(value, vec3f(0.0), is_nan), vec3f(least), vec3f(most));
}

fn picture_index(plane: u32, pixel: vec2u) -> u32 {
    return (plane * unet_tile.picture_height + pixel.y) * unet_tile.picture_width + pixel.x;
}

fn tensor_index(plane: u32, pixel: vec2u) -> u32 {
    return unet_plane(current.args.tensor, plane, 0u) + pixel.y * unet_tile.size.x + pixel.x;
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn keep(@builtin(global_invocation_id) id: vec3u) {
    if id.x < unet_tile.picture_width && id.y < unet_tile.picture_height {
        unet_noisy[picture_index(0u, id.xy)] = denoised[picture_index(DENOISER_LIGHT, id.xy)];
    }
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn enter(@builtin(global_invocation_id) id: vec3u) {
    let pixel = unet_tile.origin + id.xy;
    var light = vec3f(0.0);
    var albedo = vec3f(0.0);
    var normal = vec3f(0.0);
    if all(pixel < unet_tile.end) {
        light = uniform_from_light(sanitised(unet_noisy[picture_index(0u, pixel)].rgb * unet_tile.scale, 0.0, 1e38));
        albedo = sanitised(denoised[picture_index(DENOISER_ALBEDO, pixel)].rgb, 0.0, 1.0);
        normal = sanitised(denoised[picture_index(DENOISER_NORMAL, pixel)].xyz, -1.0, 1.0) * 0.5 + 0.5;
    }
    unet_tensors[tensor_index(0u, id.xy)] = vec4f(light, albedo.r);
    unet_tensors[tensor_index(1u, id.xy)] = vec4f(albedo.gb, normal.xy);
    unet_tensors[tensor_index(2u, id.xy)] = vec4f(normal.z, 0.0, 0.0, 0.0);
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn leave(@builtin(global_invocation_id) id: vec3u) {
    let pixel = unet_tile.origin + id.xy;
    if all(pixel >= unet_tile.kept_start) && all(pixel < unet_tile.kept_end) {
        let light = light_from_uniform(unet_tensors[tensor_index(0u, id.xy)].rgb) / unet_tile.scale;
        let index = picture_index(DENOISER_LIGHT, pixel);
        denoised[index] = vec4f(light, denoised[index].w);
    }
}
