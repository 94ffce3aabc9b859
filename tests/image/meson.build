unit_tests += ['image/image']
script_tests += ['image/sweep']
gpu_script_tests += ['image/sweep']
