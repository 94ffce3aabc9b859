unit_tests += ['model/results', 'model/schema', 'model/statistics']
