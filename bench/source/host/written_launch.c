#include "bench/source/host/written_launch.h"

#include "bench/source/host/calls.h"

enum { MOST_CALLERS = 3 };

typedef struct WrittenLaunch {
    const Declaration *function;            /* the host function that makes it; NULL if there is no launch */
    const Token *configuration, *arguments; /* the first token of each list */
} WrittenLaunch;

/* Kernels of one name may lie in different namespaces, each with a launcher of its own. */
static bool means_another(const Unit *unit, const Declaration *function, const Declaration *kernel) {
    const Declarations *all = &unit->declarations;
    for (const Declaration *it = all->items; it < all->items + all->count; it++)
        if (it->is_kernel && declaration_names(it, kernel->names[0]->text) &&
            !text_equal(it->scope, kernel->scope) && text_equal(it->scope, function->scope))
            return true;
    return false;
}

static WrittenLaunch first_launch(const Unit *unit, const Declaration *kernel) {
    const Declarations *all = &unit->declarations;
    for (const Declaration *it = all->items; it < all->items + all->count; it++)
        for (const Token *token = it->body.begin; is_host_function(it) && token < it->body.end; token++) {
            if (!is(token, kernel->names[0]->text))
                continue;
            /* A template's arguments come first, as in `sum<256><<<grid, 256>>>`. */
            const Token *chevrons = is(token + 1, "<") ? skip_angles(token + 1) : token + 1;
            if (!chevrons || !is(chevrons, "<<") || means_another(unit, it, kernel))
                continue;
            const Token *open = chevrons;
            while (open < it->body.end && !(is(open, "(") && is(open - 1, ">") && is(open - 2, ">")))
                open++;
            if (open < it->body.end)
                return (WrittenLaunch){it, chevrons + 2, open + 1};
        }
    return (WrittenLaunch){0};
}

/* As in `cudaMalloc(&p, bytes)` or `cudaMalloc((void **)&p, bytes)`. */
static bool is_being_allocated(const Token *name) {
    for (const Token *token = name - 2; is(name - 1, "&"); token--)
        if (!is_any(token, "( ) void * < > reinterpret_cast"))
            return is(token, "cudaMalloc");
    return false;
}

static bool is_fresh(const Unit *unit, const Declaration *function, Span argument, int depth);

static int position_of(const Declaration *function, const char *parameter) {
    int position = 0;
    while (!span_is_empty(parameter_at(function, position)) &&
           !text_equal(parameter_name_at(function, position), parameter))
        position++;
    return position;
}

static bool comes_fresh(const Unit *unit, const Declaration *function, int position, int depth) {
    const Declarations *all = &unit->declarations;
    for (const Declaration *it = all->items; it < all->items + all->count && depth < MOST_CALLERS; it++) {
        const Token *call =
            it != function && is_host_function(it) ? span_find(it->body, function->names[0]->text) : NULL;
        if (call && is(call + 1, "("))
            return is_fresh(unit, it, argument_at(call + 2, position), depth + 1);
    }
    return false;
}

static bool is_fresh(const Unit *unit, const Declaration *function, Span argument, int depth) {
    if (argument.end != argument.begin + 1)
        return false;
    int declarations = 0, allocations = 0, mentions = 0;
    for (const Token *token = function->body.begin; token < argument.begin; token++) {
        if (!is(token, argument.begin->text))
            continue;
        mentions++;
        allocations += is_being_allocated(token);
        declarations +=
            mentions == 1 && is(token - 1, "*") &&
            (is_any(token + 1, "; ,") || (is(token + 1, "=") && is_any(token + 2, "NULL nullptr 0")));
    }
    return mentions == 0 ? comes_fresh(unit, function, position_of(function, argument.begin->text), depth)
                         : declarations == 1 && allocations > 0 && mentions == 1 + allocations;
}

bool launch_passes_fresh_memory(const Unit *unit, const Declaration *kernel, int position) {
    const WrittenLaunch launch = first_launch(unit, kernel);
    return launch.function && is_fresh(unit, launch.function, argument_at(launch.arguments, position), 0);
}

bool call_passes_fresh_memory(const Unit *unit, const Declaration *function, int position) {
    return comes_fresh(unit, function, position, 0);
}

bool launch_has_one_block(const Unit *unit, const Declaration *kernel) {
    const WrittenLaunch launch = first_launch(unit, kernel);
    return launch.function && is(launch.configuration, "1") && is(launch.configuration + 1, ",");
}

bool launches_have_one_block(const Unit *unit) {
    const Span all = tokens_span(unit->tokens);
    for (const Token *token = all.begin; token + 3 < all.end; token++)
        if (is(token, "<<") && is(token + 1, "<") && !(is(token + 2, "1") && is(token + 3, ",")))
            return false;
    return true;
}

/* Returns what a name was last given before this use, as in `blocks = ...;` or `dim3 grid(...);`, or an empty
 * span. */
static Span definition_of(const Declaration *function, const Token *name) {
    for (const Token *token = name - 1; token > function->body.begin; token--)
        if (is(token, name->text) && is_any(token + 1, "= ("))
            return (Span){token + 1, skip_until(token + 1, ", ;")};
    return (Span){0};
}

static Span grid_of(WrittenLaunch launch) {
    const Span grid = launch.function ? argument_at(launch.configuration, 0) : (Span){0};
    const Span defined = launch.function && grid.end == grid.begin + 1
                             ? definition_of(launch.function, grid.begin)
                             : (Span){0};
    return span_is_empty(defined) ? grid : defined;
}

static bool is_plain_number(const Declaration *function, Span span) {
    bool is_plain = !span_is_empty(span);
    for (const Token *token = span.begin; is_plain && token < span.end; token++)
        is_plain = token->kind == TOKEN_NUMBER || is_any(token, "= ( ) , * dim3") ||
                   (token->kind == TOKEN_WORD && is_plain_number(function, definition_of(function, token)));
    return is_plain;
}

bool launch_has_fixed_grid(const Unit *unit, const Declaration *kernel) {
    const WrittenLaunch launch = first_launch(unit, kernel);
    return launch.function && is_plain_number(launch.function, grid_of(launch));
}

bool launch_divides_its_size(const Unit *unit, const Declaration *kernel) {
    return span_find(grid_of(first_launch(unit, kernel)), "/") != NULL;
}

/* Two expansions of one macro are the same name. */
static bool is_same_name(const Token *a, const Token *b) {
    return a->macro ? text_equal(a->macro, b->macro) : a->kind == TOKEN_WORD && is(b, a->text);
}

bool launch_rounds_up_an_argument(const Unit *unit, const Declaration *kernel) {
    const WrittenLaunch launch = first_launch(unit, kernel);
    const Span grid = grid_of(launch);
    const Token *slash = span_find(grid, "/");
    if (!launch.function || !slash || !span_find(grid, "+ ceil ceilf"))
        return false;
    const Token *size = grid.begin;
    while (size < slash && !size->macro &&
           (size->kind != TOKEN_WORD ||
            is_any(size, "ceil ceilf std float double int unsigned static_cast dim3")))
        size++;
    for (int position = 0; !span_is_empty(argument_at(launch.arguments, position)); position++)
        if (is_same_name(size, argument_at(launch.arguments, position).begin))
            return true;
    return false;
}

static bool is_passed(WrittenLaunch launch, const Token *name) {
    for (int position = 0;; position++) {
        const Span passed = argument_at(launch.arguments, position);
        if (span_is_empty(passed) || (passed.end == passed.begin + 1 && is(passed.begin, name->text)))
            return !span_is_empty(passed);
    }
}

bool launch_passes_its_block(const Unit *unit, const Declaration *kernel) {
    const WrittenLaunch launch = first_launch(unit, kernel);
    const Token *block = launch.function ? skip_until(launch.configuration, ",") + 1 : NULL;
    if (!block || block >= launch.arguments)
        return false;
    while (is(block + 1, "+") && is_passed(launch, block))
        block += 2;
    return is_any(block + 1, ", >") && is_passed(launch, block);
}

static const char *arguments_text(const Unit *unit, WrittenLaunch launch) {
    return span_text(unit->arena, (Span){launch.arguments, skip_group(launch.arguments - 1)});
}

bool launches_pass_the_same(const Unit *unit, const Declaration *a, const Declaration *b) {
    const WrittenLaunch first = first_launch(unit, a), second = first_launch(unit, b);
    return first.function && second.function &&
           text_equal(arguments_text(unit, first), arguments_text(unit, second));
}
