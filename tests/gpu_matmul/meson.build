# The tensor-core kernels, on inputs and targets that no config can ask for. Skipped without a GPU.
if have_cuda
  test('gpu_matmul',
       executable('gpu_matmul', 'product.c', 'tensor_cores.c', dependencies: [bench_dep, kernels_dep, cmocka]),
       suite: 'gpu', timeout: 120, is_parallel: false, priority: -1)
endif
