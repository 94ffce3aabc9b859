script_tests += 'broken/sweep'
gpu_script_tests += 'broken/sweep'
