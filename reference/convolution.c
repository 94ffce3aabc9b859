#include "reference/convolution.h"

#include "reference/numbers.h"

/* Adds `weight` times a row of the input, moved by `shift` columns, to a row of the output. */
static void add_row(PbConvolution shape, const float *row, int64_t shift, double weight, double *sums) {
    const int64_t begin = pb_min(pb_max(-shift, 0), shape.output_width);
    const int64_t end = pb_max(pb_min(shape.width - shift, shape.output_width), begin);
#pragma omp simd
    for (int64_t x = begin; x < end; x++)
        sums[x] += weight * row[x + shift];
    for (int64_t x = 0; shape.clamp && x < begin; x++)
        sums[x] += weight * row[0];
    for (int64_t x = end; shape.clamp && x < shape.output_width; x++)
        sums[x] += weight * row[shape.width - 1];
}

void pb_reference_convolution(PbConvolution shape, const float *input, const float *filter, double *output) {
#pragma omp parallel for if ((int64_t)shape.width * shape.height >= 1 << 16)
    for (int64_t y = 0; y < shape.output_height; y++) {
        double *sums = output + y * shape.output_width;
        memset(sums, 0, (size_t)shape.output_width * sizeof *sums);
        for (int i = 0; i < shape.filter_height; i++) {
            const int64_t row = y + i - shape.top, nearest = pb_min(pb_max(row, 0), shape.height - 1);
            for (int j = 0; j < shape.filter_width && (row == nearest || shape.clamp); j++)
                add_row(shape, input + nearest * shape.width, j - shape.left,
                        filter[i * shape.filter_width + j], sums);
        }
    }
}

void pb_reference_add_outside(PbConvolution shape, const float *filter, double value, double *output) {
    for (int64_t y = 0; y < shape.output_height; y++)
        for (int64_t x = 0; x < shape.output_width; x++)
            for (int i = 0; i < shape.filter_height; i++)
                for (int j = 0; j < shape.filter_width; j++) {
                    const int64_t row = y + i - shape.top, column = x + j - shape.left;
                    if (row < 0 || row >= shape.height || column < 0 || column >= shape.width)
                        output[y * shape.output_width + x] += value * filter[i * shape.filter_width + j];
                }
}
