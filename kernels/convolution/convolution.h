/* Where convolution keeps its sizes, parameters and buffers, for the workload and its kernels alike. */
#ifndef PB_CONVOLUTION_H
#define PB_CONVOLUTION_H

#include "kernels/contract.h"
#include "reference/convolution.h"

enum { CONVOLUTION_WIDTH, CONVOLUTION_HEIGHT };
enum {
    CONVOLUTION_RADIUS,
    CONVOLUTION_BORDER,
    CONVOLUTION_DTYPE,
    CONVOLUTION_DIMS,
    CONVOLUTION_FILTER_WIDTH,
    CONVOLUTION_FILTER_HEIGHT,
    CONVOLUTION_FLIPPED,
    CONVOLUTION_OUTSIDE
};
enum { CONVOLUTION_ZERO, CONVOLUTION_VALID, CONVOLUTION_CLAMP };
enum { CONVOLUTION_F32, CONVOLUTION_I32 };
enum { CONVOLUTION_INPUT, CONVOLUTION_FILTER, CONVOLUTION_OUTPUT, CONVOLUTION_BUFFERS };

/* The side of the filter that CONVOLUTION_FILTER_WIDTH or CONVOLUTION_FILTER_HEIGHT stands for. */
static inline int pb_filter_side(const PbProblem *problem, int side) {
    const PbValue *param = problem->param;
    if (side == CONVOLUTION_FILTER_HEIGHT && param[CONVOLUTION_DIMS].number == 1)
        return 1;
    return (int)(param[side].number > 0 ? param[side].number : 2 * param[CONVOLUTION_RADIUS].number + 1);
}

/* At height 1 a square filter meets the input with its middle row alone, which makes that the 1-D case. Under
 * a valid border it would not fit, and so has just one row. */
static inline PbConvolution pb_convolution_of(const PbProblem *problem) {
    const int border = (int)problem->param[CONVOLUTION_BORDER].number;
    const bool valid = border == CONVOLUTION_VALID;
    const int width = (int)problem->size[CONVOLUTION_WIDTH], height = (int)problem->size[CONVOLUTION_HEIGHT];
    const int columns = pb_filter_side(problem, CONVOLUTION_FILTER_WIDTH);
    const int rows = valid && height == 1 ? 1 : pb_filter_side(problem, CONVOLUTION_FILTER_HEIGHT);
    const PbConvolution shape = {width,
                                 height,
                                 valid ? width - columns + 1 : width,
                                 valid ? height - rows + 1 : height,
                                 columns,
                                 rows,
                                 valid ? 0 : columns / 2,
                                 valid ? 0 : rows / 2,
                                 border == CONVOLUTION_CLAMP};
    return shape;
}

#endif
