script_tests += ['project/installed', 'project/layers', 'project/links', 'project/published', 'project/setup',
                 'project/tutorial']
if kernel_libraries.length() == 2
  test('project/symbols', find_program('bash'),
       args: [files('symbols.sh'), kernel_libraries[0].full_path(), kernel_libraries[1].full_path()],
       env: test_env, depends: kernel_libraries, suite: 'cpu')
endif
