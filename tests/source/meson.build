script_tests += ['source/forms']
gpu_script_tests += ['source/forms']
