workload_sources += files('recognise.c')
portable_kernels += ['blur/naive', 'blur/running', 'blur/separable', 'blur/tiled']
npp_kernels += ['blur/npp']
