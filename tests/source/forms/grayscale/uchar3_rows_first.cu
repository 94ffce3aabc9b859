// says: rows=height, cols=width
// mistake: s/y \* cols/y * rows/
#include <opencv2/opencv.hpp>
using namespace cv;

extern "C" {
__global__ void toGray(uchar *gray, const uchar3 *const picture, int rows, int cols) {
    const int x = threadIdx.x + blockIdx.x * blockDim.x, y = threadIdx.y + blockIdx.y * blockDim.y;
    if (x >= cols || y >= rows)
        return;
    const uchar3 p = picture[y * cols + x];
    gray[y * cols + x] = 0.299f * p.x + 0.587f * p.y + 0.114f * p.z;
}
}

int main() {
    Mat picture = imread("cat.png");
    toGray<<<dim3(picture.cols / 32 + 1, picture.rows / 8 + 1), dim3(32, 8)>>>(0, 0, picture.rows, picture.cols);
}

__global__ void edges(uchar *lines, const uchar *gray, int rows, int cols) {
    const int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i > 0 && i < rows * cols)
        lines[i] = gray[i] - gray[i - 1];
}
