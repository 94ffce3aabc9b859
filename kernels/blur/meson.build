workload_sources += files('recognise.c')
portable_kernels += ['blur/naive']
