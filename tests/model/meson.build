unit_tests += ['model/launch', 'model/results', 'model/schema', 'model/statistics']
