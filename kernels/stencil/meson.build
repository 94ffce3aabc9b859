portable_kernels += ['stencil/naive']
workload_sources += files('recognise.c')
