/* A filter slid over an image. As in the book and in neural networks, the filter is not flipped. */
#ifndef PB_REFERENCE_CONVOLUTION_H
#define PB_REFERENCE_CONVOLUTION_H

#include <stdbool.h>
#include <stdint.h>

typedef struct PbConvolution {
    int width, height; /* of the input */
    int output_width, output_height;
    int filter_width, filter_height;
    int left, top; /* the columns and rows of the filter that lie before the output's own cell */
    bool clamp;    /* a cell outside the input is the nearest one inside, and not 0 */
} PbConvolution;

/* output[y][x] = the sum of filter[i][j] * input[y + i - top][x + j - left], in FP64. */
void pb_reference_convolution(PbConvolution shape, const float *input, const float *filter, double *output);
/* Adds what the cells outside the input contribute, if each counts as `value` and not as 0. */
void pb_reference_add_outside(PbConvolution shape, const float *filter, double value, double *output);

#endif
