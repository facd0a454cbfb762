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

// Where a pixel's random numbers come from, as stratified_pair() takes it.
struct Sequence {
    sample: u32,
    stream: u32,
}

// Which of a square's four pixels this is. The first two lie on a diagonal, and a pixel takes each
// rank in turn.
fn rank_in_quad(pixel: vec2u) -> u32 {
    let turn = (reverseBits(sample_seed()) >> 30u) ^ hash(tile_index(pixel / TILE_SIZE));
    return ((((pixel.x ^ pixel.y) << 1u) | (pixel.y & 1u)) ^ turn) & 3u;
}

fn pixel_of_rank(quad_corner: vec2u, rank: u32) -> vec2u {
    let bits = rank ^ rank_in_quad(quad_corner);
    return quad_corner + (vec2u(bits ^ (bits >> 1u), bits) & vec2u(1u));
}

fn morton_code(place: vec2u) -> u32 {
    var bits = (place | (place << vec2u(8u))) & vec2u(0x00ff00ffu);
    bits = (bits | (bits << vec2u(4u))) & vec2u(0x0f0f0f0fu);
    bits = (bits | (bits << vec2u(2u))) & vec2u(0x33333333u);
    bits = (bits | (bits << vec2u(1u))) & vec2u(0x55555555u);
    return bits.x | (bits.y << 1u);
}

// Pixels take their runs of one sequence in Morton order, so that a block of them is stratified as a
// whole, and their errors cancel in the denoiser (Ahmed and Wonka 2020).
fn pixel_sequence(pixel: vec2u) -> Sequence {
    // A moving frame has one sample a pixel, and each rank is stratified by itself.
    if frame.bouncing_share != 0.0 {
        return Sequence(morton_code(pixel / 2u) | (rank_in_quad(pixel) << 30u), hash(pixel_stream(vec2u(0u)) + sample_seed()));
    }
    var bits = firstLeadingBit(2u * frame.sample_count - 1u);
#if ADAPTIVE
    // A new run starts each time that the samples have doubled.
    bits = firstLeadingBit(max(sample_seed(), FEWEST_SAMPLES));
#endif
    let code = morton_code(pixel + frame.origin);
    let run = hash(hash(sample_seed() >> bits) + bits) + ((code >> 1u) >> (31u - bits));
    return Sequence((code << bits) | (sample_seed() & ((1u << bits) - 1u)), hash(hash(run) + current.layer + hash(frame.seed)));
}
