/* Chooses the template arguments of a kernel. */
#include "bench/source/infer/probe.h"

#include <math.h>

/* Usual values of template parameters, for a kernel whose launch is in another file. Each column is one
 * consistent guess. */
static const struct {
    const char *names;
    int values[TEMPLATE_GUESSES];
} customary[] = {
    {"bm bn blockm blockn blocksizem blocksizen tilem tilen blocktilesizex blocktilesizey",
     {128, 64, 128, 64, 32, 16}},
    {"bk blockk blocksizek tilek blocktilesizek", {8, 8, 16, 16, 32, 16}},
    {"tm threadm threadsizem threadsizey threadtilesizey", {8, 8, 8, 4, 4, 1}},
    {"tn threadn threadsizen threadsizex threadtilesizex", {8, 8, 4, 4, 4, 1}},
    {"wm wn warpm warpn", {64, 32, 64, 32, 32, 16}},
    {"wniter", {2, 1, 4, 2, 1, 1}},
    {"numthreads nthreads threads", {128, 128, 128, 128, 256, 256}},
    {"blockrows", {8, 8, 4, 4, 8, 4}},
    {"tile tilesize tilewidth tiledim ts block blksize blocksize blockdim bs blocksizex blocksizey",
     {16, 32, 8, 16, 32, 256}},
    {"coarsefactor coarse coarsening factor unroll wpt", {4, 4, 4, 2, 2, 2}},
    {"radius r blursize blurradius", {1, 1, 1, 1, 1, 1}},
    {"channels", {3, 3, 3, 3, 3, 3}},
    {"m n k width height", {128, 128, 128, 128, 128, 128}},
};

static const Expr *customary_value(const Inference *inferred, const char *name, int guess) {
    for (int i = 0; i < PB_COUNT(customary); i++)
        for (const char *word = customary[i].names; *word; word += strspn(word, " ")) {
            const size_t length = strcspn(word, " ");
            if (names_match(arena_copy(inferred->arena, word, length), name))
                return expr_number(inferred->arena, customary[i].values[guess]);
            word += length;
        }
    return NULL;
}

/* The arguments that the file gives the template, in a launch or wherever else it names it. */
static TemplateArgument given_argument(const Inference *inferred, size_t index) {
    for (size_t i = 0; i < inferred->host->launch_count + inferred->host->mention_count; i++) {
        const HostLaunch *it = i < inferred->host->launch_count
                                   ? &inferred->host->launches[i]
                                   : &inferred->host->mentions[i - inferred->host->launch_count];
        if (!is(it->name, inferred->name) || index >= it->template_count)
            continue;
        const TemplateArgument argument = it->template_arguments[index];
        if (argument.type || !isnan(expr_value(argument.number)))
            return argument;
    }
    return (TemplateArgument){0};
}

static bool is_element_type(const Inference *inferred, const char *name) {
    for (const Token *token = inferred->kernel->parameters.begin; token < inferred->kernel->parameters.end;
         token++)
        if (is(token, name) && (is_any(token + 1, "* >") || is(token + 2, "*")))
            return true;
    return false;
}

static const char *type_argument(const Inference *inferred, const TemplateArgument *parameter,
                                 const char *given) {
    if (!is_element_type(inferred, parameter->name)) {
        if (given && word_in(given, "int long short float double"))
            return given;
        return parameter->type[0]                                ? parameter->type
               : name_has(parameter->name, "index idx int size") ? "int"
                                                                 : "float";
    }
    /* A kernel for 16-bit numbers is another kernel than its `float` twin, so it is tested as it is launched.
     */
    if (given && word_in(given, "half __half bfloat16 __nv_bfloat16 nv_bfloat16"))
        return strstr(given, "half") ? "__half" : "__nv_bfloat16";
    const PbWorkload *workload = inferred->sweep->workload;
    const PbProblem problem = sweep_problem(inferred->sweep, 0);
    PbBuffer buffers[PB_MAX_BUFFERS];
    const int count = workload->buffers(workload, &problem, buffers);
    /* A sparse matrix's first buffers hold indices. */
    return element_name(buffers[pb_forms_of(workload)->input_texts ? count - 1 : 0].type);
}

bool find_template_arguments(Inference *inferred, int guess) {
    inferred->template_arguments =
        trace_template_parameters(inferred->unit, inferred->kernel, &inferred->template_count);
    Text guessed = {0}, unknown = {0};
    for (size_t i = 0; i < inferred->template_count; i++) {
        TemplateArgument *parameter = &inferred->template_arguments[i];
        const TemplateArgument given = given_argument(inferred, i);
        if (parameter->type)
            parameter->type = type_argument(inferred, parameter, given.type);
        if (parameter->type && given.type && word_in(given.type, "int long short double") &&
            strcmp(given.type, parameter->type) != 0)
            remark(inferred,
                   "The file launches it with %s for `%s`, and it was tested with the workload's %s.",
                   given.type, parameter->name, parameter->type);
        if (!parameter->type && given.number && !unit_define(inferred->unit, parameter->name))
            parameter->number = expr_number(inferred->arena, expr_value(given.number));
        if (parameter->type || parameter->number)
            continue;
        parameter->number = customary_value(inferred, parameter->name, guess);
        if (parameter->number)
            text_add(&guessed, " %s=%.0f", parameter->name, parameter->number->number);
        else
            text_add(&unknown, " --define %s=N", parameter->name);
    }
    const char *values = arena_take(inferred->arena, &guessed),
               *flags = arena_take(inferred->arena, &unknown);
    inferred->has_guesses = *values != '\0';
    if (inferred->has_guesses)
        doubt(inferred, "its template's arguments were guesses; --define states them");
    if (inferred->has_guesses)
        remark(
            inferred,
            "The file leaves the template's arguments open, so it was tested with%s; --define sets others.",
            values);
    return !*flags ||
           ask(inferred, "%s is a template, and the file does not say what its arguments are. Give them:%s.",
               inferred->name, flags);
}
