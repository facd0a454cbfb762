// Points for sampling lights: evenly spread over a pixel's samples, and over neighbouring pixels.

#include "lib/frame/frame.wgsl"

// The R2 sequence (Roberts 2018) in fixed point, shifted for each pixel and each `purpose`.
fn spread_point(pixel: vec2u, purpose: u32, index: u32) -> vec2f {
    let place = pixel + frame.origin;
    let shift = vec2u(place.x * 0x91e10da5u + place.y * 0xc13fa9a9u, place.x * 0x0f7b3c1du + place.y * 0x9e3779b9u) +
        vec2u(hash(2u * purpose + hash(frame.seed)), hash(2u * purpose + 1u + hash(frame.seed)));
    let point = shift + index * vec2u(0xc13fa9a9u, 0x91e10da5u);
    return vec2f(fraction_of(point.x), fraction_of(point.y));
}
