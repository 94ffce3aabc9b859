/* Describes how people write a convolution. The book pads with zeros and has a square filter. LeetGPU
 * computes only the cells where the whole filter fits (a "valid" border), and its filter may have any
 * shape. */
#include "kernels/forms.h"

static const PbSignature signatures[] = {
    {.numbers = {{"width", PB_WIDTH_WORDS}, {"height", PB_HEIGHT_WORDS}, {"radius", "radius r"}}},
    {.numbers = {{"width", PB_WIDTH_WORDS},
                 {"height", PB_HEIGHT_WORDS},
                 {"2 * radius + 1", "mask filter kernel k f m"}},
     .names_vary = true},
    {.numbers = {{"width", PB_WIDTH_WORDS}, {"height", PB_HEIGHT_WORDS}}},
    {.numbers = {{"height", "m n"}, {"width", "m n"}}, .needs_names = true},
    {.numbers = {{"height", PB_HEIGHT_WORDS},
                 {"width", PB_WIDTH_WORDS},
                 {"filter_height", "kh rows height"},
                 {"filter_width", "kw cols width"}},
     .function = "solution",
     .settings = "filter_width=5 filter_height=3",
     .other_values = "filter_width=3 filter_height=7",
     .names_vary = true},
    {.numbers = {{"height", PB_HEIGHT_WORDS},
                 {"width", PB_WIDTH_WORDS},
                 {"filter_height", "kh rows height"},
                 {"filter_width", "kw cols width"}},
     .function = "solve",
     .settings = "border=valid filter_width=5 filter_height=3",
     .other_values = "filter_width=4 filter_height=6",
     .sites_values = "filter_width=31 filter_height=31",
     .names_vary = true},
    {.numbers = {{"width", "n size input width length"}, {"2 * radius + 1", "mask filter kernel k f m"}},
     .function = "solution",
     .settings = "dims=1 height=1",
     .names_vary = true},
    {.numbers = {{"width", "n size input"}, {"filter_width", "kernel k"}},
     .function = "solve",
     .settings = "dims=1 height=1 border=valid filter_width=5",
     .other_values = "filter_width=34",
     .sites_values = "filter_width=2047",
     .names_vary = true},
    {.numbers = {{"width - 2 * radius", "out output"}, {"2 * radius + 1", "mask filter kernel k f m"}},
     .settings = "dims=1 height=1 border=valid",
     .needs_names = true},
    {.numbers = {{"width - 2 * radius", "n size width length"},
                 {"2 * radius + 1", "mask filter kernel k f m"}},
     .settings = "dims=1 height=1 border=valid",
     .input_words = "pad padded"},
    {.numbers = {{"width", "n size width length"}, {"radius", "radius r"}}, .settings = "dims=1 height=1"},
    {.numbers = {{"width", "n size width length"}}, .settings = "dims=1 height=1"},
    {.numbers = {{"width", "n size width"}, {"2 * radius + 1", "mask filter kernel k f m"}},
     .is_square = true,
     .names_vary = true},
    {.numbers = {{"width", "n size width"}, {"radius", "radius r"}}, .is_square = true},
    {.numbers = {{"width", "n size width"}}, .is_square = true},
    {.function = NULL},
};

/* Code in the style of neural networks is also told the output's sides, the stride and the padding. */
#define IS_VALID "border == 1"
#define OUTPUT_SIDE(side)                                                                                    \
    IS_VALID " ? " side " - (filter_" side " > 0 ? filter_" side " - 1 : 2 * radius) : " side
static const PbNamedArgument other_numbers[] = {
    {.words = {"out output o", "height h rows"},
     .formula = "height == 1 ? 1 : " OUTPUT_SIDE("height"),
     .meaning = "the output's height"},
    {.words = {"out output o", "width w cols size len length"},
     .formula = OUTPUT_SIDE("width"),
     .meaning = "the output's width"},
    {.words = {"pad padding"},
     .formula = IS_VALID " ? 0 : radius",
     .meaning = "the border's width",
     .is_guess = true},
    {.words = {"stride dilation"}, .formula = "1", .is_guess = true},
    {.formula = NULL},
};

static const PbFixedParam fixed_params[] = {
    {"radius", "radius r filter kernel mask k", true, {1, 2, 3}},
    {0},
};

static const PbRelated related[] = {
    {"dims=1", .description = "a 1-D convolution"},
    {"border=valid", .description = "the convolution with a valid border"},
    {"dims=1 border=valid", .description = "a 1-D convolution with a valid border"},
    {"border=clamp", .description = "the convolution whose border repeats the nearest cell"},
    {"dims=1 border=clamp", .description = "a 1-D convolution whose border repeats the nearest cell"},
    {"dims=1 outside=1", .description = "a 1-D convolution in which a cell outside counts as 1"},
    {0},
};

const PbForms pb_forms_convolution = {
    .task =
        "Convolve an array with a square filter of 2 * radius + 1 cells a side, which is centred on the output cell and not flipped. Cells outside the input count as 0. All are stored row after row.",
    .parameters = "const float *input, const float *filter, float *output, int width, int height, int radius",
    .kernel_words = "convol conv1 conv2 stencil",
    .signatures = signatures,
    .buffer_words = {"in image img n signal", "f m mask kernel weights", "p result"},
    .other_numbers = other_numbers,
    .fixed_params = fixed_params,
    .related = related,
    .other_values = {"radius=1", "radius=3"},
    .may_be_one_row = true,
    .has_filter = true,
    .needs_its_launch = true,
    .addresses_ignore_values = true,
};
