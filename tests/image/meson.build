unit_tests += ['image/image']
