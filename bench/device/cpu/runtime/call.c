/* Entering and leaving host code, and each CUDA call that it makes. */
#include "bench/device/cpu/runtime/allocations.h"
#include "bench/device/cpu/runtime/crashes.h"
#include "bench/device/cpu/runtime/device_printf.h"
#include "bench/device/cpu/runtime/engine.h"
#include "bench/device/cpu/runtime/graphs.h"
#include "bench/device/cpu/runtime/heaps.h"
#include "bench/device/cpu/runtime/launches.h"
#include "bench/device/cpu/runtime/state.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* This report takes the findings of CUDA calls made outside runtime_call, as by a module's constructors. */
static RuntimeReport unread_report;
Runtime runtime = {.report = &unread_report};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_t calling_thread;
static sigjmp_buf way_out;

bool call_enter(PbSite site) {
    engine_refuse_call_from_kernel();
    pthread_mutex_lock(&lock);
    runtime.in_call = true;
    runtime.site = site;
    return runtime.sticky_error == cudaSuccess;
}

cudaError_t call_leave(cudaError_t status) {
    if (status != cudaSuccess)
        runtime.last_error = status;
    allocations_close();
    runtime.in_call = false;
    pthread_mutex_unlock(&lock);
    if (runtime.stopping && runtime.active)
        call_abandon();
    return status;
}

Finding *call_report(FindingKind kind, Severity severity, const char *format, ...) {
    char message[sizeof unread_report.findings->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    /* These failures may be caused by the wrong values that a partly run launch left, so they give no
     * verdict. */
    const bool may_follow_from_values =
        kind == FINDING_KERNEL_FAULT
            ? !runtime.options.addresses_ignore_values || runtime.has_failed_assertion
            : kind == FINDING_HOST_ASSERT || kind == FINDING_HOST_CRASH;
    if (runtime.report->partly_run && may_follow_from_values) {
        const size_t length = strlen(message);
        text_copy(message + length, sizeof message - length,
                  " This may be only because a launch was cut short.");
        severity = SEVERITY_NO_VERDICT;
    }
    const PbSite site = runtime.in_call ? runtime.site : (PbSite){0};
    Finding *finding = runtime_add_finding(runtime.report, kind, severity, site.file, site.line, message);
    if (finding && !finding->line)
        crashes_note_frames(finding);
    /* A refused launch does not stop the program, which may still check for the error. */
    runtime.stopping |=
        severity == SEVERITY_NO_VERDICT ||
        (severity == SEVERITY_FAILURE && runtime.options.stop_at_failure && kind != FINDING_LAUNCH);
    return finding;
}

void call_abandon(void) {
    if (!runtime.active)
        abort();
    if (pthread_equal(pthread_self(), calling_thread))
        siglongjmp(way_out, 1);
    runtime.stopping = true; /* This tells the SIGABRT handler that the finding has already been reported. */
    pthread_kill(calling_thread, SIGABRT);
    for (;;)
        pause();
}

void runtime_stop(void) {
    runtime.stopping = true;
}

void runtime_call(void (*host_code)(void *context), void *context, const RuntimeOptions *options,
                  RuntimeReport *report) {
    runtime = (Runtime){.options = *options, .report = report, .active = true};
    if (options->observer)
        runtime.observer = *options->observer;
    calling_thread = pthread_self();
    report->finished = report->exited = false;
    crashes_catch();
    if (sigsetjmp(way_out, 1) == 0) {
        allocations_close();
        host_code(context);
        report->finished = true;
    }
    runtime.active = false;
    crashes_restore();
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER; /* the code may have ended within a CUDA call */
    allocations_settle(streams_place(NULL));
    allocations_open();
    if (report->finished) {
        allocations_deliver();
        engine_finish();
    }
    device_printf_finish();
    runtime = (Runtime){.report = &unread_report};
    if (!options->leave_unlocated) {
        host_heap_forget();
        runtime_locate(report);
    }
}

void runtime_reset(void) {
    allocations_reset(true);
    streams_reset();
    launches_reset();
    graphs_reset();
    engine_reset();
}

cudaError_t pb_no_effect(PbSite site) {
    return CUDA_CALL(site, cudaSuccess);
}

cudaError_t pb_unsupported(const char *call, PbSite site) {
    call_enter(site);
    call_report(FINDING_UNSUPPORTED, SEVERITY_NO_VERDICT,
                "The program calls %s, which the CPU device lacks. It needs a GPU.", call);
    return call_leave(cudaErrorNotSupported);
}

static cudaError_t take_error(PbSite site, bool clear) {
    /* A kernel's own launches run only after it ends, so they have no errors yet. */
    if (engine_is_in_kernel())
        return cudaSuccess;
    call_enter(site);
    const cudaError_t error = runtime.last_error;
    launches_notice_error();
    if (clear)
        runtime.last_error = cudaSuccess;
    call_leave(cudaSuccess);
    return error;
}

cudaError_t pb_cudaGetLastError(PbSite site) {
    return take_error(site, true);
}

cudaError_t pb_cudaPeekAtLastError(PbSite site) {
    return take_error(site, false);
}

#define ERROR_ROW(name, value, text) {name, #name, text},
static const struct ErrorRow {
    cudaError_t error;
    const char *name, *text;
} error_rows[] = {PB_CUDA_ERRORS(ERROR_ROW)};

static struct ErrorRow find_error(cudaError_t error) {
    for (size_t i = 0; i < sizeof error_rows / sizeof *error_rows; i++)
        if (error_rows[i].error == error)
            return error_rows[i];
    return (struct ErrorRow){error, "unrecognized error code", "unrecognized error code"};
}

const char *pb_error_name(cudaError_t error) {
    return find_error(error).name;
}

const char *pb_error_text(cudaError_t error) {
    return find_error(error).text;
}
