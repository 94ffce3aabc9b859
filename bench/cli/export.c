#include "bench/track/export.h"

#include "bench/base/file.h"
#include "bench/cli/compare.h"
#include "bench/report/format.h"
#include "bench/track/json.h"

#include <stdlib.h>

#define FORMAT_NAMES "google-benchmark, github-action-benchmark or bencher"

static const Option options[] = {
    {"--format", "NAME", FORMAT_NAMES, false},
    {"--out", "FILE", "where to write (default: standard output)", false},
    {0},
};

typedef struct Exporter {
    const char *name;
    cJSON *(*convert)(const Results *results);
} Exporter;

static const Exporter exporters[] = {
    {"google-benchmark", export_google_benchmark},
    {"github-action-benchmark", export_github_action_benchmark},
    {"bencher", export_bencher},
};

static const Exporter *find_exporter(const char *name, Error *error) {
    for (int i = 0; i < PB_COUNT(exporters); i++)
        if (text_equal(name, exporters[i].name))
            return &exporters[i];
    error_set(error, EXIT_INPUT, "`export` needs --format " FORMAT_NAMES);
    return NULL;
}

static bool check_out(const char *out, const char *source, Error *error) {
    if (out && folder_exists(out))
        return fail(error, EXIT_INPUT, "--out must name a file, and %s is a folder", out);
    return !out || !results_paths_meet(source, out) ||
           fail(error, EXIT_INPUT, "%s would be replaced by its own export: choose another --out", out);
}

static bool write_export(const Exporter *exporter, const Results *results, const char *out, Error *error) {
    const size_t left_out = results->count - results_comparable_count(results);
    if (left_out > 0)
        notice("left out %s with no time, or one from a profiler", format_count_of(left_out, "case").text);
    if (results->device.kind == DEVICE_CPU)
        notice("these times are from the CPU device, and say nothing about a GPU");
    Text text = {0};
    text_add_json(&text, exporter->convert(results), true);
    const bool written = !out || file_replace(out, text.data, text.length, error);
    if (!out)
        fputs(text.data, stdout);
    text_free(&text);
    return written;
}

static ExitStatus run_export(const Arguments *arguments, Error *error) {
    const char *source = arguments->operands[0], *out = option_value(arguments, "--out");
    const Exporter *exporter = find_exporter(option_value(arguments, "--format"), error);
    Results results = results_blank();
    const bool done = exporter && check_out(out, source, error) &&
                      results_read_timed(source, &results, error) &&
                      write_export(exporter, &results, out, error);
    results_free(&results);
    return done ? EXIT_OK : error->status;
}

const Command export_command = {
    .name = "export",
    .operands = "RESULTS --format NAME",
    .summary = "Write a run's times for Google Benchmark's tools, github-action-benchmark or Bencher",
    .details = "RESULTS is a results.json or the folder that holds one. This needs no GPU.",
    .examples = "  pmpp-bench export results/matmul --format google-benchmark --out matmul.json\n"
                "  pmpp-bench export results/matmul --format bencher\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options},
    .run = run_export,
};
