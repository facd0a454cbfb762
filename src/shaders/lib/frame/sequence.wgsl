// Random numbers that are stratified over a pixel's samples: the first two dimensions of Sobol's
// sequence, shuffled and scrambled anew for each use (Burley 2020).

#include "lib/frame/frame.wgsl"

// Each bit is flipped by a hash of the bits below it (Laine and Karras 2011, Vegdahl's constants).
fn scramble_upwards(bits: u32, seed: u32) -> u32 {
    var x = bits ^ (bits * 0x3d20adeau);
    x = (x + seed) * ((seed >> 16u) | 1u);
    x ^= x * 0x05526c56u;
    return x ^ (x * 0x53a22864u);
}

// Any aligned run of 2^k samples of one stream covers the square evenly.
fn stratified_pair(sample: u32, stream: u32) -> vec2f {
    let seed = hash(stream);
    let index = reverseBits(scramble_upwards(reverseBits(sample), seed));
    // The second dimension's generator is Pascal's triangle modulo 2.
    var second = index ^ ((index >> 1u) & 0x55555555u);
    second ^= (second >> 2u) & 0x33333333u;
    second ^= (second >> 4u) & 0x0f0f0f0fu;
    second ^= (second >> 8u) & 0x00ff00ffu;
    second ^= second >> 16u;
    return vec2f(fraction_of(reverseBits(scramble_upwards(index, hash(seed + 1u)))),
                 fraction_of(reverseBits(scramble_upwards(second, hash(seed + 2u)))));
}

// The first of a pixel's streams in the current layer; those that follow it are its own too.
fn pixel_stream(pixel: vec2u) -> u32 {
    let place = pixel + frame.origin;
    return hash(hash(place.x | (place.y << 16u)) + current.layer + hash(frame.seed));
}
