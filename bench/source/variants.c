/* Decides which parts of a file get a row: its `main`, its entry functions and its kernels. */
#include "bench/source/builder.h"

#include "bench/base/file.h"
#include "bench/base/memory.h"
#include "bench/source/describe.h"
#include "bench/source/host/calls.h"
#include "bench/source/module/adapter.h"
#include "bench/source/module/copy.h"
#include "bench/source/source.h"
#include "config.h"

#include <stdlib.h>

PendingVariant *builder_add_variant(VariantBuilder *builder, Sweep sweep, const char *label) {
    Submission *submission = builder->submission;
    PendingVariant *pending = APPEND(submission->pending, submission->pending_count);
    pending->sweep = sweep;
    Text name = {0};
    text_add(&name, "%s%s%s", submission->name, label ? ":" : "", label ? label : "");
    for (size_t i = 0; i < builder->reading.define_count; i++)
        text_add(&name, "%c%s=%s", i ? ',' : '@', builder->reading.defines[i].name,
                 builder->reading.defines[i].value);
    for (char *slash = name.data; (slash = strchr(slash, '/'));)
        *slash = ':';
    Variant *variant = APPEND(pending->sweep.variants, pending->sweep.variant_count);
    *variant = (Variant){.name = text_printable(name.data),
                         .symbol = xstrdup(ADAPTER_SYMBOL),
                         .source = xstrdup(submission->path),
                         .options = cJSON_Duplicate(submission->entry->options, true),
                         .rung = -1};
    text_free(&name);
    return pending;
}

void builder_refuse(VariantBuilder *builder, const char *label, const char *prefix, const char *reason) {
    Variant *variant = builder_add_variant(builder, sweep_for_kernel(builder->submission->sweep, NULL), label)
                           ->sweep.variants;
    variant->flags = PB_OWN_BLOCK;
    variant->compile_error = text_printable(arena_format(builder->arena, "%s%s", prefix, reason));
}

static void add_flag(Text *command, const char *flag, const char *value) {
    text_add(command, " %s ", flag);
    text_add_shell_word(command, value);
}

char *builder_command(const VariantBuilder *builder, const char *flag, const char *value) {
    const Sweep *sweep = builder->submission->sweep;
    if (sweep->declaration || sweep->settings.input || sweep->sizes_given > (sweep->size_count == 1))
        return NULL;
    char *here = path_absolute(".");
    const char *path = builder->reading.path;
    const bool is_below =
        text_starts_with(path, here) && path[strlen(here)] == '/' && path[strlen(here) + 1] != '-';
    Text command = {0};
    text_add(&command, "pmpp-bench");
    add_flag(&command, "check", is_below ? path + strlen(here) + 1 : path);
    add_flag(&command, "--as", sweep->workload->name);
    if (value)
        add_flag(&command, flag, value);
    Text size = {0};
    const PbProblem problem = sweep_problem(sweep, 0);
    text_add_size(&size, sweep->workload, &problem);
    if (sweep->sizes_given)
        add_flag(&command, "--size", size.data);
    for (int i = 0; i < sweep->workload->param_count; i++)
        for (size_t v = 0; sweep->params[i].given && v < sweep->params[i].count; v++) {
            Text pair = {0};
            text_add(&pair, "%s=", sweep->workload->params[i].name);
            text_add_value(&pair, &sweep->workload->params[i], &sweep->params[i].values[v]);
            add_flag(&command, "--param", arena_take(builder->arena, &pair));
        }
    for (const Define *it = builder->reading.defines;
         it < builder->reading.defines + builder->reading.define_count; it++)
        add_flag(&command, "--define", arena_format(builder->arena, "%s=%s", it->name, it->value));
    text_add(&command, "%s", builder->submission->request->flags);
    text_free(&size);
    free(here);
    return text_take(&command);
}

static bool has_host_code(const Unit *unit) {
    for (size_t i = 0; unit && i < unit->declarations.count; i++)
        if (is_host_function(&unit->declarations.items[i]))
            return true;
    return false;
}

void builder_add_scope(const VariantBuilder *builder, Text *notes) {
    const Examination *host = &builder->host;
    if (*builder->left_out)
        text_add(notes, "Note: Left out, as doing another job: %s. --kernel names one.\n", builder->left_out);
    if (host->unit && host->unit->assumed_define)
        text_add(notes, "Note: It needs what lies under #ifdef %s, which was taken as defined.\n",
                 host->unit->assumed_define);
    const Token *removed = host->unit ? unit_find_removed(host->unit) : NULL;
    if (removed)
        text_add(notes, "Note: It uses %s at %s:%d in a way that needs CUDA 12 or earlier.\n", removed->text,
                 path_name(removed->file), removed->line);
    for (size_t i = 0; i < host->untested_count; i++)
        text_add(notes, "Not tested: %s\n", host->untested[i]);
    if (host->untested_count == 0 && host->entry_count == 0 && host->main.status == STATUS_SKIPPED &&
        has_host_code(host->unit))
        text_add(
            notes,
            "Scope: The kernel and what it calls were tested; the file's host code was neither built nor run.\n");
    if (text_ends_with(notes->data, "\n"))
        notes->data[--notes->length] = '\0';
}

/* Runs the file's host code. That always happens on the CPU device, so a file that was preprocessed for a GPU
 * is read again. */
static bool examine_host(VariantBuilder *builder, Unit *unit, Inferences inferences, Error *error) {
    const Submission *submission = builder->submission;
    Examination *host = &builder->host;
    *host = (Examination){unit,
                          submission->sweep,
                          submission->request,
                          inferences.items,
                          inferences.count,
                          .main = result_blank()};
    host->main.status = STATUS_SKIPPED;
#if PMPP_HAVE_CPU_DEVICE
    if (!submission->runs_host_code || !(request_tests_entries(submission->request) ||
                                         pb_forms_of(submission->sweep->workload)->needs_its_launch))
        return true;
    Reading reading = builder->reading;
    reading.arch = 0;
    if (unit->reading.arch > 0 &&
        !unit_read(builder->arena, reading, host->unit = NEW(builder->arena, Unit), error))
        return error->status != EXIT_MACHINE;
    return host_examine(host, error);
#else
    (void)error;
    return true;
#endif
}

/* Adds a row for each chosen kernel. If the host code has a verdict, a kernel gets no row when it is only one
 * step of the job or cannot be launched alone. */
static void add_kernels(VariantBuilder *builder, Inferences chosen) {
    Examination *host = &builder->host;
    const bool has_verdict = host->entry_count > 0 || host->main.status != STATUS_SKIPPED;
    for (Inference *inferred = chosen.items; inferred < chosen.items + chosen.count; inferred++) {
        const LaunchedKernel *launched =
            inferred->kernel ? examination_launch_of(&builder->host, inferred) : NULL;
        if (inferred->question && !has_verdict)
            for (size_t i = 0; i < host->untested_count; i++)
                inferred->question =
                    arena_format(builder->arena, "%s %s", inferred->question, host->untested[i]);
        if (launched && launched->is_step && !has_verdict && !inferred->doubt)
            inferred->doubt = arena_format(
                builder->arena, "`main` launches it as one step of several; --kernel %s judges it alone",
                inferred->name);
        if (!has_verdict || !(inferred->question || (launched && launched->is_step)))
            builder_add_kernel(builder, inferred);
    }
}

/* Whether a bare kernel can be run at several block shapes. Its launch must be inferable from its indices,
 * and the pilot must have found that one launch does the whole job. */
static bool can_be_swept(const VariantBuilder *builder, const ExaminedEntry *it) {
    const Sweep *sweep = builder->submission->sweep;
    return (has_built_in_variant(sweep) || sweep->blocks_given) && !it->question && !it->kernel->question &&
           it->pilot.score == RIGHT_AT_BOTH && !it->description &&
           launch_does_whole_job(&it->binding.launch) && !it->is_step && it->binding.rules[1].pinned == 0;
}

static bool seems_another_job(const Examination *host, const ExaminedEntry *it) {
    return it->doubt && it->pilot.score == RIGHT_NOWHERE && !it->is_version &&
           name_suits_workload(it->name, host->sweep->workload) <= 0;
}

static void add_launched_kernels(VariantBuilder *builder, Unit *unit) {
    const Examination *host = &builder->host;
    const Submission *submission = builder->submission;
    const char *question =
        "each of its kernels is one step of a job, so it takes an entry function or a `main` to test them.";
    const bool has_verdict = submission->pending_count > 0 || host->main.status != STATUS_SKIPPED;
    bool one_is_right = has_verdict;
    for (size_t i = 0; i < host->bare_kernel_count; i++)
        one_is_right |= host->bare_kernels[i].pilot.score > RIGHT_NOWHERE;
    for (const ExaminedEntry *it = host->bare_kernels; it < host->bare_kernels + host->bare_kernel_count;
         it++) {
        const char *label = kernel_count(unit) > 1 ? kernel_label(unit, it->kernel->kernel) : NULL;
        question = it->question ? it->question : question;
        if (can_be_swept(builder, it)) {
            Inference inferred = *it->kernel;
            inferred.doubt = "its launch was read from its indices; `check` tests the one that suits it";
            inferred.rules.zeroes_output = it->binding.clears_output;
            inferred.symbols.problem = it->binding.problem;
            memset(inferred.learnt, true, sizeof inferred.learnt);
            builder_add_kernel(builder, &inferred);
        } else if (!it->question && !(one_is_right && seems_another_job(host, it))) {
            builder_add_entry(builder, unit, it, label);
        }
    }
    for (size_t i = 0; i < host->untested_count; i++)
        question = arena_format(builder->arena, "%s %s", question, host->untested[i]);
    if (!has_verdict && submission->pending_count == 0)
        builder_refuse(builder, NULL, SOURCE_QUESTION, question);
}

static void note_unjudged_kernels(VariantBuilder *builder, Inferences chosen) {
    Examination *host = &builder->host;
    for (const Inference *inferred = chosen.items; inferred < chosen.items + chosen.count; inferred++)
        if (inferred->kernel && inferred->question && !host->has_tried_launches &&
            !examination_launch_of(&builder->host, inferred) &&
            (host->entry_count > 0 || host->main.status == STATUS_OK))
            *PUSH(builder->arena, host->untested, host->untested_count) = arena_format(
                builder->arena, "The kernel %s was not judged: %s", inferred->name, inferred->question);
    bool one_is_right = host->main.status == STATUS_OK || host->entry_count > 0;
    for (size_t i = 0; i < host->bare_kernel_count; i++)
        one_is_right |= !host->bare_kernels[i].question && host->bare_kernels[i].pilot.score > RIGHT_NOWHERE;
    for (size_t i = 0; i < host->bare_kernel_count && one_is_right; i++) {
        const ExaminedEntry *it = &host->bare_kernels[i];
        if ((it->question || seems_another_job(host, it)) && !examination_launch_of(host, it->kernel))
            *PUSH(builder->arena, host->untested, host->untested_count) = arena_format(
                builder->arena, "The kernel %s was not judged%s.", it->name,
                host->main.status == STATUS_OK ? ", and had no part in the result of `main`" : "");
    }
}

/* With `--entry main` no other row can speak for a `main` that has no verdict. */
static void refuse_unjudged_main(VariantBuilder *builder) {
    const Examination *host = &builder->host;
    const char *why = host->untested_count > 0
                          ? host->untested[0]
                          : "`main` is not run when a launch is stated, or several defines are tried.";
    if (host->main.status == STATUS_SKIPPED)
        builder_refuse(builder, "main", SOURCE_QUESTION, why);
}

static bool add_combination(VariantBuilder *builder, Error *error) {
    const Request *request = builder->submission->request;
    Arena *arena = builder->arena;
    Unit unit;
    if (!unit_read(arena, builder->reading, &unit, error)) {
        builder_refuse(builder, NULL, "",
                       error->status == EXIT_KERNEL
                           ? describe_compile_error(arena, builder->reading.path, error->message)
                           : error->message);
        return error->status != EXIT_MACHINE;
    }
    if (unit.unused_defines) {
        builder_refuse(
            builder, NULL, SOURCE_QUESTION,
            arena_format(
                arena, "--define names %s, but the file has no macro, constant or template parameter of %s.",
                unit.unused_defines, strchr(unit.unused_defines, ',') ? "those names" : "that name"));
        return true;
    }
    if (request->entry && !host_function_named(&unit, request->entry)) {
        builder_refuse(builder, NULL, SOURCE_QUESTION,
                       arena_format(arena,
                                    "--entry names %s, but the file has no host function of that name.",
                                    request->entry));
        return true;
    }
    const Inferences all = kernels_infer(&unit, builder->submission),
                     chosen = kernels_choose(&unit, request, all, &builder->left_out);
    const bool ok = examine_host(builder, &unit, all, error);
    const char *mistake = unit_punctuation_mistake(&unit);
    if (mistake) { /* the compiler's own message is preferred, if it has given one */
        builder_refuse(builder, NULL, "",
                       builder->host.main.status == STATUS_COMPILE_ERROR
                           ? builder->host.main.reason
                           : describe_compile_error(arena, builder->reading.path, mistake));
        result_free(&builder->host.main);
        return ok;
    }
    builder->left_out = builder->host.has_tried_launches ? "" : builder->left_out;
    note_unjudged_kernels(builder, chosen);
    builder_add_entries(builder, &unit);
    if (text_equal(request->entry, "main"))
        refuse_unjudged_main(builder);
    else if (builder->host.has_tried_launches && all.count > 0)
        add_launched_kernels(builder, &unit);
    else if (builder->host.main.status != STATUS_COMPILE_ERROR &&
             !(request->entry && builder->host.entry_count > 0))
        add_kernels(builder, chosen);
    builder_add_main(builder);
    result_free(&builder->host.main);
    return ok;
}

bool submission_add_variants(Submission *submission, int arch, Error *error) {
    const Request *request = submission->request;
    bool ok = true;
    for (size_t i = 0; ok && i < request_combinations(request); i++) {
        Arena arena = {0};
        VariantBuilder builder = {&arena,
                                  submission,
                                  {submission->path, request->include_folders, request->include_count,
                                   request_defines(&arena, request, i), request->define_count, .arch = arch},
                                  .left_out = ""};
        ok = add_combination(&builder, error);
        arena_free(&arena);
    }
    return ok;
}

void pending_free(PendingVariant *pending) {
    sweep_free(&pending->sweep);
    free(pending->source);
    free(pending->alone);
    free(pending->as_written);
    free(pending->missing);
    words_free(&pending->as_written_flags);
}
