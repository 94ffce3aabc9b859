// Adds a tile in shared memory, where the corner is turned, so that global memory is both read and written
// along its rows. The stride has only moved, though: a column of a 32 x 32 tile lies in a single bank, and a
// warp takes 32 turns to read it.
#include "kernels/transpose/tile.cuh"

using Tiled = TileRung</*side=*/32, /*padding=*/0, /*warps=*/8>;

PB_KERNEL(transpose_tiled, Tiled::plan, Tiled::enqueue);
