/* Works out which size or parameter each numeric argument of an entry function stands for. */
#include "bench/source/host/calls.h"
#include "bench/source/host/entry.h"
#include "bench/source/infer/steps.h"

#include <stdlib.h>

enum { NAME_POINTS = 10, SITE_POINTS = 100, MOST_PERMUTED = 6 };

typedef struct Search {
    Entry *entry;
    const PbSignature *signature;
    int positions[MAX_ENTRY_PARAMETERS]; /* the positions of the integer arguments that are not yet bound */
    int count;
    /* If no binding is found, the search is repeated with the first of these, and then with both. */
    bool ignores_unused;      /* an argument that the function never reads stands for nothing */
    bool takes_other_numbers; /* an argument such as `stride` is bound by the workload's `other_numbers` */
    bool has_switch;          /* an argument was bound as a switch, so its other value must be tried too */
    Binding *found;
    size_t found_count;
} Search;

static bool is_same_binding(const Entry *entry, const Binding *a, const Binding *b) {
    bool same = !*settings_between(entry->unit->arena, entry->sweep->workload, &a->problem, &b->problem);
    for (int i = 0; i < entry->sweep->workload->size_count; i++)
        same &= a->rules[i].same_as == b->rules[i].same_as && a->rules[i].pinned == b->rules[i].pinned;
    for (size_t i = 0; i < entry->parameter_count; i++)
        same &= a->arguments[i].buffer == b->arguments[i].buffer &&
                a->arguments[i].holds_answer == b->arguments[i].holds_answer &&
                text_equal(a->arguments[i].formula, b->arguments[i].formula);
    return same;
}

static void keep(Search *search, Binding binding) {
    for (Binding *other = search->found; other < search->found + search->found_count; other++)
        if (is_same_binding(search->entry, other, &binding)) {
            *other = binding.likelihood > other->likelihood ? binding : *other;
            return;
        }
    *PUSH(search->entry->unit->arena, search->found, search->found_count) = binding;
}

/* Whether an argument's name lets it stand for this number of the signature. For example, `int height` is
 * never given the width, unless the signature has `names_vary`. */
static bool name_allows(const Search *search, const char *name, int number) {
    const PbNumber *numbers = search->signature->numbers;
    /* With one channel, an argument that has another meaning could pass for their number and stay at 1. */
    if (text_equal(numbers[number].formula, pb_forms_of(search->entry->sweep->workload)->channels))
        return name_has(name, "channels channel chans chan ch c nc comp components depth bpp");
    bool names_another = search->signature->needs_names;
    for (int i = 0; i < search->count; i++)
        names_another |= name_has(name, numbers[i].words);
    return search->signature->names_vary || name_has(name, numbers[number].words) || !names_another;
}

/* Tries every way to bind the integer arguments from `next` on. `taken` has a bit for each of the signature's
 * numbers that is already used. */
static void permute(Search *search, Binding binding, int next, unsigned taken) {
    if (next == search->count) {
        binding.likelihood += SITE_POINTS * binding.is_sites_form;
        keep(search, binding);
        return;
    }
    const char *name = search->entry->parameters[search->positions[next]].name;
    for (int i = 0; i < search->count; i++) {
        if (taken >> i & 1 || !name_allows(search, name, i) || (search->count > MOST_PERMUTED && i != next))
            continue;
        Binding further = binding;
        further.arguments[search->positions[next]].formula = search->signature->numbers[i].formula;
        further.likelihood += NAME_POINTS * name_has(name, search->signature->numbers[i].words) + (i == next);
        further.is_sites_form &= i == next;
        permute(search, further, next + 1, taken | 1U << i);
    }
}

static bool has_named_input(const Entry *entry, const Binding *binding, const char *words) {
    bool has = false;
    for (size_t i = 0; i < entry->parameter_count; i++)
        has |= binding->arguments[i].buffer == 0 && name_has(entry->parameters[i].name, words);
    return has;
}

static void try_signature(Search *search, const PbSignature *signature, Binding binding) {
    const Entry *entry = search->entry;
    const StatedLaunch *stated = &entry->request->launch;
    int count = 0;
    while (count < PB_MAX_NUMBERS && signature->numbers[count].formula)
        count++;
    PbProblem pins = {0};
    if (count != search->count || (signature->needs_vectors && !entry_takes_vectors(entry)) ||
        (signature->input_words && !has_named_input(entry, &binding, signature->input_words)) ||
        !settings_apply(entry->sweep, signature->settings, &binding.problem) ||
        !settings_apply(entry->sweep, signature->settings, &pins))
        return;
    for (int i = 0; i < entry->sweep->workload->size_count; i++)
        binding.rules[i] =
            (PbSizeRule){.same_as = (signature->is_square || stated->square) && !pins.size[i] ? 0 : i,
                         .multiple_of = stated->multiple_of[i] > 0 ? stated->multiple_of[i] : 1,
                         .pinned = pins.size[i]};
    binding.likelihood += NAME_POINTS * (signature->input_words != NULL);
    binding.is_sites_form = text_equal(signature->function, entry->name);
    binding.signature = pb_forms_of(entry->sweep->workload)->signatures && count > 0 ? signature : NULL;
    search->signature = signature;
    permute(search, binding, 0, 0);
    search->signature = NULL;
}

/* Makes the default signature, for a workload that lists none: its sizes, in order. */
static PbSignature signature_of_sizes(const PbWorkload *workload) {
    PbSignature signature = {0};
    for (int i = 0; i < workload->size_count; i++)
        signature.numbers[i] = (PbNumber){workload->size_keys[i], workload->size_keys[i]};
    return signature;
}

/* Finds a number that is known by its name. In `Matrix P`, the `width` beside the output's pointer is the
 * output's, and never the filter's. */
static const PbNamedArgument *other_number(const Search *search, const Binding *binding, Argument number) {
    const Entry *entry = search->entry;
    if (number.type.is_real)
        return argument_by_name(pb_forms_of(entry->sweep->workload)->real_numbers, &number);
    const Argument *output = binding_output(entry, binding);
    const bool is_outputs = number.owner && output && output->position == number.position;
    if (is_outputs)
        number.member = arena_format(entry->unit->arena, "output_%s", number.member);
    return is_outputs || search->takes_other_numbers
               ? argument_by_name(pb_forms_of(entry->sweep->workload)->other_numbers, &number)
               : NULL;
}

static void bind_numbers(Search *search, Binding binding, bool switches_on) {
    const Entry *entry = search->entry;
    bool is_first_real = true;
    search->count = 0;
    for (int i = 0; i < (int)entry->parameter_count; i++) {
        const Argument *it = &entry->parameters[i];
        if (it->type.pointers > 0 || binding.arguments[i].formula)
            continue;
        binding.arguments[i].formula = plain_formula(entry, it, is_first_real);
        if (!binding.arguments[i].formula && search->ignores_unused && !it->owner &&
            !span_find(entry->function->body, it->member))
            binding.arguments[i].formula = "1", binding.arguments[i].meaning = "a number that is not read";
        const PbNamedArgument *other =
            binding.arguments[i].formula ? NULL : other_number(search, &binding, *it);
        if (other) {
            binding.arguments[i].formula = other->formula, binding.arguments[i].meaning = other->meaning;
            binding.guesses_settings |= other->is_guess;
        }
        is_first_real &= !it->type.is_real;
        if (!binding.arguments[i].formula) {
            const UsualSetting usual = usual_setting(entry, it, switches_on);
            binding.arguments[i].formula = usual.value, binding.arguments[i].meaning = usual.meaning;
            binding.guesses_settings |= usual.is_guess;
            search->has_switch |= usual.is_switch;
        }
        if (!binding.arguments[i].formula &&
            (it->type.is_real || it->type.bytes < 2 ||
             name_has(it->name, "block blocks blk threads tile grid iterations iters repeat")))
            return;
        if (!binding.arguments[i].formula)
            search->positions[search->count++] = i;
    }
    const PbSignature *signatures = pb_forms_of(entry->sweep->workload)->signatures;
    for (const PbSignature *it = signatures; it && it->numbers[0].formula; it++)
        try_signature(search, it, binding);
    const PbSignature plain =
        search->count == 0 &&
                (entry->request->bind_count > 0 || entry->is_step ||
                 (entry_takes_vectors(entry) && entry->sweep->workload->axes[1] == PB_NO_AXIS) ||
                 (entry->kernel && pb_forms_of(entry->sweep->workload)->section))
            ? (PbSignature){0}
            : signature_of_sizes(entry->sweep->workload);
    if (!signatures || search->count == 0)
        try_signature(search, &plain, binding);
}

/* Whether the function may rely on a zeroed output: other code in the file clears memory, as in
 * `cudaMemset(d_bins, 0, bytes)`, or this workload's callers usually do. */
static bool may_find_zeros(const Entry *entry, const Binding *binding) {
    const bool *reached = declarations_reached(entry->unit, entry->function);
    const PbForms *forms = pb_forms_of(entry->sweep->workload);
    bool is_cleared = entry_takes_vectors(entry) ||
                      (forms->output_starts_at_zero && !binding->is_sites_form) ||
                      (forms->output_starts_as_byte && !entry->is_named);
    for (size_t i = 0; i < entry->unit->declarations.count; i++)
        is_cleared |=
            !reached[i] && span_find(entry->unit->declarations.items[i].body,
                                     "cudaMemset cudaMemsetAsync memset calloc cudaMemcpyHostToDevice");
    return is_cleared;
}

bool binding_counts_reals(const Entry *entry, const Binding *binding) {
    bool takes_reals = false;
    for (size_t i = 0; i < entry->parameter_count; i++)
        takes_reals |= binding->arguments[i].buffer == 0 && entry->parameters[i].type.is_real;
    return takes_reals && pb_forms_of(entry->sweep->workload)->real_numbers;
}

const Argument *binding_output(const Entry *entry, const Binding *binding) {
    PbBuffer buffers[PB_MAX_BUFFERS];
    entry->sweep->workload->buffers(entry->sweep->workload, &binding->problem, buffers);
    for (size_t i = 0; i < entry->parameter_count; i++)
        if (binding->arguments[i].buffer != NONE && pb_is_checked(&buffers[binding->arguments[i].buffer]))
            return &entry->parameters[i];
    return NULL;
}

static void sort_by_likelihood(Binding *bindings, size_t count) {
    for (size_t i = 1; i < count; i++) /* an insertion sort, since equals must keep their order */
        for (size_t j = i; j > 0 && bindings[j].likelihood > bindings[j - 1].likelihood; j--) {
            const Binding later = bindings[j - 1];
            bindings[j - 1] = bindings[j];
            bindings[j] = later;
        }
}

static bool bind_in_layout(Entry *entry, const PbProblem *problem) {
    Arena *arena = entry->unit->arena;
    const PbWorkload *workload = entry->sweep->workload;
    const bool is_plain = entry_read_parameters(entry);
    if (entry->parameter_count == 0 && entry->instance && entry->instance->question)
        entry->question = entry->instance->question;
    else if (!is_plain)
        entry->question = arena_format(
            arena,
            "%s takes something other than numbers, pointers and structs of them, or is a template whose arguments are not known.",
            entry->name);
    else if (!entry_bind_pointers(entry, problem))
        entry->question = arena_format(arena, "the pointers of %s do not fit the buffers of %s.", entry->name,
                                       workload->name);
    Search search = {.entry = entry};
    for (int pass = 0; pass < 3 && search.found_count == 0; pass++) {
        search.ignores_unused = pass > 0;
        search.takes_other_numbers = pass > 1;
        for (size_t i = 0; i < entry->binding_count; i++) {
            bind_numbers(&search, entry->bindings[i], true);
            if (search.has_switch)
                bind_numbers(&search, entry->bindings[i], false);
        }
    }
    if (!entry->question && search.found_count == 0)
        entry->question = arena_format(
            arena, "the numbers that %s takes do not fit %s. Say what each is: --entry %s --bind NAME=VALUE.",
            entry->name, workload->name, entry->name);
    sort_by_likelihood(search.found, search.found_count);
    entry->bindings = NULL;
    entry->binding_count = 0;
    for (size_t i = 0; i < search.found_count && entry->binding_count < MAX_BINDINGS; i++) {
        Binding binding = search.found[i];
        binding.clears_output = entry->request->launch.zero_output ||
                                (entry->kernel && pb_forms_of(workload)->output_starts_at_zero);
        *PUSH(arena, entry->bindings, entry->binding_count) = binding;
        if (!binding.clears_output && !entry->kernel && binding_output(entry, &binding) &&
            may_find_zeros(entry, &binding)) {
            binding.clears_output = true;
            *PUSH(arena, entry->bindings, entry->binding_count) = binding;
        }
    }
    if (entry->kernel)
        entry_add_launches(entry);
    if (entry->binding_count == 0 && !entry->question)
        entry->question = arena_format(arena, "no launch was found that suits %s.", entry->name);
    return entry->binding_count > 0;
}

static int buffer_count(const Sweep *sweep, const PbProblem *problem) {
    PbBuffer buffers[PB_MAX_BUFFERS];
    return sweep->workload->buffers(sweep->workload, problem, buffers);
}

bool entry_bind(Entry *entry, const PbProblem *problem) {
    const Entry unbound = *entry;
    if (bind_in_layout(entry, problem))
        return true;
    const char *const *layouts = pb_forms_of(entry->sweep->workload)->longer_layouts;
    for (int i = 0; i < PB_MAX_OTHER_VALUES && layouts[i] && entry->binding_count == 0; i++) {
        Entry other = unbound;
        PbProblem longer = *problem;
        if (!settings_apply(entry->sweep, layouts[i], &longer) || !bind_in_layout(&other, &longer))
            continue;
        /* A signature may have implied another layout, which the pointers do not fit. */
        size_t kept = 0;
        for (size_t b = 0; b < other.binding_count; b++)
            if (buffer_count(entry->sweep, &other.bindings[b].problem) == buffer_count(entry->sweep, &longer))
                other.bindings[kept++] = other.bindings[b];
        other.binding_count = kept;
        if (kept > 0)
            *entry = other;
    }
    return entry->binding_count > 0;
}

bool binding_guesses_layout(const Entry *entry, const Binding *binding) {
    const PbProblem usual = sweep_problem(entry->sweep, 0);
    return buffer_count(entry->sweep, &binding->problem) > buffer_count(entry->sweep, &usual);
}

bool binding_passes(const Entry *entry, const Binding *binding, int param) {
    for (size_t i = 0; i < entry->parameter_count; i++) {
        const char *formula = binding->arguments[i].formula;
        /* An argument with a meaning of its own, such as the output's width, does not state a parameter. */
        if (formula && !binding->arguments[i].meaning &&
            span_find(tokens_span(tokens_from_text(entry->unit->arena, formula, "")),
                      entry->sweep->workload->params[param].name))
            return true;
    }
    return false;
}

const char *binding_describe(const Entry *entry, const Binding *binding) {
    const PbWorkload *workload = entry->sweep->workload;
    PbBuffer buffers[PB_MAX_BUFFERS];
    workload->buffers(workload, &binding->problem, buffers);
    Text text = {0};
    for (size_t i = 0; i < entry->parameter_count; i++) {
        const EntryArgument *it = &binding->arguments[i];
        text_add(&text, "%s%s=", i > 0 ? ", " : "", entry->parameters[i].name);
        if (it->starts_as != NONE)
            text_add(&text, "%s and then ", buffers[it->starts_as].name);
        text_add(&text, "%s%s",
                 it->buffer != NONE                  ? buffers[it->buffer].name
                 : it->holds_lengths                 ? "the lengths"
                 : entry->is_unused[i]               ? "an empty vector"
                 : it->is_scratch                    ? "scratch memory"
                 : it->meaning                       ? it->meaning
                 : strstr(it->formula, "pb_divisor") ? "a factor of n"
                                                     : it->formula,
                 entry->is_on_host[i]   ? " (in host memory)"
                 : entry->is_managed[i] ? " (in managed memory)"
                                        : "");
        if (it->holds_answer && binding_output(entry, binding) != &entry->parameters[i])
            text_add(&text, " and then, in its first element, the answer");
    }
    if (binding->symbol_buffer != NONE)
        text_add(&text, ", %s=%s", entry_symbol(entry)->names[0]->text, buffers[binding->symbol_buffer].name);
    text_add(&text, "%s%s", binding->returns_output ? "; it returns the answer" : "",
             binding->clears_output ? "; the output is cleared first" : "");
    return arena_take(entry->unit->arena, &text);
}
