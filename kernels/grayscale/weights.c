#include "kernels/grayscale/grayscale.h"

#include <stdlib.h>

/* Admits weights that were each rounded up, such as 0.334 three times; white still stays under 256. */
static const double largest_sum = 1.0025;

bool pb_grayscale_parse_weights(const char *text, PbGrayWeights *weights, PbMessage *why) {
    const char *next = text;
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        const double weight = strtod(next, &end);
        if (end == next || *end != (i < 2 ? '/' : '\0'))
            return pb_refuse(
                why,
                "weights must be three numbers, for red, green and blue, such as 0.299/0.587/0.114, not \"%s\"",
                text);
        if (!(weight >= 0 && weight <= 1))
            return pb_refuse(why, "each of the weights must be from 0 to 1, and \"%s\" has %g", text, weight);
        weights->rgb[i] = (float)weight;
        sum += weight;
        next = end + 1;
    }
    if (sum > largest_sum)
        return pb_refuse(why, "the weights \"%s\" add up to %g: above 1, white does not fit a byte", text,
                         sum);
    return true;
}

PbGrayWeights pb_grayscale_weights(const PbProblem *problem) {
    PbGrayWeights weights = {{0}};
    PbMessage ignored;
    pb_grayscale_parse_weights(problem->param[GRAYSCALE_WEIGHTS].text, &weights, &ignored);
    return weights;
}
