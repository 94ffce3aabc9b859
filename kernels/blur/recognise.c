/* Names the blur that a wrong kernel did compute, when it is one of the usual alternatives. */
#include "kernels/blur/blur.h"
#include "kernels/workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum Edge { SKIP, ZERO, CLAMP, MIRROR, MIRROR_ABOUT_EDGE, WRAP, COPIED, UNTOUCHED, EDGE_COUNT } Edge;

static const char *const edge_habits[EDGE_COUNT] = {
    [ZERO] = "counts pixels outside the image as 0, and so divides by the whole patch at the edges too",
    [CLAMP] = "repeats the edge pixel outside the image (clamp)",
    [MIRROR] = "mirrors the image at its edges (cba|abc)",
    [MIRROR_ABOUT_EDGE] = "mirrors the image about its edge pixels (cb|abc)",
    [WRAP] = "wraps around to the opposite edge of the image",
    [COPIED] = "copies the input wherever the patch does not fit inside the image",
    [UNTOUCHED] = "leaves or fills the frame where the patch does not fit inside the image",
};

typedef struct Guess {
    PbBlurShape shape;
    Edge edge;
    bool rounds;
} Guess;

typedef struct Images {
    const uint8_t *input, *output;
} Images;

static int64_t modulo(int64_t a, int64_t b) {
    return (a % b + b) % b;
}

/* The coordinate that stands in for `i`, or -1 if none does. */
static int64_t source(Edge edge, int64_t i, int64_t size) {
    if (i >= 0 && i < size)
        return i;
    switch (edge) {
    case CLAMP:
        return i < 0 ? 0 : size - 1;
    case WRAP:
        return modulo(i, size);
    case MIRROR:
        i = modulo(i, 2 * size);
        return i < size ? i : 2 * size - 1 - i;
    case MIRROR_ABOUT_EDGE:
        i = size == 1 ? 0 : modulo(i, 2 * size - 2);
        return i < size ? i : 2 * size - 2 - i;
    default:
        return -1;
    }
}

/* Fills `columns` with the sums of the patch rows around row y, and returns how many rows that was. */
static int64_t sum_columns(Guess guess, const uint8_t *input, int64_t y, int64_t *columns) {
    const int64_t samples = guess.shape.width * guess.shape.channels;
    int64_t rows = 0;
    memset(columns, 0, (size_t)samples * sizeof *columns);
    for (int64_t dy = -guess.shape.radius; dy <= guess.shape.radius; dy++) {
        const int64_t row = source(guess.edge, y + dy, guess.shape.height);
        rows += row >= 0 || guess.edge == ZERO;
        for (int64_t i = 0; row >= 0 && i < samples; i++)
            columns[i] += input[row * samples + i];
    }
    return rows;
}

static int64_t mean(Guess guess, const int64_t *columns, int64_t rows, int64_t sample) {
    const int64_t channels = guess.shape.channels;
    int64_t sum = 0;
    int64_t pixels = 0;
    for (int64_t dx = -guess.shape.radius; dx <= guess.shape.radius; dx++) {
        const int64_t x = source(guess.edge, sample / channels + dx, guess.shape.width);
        pixels += x >= 0 || guess.edge == ZERO ? rows : 0;
        sum += x >= 0 ? columns[x * channels + sample % channels] : 0;
    }
    return pixels == 0 ? 0 : (sum + (guess.rounds ? pixels / 2 : 0)) / pixels;
}

static bool in_frame(PbBlurShape shape, int64_t x, int64_t y) {
    const int64_t r = shape.radius;
    return x < r || y < r || x >= shape.width - r || y >= shape.height - r;
}

static bool row_matches(Guess guess, Images images, int64_t y, int64_t *columns) {
    const int64_t samples = guess.shape.width * guess.shape.channels;
    const int64_t rows = sum_columns(guess, images.input, y, columns);
    for (int64_t i = 0; i < samples; i++) {
        const bool frame = in_frame(guess.shape, i / guess.shape.channels, y);
        const int64_t expected = frame && guess.edge == COPIED      ? images.input[y * samples + i]
                                 : frame && guess.edge == UNTOUCHED ? images.output[0]
                                                                    : mean(guess, columns, rows, i);
        if (images.output[y * samples + i] != expected)
            return false;
    }
    return true;
}

static bool matches(Guess guess, Images images) {
    const PbBlurShape shape = guess.shape;
    /* With no interior, these two would describe any copy or constant, whatever the kernel meant. */
    if ((guess.edge == COPIED || guess.edge == UNTOUCHED) && in_frame(shape, shape.radius, shape.radius))
        return false;
    int64_t *columns = malloc((size_t)(shape.width * shape.channels) * sizeof *columns);
    bool same = columns != NULL;
    for (int64_t y = 0; same && y < shape.height; y++)
        same = row_matches(guess, images, y, columns);
    free(columns);
    return same;
}

static bool other_rule(PbBlurShape shape, Images images, PbMessage *what) {
    static const char rounding[] = "rounds the mean to the nearest level, where blur truncates it";
    for (Edge edge = SKIP; edge < EDGE_COUNT; edge++)
        for (int rounds = edge == SKIP; rounds <= 1; rounds++) {
            if (!matches((Guess){shape, edge, rounds}, images))
                continue;
            if (edge == SKIP)
                snprintf(what->text, sizeof what->text, "It %s.", rounding);
            else
                snprintf(what->text, sizeof what->text,
                         "It %s, where blur averages only the pixels inside the image%s%s.",
                         edge_habits[edge], rounds ? "; and it " : "", rounds ? rounding : "");
            return true;
        }
    return false;
}

static bool matches_under_any_rule(PbBlurShape shape, Images images) {
    PbMessage unused;
    return matches((Guess){shape, SKIP, false}, images) || other_rule(shape, images, &unused);
}

/* A kernel with a constant radius, or one that takes the radius for the side of the patch. */
static bool other_radius(PbBlurShape shape, Images images, PbMessage *what) {
    enum { SMALL_RADII = 17 };
    const int64_t asked = shape.radius;
    const int64_t related[] = {asked / 2, asked - 1, asked + 1, 2 * asked};
    for (int i = 0; i < SMALL_RADII + PB_COUNT(related); i++) {
        shape.radius = i < SMALL_RADII ? i : related[i - SMALL_RADII];
        if (shape.radius == asked || shape.radius < 0 || shape.radius > PB_BLUR_MAX_RADIUS ||
            !matches_under_any_rule(shape, images))
            continue;
        if (shape.radius == 0)
            snprintf(what->text, sizeof what->text, "It copies the input without blurring it.");
        else
            snprintf(what->text, sizeof what->text,
                     "It blurs with radius %d, not %d: if that is meant, pass --param radius=%d.",
                     (int)shape.radius, (int)asked, (int)shape.radius);
        return true;
    }
    return false;
}

/* A kernel for fewer channels blurs the start of the buffers as a smaller image. One for more channels runs
 * off their ends, and faults. */
static bool other_channels(PbBlurShape shape, Images images, PbMessage *what) {
    const int64_t asked = shape.channels;
    for (shape.channels = 1; shape.channels < asked; shape.channels += 2) {
        if (!matches_under_any_rule(shape, images))
            continue;
        snprintf(what->text, sizeof what->text,
                 "It takes a pixel for %d byte%s, not %d: if that is meant, pass --param channels=%d.",
                 (int)shape.channels, shape.channels == 1 ? "" : "s", (int)asked, (int)shape.channels);
        return true;
    }
    return false;
}

bool pb_blur_recognise(PbBlurShape shape, const uint8_t *input, const uint8_t *output, PbMessage *what) {
    const Images images = {input, output};
    if (matches((Guess){shape, SKIP, false}, images))
        return false;
    return other_rule(shape, images, what) || other_radius(shape, images, what) ||
           other_channels(shape, images, what);
}
