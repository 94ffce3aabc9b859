# Makes a user's file into variants: reads it, runs its host code, fits its kernels to the workload, and builds them.
bench_sources += files(
  'checks.c', 'choice.c', 'code.c', 'describe.c', 'variants.c', 'failures.c', 'host_variants.c', 'kernel_variants.c',
  'request.c', 'settings.c', 'source.c', 'submissions.c', 'sweeps.c')

# unit/ preprocesses the file, and splits it into declarations.
bench_sources += files('unit/punctuation.c', 'unit/constants.c', 'unit/declarations.c', 'unit/flatten.c', 'unit/includer.c',
                       'unit/preprocess.c', 'unit/project.c', 'unit/siblings.c', 'unit/undefined.c', 'unit/unit.c')

# host/ runs its `main` and its entry functions on the CPU device, and observes them.
bench_sources += files('host/binding.c', 'host/calls.c', 'host/completion.c', 'host/entry_call.c', 'host/entry_code.c',
                       'host/launches.c', 'host/parameters.c', 'host/plain_arguments.c', 'host/pointers.c',
                       'host/problems.c', 'host/written_launch.c')
if have_cpu_device
  bench_sources += files('host/attempts.c', 'host/bare_kernels.c', 'host/computations.c', 'host/entries.c',
                         'host/examination.c', 'host/judged.c', 'host/main.c', 'host/main_run.c', 'host/main_values.c',
                         'host/matches.c', 'host/own_results.c', 'host/own_verdict.c', 'host/short_grid.c',
                         'host/arguments.c', 'host/own_launch.c', 'host/pilot.c', 'host/recording.c', 'host/smaller.c',
                         'host/sparse_texts.c', 'host/supplied.c', 'host/supplied_sizes.c', 'host/supplied_sparse.c',
                         'host/supplied_methods.c', 'host/supply.c', 'host/transfers.c', 'host/unset_arrays.c', 'host/values.c')
endif

# trace/ walks a bare kernel with symbols for values, and infer/ reads its arguments and its launch from that walk.
bench_sources += files(
  'trace/call.c', 'trace/expression.c', 'trace/names.c', 'trace/statement.c', 'trace/trace.c', 'trace/types.c',
  'trace/values.c', 'trace/variables.c',
  'infer/block.c', 'infer/buffers.c', 'infer/candidates.c', 'infer/launch_rules.c', 'infer/cover.c', 'infer/evidence.c',
  'infer/inference.c', 'infer/footprint.c', 'infer/host.c', 'infer/layout.c', 'infer/limits.c', 'infer/params.c',
  'infer/pixels.c', 'infer/probe.c', 'infer/sizes.c', 'infer/template.c', 'infer/symbols.c', 'infer/words.c')

# module/ writes and builds our copy of the code, with the adapter whose fixed parts are in adapter/.
bench_sources += files('module/adapter.c', 'module/build.c', 'module/copy.c', 'module/removed.c', 'module/rewrite.c',
                       'module/select.c', 'module/stand_ins.c')
