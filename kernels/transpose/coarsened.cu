// Adds a larger tile. A thread has eight loads in flight in place of four, and memory is visited in runs of
// 256 bytes in place of 128, so it opens fewer of its pages for the same data.
#include "kernels/transpose/tile.cuh"

using Coarsened = TileRung</*side=*/64, /*padding=*/1, /*warps=*/16>;

PB_KERNEL(transpose_coarsened, Coarsened::plan, Coarsened::enqueue);
