// Turns the bounds that keep_live() gathered into the next layer's LiveTiles, and clears them.

#include "lib/frame/status.wgsl"

@bind var<storage, read_write> live_tiles: LiveTiles;

@compute @workgroup_size(1)
fn main() {
    let first = ~vec2u(atomicExchange(&status.live[0], 0u), atomicExchange(&status.live[1], 0u));
    let end = vec2u(atomicExchange(&status.live[2], 0u), atomicExchange(&status.live[3], 0u));
    live_tiles.counts = vec3u(end - min(first, end), max(current.stack_height, 1u));
    live_tiles.first = min(first, end);
}
