/* Describes how people write a blur. BLUR_SIZE is the radius in the book, but the patch's whole side on the
 * practice sites. */
#include "kernels/forms.h"

static const PbSignature signatures[] = {
    {.numbers = {{"width", PB_WIDTH_WORDS}, {"height", PB_HEIGHT_WORDS}}},
    {.numbers = {{"width", PB_WIDTH_WORDS}, {"height", PB_HEIGHT_WORDS}, {"radius", "radius r"}}},
    {.numbers = {{"width", PB_WIDTH_WORDS},
                 {"height", PB_HEIGHT_WORDS},
                 {"2 * radius + 1", "size side window"}}},
    {.numbers = {{"2 * radius + 1", "size side window"},
                 {"height", PB_HEIGHT_WORDS},
                 {"width", PB_WIDTH_WORDS}},
     .function = "solution"},
    {.numbers = {{"width", PB_WIDTH_WORDS}, {"height", PB_HEIGHT_WORDS}, {"channels", "channels channel"}}},
    {.numbers = {{"width", PB_WIDTH_WORDS},
                 {"height", PB_HEIGHT_WORDS},
                 {"channels", "channels channel"},
                 {"radius", "radius r"}}},
    {.numbers = {{"width", PB_WIDTH_WORDS},
                 {"height", PB_HEIGHT_WORDS},
                 {"channels", "channels channel"},
                 {"2 * radius + 1", "size side window"}}},
    {.numbers = {{"width", "n size"}}, .is_square = true},
    {.function = NULL},
};

static const PbFixedParam fixed_params[] = {
    {"radius", "radius r blur filter kernel mask window patch", true, {1, 2, 3}},
    {"channels", "channels channel", false, {1, 3, 4}},
    {0},
};

static const PbRelated related[] = {
    {"channels=4 alpha=opaque",
     .description = "the blur of an opaque picture, whose fourth channel it copies or sets to 255"},
    {0},
};

const PbForms pb_forms_blur = {
    .task =
        "Blur a picture of one byte a pixel, stored row after row. An output pixel is the sum of the input pixels within `radius` rows and columns of it, divided by their number and rounded down. Pixels outside the picture are left out of both.",
    .parameters = "const unsigned char *input, unsigned char *output, int width, int height, int radius",
    .signatures = signatures,
    .fixed_params = fixed_params,
    .related = related,
    /* At radius 12 a patch of bright pixels adds up to more than 16 bits hold. */
    .other_values = {"radius=2", "radius=12", "channels=1", "channels=4"},
    .radius = "radius",
    .channels = "channels",
    .opacity = "alpha",
    .may_work_in_place = true,
    .addresses_ignore_values = true,
};
