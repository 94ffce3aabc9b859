/* The order of grayscale's sizes, parameters and buffers, and its weights as numbers. */
#ifndef PB_GRAYSCALE_H
#define PB_GRAYSCALE_H

#include "kernels/workload.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { GRAYSCALE_WIDTH, GRAYSCALE_HEIGHT };
enum { GRAYSCALE_WEIGHTS };
enum { GRAYSCALE_RGB, GRAYSCALE_GRAY, GRAYSCALE_BUFFERS };

typedef struct PbGrayWeights {
    float rgb[3];
} PbGrayWeights;

static inline int64_t pb_grayscale_pixels(const PbProblem *problem) {
    return problem->size[GRAYSCALE_WIDTH] * problem->size[GRAYSCALE_HEIGHT];
}

/* Reads "R/G/B". Refuses weights under which some colour would not fit a byte. */
bool pb_grayscale_parse_weights(const char *text, PbGrayWeights *weights, PbMessage *why);

/* The weights of a problem that has been validated. */
PbGrayWeights pb_grayscale_weights(const PbProblem *problem);

bool pb_grayscale_recognise(const PbWorkload *self, const PbProblem *problem, void *const *host,
                            PbMessage *what);

#ifdef __cplusplus
}
#endif
#endif
