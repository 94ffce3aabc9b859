unit_tests += ['declared/formula', 'declared/npy', 'declared/workload']
script_tests += ['declared/examples']
gpu_script_tests += ['declared/examples']
