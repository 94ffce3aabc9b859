# Each reference against small worked values.
foreach workload : workloads
  if fs.is_file(workload + '.c')
    unit_tests += 'workloads/' + workload
  endif
endforeach
script_tests += 'workloads/matmul_tuned'
gpu_script_tests += 'workloads/matmul_tuned'
