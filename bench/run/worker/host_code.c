#include "bench/run/worker/host_code.h"

#include "bench/base/file.h"
#include "bench/base/memory.h"
#include "bench/run/worker/diagnose.h"
#include "kernels/forms.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Above this many steps a call is only run for its answer: the smaller sizes have been analysed. */
static const double MOST_ANALYSED_STEPS = 4e5;

/* A call whose blocks keep finishing is slow, and not hung. It is cut short at this share of its time limit,
 * before the supervisor would call it a timeout. */
static const double SHARE_OF_TIME_LIMIT = 0.6;

typedef struct Call {
    const Work *work;
    PbMessage why;
    bool accepted;
} Call;

static void call_enqueue(void *context) {
    Call *call = context;
    call->accepted = call->work->kernel->enqueue(&call->work->launch, &call->why);
}

HostCodeEnd host_code_call(const Work *work, const Dataset *dataset, const RuntimeOptions *options,
                           RuntimeReport *report) {
    const PbLaunch *launch = &work->launch;
    for (int i = 0; i < dataset->count; i++)
        runtime_adopt(launch->buffer[i], launch->buffer_bytes[i], dataset->buffer[i].name, true);
    Call call = {.work = work};
    runtime_call(call_enqueue, &call, options, report);
    for (int i = 0; i < dataset->count; i++)
        runtime_forget(launch->buffer[i]);
    const Finding *failure = runtime_first(report, SEVERITY_FAILURE);
    if (runtime_first(report, SEVERITY_NO_VERDICT))
        return HOST_CODE_NEEDS_GPU;
    if (call.accepted && !failure)
        return HOST_CODE_RETURNED;
    const bool has_complained = !failure && text_equal(call.why.text, PB_DECLINED);
    if ((report->launches == 0 || has_complained) &&
        report->finding_count == (failure && failure->kind == FINDING_HOST_ASSERT))
        return HOST_CODE_DECLINED;
    if (!failure && report->finding_count > 0) /* it noticed an error, and gave up */
        report->findings[report->finding_count - 1].severity = SEVERITY_FAILURE;
    else if (!failure)
        runtime_add_finding(report, FINDING_HOST_CRASH, SEVERITY_FAILURE, NULL, 0,
                            "The function calls exit() before it has finished.");
    return HOST_CODE_FAILED;
}

/* "blur.cu:12: The kernel reads ..." */
static char *finding_text(const Finding *finding) {
    return finding->line > 0 && finding->file[0] != '(' && !strstr(finding->message, finding->file)
               ? text_format("%s:%d: %s", finding->file, finding->line, finding->message)
               : xstrdup(finding->message);
}

void result_blame_finding(Result *result, const Finding *finding, const char *size) {
    char *text = finding_text(finding), *cure = strstr(text, ". ");
    if (cure) {
        text_set(&result->diagnosis.hint, "%s", cure + 2);
        *cure = '\0';
    } else if (text_ends_with(text, ".")) {
        text[strlen(text) - 1] = '\0';
    }
    const bool stops = finding->kind == FINDING_KERNEL_FAULT || finding->kind == FINDING_HOST_CRASH ||
                       finding->kind == FINDING_HOST_POINTER || finding->kind == FINDING_DEVICE_POINTER ||
                       finding->kind == FINDING_FLOOD;
    result_set_status(result,
                      finding->kind == FINDING_HANG ? STATUS_TIMEOUT
                      : stops                       ? STATUS_FAULT
                                                    : STATUS_WRONG,
                      "%s%s%s%s%s", text_starts_with(text, "a race") ? "it has " : "", text,
                      size ? " (at " : "", size ? size : "", size ? ")" : "");
    text_set(&result->diagnosis.pattern, "%s", finding_kind_name(finding->kind));
    if (size)
        text_set(&result->diagnosis.size, "%s", size);
    free(text);
}

void result_note_warnings(Result *result, const RuntimeReport *report) {
    for (const Finding *it = report->findings; it < report->findings + report->finding_count; it++) {
        char *text = finding_text(it), *place = text_format("%s:%d", it->file, it->line);
        const char *warnings = result->notes ? strstr(result->notes, NOTE_WARNING) : NULL;
        if (it->severity == SEVERITY_WARNING && it->kind != FINDING_PARTLY_RUN &&
            !(warnings && strstr(warnings, it->line > 0 ? place : text)))
            result_add_note(result, NOTE_WARNING "%s", text);
        free(place);
        free(text);
    }
}

/* A file that the function writes lands in a folder of its own, and not among its author's. */
static HostCodeEnd call_in_scratch_folder(const Work *work, const Dataset *dataset,
                                          const RuntimeOptions *options, RuntimeReport *report) {
    Error ignored;
    char *folder = folder_create_temporary(&ignored);
    const int home = open(".", O_PATH | O_CLOEXEC);
    const bool has_moved = folder && home >= 0 && chdir(folder) == 0;
    const HostCodeEnd end = host_code_call(work, dataset, options, report);
    if (has_moved && fchdir(home) != 0)
        notice("the worker cannot return to its folder");
    if (home >= 0)
        close(home);
    if (folder)
        folder_remove(folder);
    free(folder);
    return end;
}

bool host_code_run(Worker *worker, Subject *subject, const Dataset *dataset, const Work *work, Setup setup,
                   Fault *fault) {
    const unsigned flags = subject->entry->variant.flags;
    const RuntimeOptions options = {
        .stop_at_failure = true,
        .skips_edges = true,
        .empty_grids_warn = pb_forms_of(worker->workload)->iterates,
        .checks_small_launches = pb_forms_of(worker->workload)->section != NULL,
        .reverse = setup.order == ORDER_REVERSE,
        .total_seconds = SHARE_OF_TIME_LIMIT * worker_launch_limit(worker, subject, &dataset->problem),
        .unchecked = worker->workload->cost(worker->workload, &dataset->problem).steps > MOST_ANALYSED_STEPS};
    RuntimeReport *report = xcalloc(1, sizeof *report);
    const HostCodeEnd end = call_in_scratch_folder(work, dataset, &options, report);
    if (!(flags & VARIANT_KEEPS_MEMORY))
        runtime_reset();
    subject->was_too_slow = report->partly_run;
    if (report->partly_run) {
        *fault = (Fault){.kind = FAULT_REFUSED, .what = {PB_DECLINED}};
        free(report);
        return false;
    }
    const Finding *blamed = runtime_first(report, end == HOST_CODE_FAILED      ? SEVERITY_FAILURE
                                                  : end == HOST_CODE_NEEDS_GPU ? SEVERITY_NO_VERDICT
                                                                               : SEVERITY_WARNING);
    blamed = end == HOST_CODE_DECLINED || (end == HOST_CODE_RETURNED && !worker->job->settings.strict)
                 ? NULL
                 : blamed;
    *fault = (Fault){.kind = blamed ? FAULT_OTHER : FAULT_REFUSED, .what = {PB_DECLINED}};
    if (!blamed) {
        result_note_warnings(subject->result, report);
    } else if (end == HOST_CODE_NEEDS_GPU) {
        result_set_status(subject->result, STATUS_SKIPPED, "%s", blamed->message);
    } else if (!status_is_failure(subject->result->status)) {
        char *size = NULL;
        diagnose_set_size(&size, worker->workload, &dataset->problem);
        result_blame_finding(subject->result, blamed, size);
        if (setup.aside)
            text_set(&subject->result->reason, "%s. %s", subject->result->reason, setup.aside);
        free(size);
    }
    if (blamed)
        diagnose_send_suspect(worker, subject);
    free(report);
    return end == HOST_CODE_RETURNED && !blamed;
}
