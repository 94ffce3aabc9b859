// The chapter's kernel: one thread a pixel, which reads its whole patch from global memory and counts the
// pixels that are inside the image. That is (2r+1)^2 loads a sample, so the time grows with the patch's area.
#include "kernels/blur/image.cuh"

namespace {

__global__ void blur_naive(BlurImage image) {
    const int col = static_cast<int>(pb_thread_col());
    const int row = static_cast<int>(pb_thread_row());
    if (col >= image.width || row >= image.height)
        return;
    for (int channel = 0; channel < image.channels; channel++) {
        unsigned sum = 0;
        unsigned pixels = 0;
        for (int y = row - image.radius; y <= row + image.radius; y++) {
            if (y < 0 || y >= image.height)
                continue;
            // Only the row's start needs 64 bits, which cost several instructions more than 32.
            const uint8_t *line = image.input + sample_index(image, 0, y, channel);
            for (int x = col - image.radius; x <= col + image.radius; x++)
                if (x >= 0 && x < image.width) {
                    sum += line[static_cast<unsigned>(x * image.channels)];
                    pixels++;
                }
        }
        // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the patch holds its own centre
        image.output[sample_index(image, col, row, channel)] = static_cast<uint8_t>(sum / pixels);
    }
}

bool plan(const PbProblem *problem, PbDim3 block, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    pb_cover_2d(problem, PB_BLUR_WIDTH, PB_BLUR_HEIGHT, block, geometry);
    geometry->function = pb_function(blur_naive);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return pb_launch(launch, why, blur_naive, blur_image(launch));
}

} // namespace

PB_KERNEL(blur_naive, plan, enqueue);
