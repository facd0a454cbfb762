// The tiles that a pass runs over: in the first layer the current band, and beyond it the rectangle
// where lines of sight go on.

#include "lib/frame/frame.wgsl"

@bind var<uniform> live_tiles: LiveTiles;

fn first_live_tile() -> vec2u {
#if LAYERS
    if current.layer > 0u {
        return live_tiles.first;
    }
#endif
    return vec2u(0u, current.band_start);
}

fn live_pixel(invocation: vec3u) -> vec2u {
    return invocation.xy + first_live_tile() * TILE_SIZE;
}

fn tile_is_live(tile: vec2u) -> bool {
#if LAYERS
    if current.layer > 0u {
        return all(tile - live_tiles.first < live_tiles.counts.xy);
    }
#endif
    return current.band_height == 0u || tile.y - current.band_start < current.band_height;
}
