#include "bench/source/draft.h"

#include "bench/base/file.h"
#include "bench/base/memory.h"
#include "bench/source/describe.h"
#include "bench/source/module/adapter.h"
#include "bench/source/source.h"

#include <inttypes.h>
#include <stdlib.h>

/* The most work, in steps and bytes, that a file's own size may ask of each device. */
static const double cpu_budget = 2e7, gpu_budget = 2e11;

typedef struct Drafting {
    Arena *arena;
    Submission *submission;
    Reading reading;
    const char *left_out;
} Drafting;

static Variant *add_variant(Drafting *drafting, const Fit *fit, const char *label) {
    Submission *submission = drafting->submission;
    Draft *draft = APPEND(submission->drafts, submission->draft_count);
    draft->sweep = sweep_for_fit(submission->sweep, fit);
    Text name = {0};
    text_add(&name, "%s%s%s", submission->name, label ? ":" : "", label ? label : "");
    for (size_t i = 0; i < drafting->reading.define_count; i++)
        text_add(&name, "%c%s=%s", i ? ',' : '@', drafting->reading.defines[i].name,
                 drafting->reading.defines[i].value);
    for (char *slash = name.data; (slash = strchr(slash, '/'));)
        *slash = ':';
    Variant *variant = APPEND(draft->sweep.variants, draft->sweep.variant_count);
    *variant = (Variant){.name = text_printable(name.data),
                         .symbol = xstrdup(ADAPTER_SYMBOL),
                         .source = xstrdup(submission->path),
                         .options = cJSON_Duplicate(submission->entry->options, true),
                         .rung = -1};
    text_free(&name);
    return variant;
}

static void add_refusal(Drafting *drafting, const char *label, const char *prefix, const char *reason) {
    Variant *variant = add_variant(drafting, NULL, label);
    variant->flags = PB_OWN_BLOCK;
    variant->compile_error = text_printable(arena_format(drafting->arena, "%s%s", prefix, reason));
}

static void add_flag(Text *command, const char *flag, const char *value) {
    text_add(command, " %s ", flag);
    text_add_shell_word(command, value);
}

static char *command_for(const Drafting *drafting, const Fit *fit, const char *label) {
    const Sweep *sweep = drafting->submission->sweep;
    if (sweep->declaration || sweep->settings.input || sweep->sizes_given > (sweep->size_count == 1))
        return NULL;
    char *here = path_absolute(".");
    const char *path = drafting->reading.path;
    const bool is_below =
        text_starts_with(path, here) && path[strlen(here)] == '/' && path[strlen(here) + 1] != '-';
    Text command = {0};
    text_add(&command, "pmpp-bench");
    add_flag(&command, "check", is_below ? path + strlen(here) + 1 : path);
    add_flag(&command, "--as", sweep->workload->name);
    if (label)
        add_flag(&command, "--kernel", label);
    Text size = {0};
    text_add_size(&size, sweep->workload, &fit->terms.problem);
    if (sweep->sizes_given)
        add_flag(&command, "--size", size.data);
    for (int i = 0; i < sweep->workload->param_count; i++)
        for (size_t v = 0; sweep->params[i].given && v < sweep->params[i].count; v++) {
            Text value = {0};
            text_add(&value, "%s=", sweep->workload->params[i].name);
            text_add_value(&value, &sweep->workload->params[i], &sweep->params[i].values[v]);
            add_flag(&command, "--param", arena_take(drafting->arena, &value));
        }
    for (const Define *it = drafting->reading.defines;
         it < drafting->reading.defines + drafting->reading.define_count; it++)
        add_flag(&command, "--define", arena_format(drafting->arena, "%s=%s", it->name, it->value));
    text_add(&command, "%s", drafting->submission->request->flags);
    text_free(&size);
    free(here);
    return text_take(&command);
}

static const char *label_of(const Fit *fit) {
    return fit->kernel && kernel_count(fit->unit) > 1 ? kernel_label(fit->unit, fit->kernel) : NULL;
}

/* `size` is NULL unless the kernel has been built for just one. */
static void add_fit(Drafting *drafting, const Fit *fit, const char *note, const Size *size) {
    if (fit->question) {
        add_refusal(drafting, label_of(fit), SOURCE_QUESTION, fit->question);
        return;
    }
    Variant *variant = add_variant(drafting, fit, label_of(fit));
    Draft *draft = &drafting->submission->drafts[drafting->submission->draft_count - 1];
    if (size) {
        draft->sweep.sizes[0] = *size;
        draft->sweep.size_count = 1;
    }
    Text notes = {0};
    text_add_fit(&notes, fit);
    if (*note)
        text_add(&notes, "Note: %s\n", note);
    if (*drafting->left_out)
        text_add(&notes, "Note: Left out, as doing another job: %s. --kernel names one.\n",
                 drafting->left_out);
    if (drafting->reading.arch == 0 && has_built_in_variant(fit->sweep))
        text_add(
            &notes,
            "Note: On the CPU device it runs under more checks than the built-in kernels, which slows it.\n");
    text_add(&notes, "%s", SOURCE_HOST_NOTE);
    variant->notes = text_printable(notes.data);
    text_free(&notes);
    variant->idea = text_printable(describe_kernel(fit));
    variant->flags = fit->contract.rule == BLOCK_SPANS_DATA ? PB_OWN_BLOCK : 0;
    variant->command = command_for(drafting, fit, label_of(fit));
    draft_add_code(draft, fit);
}

static bool is_size_constant(const Fit *fit, const Slot *slot, int size) {
    return slot->symbol->kind == SYMBOL_CONSTANT && slot->formula == fit->terms.size[size]->expr &&
           !slot->is_stated;
}

/* Reads the file again if some of its constants must change, for the kernel's own sake or to be `size`. */
static void add_with_constants(Drafting *drafting, const Fit *fit, const Size *size) {
    Reading reading = drafting->reading;
    Define *defines = NULL;
    reading.define_count = 0;
    for (size_t i = 0; i < drafting->reading.define_count + fit->need_count; i++)
        *PUSH(drafting->arena, defines, reading.define_count) =
            i < drafting->reading.define_count ? drafting->reading.defines[i]
                                               : fit->needs[i - drafting->reading.define_count];
    for (const Slot *slot = fit->slots; size && slot < fit->slots + fit->slot_count; slot++)
        for (int i = 0; i < fit->terms.workload->size_count; i++)
            if (is_size_constant(fit, slot, i) && (double)size->value[i] != slot->own_value)
                *PUSH(drafting->arena, defines, reading.define_count) =
                    (Define){slot->name, arena_format(drafting->arena, "%" PRId64, size->value[i])};
    reading.defines = defines;
    Unit *unit = NEW(drafting->arena, Unit);
    Error error;
    if (reading.define_count == drafting->reading.define_count ||
        !unit_read(drafting->arena, reading, unit, &error) ||
        unit->declarations.count != fit->unit->declarations.count) {
        add_fit(drafting, fit, "", size);
        return;
    }
    const Trace host = trace_host(unit);
    Fit again = {.arena = fit->arena,
                 .unit = unit,
                 .request = fit->request,
                 .sweep = fit->sweep,
                 .kernel = unit->declarations.items + (fit->kernel - fit->unit->declarations.items),
                 .host = &host};
    fit_kernel(&again);
    Text note = {0};
    text_add(&note, "A copy was tested, with");
    for (size_t i = drafting->reading.define_count; i < reading.define_count; i++)
        text_add(&note, " %s=%s", defines[i].name, defines[i].value);
    text_add(&note, "%s.",
             size && !fit->sweep->sizes_given ? ", as the file's own size would take too long" : "");
    add_fit(drafting, &again, arena_take(drafting->arena, &note), size);
}

/* Shrinks a size that takes too long, keeping what is left over after whole tiles. */
static Size affordable_size(const Fit *fit, double budget) {
    const PbWorkload *workload = fit->terms.workload;
    const Size own = contract_nearest_size(fit, fit->sweep->sizes[0], fit->contract.shape);
    int64_t tile = workload->size_count == 1 ? 4096 : workload->axes[2] == PB_NO_AXIS ? 64 : 16;
    for (int i = 0; i < workload->size_count; i++) {
        const int64_t step = tile,
                      own_tile = fit->contract.tile[i] ? (int64_t)expr_value(fit->contract.tile[i]) : 1;
        while (own_tile > 0 && own.value[i] % own_tile == 0 && tile % own_tile != 0)
            tile += step;
    }
    PbProblem problem = fit->terms.problem;
    Size size = own;
    for (int halvings = 0; halvings < 40; halvings++) {
        double volume = 1;
        for (int i = 0; i < workload->size_count; i++) {
            const int64_t tiles = own.value[i] / tile, fewer = tiles >> halvings;
            problem.size[i] = size.value[i] = own.value[i] % tile + tile * (fewer > 0 ? fewer : tiles > 0);
            volume *= (double)size.value[i];
        }
        const PbCost cost = volume < budget ? workload->cost(workload, &problem) : (PbCost){.steps = volume};
        if (cost.steps + cost.bytes < budget)
            break;
    }
    return size;
}

static void add_kernel(Drafting *drafting, const Fit *fit) {
    bool has_size_constant = false;
    for (size_t slot = 0; !fit->question && slot < fit->slot_count; slot++)
        for (int i = 0; i < fit->terms.workload->size_count; i++)
            has_size_constant |=
                is_size_constant(fit, &fit->slots[slot], i) && !unit_define(fit->unit, fit->slots[slot].name);
    const Sweep *sweep = drafting->submission->sweep;
    if (fit->question) {
        add_fit(drafting, fit, "", NULL);
    } else if (!has_size_constant) {
        add_with_constants(drafting, fit, NULL);
    } else if (!sweep->sizes_given) {
        const Size size = affordable_size(fit, drafting->reading.arch == 0 ? cpu_budget : gpu_budget);
        add_with_constants(drafting, fit, &size);
    } else {
        for (size_t i = 0; i < sweep->size_count; i++)
            add_with_constants(drafting, fit, &sweep->sizes[i]);
    }
}

static void add_combination(Drafting *drafting) {
    Unit unit;
    Error error;
    if (!unit_read(drafting->arena, drafting->reading, &unit, &error)) {
        add_refusal(drafting, NULL, "", error.message);
        return;
    }
    if (unit.unused_define) {
        add_refusal(
            drafting, NULL, SOURCE_QUESTION,
            arena_format(
                drafting->arena,
                "--define names %s, but the file has no macro, constant or template parameter of that name.",
                unit.unused_define));
        return;
    }
    size_t count;
    const Fit *fits = choose_kernels(&unit, drafting->submission, &count, &drafting->left_out);
    for (size_t i = 0; i < count; i++)
        add_kernel(drafting, &fits[i]);
}

void submission_draft(Submission *submission, int arch) {
    const Request *request = submission->request;
    for (size_t i = 0; i < request_combinations(request); i++) {
        Arena arena = {0};
        Drafting drafting = {&arena,
                             submission,
                             {submission->path, request->include_folders, request->include_count,
                              request_defines(&arena, request, i), request->define_count, arch},
                             ""};
        add_combination(&drafting);
        arena_free(&arena);
    }
}

void draft_free(Draft *draft) {
    sweep_free(&draft->sweep);
    free(draft->source);
    free(draft->as_written);
    free(draft->missing);
    words_free(&draft->as_written_flags);
}
