// The chapter's kernel: one thread a pixel, which reads its whole patch from global memory and counts the
// pixels that are inside the image. That is (2r+1)^2 loads a sample, so the time grows with the patch's area.
#include "kernels/blur/image.cuh"

namespace {

__device__ __forceinline__ void blur_sample(const BlurImage &image, int col, int row, int channel,
                                            int channels) {
    unsigned sum = 0;
    unsigned pixels = 0;
    for (int y = row - image.radius; y <= row + image.radius; y++)
        for (int x = col - image.radius; x <= col + image.radius; x++)
            if (y >= 0 && y < image.height && x >= 0 && x < image.width) {
                sum += image.input[(int64_t{y} * image.width + x) * channels + channel];
                pixels++;
            }
    const unsigned mean = sum / pixels; // NOLINT(clang-analyzer-core.DivideZero): it counts its own centre
    image.output[(int64_t{row} * image.width + col) * channels + channel] = static_cast<uint8_t>(mean);
}

__global__ void blur_naive(BlurImage image) {
    const int col = static_cast<int>(pb_thread_col());
    const int row = static_cast<int>(pb_thread_row());
    if (col >= image.width || row >= image.height)
        return;
    if (image.channels == 1) // apart, so that the chapter's own case pays nothing for the others
        blur_sample(image, col, row, 0, 1);
    else
        for (int channel = 0; channel < image.channels; channel++)
            blur_sample(image, col, row, channel, image.channels);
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
