// Beyond the first layer, passes run only over the rectangle of tiles where lines of sight go on.

#include "frame.wgsl"

#if LAYERS
// Its first three words are an indirect dispatch.
struct LiveTiles {
    counts: vec3u,
    first: vec2u,
}

@bind var<uniform> live_tiles: LiveTiles;
#endif

fn first_live_tile() -> vec2u {
#if LAYERS
    return select(live_tiles.first, vec2u(0u), current.layer == 0u);
#else
    return vec2u(0u);
#endif
}

fn live_pixel(invocation: vec3u) -> vec2u {
    return invocation.xy + first_live_tile() * TILE_SIZE;
}

fn tile_is_live(tile: vec2u) -> bool {
#if LAYERS
    return current.layer == 0u || all(tile - live_tiles.first < live_tiles.counts.xy);
#else
    return true;
#endif
}
