unit_tests += ['run/probes', 'run/ranking']
script_tests += ['run/commands', 'run/explain', 'run/store']
gpu_script_tests += ['run/limits']

# Every registered variant, so that a new one is tested with no edit here.
foreach workload : workloads
  cpu_suites = ('run/variants-' + workload) in slow_tests ? ['cpu', 'slow'] : ['cpu']
  foreach device : ['cpu', 'cuda']
    test('run/variants-' + workload + (device == 'cpu' ? '' : '-gpu'), find_program('bash'),
         args: [files('variants.sh'), workload], env: test_env + {'DEVICE': device}, depends: program,
         suite: device == 'cpu' ? cpu_suites : 'gpu', timeout: 600, is_parallel: device == 'cpu',
         priority: device == 'cpu' ? 0 : -1)
  endforeach
endforeach
