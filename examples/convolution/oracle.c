/* The sums are made in double, so that the tolerance has to cover the kernel's rounding alone. */
void oracle(const float *image, const float *filter, float *result, long height, long width, int radius,
            int side) {
    for (long row = 0; row < height; row++)
        for (long column = 0; column < width; column++) {
            double sum = 0;
            for (long y = row - radius; y <= row + radius; y++)
                for (long x = column - radius; x <= column + radius; x++)
                    if (y >= 0 && y < height && x >= 0 && x < width)
                        sum += (double)filter[(y - row + radius) * side + x - column + radius] *
                               image[y * width + x];
            result[row * width + column] = (float)sum;
        }
}
