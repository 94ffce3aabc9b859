/* Lists the launches that a bare kernel may be written for, where its indices do not show the launch. A
 * reduction's block of 256 threads may cover 256 elements, 512, or 512 times a coarsening factor; the pilot
 * finds out which. */
#include "bench/source/host/calls.h"
#include "bench/source/host/entry.h"
#include "bench/source/host/written_launch.h"
#include "bench/source/infer/probe.h"
#include "reference/numbers.h"

#include <math.h>

enum { MAX_CHOICES = 8, WARP = 32, STRIDED_ELEMENTS = 4, STRIDED_TERMS = 8 };

typedef struct Choices {
    int64_t items[MAX_CHOICES];
    int count;
} Choices;

static void add_choice(Choices *choices, double value, double most) {
    for (int i = 0; i < choices->count; i++)
        if ((double)choices->items[i] == value)
            return;
    if (value >= 1 && value <= most && value == floor(value) && choices->count < MAX_CHOICES)
        choices->items[choices->count++] = (int64_t)value;
}

const Declaration *entry_symbol(const Entry *entry) {
    const bool *reached = declarations_reached(entry->unit, entry->function);
    const Declarations *all = &entry->unit->declarations;
    const Declaration *symbol = NULL;
    /* A kernel's filter may be initialised, as long as ours can be copied over it. */
    const bool may_replace = entry->kernel && pb_forms_of(entry->sweep->workload)->has_filter;
    for (const Declaration *it = all->items + all->count; it-- > all->items;) {
        if (!reached[it - all->items] && it != entry->function)
            continue;
        if (span_find(it->body, "cudaMemcpyToSymbol cudaMemcpyToSymbolAsync"))
            return NULL;
        if (it->kind == DECLARES_VARIABLE && it->is_device && span_find(it->all, "[") &&
            !span_find(it->all, "__shared__") &&
            (!span_find(it->all, "=") || (may_replace && !span_find(it->head, "const constexpr"))))
            symbol = it;
    }
    return symbol;
}

/* Returns the last extent of the kernel's first shared array, such as 32 for `__shared__ float s[8][32]`, or
 * 0 if there is none. */
static double shared_extent(const Inference *inferred) {
    FOR_EACH_ACCESS(access, inferred)
    if (access->memory->symbol->kind == SYMBOL_SHARED && !access->memory->is_dynamic &&
        access->memory->rank > 0)
        return fmax(0, expr_value(access->memory->extents[access->memory->rank - 1]));
    return 0;
}

static PbDim3 own_block(const Entry *entry) {
    const Inference *inferred = entry->kernel;
    if (entry->observed.block.x > 0)
        return entry->observed.block;
    return inferred->launch_count > 0 && inferred->symbols.workload
               ? host_block_asked(inferred, inferred->launches[0])
               : (PbDim3){0};
}

int64_t entry_room_of_block(const Entry *entry, PbDim3 block) {
    const double extent = shared_extent(entry->kernel);
    return extent > 0 ? pb_min(block.x, (int64_t)extent) : block.x;
}

/* A tree that is written in terms of blockDim alone suits any block of a power of two. */
static bool scales_with_block(const Entry *entry) {
    const Span body = entry->function->body;
    bool scales = pb_forms_of(entry->sweep->workload)->section && span_find(body, "blockDim") &&
                  entry->kernel->trace.constant_count == 0 && !span_find(body, "warpSize"),
         is_real;
    for (const Token *token = body.begin; token < body.end; token++)
        scales &= token->kind == TOKEN_NUMBER ? token_number(token, &is_real) <= 2
                                              : token->kind != TOKEN_WORD || !is(token + 1, "(") ||
                                                    is_any(token, "if for while __syncthreads atomicAdd");
    return scales;
}

bool entry_block_is_known(const Entry *entry) {
    return own_block(entry).x > 0 || scales_with_block(entry) || !entry->kernel->trace.cooperates ||
           shared_extent(entry->kernel) > 0;
}

static bool strides_over_grid(const Entry *entry) {
    const Trace *trace = &entry->kernel->trace;
    bool strides = false;
    for (size_t i = 0; i < trace->loop_count; i++)
        strides |= trace->loops[i]->strides_grid[0] && !trace->loops[i]->outer &&
                   expr_uses(trace->loops[i]->condition, trace->grid_dim[0]);
    return strides;
}

bool entry_is_strided_sum(const Entry *entry) {
    const PbWorkload *workload = entry->sweep->workload;
    const PbForms *forms = pb_forms_of(workload);
    return forms->host_adds_sections && !entry->sweep->params[param_named(workload, forms->section)].given &&
           strides_over_grid(entry);
}

bool entry_takes_any_grid(const Entry *entry) {
    const PbForms *forms = pb_forms_of(entry->sweep->workload);
    /* A merge that shares its output out by gridDim may have room in shared memory for one grid's share only.
     */
    return strides_over_grid(entry) && !forms->section &&
           !(forms->work_items && !forms->input_texts && shared_extent(entry->kernel) > 0);
}

static Choices block_sides(const Entry *entry, bool is_flat) {
    const Trace *trace = &entry->kernel->trace;
    const double most = is_flat ? MAX_THREADS : WARP, extent = shared_extent(entry->kernel);
    Choices sides = {0};
    /* Several threads of a kernel that never asks which one it is would all do the same work. */
    if (!entry_mentions(entry, "threadIdx thread_rank this_thread_block this_grid"))
        return (Choices){{1}, 1};
    for (size_t i = 0; i < trace->constant_count; i++)
        if (name_has(trace->constants[i]->name, "block threads") &&
            !name_has(trace->constants[i]->name, "per elements items"))
            add_choice(&sides, expr_value(trace->constants[i]->expr), most);
    if (extent >= (is_flat ? 2 * WARP : 4) && trace->cooperates) {
        add_choice(&sides, extent, most);
        add_choice(&sides, is_flat ? extent / 2 : 0, most);
    }
    for (size_t i = 0; i < trace->constant_count && !is_flat; i++)
        add_choice(&sides,
                   name_has(trace->constants[i]->name, "tile") ? expr_value(trace->constants[i]->expr) : 0,
                   most);
    if (sides.count > 0)
        return sides;
    /* A kernel that never reads blockDim may have its block as a plain number: `start = blockIdx.x * 1024`.
     */
    const Span body = entry->kernel->kernel->body;
    for (const Token *token = body.begin + 1; is_flat && !span_find(body, "blockDim") && token < body.end;
         token++) {
        bool is_real;
        if (token->kind == TOKEN_NUMBER && (is(token - 1, "*") || is(token + 1, "*")) &&
            fmod(token_number(token, &is_real), WARP) == 0)
            add_choice(&sides, token_number(token, &is_real), most);
    }
    add_choice(&sides, is_flat ? 256 : 16, most);
    return sides;
}

/* Whether each thread seems to take two elements, as in `in[i + blockDim.x]` or `for (stride = blockDim.x;
 * ...)`. */
static bool reaches_past_its_block(const Entry *entry) {
    const Span body = entry->function->body;
    for (const Token *token = body.begin + 2; token + 3 < body.end; token++)
        if (is(token, "blockDim") &&
            ((is(token - 1, "+") && is(token + 3, "]")) ||
             (is(token - 1, "=") && is(token + 3, ";") && name_has(token[-2].text, "stride"))))
            return true;
    return false;
}

static Choices tiles_for(const Entry *entry, PbDim3 block, bool is_told_size) {
    const Trace *trace = &entry->kernel->trace;
    const double side = (double)block.x, extent = shared_extent(entry->kernel), most = 1 << 16;
    Choices tiles = {0};
    const bool has_sections = pb_forms_of(entry->sweep->workload)->section;
    /* A loop that strides over the grid gets several elements a thread, so that its later passes are tested.
     */
    if (entry_takes_any_grid(entry) && block.y == 1) {
        add_choice(&tiles, STRIDED_ELEMENTS * side, most);
        return tiles;
    }
    /* A kernel with THREADS_PER_ROW gets that many threads for each row first. With a thread for each
     * non-zero it could pass the pilot, and then fail on a sparser matrix. */
    for (size_t i = 0; i < trace->constant_count; i++)
        if (name_has(trace->constants[i]->name, "threads lanes") &&
            name_has(trace->constants[i]->name, "row"))
            add_choice(&tiles, side / expr_value(trace->constants[i]->expr), most);
    /* A kernel that is wrong at every tile is diagnosed at the first, so the likeliest must come first. */
    const bool takes_two_each = extent == 2 * side ||
                                (entry->observed.blocks > 0 &&
                                 entry->observed.problem.size[0] == 2 * block.x * entry->observed.blocks) ||
                                (!is_told_size && reaches_past_its_block(entry));
    add_choice(&tiles, has_sections && takes_two_each ? 2 * side : side, most);
    add_choice(&tiles, has_sections && extent != 2 * side ? side : 0, most);
    add_choice(&tiles, has_sections ? 2 * side : 0, most);
    for (size_t i = 0; i < trace->constant_count; i++) {
        const double value = expr_value(trace->constants[i]->expr);
        const bool is_factor =
            name_has(trace->constants[i]->name, "coarse coarsen coarsening factor per unroll cf cfactor");
        add_choice(&tiles, is_factor ? 2 * side * value * has_sections : 0, most);
        add_choice(&tiles,
                   is_factor                                                 ? side * value
                   : name_has(trace->constants[i]->name, "tile section out") ? value
                                                                             : 0,
                   most);
    }
    if (trace->cooperates && pb_forms_of(entry->sweep->workload)->input_texts)
        add_choice(&tiles, 1, most);                                     /* a block for each row */
    for (int elements = 4; elements <= 8 && has_sections; elements *= 2) /* a loop that is unrolled by hand */
        add_choice(&tiles, elements * side, most);
    if (entry_mentions(entry, "__shfl_down_sync __shfl_xor_sync") && !has_sections)
        /* A kernel that calls `__shfl_down_sync` may give each row a whole warp. */
        add_choice(&tiles, side / WARP, most);
    return tiles;
}

static void add_launch(Entry *entry, Binding binding, KernelLaunch launch) {
    binding.launch = launch;
    if (entry->binding_count < MAX_BINDINGS)
        *PUSH(entry->unit->arena, entry->bindings, entry->binding_count) = binding;
}

/* A tree that starts from its length, as in `for (d = n >> 1; d > 0; d >>= 1)`, is meant for powers of two.
 */
static bool halves_its_size(const Entry *entry) {
    for (const Token *token = entry->function->body.begin; token + 3 < entry->function->body.end; token++)
        for (size_t i = 0; i < entry->parameter_count; i++)
            if (is(token, entry->parameters[i].name) && is(token - 1, "=") &&
                ((is(token + 1, "/") && is(token + 2, "2")) || (is(token + 1, ">") && is(token + 3, "1"))))
                return true;
    return false;
}

/* A formula that is only a parameter, such as the number of bins, tells a kernel nothing of the size. */
static bool is_size(const Entry *entry, const char *formula) {
    return formula && param_named(entry->sweep->workload, formula) == NONE;
}

static bool is_launched_as_blocks(const Inference *inferred) {
    return inferred->launch_count > 0 && expr_value(inferred->launches[0]->grid[0]) != 1;
}

static bool may_have_blocks(const Entry *entry) {
    const PbForms *forms = pb_forms_of(entry->sweep->workload);
    return entry_mentions(entry, "blockIdx this_grid group_index") ||
           entry->sweep->workload->axes[1] != PB_NO_AXIS || forms->structure_is_sound ||
           (!forms->section && !forms->iterates && is_launched_as_blocks(entry->kernel));
}

/* Whether the kernel is given a length as a width and a height. */
static bool takes_two_sides(const Binding *binding) {
    const char *second = binding->signature ? binding->signature->numbers[1].formula : NULL;
    return second && strstr(second, "pb_divisor");
}

/* Each thread gets several terms, so that its later passes are tested. */
static void add_strided_sums(Entry *entry, Binding binding, PbDim3 block) {
    KernelLaunch launch = {block, {STRIDED_TERMS * block.x}, .has_sections = false};
    add_launch(entry, binding, launch);
    launch.leaves_sums = true;
    binding.clears_output = false;
    add_launch(entry, binding, launch);
}

static bool works_in_place(const Entry *entry, const Binding *binding) {
    bool does = false;
    for (size_t i = 0; i < entry->parameter_count; i++)
        does |= binding->arguments[i].holds_answer;
    return does;
}

/* Blocks that sum in place leave their sums as in `data[blockIdx.x] = sum`, or at the start of their
 * sections. */
static void add_sums_in_place(Entry *entry, Binding binding, KernelLaunch launch) {
    launch.leaves_sums = true;
    launch.sums_apart = 1;
    add_launch(entry, binding, launch);
    launch.sums_apart = launch.tile[0];
    add_launch(entry, binding, launch);
}

static void add_launches_of(Entry *entry, Binding binding, PbDim3 block, bool has_blocks) {
    const PbForms *forms = pb_forms_of(entry->sweep->workload);
    bool is_told_size = false;
    /* A kernel for one block, or for the fixed grid of a right `main`, is often given a length that it never
     * reads. Any other has forgotten its bounds test. */
    const bool has_fixed_grid = !has_blocks || (entry->observed.blocks > 0 && entry->observed.block.x > 0 &&
                                                launch_has_fixed_grid(entry->unit, entry->function));
    for (size_t i = 0; i < entry->parameter_count; i++)
        is_told_size |= is_size(entry, binding.arguments[i].formula) &&
                        (!has_fixed_grid || span_find(entry->function->body, entry->parameters[i].member));
    /* In `merge<<<1, m + n>>>(a, m, b, n, c)` no thread is spare, so without a `main` to vary the block, the
     * size must fill it. */
    const bool fills_block = !has_blocks && entry->observed.blocks == 0 && own_block(entry).x == 0 &&
                             launch_has_one_block(entry->unit, entry->function) &&
                             launch_passes_its_block(entry->unit, entry->function);
    const Choices tiles = tiles_for(entry, block, is_told_size);
    for (int way = 0; entry->is_step && way < forms->step_loop->ways; way++)
        add_launch(entry, binding, (KernelLaunch){block, {tiles.items[0]}, .way = way});
    if (entry->is_step)
        return;
    const bool has_own_size =
        !is_told_size && entry->sweep->workload->size_count == 1 && entry->own_size.tried > 0;
    if (has_own_size)
        binding.rules[0].pinned = entry->own_size.tried;
    const bool is_in_place = works_in_place(entry, &binding);
    binding.clears_output &= !is_in_place;
    if (has_blocks && block.y == 1 && !is_in_place && entry_is_strided_sum(entry)) {
        add_strided_sums(entry, binding, block);
        return;
    }
    /* One block may cover any length, with `for (i = threadIdx.x; i < n; i += blockDim.x)` or as a single
     * thread. */
    const bool is_one_thread = pb_volume(block) == 1;
    const bool may_cover_any_length =
        is_told_size && (is_one_thread || (!forms->iterates && !shared_extent(entry->kernel)));
    if (!has_blocks && !fills_block && (has_own_size || may_cover_any_length))
        add_launch(entry, binding, (KernelLaunch){.block = block});
    if (!has_blocks && (has_own_size || is_one_thread))
        return;
    for (int i = 0; i < tiles.count; i++) {
        const int64_t tile = tiles.items[i];
        Binding it = binding;
        if (!has_blocks) {
            it.rules[0].pinned = tile;
            if (is_told_size && halves_its_size(entry))
                add_launch(entry, it, (KernelLaunch){.block = block});
            it = binding;
            const int sizes = entry->sweep->workload->size_count; /* a merge's two lengths share the block */
            for (int s = 0; s < sizes; s++)
                *(is_told_size && !fills_block ? &it.rules[s].most : &it.rules[s].pinned) =
                    pb_max(tile / sizes, 1);
            /* A kernel that takes the size gets only the likeliest tile. If it handles two elements per
             * thread, it would also pass with half the tile, leaving half of its code untested. */
            if (!is_told_size || i == 0)
                add_launch(entry, it, (KernelLaunch){.block = block});
            continue;
        }
        it.rules[0].multiple_of = is_told_size || has_own_size ? it.rules[0].multiple_of : tile;
        KernelLaunch launch = {
            block, {tile, block.y > 1 ? block.y - (block.x - tile) : 0}, .has_sections = false};
        if (launch.tile[1] < (block.y > 1))
            continue;
        if (block.y > 1 && entry->sweep->workload->size_count == 1) {
            for (; launch.way < 2 && takes_two_sides(&it); launch.way++)
                add_launch(entry, it, launch);
            continue;
        }
        if (is_in_place) {
            add_sums_in_place(entry, it, launch);
            continue;
        }
        add_launch(entry, it, launch);
        launch.has_sections = true;
        it.clears_output = false;
        if (forms->section && tile > 1 && !it.returns_output &&
            setting_apply(entry->sweep, forms->section, arena_format(entry->unit->arena, "%d", (int)tile),
                          &it.problem))
            add_launch(entry, it, launch);
    }
}

void entry_add_launches(Entry *entry) {
    const Binding *plain = entry->bindings;
    const size_t count = entry->binding_count;
    const PbDim3 own = own_block(entry);
    const bool is_flat = !entry_names_member(entry, "threadIdx", "y");
    const Choices sides = block_sides(entry, is_flat);
    const bool has_blocks = may_have_blocks(entry);
    /* A sum or a scan that reads blockIdx may still be meant for the one block that its file gives it. */
    const bool may_be_one_block = has_blocks && own.x > 0 && pb_forms_of(entry->sweep->workload)->section &&
                                  launch_has_one_block(entry->unit, entry->function);
    entry->bindings = NULL;
    entry->binding_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (entry->sweep->workload->axes[1] != PB_NO_AXIS && is_flat != (plain[i].rules[1].pinned == 1))
            continue;
        for (int s = 0; s < (own.x > 0 || entry->is_step ? 1 : sides.count); s++)
            add_launches_of(entry, plain[i],
                            own.x > 0 ? own : (PbDim3){sides.items[s], is_flat ? 1 : sides.items[s], 1},
                            has_blocks);
        if (may_be_one_block)
            add_launches_of(entry, plain[i], own, false);
    }
}
