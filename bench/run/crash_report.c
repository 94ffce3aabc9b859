#include "bench/run/crash_report.h"

#include "bench/base/memory.h"
#include "bench/base/trouble.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

typedef struct Explanation {
    const char *pattern, *hint;
} Explanation;

static const Explanation explanations[] = {
    [FAULT_REFUSED] = {"never_launched", "The launch itself was refused, so the kernel did not run."},
    [FAULT_ADDRESS] = {"wild_pointer",
                       "The address is far from every buffer, or the device did not say where it "
                       "was. Look for a bad pointer or index, a host pointer, or an index past "
                       "the end of a shared array."},
    [FAULT_MISALIGNED] = {"misaligned",
                          "A float4 or other vector access needs an address that is a multiple of "
                          "its size, which a row of odd width does not have."},
    [FAULT_BOUNDS] = {"array_bounds",
                      "Check the index, and compare the array's size with the block shape and any halo."},
    [FAULT_BARRIER] = {"divergent_barrier",
                       "Every thread of a block must reach the same __syncthreads(): move it "
                       "out of any branch or loop that only some threads take."},
    [FAULT_ASSERT] = {"assert", "An assert() in the kernel failed."},
    [FAULT_WATCHDOG] =
        {"hang",
         "This GPU drives a display, so its driver stops a launch after about 2 s. Look for a loop that "
         "never ends. If the kernel is only slow, choose a smaller size; \"timeout_s\" cannot raise this limit."},
    [FAULT_MACHINE] = {PATTERN_UNJUDGED, "The GPU or its driver failed. The kernel has not been judged."},
    [FAULT_OTHER] = {"crash", "Run it under compute-sanitizer, or on the CPU device, to find the line."},
};

CrashReport crash_report_blank(void) {
    CrashReport crash = {0};
    record_init(&step_type, &crash.step);
    record_init(&fault_report_type, &crash.fault);
    return crash;
}

void crash_report_free(CrashReport *crash) {
    record_clear(&step_type, &crash->step);
    record_clear(&fault_report_type, &crash->fault);
    free(crash->printed);
    *crash = crash_report_blank();
}

bool crash_report_was_killed(const CrashReport *crash) {
    const int signal = WIFSIGNALED(crash->wait_status) ? WTERMSIG(crash->wait_status) : 0;
    return !crash->overdue && !crash->fault.what && (signal == SIGKILL || signal == SIGTERM);
}

static Explanation tell_stray_access(const CrashReport *crash, Text *reason, Diagnosis *diagnosis) {
    const FaultReport *fault = &crash->fault;
    const bool located = fault->buffer != NULL;
    const bool after = text_equal(located ? fault->side : crash->step.side, "after");
    text_set(&diagnosis->buffer, "%s", located ? fault->buffer : crash->step.buffer);
    text_set(&diagnosis->side, "%s", after ? "after" : "before");
    text_add(reason, "it reads or writes ");
    if (located && fault->distance > 0) {
        text_add_count(reason, fault->distance);
        text_add(reason, " bytes ");
    }
    text_add(reason, "%s of `%s` (%s)", after ? "past the end" : "before the start", diagnosis->buffer,
             fault->what);
    return (Explanation){
        "out_of_bounds",
        after ? "The grid is rounded up, so some threads lie outside the data: check every index "
                "against its size before the access, even if the value is then thrown away."
              : "An index is negative: look at the first row and column, and at any index that "
                "can overflow 32 bits."};
}

static Explanation tell_cause(const CrashReport *crash, Text *reason, Diagnosis *diagnosis) {
    const FaultReport *fault = &crash->fault;
    if (crash->overdue) {
        text_add(reason, "it did not finish within %.3g s", crash->step.limit_s);
        return (Explanation){"hang",
                             "Look for a loop whose condition never changes, or a thread that waits for "
                             "another block. If it is only slow, raise \"timeout_s\" in the config."};
    }
    if (fault->flood) {
        text_add(reason, "one launch printed more than %d KiB", crash->print_limit >> 10);
        return (Explanation){"printf_flood", "Take the printf out, or let one thread alone call it."};
    }
    if (fault->what && fault->kind == FAULT_ADDRESS && (fault->buffer || crash->step.buffer))
        return tell_stray_access(crash, reason, diagnosis);
    if (fault->what) {
        text_add(reason, "%s%s", fault->kind == FAULT_REFUSED ? "it could not be launched: " : "",
                 fault->what);
        return explanations[fault->kind];
    }
    if (WIFSIGNALED(crash->wait_status))
        text_add(reason, "the worker died (%s)", strsignal(WTERMSIG(crash->wait_status)));
    else
        text_add(reason, "the worker exited with status %d", WEXITSTATUS(crash->wait_status));
    return explanations[FAULT_OTHER];
}

void crash_report_give_verdict(const CrashReport *crash, Result *result) {
    const Step *step = &crash->step;
    Diagnosis *diagnosis = &result->diagnosis;
    Text reason = {0};
    Explanation explanation = tell_cause(crash, &reason, diagnosis);
    if (step->size)
        text_add(&reason, " at %s", step->size);
    else if (step->doing && !crash->fault.flood)
        text_add(&reason, " while %s", step->doing);
    if (step->aside)
        text_add(&reason, ". %s", step->aside);
    if (step->index == NO_CASE || crash_report_was_killed(crash))
        explanation = (Explanation){
            PATTERN_UNJUDGED,
            crash_report_was_killed(crash)
                ? "Something outside killed the worker, perhaps for lack of memory. The kernel has not been judged."
                : "The kernel is not to blame, and has not been judged."};
    /* A library may have printed the cause as it ended the worker, as OpenMP does when it cannot start a
     * thread. */
    Error trouble;
    if (!crash->overdue && !crash->fault.what && machine_trouble_in(crash->printed, &trouble)) {
        text_add(&reason, ": %s", trouble.message);
        explanation = (Explanation){PATTERN_UNJUDGED, "The kernel is not to blame, and has not been judged."};
    }

    const bool library_refused = result->vendor && crash->fault.what && crash->fault.kind == FAULT_REFUSED;
    if (library_refused) {
        result_set_status(result, STATUS_SKIPPED, "%s", crash->fault.what);
    } else {
        const bool timed_out = crash->overdue || (crash->fault.what && crash->fault.kind == FAULT_WATCHDOG &&
                                                  step->index != NO_CASE);
        result_set_status(result, timed_out ? STATUS_TIMEOUT : STATUS_FAULT, "%s", reason.data);
        diagnosis->pattern = xstrdup(explanation.pattern);
        diagnosis->hint = xstrdup(explanation.hint);
        diagnosis->size = xstrdup(step->size);
        result->printed = xstrdup(crash->printed);
    }
    text_free(&reason);
}
