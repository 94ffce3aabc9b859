unit_tests += ['declared/formula', 'declared/npy', 'declared/workload']
