// The tensors of the denoiser's network.

#include "render/layout/unet.h"

@bind var<uniform> unet_tile: UnetTile;
@bind var<storage, read_write> unet_tensors: array<vec4f>;

// Where a plane starts, in a tensor that has been halved `level` times. `tensor` is where that
// would start if the tile were one cell.
fn unet_plane(tensor: u32, index: u32, level: u32) -> u32 {
    let cells = unet_tile.size / UNET_CELL;
    let side = UNET_CELL >> level;
    return cells.x * cells.y * (tensor + index * side * side);
}
