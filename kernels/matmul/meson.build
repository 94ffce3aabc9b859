portable_kernels += [
  'matmul/naive',
  'matmul/prefetched',
  'matmul/registers',
  'matmul/tiled',
  'matmul/tuned',
  'matmul/uncoalesced',
  'matmul/vectorised',
]
gpu_kernels += ['matmul/cublas']

subdir('tensor')
