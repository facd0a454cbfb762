// Reads materials' textures from the atlas, where each mip level is a rectangle with a border that
// repeats its opposite edges. Wrapping, and the choice of levels and taps, are done here.

#include "render/layout/materials.h"

@bind var atlas: texture_2d_array<f32>;
@bind(atlas:srgb) var atlas_srgb: texture_2d_array<f32>;
@bind var atlas_sampler: sampler;
// A texel for each level: x | y << 16, width | height << 16, layer, sRGB | last level << 1.
@bind var atlas_levels: texture_2d<u32>;

const MOST_TEXTURE_TAPS = 8.0;

fn atlas_level(texture: u32, level: u32) -> vec4u {
    let index = texture * ATLAS_LEVELS + level;
    return textureLoad(atlas_levels, vec2u(index % ATLAS_TABLE_WIDTH, index / ATLAS_TABLE_WIDTH), 0);
}

fn atlas_pair(word: u32) -> vec2f {
    return vec2f(vec2u(word & 0xffffu, word >> 16u));
}

// Where `uv` falls in a level of this size, in texels. Only a repeating axis reaches the border.
fn wrapped_texel(uv: vec2f, size: vec2f, wrap: vec2u, snap: bool) -> vec2f {
    let repeats = wrap == vec2u(PEN_WRAP_REPEAT);
    let mirrored = 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0);
    let texel = size * select(select(uv, mirrored, wrap == vec2u(PEN_WRAP_MIRROR)), fract(uv), repeats);
    let margin = select(vec2f(0.5), vec2f(0.0), repeats);
    return clamp(select(texel, floor(texel) + 0.5, snap), margin, size - margin);
}

// `texture` is its index in the scene, and `sampling` is wrap_u | wrap_v << 2 | PEN_FILTER_* << 4.
// The result is linear. Derivatives of zero read the largest level.
#noinline
fn texture_sample(texture: u32, sampling: u32, uv: vec2f, uv_dx: vec2f, uv_dy: vec2f) -> vec4f {
    let wrap = vec2u(sampling, sampling >> 2u) & vec2u(3u);
    let filtering = sampling >> 4u;
    let base = atlas_level(texture, 0u);
    let dx = uv_dx * atlas_pair(base.y);
    let dy = uv_dy * atlas_pair(base.y);
    let footprint = sqrt(max(dot(dx, dx), dot(dy, dy)));

    // The pixel's footprint, in texels, is covered by a row of round taps as wide as it is.
    let longest = select(clamp(footprint, 1.0, 1e6), 1.0, (filtering & PEN_FILTER_NO_MIPMAPS) != 0u);
    let narrowest = clamp(abs(dx.x * dy.y - dx.y * dy.x) / longest, longest / MOST_TEXTURE_TAPS, longest);
    let width = select(max(narrowest, 1.0), longest, (filtering & PEN_FILTER_ISOTROPIC) != 0u);
    let taps = clamp(ceil(longest / width - 0.2), 1.0, MOST_TEXTURE_TAPS);
    let along = select(uv_dy, uv_dx, dot(dx, dx) > dot(dy, dy));
    let stride = select(vec2f(0.0), along * ((1.0 - width / longest) / (taps - 1.0)), taps > 1.0);
    let snap = (filtering & select(PEN_FILTER_NEAREST, PEN_FILTER_MINIFY_NEAREST, footprint > 1.0)) != 0u;

    let exact = clamp(log2(width), 0.0, f32(base.w >> 1u));
    let detail = select(exact, round(exact), (filtering & PEN_FILTER_NEAREST_MIPMAP) != 0u);
    let blend = fract(detail);
    let level_bits = u32(blend > 0.0);
    let atlas_size = vec2f(textureDimensions(atlas));
    var sum = vec4f(0.0);
    for (var i = 0u; i < u32(taps) << level_bits; i++) {
        let coarser = i & level_bits;
        let level = atlas_level(texture, u32(detail) + coarser);
        let tap = uv + stride * (f32(i >> level_bits) - 0.5 * (taps - 1.0));
        let at = (atlas_pair(level.x) + wrapped_texel(tap, atlas_pair(level.y), wrap, snap)) / atlas_size;
        var value: vec4f;
        if (base.w & 1u) != 0u {
            value = textureSampleLevel(atlas_srgb, atlas_sampler, at, level.z, 0.0);
        } else {
            value = textureSampleLevel(atlas, atlas_sampler, at, level.z, 0.0);
        }
        sum += value * select(1.0 - blend, blend, coarser == 1u);
    }
    return sum / taps;
}
