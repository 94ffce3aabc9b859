portable_kernels += ['grayscale/naive']
workload_sources += files('recognise.c', 'weights.c')
