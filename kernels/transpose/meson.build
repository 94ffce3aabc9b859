portable_kernels += ['transpose/coarsened', 'transpose/naive', 'transpose/padded', 'transpose/tiled',
                     'transpose/tuned']
gpu_kernels += ['transpose/cublas']
