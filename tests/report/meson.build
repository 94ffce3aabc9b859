unit_tests += ['report/words']
script_tests += ['report/terminal', 'report/files', 'report/browser', 'report/profile', 'report/reasons']
