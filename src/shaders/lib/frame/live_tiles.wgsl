// The tiles that a pass runs over: in the first layer the current band, and beyond it the rectangle
// where lines of sight go on; less those that have enough samples.

#include "lib/frame/frame.wgsl"

@bind var<uniform> live_tiles: LiveTiles;

@bind(urgencies:unfiltered) var urgencies: texture_2d<f32>;

fn has_enough_samples(tile: vec2u) -> bool {
#if ADAPTIVE
    if current.least_urgency > 0u {
        return textureLoad(urgencies, tile, 0).x < f32(current.least_urgency);
    }
#endif
    return false;
}

fn first_live_tile() -> vec2u {
#if LAYERS
    if current.layer > 0u {
        return live_tiles.first;
    }
#endif
    return vec2u(0u, current.band_start);
}

// Also enters the invocation's sample. The pixel lies outside the region where there is nothing to draw.
fn live_pixel(invocation: vec3u) -> vec2u {
    enter_stack(invocation.z);
    let pixel = invocation.xy + first_live_tile() * TILE_SIZE;
#if ADAPTIVE
    return select(pixel, frame.size, has_enough_samples(invocation.xy / TILE_SIZE + first_live_tile()));
#else
    return pixel;
#endif
}

fn tile_is_live(tile: vec2u) -> bool {
    if has_enough_samples(tile) {
        return false;
    }
#if LAYERS
    if current.layer > 0u {
        return all(tile - live_tiles.first < live_tiles.counts.xy);
    }
#endif
    return current.band_height == 0u || tile.y - current.band_start < current.band_height;
}
