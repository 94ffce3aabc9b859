/* Finds out which conversion a wrong output is the right answer to: other weights, or another layout. */
#include "kernels/grayscale/grayscale.h"
#include "reference/grayscale.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Fewer pixels than this agree with some set of weights by chance. */
enum { FEWEST_PIXELS = 16 };

typedef enum Layout { RGB, BGR, PLANAR, LAYOUTS } Layout;

typedef struct Picture {
    const uint8_t *rgb, *gray;
    int64_t pixels;
} Picture;

typedef struct Guess {
    Layout layout;
    char weights[PB_MAX_WORD];
    int64_t misses; /* pixels that are one level off */
} Guess;

static uint8_t sample(const Picture *picture, Layout layout, int64_t pixel, int colour) {
    if (layout == PLANAR)
        return picture->rgb[colour * picture->pixels + pixel];
    return picture->rgb[3 * pixel + (layout == BGR ? 2 - colour : colour)];
}

/* Replaces `best` if the output would pass under this layout and these weights, and with fewer misses. */
static void consider(const Picture *picture, Layout layout, const char *text, Guess *best) {
    PbGrayWeights weights;
    PbMessage ignored;
    if (!pb_grayscale_parse_weights(text, &weights, &ignored))
        return;
    Guess guess = {.layout = layout};
    for (int64_t i = 0; i < picture->pixels; i++) {
        const int level =
            pb_reference_gray_level(sample(picture, layout, i, 0), sample(picture, layout, i, 1),
                                    sample(picture, layout, i, 2), weights.rgb);
        if (abs(level - picture->gray[i]) > 1)
            return;
        guess.misses += level != picture->gray[i];
    }
    snprintf(guess.weights, sizeof guess.weights, "%s", text);
    if (guess.misses < best->misses)
        *best = guess;
}

static double determinant(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/* Least squares, by Cramer's rule on the normal equations. Truncation loses half a level on average. */
static void fit(const Picture *picture, Layout layout, double weights[3]) {
    double m[3][3] = {{0}};
    double v[3] = {0};
    for (int64_t i = 0; i < picture->pixels; i++)
        for (int j = 0; j < 3; j++) {
            v[j] += sample(picture, layout, i, j) * (picture->gray[i] + 0.5);
            for (int k = 0; k < 3; k++)
                m[j][k] += sample(picture, layout, i, j) * sample(picture, layout, i, k);
        }
    const double whole = determinant(m[0], m[1], m[2]);
    weights[0] = determinant(v, m[1], m[2]) / whole;
    weights[1] = determinant(m[0], v, m[2]) / whole;
    weights[2] = determinant(m[0], m[1], v) / whole;
}

static void consider_fit(const Picture *picture, Layout layout, Guess *best) {
    double weights[3];
    fit(picture, layout, weights);
    /* A black or nearly black picture is a fault, not a choice of weights. */
    if (!(weights[0] + weights[1] + weights[2] > 0.5))
        return;
    for (int scale = 100; scale <= 1000; scale *= 10) {
        double rounded[3];
        for (int i = 0; i < 3; i++)
            rounded[i] = fabs(round(fmax(weights[i], 0) * scale)) / scale;
        char text[PB_MAX_WORD];
        snprintf(text, sizeof text, "%g/%g/%g", rounded[0], rounded[1], rounded[2]);
        consider(picture, layout, text, best);
    }
}

static bool describe(const Guess *guess, const char *asked, PbMessage *what) {
    static const char *const layouts[LAYOUTS] = {
        [RGB] = "",
        [BGR] = "The kernel reads each pixel as blue, green, red; the input is red, green, blue.",
        [PLANAR] =
            "The kernel reads three planes, one a colour; the input keeps each pixel's red, green and blue together.",
    };
    const char *layout = layouts[guess->layout];
    if (strcmp(guess->weights, asked) == 0)
        snprintf(what->text, sizeof what->text, "%s", layout);
    else
        snprintf(what->text, sizeof what->text,
                 "%s%sThe output matches the weights %s, not %s: if those are meant, pass --param weights=%s",
                 layout, *layout ? " " : "", guess->weights, asked, guess->weights);
    return what->text[0] != '\0';
}

bool pb_grayscale_recognise(const PbWorkload *self, const PbProblem *problem, void *const *host,
                            PbMessage *what) {
    (void)self;
    const Picture picture = {host[GRAYSCALE_RGB], host[GRAYSCALE_GRAY], pb_grayscale_pixels(problem)};
    if (picture.pixels < FEWEST_PIXELS)
        return false;
    const char *asked = problem->param[GRAYSCALE_WEIGHTS].text;
    static const char *const common[] = {"0.299/0.587/0.114",    "0.21/0.71/0.07", "0.21/0.72/0.07",
                                         "0.2126/0.7152/0.0722", "0.3/0.59/0.11",  "0.33334/0.33334/0.33334"};
    Guess best = {.misses = INT64_MAX};
    /* The simplest explanation that passes wins: the weights asked for, then common ones, then any. */
    for (Layout layout = RGB; layout < LAYOUTS; layout++)
        consider(&picture, layout, asked, &best);
    if (best.misses == INT64_MAX)
        for (Layout layout = RGB; layout < LAYOUTS; layout++)
            for (int i = 0; i < PB_COUNT(common); i++)
                consider(&picture, layout, common[i], &best);
    if (best.misses == INT64_MAX) {
        consider_fit(&picture, RGB, &best);
        consider_fit(&picture, PLANAR, &best);
    }
    return best.misses != INT64_MAX && describe(&best, asked, what);
}
