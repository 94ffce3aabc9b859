/* Makes the variants for a file's `main` and for its entry functions. */
#include "bench/base/file.h"
#include "bench/base/hash.h"
#include "bench/base/memory.h"
#include "bench/source/builder.h"
#include "bench/source/checks.h"
#include "bench/source/describe.h"
#include "bench/source/failures.h"
#include "bench/source/host/calls.h"
#include "bench/source/source.h"

#include <inttypes.h>
#include <stdlib.h>

const LaunchedKernel *examination_launch_of(const Examination *exam, const Inference *inferred) {
    const LaunchedKernel *found = NULL;
    for (const LaunchedKernel *it = exam->kernels; it < exam->kernels + exam->kernel_count; it++)
        if (span_find(tokens_span(tokens_from_text(exam->unit->arena, it->name, "")), inferred->name) &&
            (!found || found->is_step || !it->is_step))
            found = it;
    return found;
}

static void set_notes(const VariantBuilder *builder, Variant *variant, Text *notes) {
    builder_add_scope(builder, notes);
    variant->notes = text_printable(notes->data);
    text_free(notes);
}

static void add_main(VariantBuilder *builder) {
    const Examination *host = &builder->host;
    if (host->main.status == STATUS_COMPILE_ERROR) {
        builder_refuse(builder, NULL, "", host->main.reason);
        return;
    }
    Variant *variant = builder_add_variant(
                           builder, sweep_of_problem(builder->submission->sweep, &host->main_problem), "main")
                           ->sweep.variants;
    variant->flags |= PB_OWN_BLOCK | VARIANT_RUNS_HOST_CODE;
    variant->idea = xstrdup(IDEA_OF_HOST_CODE "program");
    variant->command = builder_command(builder, NULL, NULL);
    variant_set_verdict(variant, &host->main);
    Text notes = {0};
    text_add(&notes, "%s\n", host->main.notes ? host->main.notes : "");
    variant->fingerprint = text_format("%016" PRIx64, hash_text(hash_text(0, notes.data), host->main.reason));
    set_notes(builder, variant, &notes);
}

static void add_launch_note(const ExaminedEntry *it, Text *notes) {
    const KernelLaunch *launch = &it->binding.launch;
    text_add(notes, "Launch: block ");
    text_add_dim3(notes, launch->block);
    if (it->is_step)
        text_add(notes, "; once for each step, in a loop of ours\n");
    else if (launch->tile[0] > 0)
        text_add(notes, "; a block for each %" PRId64 " elements%s\n", launch->tile[0],
                 launch->tile[1] > 0 ? " along each side" : "");
    else
        text_add(notes, "; one block\n");
}

static void add_entry_notes(const Entry *entry, const ExaminedEntry *it, Text *notes) {
    const PbWorkload *workload = entry->sweep->workload;
    const Token *name = entry->function->names[0];
    const PbProblem usual = sweep_problem(entry->sweep, 0);
    const char *settings = settings_between(entry->unit->arena, workload, &usual, &it->binding.problem);
    const PbSizeRule *rule = &it->binding.rules[0];
    text_add(notes, "%s: %s, at %s:%d\nBinding: %s\n", it->kernel ? "Kernel" : "Entry", it->name,
             path_name(name->file), name->line, binding_describe(entry, &it->binding));
    if (it->kernel)
        add_launch_note(it, notes);
    if (it->binding.launch.leaves_sums)
        text_add(notes, "Note: It leaves a partial sum for each block. They add up to the answer.\n");
    if (rule->pinned > 0 && rule->pinned == it->own_size.written)
        text_add(notes, "Sizes: %s = %" PRId64 " only, which it reads as a constant\n",
                 workload->size_keys[0], rule->pinned);
    else if (rule->pinned > 0 && rule->pinned == it->own_size.tried)
        text_add(notes,
                 "Sizes: a copy with %s = %" PRId64 " only, as its own %" PRId64 " would take too long\n",
                 it->own_size.name, rule->pinned, it->own_size.written);
    else if (rule->most > 0 && workload->size_count > 1 && rule[1].most > 0)
        text_add(notes, "Sizes: one block, with %s up to %" PRId64 " and %s up to %" PRId64 " only\n",
                 workload->size_keys[0], rule->most, workload->size_keys[1], rule[1].most);
    else if (rule->pinned > 0 || rule->most > 0)
        text_add(notes, "Sizes: one block, with %s %s %" PRId64 " only\n", workload->size_keys[0],
                 rule->pinned > 0 ? "=" : "up to", rule->pinned + rule->most);
    else if (it->binding.launch.has_sections)
        text_add(notes,
                 "Sizes: each section of %" PRId64 " alone; joining the sections is left to other code\n",
                 it->binding.launch.tile[0]);
    else if (it->pilot.declines_above > 0)
        text_add(notes, "Sizes: %s up to %" PRId64 " only, as it declines more\n", workload->size_keys[0],
                 it->pilot.declines_above);
    else if (it->pilot.rounds_size)
        text_add(notes,
                 "Sizes: %s up to %d only, as its grid is worked out in `float`, which rounds a larger one\n",
                 workload->size_keys[0], LARGEST_EXACT_FLOAT);
    else if (workload->size_count > 1 && it->binding.rules[workload->size_count - 1].same_as == 0)
        text_add(notes, "Sizes: square sizes only\n");
    else if (rule->multiple_of > 1)
        text_add(notes, "Sizes: %s a multiple of %" PRId64 " only\n", workload->size_keys[0],
                 rule->multiple_of);
    if (it->completed || entry->unit->sibling_count > 0)
        text_add(notes, "%s\n", completion_describe(entry->unit, it->name));
    if (it->description)
        text_add(notes, "Problem: It computes %s, and was checked as that.\n", it->description);
    if (*settings)
        text_add(notes, "Note: Checked with %s.\n", settings);
}

void builder_add_entry(VariantBuilder *builder, Unit *unit, const ExaminedEntry *it, const char *label) {
    const Submission *submission = builder->submission;
    Entry entry = {unit,
                   submission->sweep,
                   submission->request,
                   it->kernel ? it->kernel->kernel : host_function_named(unit, it->name),
                   it->name,
                   it->is_named,
                   it->kernel,
                   it->observed,
                   it->own_size,
                   .question = NULL};
    if (it->question || it->compile_error || !entry.function || !entry_bind(&entry, &builder->host.problem)) {
        builder_refuse(builder, label, it->compile_error ? "" : SOURCE_QUESTION,
                       it->compile_error
                           ? describe_compile_error(builder->arena, unit->reading.path, it->compile_error)
                       : it->question ? it->question
                                      : "the function is another on a GPU than on the CPU device.");
        return;
    }
    const bool is_for_cpu = unit->reading.arch == 0;
    if (is_for_cpu && it->kernel && it->not_built && !strstr(it->not_built, "GPU")) {
        builder_refuse(builder, label, SOURCE_QUESTION,
                       arena_format(builder->arena, "it could not be built. %s", it->not_built));
        return;
    }
    PendingVariant *pending = builder_add_variant(
        builder, sweep_for_entry(submission->sweep, &it->binding, it->pilot.declines_above), label);
    Variant *variant = pending->sweep.variants;
    /* If the pilot chose the first binding, the same source is generated again, so that the pilot's module is
     * found in the cache. */
    const EntryCode code = entry_code(&entry, is_for_cpu && it->is_first_binding ? NULL : &it->binding);
    variant->flags |=
        PB_OWN_BLOCK | VARIANT_RUNS_HOST_CODE | (code.keeps_memory ? VARIANT_KEEPS_MEMORY : 0) |
        (code.waits ? PB_READS_BACK : 0) |
        (pb_forms_of(submission->sweep->workload)->may_overwrite_input ? VARIANT_MAY_CHANGE_INPUT : 0);
    if (is_for_cpu && it->pilot.needs_gpu)
        variant->flags |= PB_GPU_ONLY;
    else
        pending->source = xstrdup(code.source);
    pending->may_decline = it->binding.symbol_buffer == 0;
    variant->idea = text_printable(
        it->kernel ? it->name : arena_format(builder->arena, IDEA_OF_HOST_CODE "of %s", it->name));
    variant->command =
        it->kernel ? builder_command(builder, "--kernel", label)
                   : builder_command(builder, "--entry", submission->request->entry ? NULL : it->name);
    failure_set_terms(variant, (FailureTerms){.doubt = it->doubt});
    Text notes = {0};
    add_entry_notes(&entry, it, &notes);
    checks_add_for_entry(variant, &entry, it, &notes);
    set_notes(builder, variant, &notes);
}

/* Host code was examined for the CPU device, so a completed file is read again for a GPU. */
static Unit *unit_of_entry(Unit *unit, const ExaminedEntry *it) {
    if (!it->completed || unit->reading.arch == 0)
        return it->completed ? it->completed : unit;
    Reading reading = it->completed->reading;
    reading.arch = unit->reading.arch;
    Unit *completed = NEW(unit->arena, Unit);
    Error ignored;
    return unit_read(unit->arena, reading, completed, &ignored) ? completed : unit;
}

void builder_add_entries(VariantBuilder *builder, Unit *unit) {
    const Examination *host = &builder->host;
    for (size_t i = 0; i < host->entry_count && host->main.status != STATUS_COMPILE_ERROR; i++)
        builder_add_entry(builder, unit_of_entry(unit, &host->entries[i]), &host->entries[i],
                          host->entries[i].name);
}

void builder_add_main(VariantBuilder *builder) {
    const Result *main = &builder->host.main;
    const Submission *submission = builder->submission;
    bool needs_row = main->status != STATUS_OK || submission->pending_count == 0;
    for (size_t i = 0; i < submission->pending_count; i++)
        needs_row |= !submission->pending[i].source || submission->pending[i].may_decline ||
                     failure_is_in_doubt(submission->pending[i].sweep.variants);
    if (needs_row && main->status != STATUS_SKIPPED)
        add_main(builder);
    for (size_t i = 0; i < submission->pending_count && !needs_row; i++) {
        char **notes = &submission->pending[i].sweep.variants->notes, *lines = text_printable(main->notes);
        for (char *rest = lines; rest && *notes;) {
            const char *line = strsep(&rest, "\n");
            if (text_starts_with(line, "Tested: "))
                text_set(notes, "%s\nProgram: %s.", *notes, line + strlen("Tested: "));
            else if (text_starts_with(line, "Also tried: "))
                text_set(notes, "%s\nProgram: It is also right at %s.", *notes,
                         line + strlen("Also tried: "));
            else if (text_starts_with(line, "Warning: ") || text_starts_with(line, "Note: "))
                text_set(notes, "%s\n%s", *notes, line);
        }
        free(lines);
    }
}
