// Where finished pixels go: to the picture on the device, or to a buffer for the host.

#include "lib/frame/frame.wgsl"

@bind var picture: texture_storage_2d<rgba8unorm, write>;
@bind var<storage, read_write> output: array<u32>;

fn wants_bytes(args: OutputArgs) -> bool {
    return args.format == OUTPUT_PICTURE || args.format == PEN_FORMAT_RGBA8;
}

fn store_pixel(args: OutputArgs, pixel: vec2u, value: vec4f) {
    let index = pixel_index(pixel);
    if args.keeps_picture != 0u {
        textureStore(picture, pixel + frame.origin, unpack4x8unorm(pack4x8unorm(value)));
    }
    switch args.format {
        case OUTPUT_PICTURE: {}
        case PEN_FORMAT_RGBA8: {
            output[index] = pack4x8unorm(value);
        }
        case PEN_FORMAT_RGBA32F: {
            output[4u * index] = bitcast<u32>(value.r);
            output[4u * index + 1u] = bitcast<u32>(value.g);
            output[4u * index + 2u] = bitcast<u32>(value.b);
            output[4u * index + 3u] = bitcast<u32>(value.a);
        }
        default: {
            output[index] = bitcast<u32>(value.r);
        }
    }
}

fn encode(linear: vec3f) -> vec3f {
    let c = saturate(linear);
    if frame.transfer == PEN_TRANSFER_LINEAR {
        return c;
    }
    let srgb = frame.transfer == PEN_TRANSFER_SRGB;
    let curved = pow(max(c, vec3f(1e-12)), vec3f(select(1.0 / 2.2, 1.0 / 2.4, srgb)));
    return select(curved, select(1.055 * curved - 0.055, 12.92 * c, c <= vec3f(0.0031308)), srgb);
}

fn decode_srgb(c: vec3f) -> vec3f {
    return select(pow((c + 0.055) / 1.055, vec3f(2.4)), c / 12.92, c <= vec3f(0.04045));
}

fn decode(encoded: vec3f) -> vec3f {
    let c = max(encoded, vec3f(1e-12));
    let curved = select(pow(c, vec3f(2.2)), decode_srgb(c), frame.transfer == PEN_TRANSFER_SRGB);
    return select(curved, encoded, frame.transfer == PEN_TRANSFER_LINEAR);
}
