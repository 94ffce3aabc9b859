// Adds one unused element to each row of the tile. Each row then starts one bank further on, so a column
// lies in 32 different banks and a warp reads it in one turn.
#include "kernels/transpose/tile.cuh"

using Padded = TileRung</*side=*/32, /*padding=*/1, /*warps=*/8>;

PB_KERNEL(transpose_padded, Padded::plan, Padded::enqueue);
