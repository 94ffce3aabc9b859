# Each folder adds to these lists, as 'folder/name', or declares tests of its own.
unit_tests = []   # name.c: cmocka, linked with the harness
kernel_tests = [] # name.c: the same, with the built-in kernels too
script_tests = [] # name.sh: bash, which sources common.sh and runs the program
gpu_script_tests = [] # name.sh again, run with DEVICE=cuda; it skips without a GPU

cmocka = dependency('cmocka', required: false, disabler: true)
if not cmocka.found()
  warning('cmocka was not found: the unit tests are left out')
endif
test_env = {'PMPP_BENCH': program.full_path(), 'SOURCE_ROOT': meson.project_source_root(),
            'XDG_CACHE_HOME': meson.project_build_root() / 'test-cache'}

# Asking nvcc whether it accepts a file takes longer than checking the file, so only these tests do it.
tests_that_ask_nvcc = ['marking/notebooks', 'program/building', 'program/files', 'program/language', 'program/library',
                       'program/toolkit', 'source/arguments', 'source/programs']

# CI leaves these out of its second run, where the sanitizers would make them take minutes.
slow_tests = ['predict/ncu', 'predict/run', 'marking/notebooks', 'marking/tiled',
              'broken/builtins', 'program/building', 'program/mistakes',
              'mutation/sample', 'project/tutorial', 'search/tune', 'source/arguments', 'source/forms', 'source/host', 'source/programs',
              'source/cooperating', 'source/sums',
              'workloads/matmul', 'workloads/matmul_tuned', 'workloads/mistakes', 'declared/structured',
              'declared/examples', 'run/variants-blur', 'run/variants-matmul', 'source/flags']

# These start first, so that no core is left idle while one of them ends the run. A test that needs the GPU to itself
# has the lowest priority, since it waits for every test before it.
priorities = {'source/host': 3, 'source/cooperating': 3, 'source/sums': 3,
              'broken/builtins': 2, 'source/forms': 2, 'source/programs': 2, 'source/arguments': 2,
              'workloads/mistakes': 2, 'source/mains': 2, 'source/flags': 1, 'program/building': 1, 'broken/sweep': 1,
              'source/entries': 1, 'plan/schemas': 1}

foreach folder : ['base', 'model', 'workloads', 'cpu_device', 'plan', 'declared', 'image', 'run', 'broken', 'mutation',
                  'source', 'search', 'program', 'marking', 'predict', 'report', 'track', 'machines', 'gpu_matmul', 'fuzz', 'project']
  subdir(folder)
endforeach

foreach name : unit_tests + kernel_tests
  test(name, executable(name.underscorify(), name + '.c',
                        dependencies: [bench_dep, cmocka] + (name in kernel_tests ? [kernels_dep] : [])),
       env: test_env, suite: name in slow_tests ? ['unit', 'slow'] : 'unit', timeout: 120)
endforeach

bash = find_program('bash')
foreach name : script_tests
  test(name, bash, args: files(name + '.sh'), depends: program,
       env: test_env + {'DEVICE': 'cpu', 'PMPP_BENCH_ASK_NVCC': name in tests_that_ask_nvcc ? 'yes' : 'no'},
       suite: name in slow_tests ? ['cpu', 'slow'] : 'cpu', timeout: 900, priority: priorities.get(name, 0))
endforeach
foreach name : gpu_script_tests
  test(name + '-gpu', bash, args: files(name + '.sh'), env: test_env + {'DEVICE': 'cuda'}, depends: program,
       suite: 'gpu', timeout: 400, is_parallel: false, priority: -1)
endforeach

# `meson test --benchmark` runs the shipped sweeps, into benchmarks/NAME of the build folder.
foreach name : workloads + ['quick', 'grayscale-shapes', 'blur-tuned', 'blur-wide', 'convolution-tuned', 'histogram-tuned',
                            'reduction-tuned', 'scan-tuned', 'merge-tuned', 'sort-tuned', 'spmv-tuned', 'bfs-tuned',
                            'matmul-shapes', 'matmul-random', 'matmul-fp32', 'matmul-split',
                            'matmul-bf16', 'regression', 'first-rungs']
  benchmark(name, bash, timeout: 1800, depends: program, env: test_env,
            args: [files('benchmark.sh'), name, meson.project_build_root() / 'benchmarks' / name])
endforeach
