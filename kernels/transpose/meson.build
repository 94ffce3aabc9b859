portable_kernels += ['transpose/naive']
