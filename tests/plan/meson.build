unit_tests += ['plan/expand', 'plan/refusals', 'plan/spellings']
script_tests += ['plan/schemas']
