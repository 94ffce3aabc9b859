unit_tests += ['source/unit']
source_tests = ['source/arguments', 'source/cooperating', 'source/entries', 'source/flags', 'source/forms',
                'source/host', 'source/programs', 'source/sums']
script_tests += source_tests + ['source/incomplete', 'source/judging', 'source/mains']
gpu_script_tests += source_tests
