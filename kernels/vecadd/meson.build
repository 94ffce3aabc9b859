portable_kernels += ['vecadd/naive']
