#include "bench/cli/progress.h"

#include "bench/base/process.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 24 };
static const double REDRAW_SECONDS = 0.1, LOG_SECONDS = 10;

static double work_of_case(const Progress *progress, const Group *group) {
    const PbCost cost = group->workload->cost(group->workload, &group->problem);
    if (progress->device == DEVICE_CUDA)
        return 0.02 + cost.steps / 2e11 + cost.bytes / 4e9;
    const double steps = cost.steps + cost.bytes;
    const double limit = settings_cpu_limit(group->settings, 1);
    return steps > limit ? 0.001 : 0.1 + steps / 5e7; /* a large one will be skipped */
}

Progress progress_begin(const Plan *plan, DeviceKind device) {
    Progress progress = {.terminal = isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb"),
                         .device = device,
                         .total_cases = plan_case_count(plan),
                         .started = now_seconds()};
    progress.last_shown = progress.started;
    for (const Group *group = plan->groups; group && group < plan->groups + plan->group_count; group++)
        progress.total_work += (double)group->case_count * work_of_case(&progress, group);
    return progress;
}

static void add_time_left(Text *line, const Progress *progress, double done) {
    const double elapsed = now_seconds() - progress->started;
    if (done <= 0 || done > 1 - 1e-9 || elapsed < 0.5)
        return;
    const double left = ceil(elapsed * (1 - done) / done);
    if (left < 120)
        text_add(line, ", %.0f s left", left);
    else
        text_add(line, ", %.0f min left", left / 60);
}

/* `subject` may be NULL. */
static void draw_line(Progress *progress, double done, const char *tally, const char *subject) {
    Text line = {0};
    if (progress->terminal) {
        text_add(&line, "[");
        for (int i = 0; i < BAR_WIDTH; i++)
            text_add(&line, "%c", i < done * BAR_WIDTH ? '#' : '-');
        text_add(&line, "] ");
    }
    text_add(&line, "%s", tally);
    add_time_left(&line, progress, done);
    if (subject)
        text_add(&line, ": %s", subject);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    if (progress->terminal)
        fprintf(stderr, "\r%.*s\033[K", (window.ws_col ? window.ws_col : 80) - 1, line.data);
    else
        fprintf(stderr, "%s\n", line.data);
    text_free(&line);
    progress->drawn = true;
    progress->last_shown = now_seconds();
}

static void draw(Progress *progress, const Group *group, double done) {
    char *tally = text_format("%zu/%zu cases", progress->finished_cases, progress->total_cases);
    draw_line(progress, done, tally, group->id);
    free(tally);
}

static bool is_due(const Progress *progress) {
    return now_seconds() - progress->last_shown >= (progress->terminal ? REDRAW_SECONDS : LOG_SECONDS);
}

void progress_show_line(Progress *progress, double done, const char *tally) {
    if (is_due(progress))
        draw_line(progress, done, tally, NULL);
}

void progress_show(Progress *progress, const Group *group, size_t cases, double fraction) {
    if (progress->total_cases == 0 || !is_due(progress))
        return;
    const double under_way = fraction * (double)cases * work_of_case(progress, group);
    draw(progress, group, fmin(0.99, (progress->finished_work + under_way) / progress->total_work));
}

void progress_case_done(Progress *progress, const Group *group) {
    progress->finished_cases++;
    progress->finished_work += work_of_case(progress, group);
}

void progress_group_done(Progress *progress, const Group *group) {
    if (!progress->terminal && (!progress->terse || now_seconds() - progress->last_shown > 1))
        draw(progress, group, progress->finished_work / progress->total_work);
}

void progress_end(Progress *progress) {
    if (progress->terminal && progress->drawn)
        fputs("\r\033[K", stderr);
    progress->drawn = false;
}
