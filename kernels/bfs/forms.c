/* Describes how people write a breadth-first search. It may also take the number of edges, and the source
 * vertex, which is always 0. */
#include "kernels/forms.h"
#include "kernels/bfs/own_result.h"

#define VERTEX_WORDS "vertices vertex nodes node n v"
#define EDGE_WORDS "edges edge nnz nonzero nonzeros m e"

static const PbSignature signatures[] = {
    {.numbers = {{"vertices", VERTEX_WORDS}}},
    {.numbers = {{"vertices", VERTEX_WORDS}, {"edges", EDGE_WORDS}}},
    {.numbers = {{"vertices", VERTEX_WORDS}, {"0", "source src start root"}}},
    {.numbers = {{"vertices", VERTEX_WORDS}, {"edges", EDGE_WORDS}, {"0", "source src start root"}}},
    {.numbers = {{"0", "source src start root"}}, .needs_names = true, .needs_vectors = true},
    {.numbers = {{"edges", EDGE_WORDS}}, .settings = "format=coo", .needs_names = true},
    {.function = NULL},
};

static const PbRelated related[] = {
    {"format=coo", .description = "the search of a graph that is given as a list of edges"}, {0}};

static const PbInputText input_texts[] = {
    {"a list of edges", "$n $m\n<e$u $v\n><r$s\n>", true, NULL},
    {"a list of edges with weights", "$n $m\n<e$u $v $w\n><r$s\n>", true, NULL},
    {"a list of edges", "<e$u $v\n>", true, NULL},
    {"a list of edges with weights", "<e$u $v $w\n>", true, NULL},
    {"a list of edges", "$n\n<e$u $v\n>", true, NULL},
    {"a list of edges with weights", "$n\n<e$u $v $w\n>", true, NULL},
    {"a list of edges", "$n $m $s\n<e$u $v\n>", true, NULL},
    {"a list of edges", "$n $n $m\n<e$u $v\n>", true, NULL},
    {"a list of edges with weights", "$n $n $m\n<e$u $v $w\n>", true, NULL},
    {"an adjacency matrix", "$n\n<r<c$w >\n><r$s\n>", false, NULL},
    {"an adjacency matrix", "<r<c$w >\n><r$s\n>", false, NULL},
    {"each vertex's degree and neighbours", "$n\n<r$d<e $v>\n><r$s\n>", true, NULL},
    {"each vertex's degree and neighbours", "$n $m\n<r$d<e $v>\n><r$s\n>", true, NULL},
    {"each vertex and its neighbours", "$n\n<r$u<e $v>\n>", true, NULL},
    {"each vertex's neighbours", "$n $m\n<r<e$v >\n>", true, NULL},
    {"offsets and targets", "$n $m\n<r$o >$m\n<e$v >\n<r$s\n>", false, NULL},
    {"offsets and targets", "$n $m\n<r$o >\n<e$v >\n<r$s\n>", false, NULL},
    {"offsets, degrees and targets", "$n $m\n<r$o $d\n><e$v\n><r$s\n>", false, NULL},
    {"Rodinia's form of a graph", "$n\n<r$o $d\n>\n$s\n\n$m\n<e$v $w\n>", false, NULL},
    {"a Matrix Market file", "%%MatrixMarket matrix coordinate pattern general\n$n $n $m\n<e$u $v\n>", true,
     NULL},
    {"a Matrix Market file", "%%MatrixMarket matrix coordinate real general\n$n $n $m\n<e$u $v $w\n>", true,
     NULL},
    {"a DIMACS file", "p sp $n $m\n<ea $u $v $w\n>", true, NULL},
    {"a file for each array", "<r$o\n>$m\n", false, "ptr ptrs rowptr offset offsets"},
    {"a file for each array", "<e$v\n>", false, "dst src col cols indices edges neighbors neighbours adj"},
    {0},
};

#define COUNT_WORDS "num size count len length tail n"
#define LIST_WORDS "frontier front queue que q"
#define PREVIOUS_WORDS "prev previous old in input last"
#define CURRENT_WORDS "curr current cur"
#define NEXT_WORDS "next new out output"
#define LEVEL_WORDS "level depth iteration iter"

static const PbNamedArgument step_arguments[] = {
    {true,
     {COUNT_WORDS, PREVIOUS_WORDS},
     "steps.count(PbSteps::PREVIOUS)",
     .meaning = "the frontier's length"},
    {true, {COUNT_WORDS, NEXT_WORDS}, "steps.count(PbSteps::NEXT)", .meaning = "the next frontier's length"},
    {true,
     {COUNT_WORDS, CURRENT_WORDS " " LIST_WORDS},
     "steps.count(PbSteps::CURRENT)",
     .meaning = "a frontier's length"},
    {true, {LIST_WORDS " nodes", PREVIOUS_WORDS}, "steps.list(PbSteps::PREVIOUS)", .meaning = "the frontier"},
    {true, {LIST_WORDS " nodes", NEXT_WORDS}, "steps.list(PbSteps::NEXT)", .meaning = "the next frontier"},
    {true, {"nodes", CURRENT_WORDS}, "steps.list(PbSteps::CURRENT)", .meaning = "a frontier"},
    {true, {LIST_WORDS}, "steps.list(PbSteps::CURRENT)", .meaning = "a frontier"},
    {true,
     {"done finished stop"},
     "steps.flag_from(1)",
     .meaning = "a flag that it clears if it finds a vertex"},
    {true,
     {"new changed change found flag continue updated modified more"},
     "steps.flag_from(0)",
     .meaning = "a flag that it sets if it finds a vertex"},
    {true, {"visited"}, "steps.visited()", .meaning = "a mark for each vertex that was found"},
    {true, {LEVEL_WORDS, CURRENT_WORDS}, "steps.level_on_device()", .meaning = "the level's number"},
    {false,
     {COUNT_WORDS, LIST_WORDS " " PREVIOUS_WORDS " " CURRENT_WORDS},
     "steps.length()",
     .meaning = "the frontier's length"},
    {false, {LEVEL_WORDS, PREVIOUS_WORDS}, "steps.level() - 1", .meaning = "the number of the level before"},
    {false, {LEVEL_WORDS}, "steps.level()", .meaning = "the level's number"},
    {0},
};

static const PbStepLoop step_loop = {"kernels/bfs/steps.cuh", 8, step_arguments, {-1, INT32_MAX, UINT32_MAX}};

const PbForms pb_forms_bfs = {
    .task =
        "Find each vertex's level in a breadth-first search from vertex 0, or -1 if it cannot be reached. The neighbours of vertex v are targets[offsets[v]] up to targets[offsets[v + 1]].",
    .parameters = "const int *offsets, const int *targets, int *level, int vertices",
    .kernel_words = "bfs",
    .signatures = signatures,
    .buffer_words = {"ptr ptrs row offset offsets", "dst col edges neighbors neighbours adj adjacency",
                     "levels dist distance distances label labels cost depth"},
    .length_words = "degree degrees size sizes count counts length lengths",
    .iterates = true,
    .step_loop = &step_loop,
    .output_starts_as_byte = 0xFF,
    .related = related,
    .input_texts = input_texts,
    .judge_own_result = pb_bfs_judge_own_result,
    .needs_its_launch = true,
};
