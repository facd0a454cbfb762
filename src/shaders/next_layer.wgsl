// Turns the bounds that keep_live() gathered into the next layer's LiveTiles, and clears them.

#include "status.wgsl"

@bind var<storage, read_write> live_tiles: array<vec4u, 2>;

@compute @workgroup_size(1)
fn main() {
    let first = ~vec2u(atomicExchange(&status.live[0], 0u), atomicExchange(&status.live[1], 0u));
    let end = vec2u(atomicExchange(&status.live[2], 0u), atomicExchange(&status.live[3], 0u));
    live_tiles[0] = vec4u(end - min(first, end), 1u, 0u);
    live_tiles[1] = vec4u(min(first, end), 0u, 0u);
}
