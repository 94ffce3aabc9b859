#include "bench/base/file.h"
#include "bench/cli/files.h"
#include "bench/cli/sweep.h"
#include "bench/model/launch.h"
#include "bench/report/outputs.h"
#include "bench/run/supervisor.h"
#include "bench/source/source.h"

#include <stdlib.h>
#include <string.h>

static const Option run_options[] = {
    {"--filter", "GLOB", "only the cases whose id matches; may be repeated", true},
    {"--dry-run", NULL, "list the cases and their grids, and run nothing", false},
    {"--resume", NULL, "keep the results in --out that still hold, and run the rest", false},
    {"--shard", "I/N", "run the I-th of N parts of the sweep; `merge` joins them", false},
    {"--once", NULL, "check, then launch each case once for a profiler; no times", false},
    {0},
};

/* What can be said with no device: the grid that a block gives, or why the launch is illegal. */
static void add_forecast(Text *line, const Group *group, const Case *entry) {
    const Variant *variant = entry->variant;
    const PbTarget any_gpu = {.arch = 75, .multiprocessors = 1, .shared_limit = 227 << 10};
    const char *settled = variant->compile_error ? variant->compile_error : entry->skip_reason;
    PbMessage why;
    PbGeometry geometry = {0};
    const PbKernel *kernel = NULL;
    if (!settled && entry->block.x > 0 && !variant->source)
        kernel = device_find_kernel(device_ops(DEVICE_CPU) ? DEVICE_CPU : DEVICE_CUDA, variant, &why);
    if (settled) {
        text_add(line, "  %s: %s", variant->compile_error ? "compile_error" : "skipped", settled);
    } else if (kernel ? !launch_plan(kernel, &group->problem, entry->block, &any_gpu, &geometry, &why)
                      : entry->block.x > 0 && !launch_check_block(entry->block, &why)) {
        text_add(line, "  skipped: %s", why.text);
    } else if (geometry.grid.x > 0) {
        text_add(line, "  grid ");
        text_add_dim3(line, geometry.grid);
    }
}

static ExitStatus dry_run(Config *config, const SweepRequest *request, Error *error) {
    Plan plan = {0};
    Shard shard = {0};
    const bool planned = supervisor_check_device_name(option_value(request->arguments, "--device"), error) &&
                         sources_prepare(config, NULL, error) &&
                         sweep_plan(config, request, &plan, &shard, error);
    for (size_t g = 0; planned && g < plan.group_count; g++)
        for (size_t c = 0; c < plan.groups[g].case_count; c++) {
            Text line = {0};
            add_forecast(&line, &plan.groups[g], &plan.groups[g].cases[c]);
            char *printable = text_printable(line.data ? line.data : "");
            printf("%s%s\n", plan.groups[g].cases[c].id, printable);
            free(printable);
            text_free(&line);
        }
    if (planned)
        notice("%zu cases, and nothing was run; blocks and grids are x, y, z", plan_case_count(&plan));
    plan_free(&plan);
    free(shard.plan);
    return planned ? EXIT_OK : error->status;
}

static bool names_kernels(const Arguments *arguments) {
    const char *first = arguments->operands[0];
    return option_given(arguments, "--as") || text_ends_with(first, ".cu") || text_ends_with(first, ".cuh");
}

/* The file as named or, failing that, the shipped one: `configs/matmul.json` works from any folder. */
static bool read_config(const Arguments *arguments, Config *config, Error *error) {
    const char *path = arguments->operands[0];
    if (arguments->operand_count > 1)
        return fail(error, EXIT_INPUT,
                    "`run` takes one config, or .cu files with --as; \"%s\" is one too many",
                    arguments->operands[1]);
    for (const Option *option = file_options; option->name; option++)
        if (option_given(arguments, option->name))
            return fail(error, EXIT_INPUT, "%s is for a .cu file; with a config, say it in the config",
                        option->name);
    const bool shippable = text_starts_with(path, "configs/") || text_starts_with(path, "examples/");
    char *shipped = shippable && !file_exists(path) ? path_of_data(path) : NULL;
    const bool read = config_read(shipped ? shipped : path, config, error);
    free(shipped);
    return read;
}

static ExitStatus measure(Config *config, const SweepRequest *request, Error *error) {
    Results results;
    char *folder;
    bool fine = sweep_run(config, request, &results, &folder, error);
    if (results.count > 0)
        report_print_table(&results, stdout);
    fflush(stdout);
    fine = fine && (!folder || files_write_feedback(&results, folder, error));
    if (fine && folder)
        notice("results, plots and report.html are in %s", folder);
    const ExitStatus status = fine ? sweep_exit_status(&results, error) : error->status;
    results_free(&results);
    free(folder);
    return status;
}

static ExitStatus run(const Arguments *arguments, Error *error) {
    const bool once = option_given(arguments, "--once");
    const SweepRequest request = {.mode = once ? RUN_ONCE : RUN_TIME,
                                  .arguments = arguments,
                                  .keep_nothing = once && !option_given(arguments, "--resume")};
    Config config = {0};
    if (!(names_kernels(arguments) ? files_to_config(arguments, true, &config, error)
                                   : read_config(arguments, &config, error)))
        return error->status;
    const ExitStatus status = option_given(arguments, "--dry-run") ? dry_run(&config, &request, error)
                                                                   : measure(&config, &request, error);
    config_free(&config);
    return status;
}

const Command run_command = {
    .name = "run",
    .operands = "CONFIG.json | FILE.cu... --as WORKLOAD",
    .summary = "Check and time a sweep, or your own kernels beside the built-in ones",
    .details = "Without --out, the results go to a new folder under results/.",
    .examples = "  pmpp-bench run configs/matmul.json\n"
                "  pmpp-bench run configs/blur.json --filter '*/tuned/*' --out results/blur\n"
                "  pmpp-bench run my_blur.cu --as blur --param radius=3\n",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .options = {sweep_options, run_options, file_options},
    .run = run,
};
