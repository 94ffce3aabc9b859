script_tests += 'project/layers'
