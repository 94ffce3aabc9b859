portable_kernels += ['stencil/coarsened', 'stencil/marching', 'stencil/naive', 'stencil/tuned']
workload_sources += files('recognise.c')
