unit_tests += ['base/file', 'base/process', 'base/text']
