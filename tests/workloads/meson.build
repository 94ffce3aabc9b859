# Each reference against small worked values.
foreach workload : workloads
  unit_tests += 'workloads/' + workload
endforeach

# The fastest kernels, at sizes that reach each of their paths.
script_tests += ['workloads/matmul_tuned', 'workloads/streaming_tuned']
gpu_script_tests += ['workloads/matmul_tuned', 'workloads/streaming_tuned']
