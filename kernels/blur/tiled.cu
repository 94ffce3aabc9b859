// A shared tile. Neighbouring patches overlap almost entirely, so a block fetches its pixels and their halo
// once, with the bounds checks and the 64-bit addresses, and the inner loop is a bare load and add. It is
// still (2r+1)^2 of those a sample.
#include "kernels/blur/tile.cuh"

namespace {

__global__ void blur_tiled(BlurImage image) {
    const SharedTile tile = shared_tile(image.radius);
    uint8_t *pixels = pb_dynamic_shared<uint8_t>();
    for (int channel = 0; channel < image.channels; channel++) {
        load_tile(image, channel, tile, pixels);
        __syncthreads();
        unsigned sum = 0;
        for (int dy = 0; dy <= 2 * image.radius; dy++)
            for (int dx = 0; dx <= 2 * image.radius; dx++)
                sum += pixels[(tile.y + dy) * tile.pitch + tile.x + dx];
        store_mean(image, channel, sum);
        __syncthreads(); // the next channel overwrites the tile
    }
}

bool plan(const PbProblem *problem, PbDim3 block, const PbTarget *target, PbGeometry *geometry,
          PbMessage *why) {
    geometry->function = pb_function(blur_tiled);
    return plan_tile(problem, block, target, 0, geometry, why);
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return pb_launch(launch, why, blur_tiled, blur_image(launch));
}

} // namespace

PB_KERNEL(blur_tiled, plan, enqueue);
