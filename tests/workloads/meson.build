# Each reference against small worked values.
foreach workload : workloads
  unit_tests += 'workloads/' + workload
endforeach
unit_tests += 'workloads/matrix_market'
script_tests += ['workloads/mistakes', 'workloads/sparse_files']
gpu_script_tests += 'workloads/sparse_files'

# The fastest kernels, at sizes that reach each of their paths.
script_tests += ['workloads/matmul_tuned', 'workloads/streaming_tuned']
gpu_script_tests += ['workloads/matmul_tuned', 'workloads/streaming_tuned']
tuned_test = executable('workloads_tuned', 'tuned.c', dependencies: [bench_dep, kernels_dep, cmocka])
test('workloads/tuned', tuned_test, args: 'cpu', suite: ['cpu', 'slow'], timeout: 400)
test('workloads/tuned-gpu', tuned_test, args: 'cuda', suite: 'gpu', timeout: 400, is_parallel: false, priority: -1)
