// Separability. A patch's sum is the sum of its columns' sums, and each of those serves 2r+1 patches of the
// same row. The block sums the columns of its tile first and then sums those along the rows: about 2(2r+1)
// additions a sample in place of (2r+1)^2. Only the final sum is divided, so nothing is rounded twice.
#include "kernels/blur/tile.cuh"

namespace {

__global__ void blur_separable(BlurImage image) {
    const SharedTile tile = shared_tile(image.radius);
    unsigned *column_sums = pb_dynamic_shared<unsigned>() + tile.y * tile.pitch; // of this thread's row
    auto *pixels = reinterpret_cast<uint8_t *>(pb_dynamic_shared<unsigned>() + tile.rows * tile.pitch);
    for (int channel = 0; channel < image.channels; channel++) {
        load_tile(image, channel, tile, pixels);
        __syncthreads();
        for (int x = tile.x; x < tile.pitch; x += tile.columns) {
            unsigned sum = 0;
            for (int dy = 0; dy <= 2 * image.radius; dy++)
                sum += pixels[(tile.y + dy) * tile.pitch + x];
            column_sums[x] = sum;
        }
        __syncthreads();
        unsigned sum = 0;
        for (int dx = 0; dx <= 2 * image.radius; dx++)
            sum += column_sums[tile.x + dx];
        store_mean(image, channel, sum);
    }
}

bool plan(const PbProblem *problem, PbDim3 block, const PbTarget *target, PbGeometry *geometry,
          PbMessage *why) {
    geometry->function = pb_function(blur_separable);
    return plan_tile(problem, block, target, sizeof(unsigned), geometry, why);
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return pb_launch(launch, why, blur_separable, blur_image(launch));
}

} // namespace

PB_KERNEL(blur_separable, plan, enqueue);
