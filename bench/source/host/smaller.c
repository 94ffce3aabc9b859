/* Runs a copy of a program whose size is too large for the CPU device, such as `#define N (1 << 28)`, with a
 * smaller one. A sum's values cannot be judged from a few of its blocks. A copy that is a few elements
 * shorter also shows a missing bounds test. */
#include "bench/source/host/main_run.h"
#include "bench/source/host/written_launch.h"
#include "bench/source/infer/steps.h"
#include "bench/source/module/build.h"
#include "reference/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    SMALLER_SIZE = 1 << 21,
    /* A program that compares many versions is run again for each, up to that version. */
    MANY_LAUNCH_SITES = 6,
    SIZE_FOR_MANY = 1 << 18,
    WHOLE_TILES = 1024 * 1000, /* any usual block or tile divides it */
    LARGEST_BLOCK = 1024,
    SHORTEST_SHARE =
        64, /* an array is one of the large ones if the largest is at most this many times as long */
    MOST_DEFINES = 8,
    RAGGED_SIZE = 1 << 14,
    RAGGED_CUT = 3
};
/* A job of many launches gets the first of these, and the second if that is still too slow. */
static const int64_t iterated_sizes[] = {1 << 15, 1 << 12};

typedef struct Shrinking {
    Unit *unit;
    const MainRun *run;
    int64_t size; /* of the largest array */
    int halvings;
    int64_t granule;
    int64_t cut; /* the elements that are then taken off the size */
    Define defines[MOST_DEFINES];
    size_t count;
} Shrinking;

/* The value of a span of plain numbers, or 0. One that names another macro follows that macro. */
static int64_t value_of(Unit *unit, Span span, const char *name) {
    const Expr *formula;
    const char *culprit;
    bool is_arithmetic = !span_is_empty(span);
    for (const Token *token = span.begin; token < span.end; token++)
        is_arithmetic &= (token->kind == TOKEN_NUMBER || is_any(token, "( ) * << + -")) &&
                         (!token->macro || text_equal(token->macro, name));
    const double value = is_arithmetic && trace_formulas(unit, span_text(unit->arena, span), NULL, 0,
                                                         &formula, 1, &culprit) == 1
                             ? expr_value(formula)
                             : 0;
    return value >= 1 && value < 0x1p40 ? (int64_t)value : 0;
}

/* The result is a power of two, or a multiple of a block, exactly if `value` is. */
static int64_t shrunk(const Shrinking *it, int64_t value) {
    const int64_t share = value >> it->halvings;
    if ((value & (value - 1)) == 0)
        return pb_max(share, 1);
    return pb_max(share / it->granule, 1) * it->granule + value % it->granule;
}

/* A graph has one offset more than vertices, and may store each edge twice. */
static bool is_large_length(const Shrinking *it, int64_t value) {
    return value == it->size ||
           (value * SHORTEST_SHARE >= it->size &&
            (main_run_has_length(it->run, value) || main_run_has_length(it->run, value + 1) ||
             main_run_has_length(it->run, 2 * value)));
}

/* A constant follows the size if it is a length, the number of blocks, or the size's logarithm. */
static void consider(Shrinking *it, const char *name, Span definition) {
    for (size_t i = 0; i < it->count; i++)
        if (text_equal(it->defines[i].name, name))
            return;
    const int64_t value = value_of(it->unit, definition, name);
    if (value == 0 || it->count == MOST_DEFINES || unit_define(it->unit, name))
        return;
    const bool is_grid = name_has(name, "blocks grid") && value > LARGEST_BLOCK && it->size % value == 0,
               is_logarithm = value < 40 && it->size == (int64_t)1 << value;
    if (is_grid || is_logarithm || is_large_length(it, value))
        it->defines[it->count++] = (Define){
            name, arena_format(it->unit->arena, "%" PRId64,
                               is_logarithm ? value - it->halvings
                                            : shrunk(it, value) - (value == it->size ? it->cut : 0))};
}

static void consider_as_size(Shrinking *it, const char *name, Span definition) {
    const int64_t value = value_of(it->unit, definition, name);
    it->size = value == INT32_MAX ? it->size : pb_max(it->size, value);
}

static void visit_constants(Shrinking *it, void (*visit)(Shrinking *, const char *name, Span definition)) {
    const Span all = tokens_span(it->unit->tokens);
    for (const Token *token = all.begin; token < all.end; token++) {
        if (token->macro)
            visit(it, token->macro, (Span){token, token + token->span});
        if (token->kind == TOKEN_WORD && is(token + 1, "="))
            visit(it, token->text, (Span){token + 2, skip_until(token + 2, ", ;")});
    }
}

/* Whether the copy holds a large number besides the new ones, which may have had to agree with the old. */
static bool has_other_large_number(const Shrinking *it, const Unit *copy) {
    const Span all = tokens_span(copy->tokens);
    for (const Token *token = all.begin; token < all.end; token++) {
        bool is_real = false, is_new = false;
        const double value = token->kind == TOKEN_NUMBER ? token_number(token, &is_real) : 0;
        for (size_t i = 0; i < it->count; i++)
            is_new |= is(token, it->defines[i].value);
        if (!is_new && value > 0 && !is_real &&
            (value > LARGEST_BLOCK || (is(token - 1, "<<") && exp2(value) > LARGEST_BLOCK) ||
             (value == LARGEST_BLOCK && is(token + 1, "*") && token[2].kind == TOKEN_NUMBER)))
            return true;
    }
    return false;
}

/* Returns NULL if the copy cannot be built. */
static char *build_with(const Shrinking *it, Unit *copy, Error *error) {
    const Unit *unit = it->unit;
    Reading reading = unit->reading;
    Define *defines = NULL;
    reading.define_count = 0;
    for (size_t i = 0; i < unit->reading.define_count + it->count; i++)
        *PUSH(unit->arena, defines, reading.define_count) =
            i < it->count ? it->defines[i] : unit->reading.defines[i - it->count];
    reading.defines = defines;
    return unit_read(unit->arena, reading, copy, error)
               ? build_whole_program(whole_program_source(copy), error)
               : NULL;
}

/* Sets `*is_too_large` if the copy is still cut short. */
static bool run_copy(const Examination *exam, int64_t wanted, MainRun *run, bool *is_too_large,
                     Error *error) {
    Shrinking it = {exam->unit, run, .granule = wanted > WHOLE_TILES ? WHOLE_TILES : LARGEST_BLOCK};
    for (int i = 0; i < MAX_ARRAYS; i++)
        it.size = pb_max(it.size, run->lengths[i]);
    if (!run->is_partly_run)
        visit_constants(&it, consider_as_size);
    while (it.size >> (it.halvings + 1) >= wanted)
        it.halvings++;
    *is_too_large = it.halvings == 0;
    if (it.halvings > 0)
        visit_constants(&it, consider);
    Unit copy;
    char *module = it.count > 0 ? build_with(&it, &copy, error) : NULL;
    if (!module)
        return it.count == 0 || error->status != EXIT_MACHINE;
    MainRun other;
    const bool ran = main_run(exam, &(Invocation){.module = module, .is_smaller = true}, &other, error);
    free(module);
    *is_too_large = main_run_is_too_large(&other);
    /* A grid such as <<<1024, 1024>>> may have had to agree with the old size, unless the new one is larger
     * still. */
    const bool fault_stands = other.failure >= FINDING_KERNEL_FAULT && other.failure <= FINDING_UNSET &&
                              wanted == SMALLER_SIZE && !has_other_large_number(&it, &copy);
    if (!ran || (other.exam.main.status != STATUS_OK && !other.has_wrong_values && !fault_stands)) {
        result_free(&other.exam.main);
        return ran;
    }
    main_run_replace(run, &other);
    Text values = {0};
    for (size_t i = 0; i < it.count; i++)
        text_add(&values, "%s%s=%s", i > 0 ? " " : "", it.defines[i].name, it.defines[i].value);
    result_add_note(&run->exam.main,
                    "Note: Its values were judged in a copy with %s. At its own %" PRId64
                    ", it could not run in full.",
                    values.data, it.size);
    text_free(&values);
    return true;
}

bool main_run_smaller(const Examination *exam, MainRun *run, Error *error) {
    const PbForms *forms = pb_forms_of(exam->sweep->workload);
    if (!main_run_is_too_large(run) || run->exam.main_was_supplied ||
        (exam->sweep->workload->size_count > 1 && !forms->work_items))
        return true;
    bool ok = true, is_too_large = true;
    const int64_t size = run->launch_sites >= MANY_LAUNCH_SITES ? SIZE_FOR_MANY : SMALLER_SIZE;
    for (int i = 0; ok && is_too_large && i < (forms->iterates ? PB_COUNT(iterated_sizes) : 1); i++)
        ok = run_copy(exam, forms->iterates ? iterated_sizes[i] : size, run, &is_too_large, error);
    return ok;
}

/* Whether a kernel is only a step, and so is not checked alone at other sizes, although its launch is written
 * for them. With `name`, only that kernel counts. */
static bool has_step_for_any_size(const Examination *exam, const char *name) {
    for (const Inference *it = exam->inferences; it < exam->inferences + exam->inference_count; it++) {
        const LaunchedKernel *launched = it->kernel ? examination_launch_of(exam, it) : NULL;
        if (launched && launched->is_step && (!name || text_equal(launched->name, name)) &&
            launch_rounds_up_an_argument(exam->unit, it->kernel))
            return true;
    }
    return false;
}

bool main_run_ragged(const Examination *exam, MainRun *run, Error *error) {
    const PbWorkload *workload = exam->sweep->workload;
    Shrinking it = {exam->unit, run, run->exam.main_problem.size[0], .granule = LARGEST_BLOCK,
                    .cut = RAGGED_CUT};
    if (run->exam.main.status != STATUS_OK || run->exam.main_was_supplied || workload->size_count > 1 ||
        pb_forms_of(workload)->iterates || run->exam.main_problem.counted || run->largest_block == 0 ||
        it.size % run->largest_block != 0 || !has_step_for_any_size(&run->exam, NULL))
        return true;
    while (it.size >> (it.halvings + 1) >= RAGGED_SIZE)
        it.halvings++;
    visit_constants(&it, consider);
    Unit copy;
    char *module = it.count == 1 ? build_with(&it, &copy, error) : NULL;
    if (!module)
        return it.count != 1 || error->status != EXIT_MACHINE;
    MainRun other;
    const bool ran = main_run(
        exam, &(Invocation){.module = module, .is_smaller = true, .runs_edges_only = true}, &other, error);
    free(module);
    if (!ran || other.failure != FINDING_KERNEL_FAULT || !other.faulted_kernel ||
        !has_step_for_any_size(&run->exam, other.faulted_kernel) || has_other_large_number(&it, &copy)) {
        result_free(&other.exam.main);
        return ran;
    }
    main_run_replace(run, &other);
    result_add_note(
        &run->exam.main,
        "Note: It is right at its own size, %" PRId64
        ", which fills every block. This is a copy with %s=%s, which its grid is written for too.",
        it.size, it.defines[0].name, it.defines[0].value);
    return true;
}
