portable_kernels += ['grayscale/dp2a', 'grayscale/naive', 'grayscale/tuned', 'grayscale/words']
npp_kernels += ['grayscale/npp']
workload_sources += files('recognise.c', 'weights.c')
