// Running sums. A window differs from the one before it by what enters and what leaves, so each axis costs
// one addition and one subtraction a sample, whatever the radius. One kernel slides down the columns and
// another along the rows. The 32-bit column sums travel between them through global memory, which makes 10
// bytes of traffic a sample where 2 would do.
#include "kernels/blur/running.cuh"

PB_KERNEL(blur_running, running::plan, running::enqueue);
