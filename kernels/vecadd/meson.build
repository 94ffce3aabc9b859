portable_kernels += ['vecadd/coarsened', 'vecadd/naive', 'vecadd/tuned']
gpu_kernels += ['vecadd/cub']
