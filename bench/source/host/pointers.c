/* Works out which buffer each pointer argument of an entry function stands for. */
#include "bench/source/describe.h"
#include "bench/source/host/calls.h"
#include "bench/source/host/entry.h"
#include "bench/source/infer/probe.h"

enum { EXCHANGE_POINTS = 5 };

typedef struct Pointers {
    int position[MAX_ENTRY_PARAMETERS];
    int count;
    PbBuffer buffers[PB_MAX_BUFFERS];
    int buffer_count, output;
    int first_input; /* 1 if the code does without the first buffer; else 0 */
} Pointers;

static Type lane_of(Type type) {
    return type.record && type.record->member_count > 0 ? type.record->members[0].type : type;
}

bool needs_conversion(const PbForms *forms, Type type, const PbBuffer *buffer) {
    const Type lane = lane_of(type);
    return !text_equal(lane.name, "void") &&
           (lane.bytes != pb_type_bytes(buffer->type) ||
            (lane.is_real != pb_type_is_real(buffer->type) && !forms->moves_elements));
}

static void take_type(const Entry *entry, const Argument *pointer, PbProblem *problem) {
    const Type lane = lane_of(pointer->type);
    const Site *site = pointer->memory ? pointer->memory->site : NULL;
    if (text_equal(lane.name, "bfloat16"))
        setting_apply(entry->sweep, "dtype", "bf16", problem);
    else
        problem_take_type(
            entry->sweep, lane.bytes, lane.is_real,
            (site && span_find(site->specifiers, "unsigned uint uint32_t")) ||
                (entry->instance && strstr(describe_kernel(entry->instance), element_name(PB_U32))),
            problem);
}

static bool names_buffer(const Entry *entry, const Pointers *pointers, const char *name, int buffer) {
    const char *words = pb_forms_of(entry->sweep->workload)->buffer_words[buffer];
    return name_mentions(pointers->buffers[buffer].name, name) || (words && name_has(name, words));
}

static int output_likelihood(const Entry *entry, const Pointers *pointers, int position) {
    const Argument *it = &entry->parameters[position];
    return it->type.is_const ? -10
                             : name_says_output(it->name) - (it->owner != NULL) +
                                   2 * names_buffer(entry, pointers, it->member, pointers->output);
}

static bool is_free(const Binding *binding, int position) {
    return binding->arguments[position].buffer == NONE;
}

/* If there is a pointer too few, an array such as `__constant__ float filter[25]` says which input it holds.
 */
static int buffer_named_by_symbol(const Entry *entry, const Pointers *pointers) {
    const Declaration *symbol =
        pointers->count == pointers->buffer_count - 1 && pb_forms_of(entry->sweep->workload)->has_filter
            ? entry_symbol(entry)
            : NULL;
    for (int b = pointers->buffer_count; symbol && b-- > 0;)
        if (b != pointers->output && names_buffer(entry, pointers, symbol->names[0]->text, b))
            return b;
    return NONE;
}

/* Binds the inputs to pointers, first by name, then in order among those of the same kind, real or integer,
 * and last in order alone. Returns how many inputs got no pointer, and sets `*missing` to the last of them.
 */
static int bind_inputs(const Entry *entry, const Pointers *pointers, int in_symbol, Binding *binding,
                       int *missing) {
    bool is_bound[PB_MAX_BUFFERS] = {false};
    enum { BY_NAME, BY_KIND, BY_ORDER };
    for (int pass = BY_NAME; pass <= BY_ORDER; pass++)
        for (int b = pointers->first_input; b < pointers->buffer_count; b++)
            for (int i = 0; i < pointers->count && b != pointers->output && b != in_symbol && !is_bound[b];
                 i++) {
                const int position = pointers->position[i];
                const bool is_same_kind = lane_of(entry->parameters[position].type).is_real ==
                                          pb_type_is_real(pointers->buffers[b].type);
                is_bound[b] =
                    is_free(binding, position) &&
                    (pass == BY_NAME ? names_buffer(entry, pointers, entry->parameters[position].member, b)
                                     : pass == BY_ORDER || is_same_kind);
                if (is_bound[b])
                    binding->arguments[position].buffer = b;
            }
    int count = 0;
    for (int b = pointers->first_input; b < pointers->buffer_count; b++)
        if (b != pointers->output && !is_bound[b] && pointers->buffers[b].role != PB_SCRATCH) {
            *missing = b;
            count++;
        }
    return count;
}

/* Sets parameters such as `dtype` to suit the pointers' types. Returns false if a type cannot hold its
 * buffer's values. */
static bool match_types(const Entry *entry, Binding *binding) {
    const PbWorkload *workload = entry->sweep->workload;
    const PbForms *forms = pb_forms_of(workload);
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < entry->parameter_count; i++) {
            const EntryArgument *argument = &binding->arguments[i];
            const Type type = entry->parameters[i].type, lane = lane_of(type);
            if (pass == 0 && (argument->buffer == 0 || argument->starts_as == 0))
                take_type(entry, &entry->parameters[i], &binding->problem);
            if (pass == 0 || argument->buffer == NONE)
                continue;
            PbBuffer buffers[PB_MAX_BUFFERS];
            workload->buffers(workload, &binding->problem, buffers);
            const PbBuffer *buffer = &buffers[argument->buffer];
            if (type.record && forms->merges_colours && (int)type.record->member_count != buffer->channels)
                return false;
            /* A struct of three colours is no vector of the elements of a plain array. */
            if (type.record && forms->needs_its_launch && type.record->member_count == 3)
                return false;
            if (!needs_conversion(forms, type, buffer))
                continue;
            const bool loses_fractions = pb_type_is_real(buffer->type) && !lane.is_real;
            if (type.record || lane.bytes < pb_type_bytes(buffer->type) || (lane.is_real && lane.bytes < 4) ||
                (pb_type_is_real(buffer->type) && buffer->type != PB_F32) ||
                (loses_fractions && !(forms->whole_numbers &&
                                      settings_apply(entry->sweep, forms->whole_numbers, &binding->problem))))
                return false;
        }
    return true;
}

/* Names can mislead: `edges` holds a graph's offsets in one file and its targets in the next. So two inputs
 * of one type are also tried in each other's place. That cannot hide a mistake, since only arrays of
 * different lengths are exchanged. */
static void add_exchanges(Entry *entry, const Pointers *pointers, Binding binding) {
    binding.likelihood -= EXCHANGE_POINTS;
    for (int i = 0; i < pointers->count; i++)
        for (int j = 0; j < i; j++) {
            Binding other = binding;
            int *a = &other.arguments[pointers->position[i]].buffer,
                *b = &other.arguments[pointers->position[j]].buffer;
            if (*a == NONE || *b == NONE || *a == pointers->output || *b == pointers->output ||
                pointers->buffers[*a].type != pointers->buffers[*b].type ||
                pb_buffer_elements(&pointers->buffers[*a]) == pb_buffer_elements(&pointers->buffers[*b]))
                continue;
            const int first = *a;
            *a = *b;
            *b = first;
            *PUSH(entry->unit->arena, entry->bindings, entry->binding_count) = other;
        }
}

/* As `float *elapsed_ms` does. */
static bool receives_a_time(const Entry *entry, const Argument *it) {
    return !entry->kernel && it->type.pointers == 1 && it->type.is_real && !it->type.is_const &&
           name_has(it->name, "time timer elapsed ms millis milliseconds seconds duration");
}

/* As `const int *degrees` does. */
static bool holds_lengths(const Entry *entry, const Argument *it) {
    const char *words = pb_forms_of(entry->sweep->workload)->length_words;
    return words && it->type.pointers == 1 && it->type.bytes == sizeof(int) && name_has(it->member, words) &&
           !name_has(it->member, "frontier queue");
}

/* Whether a parameter is a reference to a single number, such as `float &sum`, and not to a pointer. */
static bool is_one_number(const Entry *entry, int position) {
    return entry->is_indirect[position] &&
           !span_find(parameter_at(entry->function, entry->parameters[position].position), "*");
}

/* Whether a pointer that gets none of the workload's buffers may be given scratch memory. */
static bool may_be_scratch(const Entry *entry, int position) {
    const Argument *it = &entry->parameters[position];
    return !entry->kernel && !it->type.is_const && !entry->is_on_host[position] &&
           (entry->is_indirect[position] ||
            name_has(it->name,
                     "temp tmp scratch partial partials intermediate sums aux workspace buffer buf block"));
}

/* `output` is the position of the output's pointer. It is NONE if the function returns its answer, leaves it
 * to a PbStepLoop, or leaves it in the first element of the array at `answer`. */
static void add_binding(Entry *entry, const Pointers *pointers, const PbProblem *problem, int output,
                        int answer) {
    Binding binding = {.problem = *problem,
                       .returns_output = output == NONE && answer == NONE && !entry->is_step,
                       .symbol_buffer = NONE};
    for (int i = 0; i < MAX_ENTRY_PARAMETERS; i++)
        binding.arguments[i] =
            (EntryArgument){.buffer = i == output ? pointers->output : NONE,
                            .starts_as = NONE,
                            .holds_answer = i == answer || (i == output && entry->is_indirect[i] &&
                                                            !is_one_number(entry, i))};
    for (size_t i = 0; i < entry->parameter_count; i++) {
        EntryArgument *argument = &binding.arguments[i];
        const PbNamedArgument *of_step = entry_step_argument(entry, &entry->parameters[i]);
        if (receives_a_time(entry, &entry->parameters[i]))
            argument->formula = "pb_unread_number()", argument->meaning = "a number that is not read";
        else if (of_step)
            argument->formula = of_step->formula, argument->meaning = of_step->meaning;
        else
            argument->holds_lengths = holds_lengths(entry, &entry->parameters[i]);
    }
    int missing = NONE;
    int missing_count =
        bind_inputs(entry, pointers, buffer_named_by_symbol(entry, pointers), &binding, &missing);
    if (missing_count == 1 && (entry->kernel || pb_forms_of(entry->sweep->workload)->has_filter) &&
        entry_symbol(entry)) {
        binding.symbol_buffer = missing;
        missing = NONE;
        missing_count = 0;
    }
    const PbForms *forms = pb_forms_of(entry->sweep->workload);
    /* A launcher that is given the filter, and yet reads one that its caller uploads, cannot be called alone.
     */
    if (forms->has_filter && !entry->kernel && !entry->is_named && binding.symbol_buffer == NONE &&
        entry_symbol(entry))
        return;
    if (missing_count > 1 ||
        (missing_count == 1 && (output == NONE || !forms->may_work_in_place ||
                                pb_buffer_bytes(&pointers->buffers[missing]) !=
                                    pb_buffer_bytes(&pointers->buffers[pointers->output]))))
        return;
    if (output != NONE)
        binding.arguments[output].starts_as = missing;
    for (int i = 0; i < pointers->count; i++) {
        const int position = pointers->position[i];
        binding.arguments[position].is_scratch = is_free(&binding, position);
        if (is_free(&binding, position)
                ? !may_be_scratch(entry, position)
                : is_one_number(entry, position) &&
                      pb_buffer_elements(&pointers->buffers[binding.arguments[position].buffer]) > 1)
            return;
    }
    if (!match_types(entry, &binding))
        return;
    *PUSH(entry->unit->arena, entry->bindings, entry->binding_count) = binding;
    if (forms->needs_its_launch)
        add_exchanges(entry, pointers, binding);
}

/* Whether the function may return the output: as a vector, or as a number if there is only one. */
static bool returns_answer(const Entry *entry, const Pointers *pointers) {
    const Span head = entry->function->head;
    if (!span_find(entry->function->body, "return") ||
        span_find(head, "void * & bool cudaError_t auto pair tuple"))
        return false;
    if (pb_buffer_elements(&pointers->buffers[pointers->output]) > 1)
        return span_find(head, "vector") != NULL;
    /* The type may be a `typedef` or a template's, and is then that of the input. */
    bool has_inputs_type = false;
    for (const Token *token = head.begin; token < head.end && pointers->count > 0; token++)
        has_inputs_type |=
            token->kind == TOKEN_WORD && !is_any(token, "const std") &&
            !entry->parameters[pointers->position[0]].type.record &&
            span_find(parameter_at(entry->function, entry->parameters[pointers->position[0]].position),
                      token->text);
    return !span_find(head, "vector") &&
           (has_inputs_type || span_find(head, "float double int long unsigned"));
}

/* A function that both indexes an array and launches kernels on it needs managed memory. Its file must show
 * that this is meant, since the same lines are a common mistake. */
static bool needs_managed_memory(const Entry *entry, int position) {
    return !entry->is_named && !entry->is_vector[position] && !entry->is_indirect[position] &&
           span_find(tokens_span(entry->unit->tokens), "cudaMallocManaged") &&
           is_given_to_kernel(entry->unit, entry->function, entry->parameters[position].member);
}

/* For `float **data`, a `*data` is no sign that the host reads the array. */
static bool is_used_by_host(const Entry *entry, int position) {
    const Argument *it = &entry->parameters[position];
    if (entry->kernel || entry->is_vector[position] || is_one_number(entry, position))
        return !entry->kernel;
    return entry->is_indirect[position] && !span_find(parameter_at(entry->function, it->position), "&")
               ? is_copied_by_host(entry->function, it->member)
               : points_to_host(entry->unit, entry->function, it->member);
}

/* In `reduce(float **input, float **output, ...)` the two arrays take turns, and in `reduce(float *data, int
 * n)` there is only one. The sum then ends in the first element of either. */
static void add_answers_in_place(Entry *entry, const Pointers *pointers, const PbProblem *problem) {
    for (int i = 0; i < pointers->count && (!entry->kernel || pointers->count == 1) &&
                    pb_buffer_elements(&pointers->buffers[pointers->output]) == 1;
         i++) {
        const int position = pointers->position[i];
        const Argument *it = &entry->parameters[position];
        const bool is_only_array =
            pointers->count == 1 && !entry->is_vector[position] && !returns_answer(entry, pointers);
        if (!it->type.is_const && !it->owner && !is_one_number(entry, position) &&
            (entry->kernel ? assigns_elements(entry->function, it->member)
                           : entry->is_indirect[position] || is_only_array))
            add_binding(entry, pointers, problem, NONE, position);
    }
}

bool entry_bind_pointers(Entry *entry, const PbProblem *problem) {
    const PbWorkload *workload = entry->sweep->workload;
    Pointers pointers = {0};
    pointers.buffer_count = workload->buffers(workload, problem, pointers.buffers);
    for (int b = pointers.buffer_count; b-- > 0;)
        pointers.output = pb_is_checked(&pointers.buffers[b]) ? b : pointers.output;
    int best = -9; /* a pointer to const is never the output */
    for (int i = 0; i < (int)entry->parameter_count; i++) {
        const Argument *it = &entry->parameters[i];
        if (it->type.pointers == 0 || receives_a_time(entry, it) || entry->is_unused[i] ||
            entry_step_argument(entry, it))
            continue;
        const bool host_uses_it = is_used_by_host(entry, i);
        entry->is_managed[i] = host_uses_it && needs_managed_memory(entry, i);
        entry->is_on_host[i] = host_uses_it && !entry->is_managed[i];
        if (holds_lengths(entry, it))
            continue;
        pointers.position[pointers.count++] = i;
        best = output_likelihood(entry, &pointers, i) > best ? output_likelihood(entry, &pointers, i) : best;
    }
    PbProblem shorter = *problem;
    const char *settings = pb_forms_of(workload)->without_first_input;
    if (settings && pointers.count == pointers.buffer_count - 1 &&
        (pb_forms_of(workload)->is_padded(problem) || settings_apply(entry->sweep, settings, &shorter))) {
        problem = &shorter;
        pointers.first_input = 1;
        workload->buffers(workload, problem, pointers.buffers);
    }
    if (entry->is_step ? pointers.count == pointers.buffer_count - 1 : returns_answer(entry, &pointers))
        add_binding(entry, &pointers, problem, NONE, NONE);
    add_answers_in_place(entry, &pointers, problem);
    /* Where the names do not tell, the output is the last pointer, or else the first. */
    for (int i = pointers.count; i-- > 0;)
        if (output_likelihood(entry, &pointers, pointers.position[i]) == best)
            add_binding(entry, &pointers, problem, pointers.position[i], NONE);
    return entry->binding_count > 0;
}
