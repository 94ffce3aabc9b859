# A sparse matrix times a vector.
workload_sources += files('jds.c', 'patterns.c')
ladders += {'spmv': ['matrix.cuh', 'naive.cu', 'csr.cu', 'warp.cu', 'ell.cu', 'jds.cu']}
portable_kernels += ['spmv/tuned']
gpu_kernels += ['spmv/cusparse']
